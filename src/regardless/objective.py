"""What is asked of a plan: its guarantee, what nature may do, and what to optimise."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from regardless.core.order import in_order
from regardless.errors import BadProblem
from regardless.plan.model import Guarantee

GUARANTEES: tuple[Guarantee, ...] = ("strong", "strong-cyclic", "best-effort")


class Unfair(NamedTuple):
    """The actions that get no credit for retries. It is false if there are none.

    listed: actions, or names that begin actions that are tuples; for PDDL, names of schemas.
    test: the user's own function of an action, in place of a list.
    """

    listed: tuple[Any, ...] = ()
    test: Callable[[Any], object] | None = None

    @staticmethod
    def of(given: Any) -> "Unfair":
        """From what a user passes: nothing, one action, several, or a test."""
        if isinstance(given, Unfair):
            return given
        if given is None or callable(given):
            return Unfair(test=given)
        is_single = isinstance(given, str) or not isinstance(given, Iterable)
        return Unfair((given,) if is_single else tuple(in_order(given)))

    def __bool__(self) -> bool:
        return bool(self.listed) or self.test is not None

    def covers(self, action: Any) -> bool:
        if self.test is not None:
            return bool(self.test(action))
        name = action[0] if isinstance(action, tuple) and action else None
        return action in self.listed or (isinstance(name, str) and name in self.listed)


class Objective(NamedTuple):
    """One request, the same for every interface and engine.

    optimal: the least worst-case cost; for best effort, the highest chance.
    minimize: "expected" asks for the least expected cost among the plans that keep the guarantee.
    improve: seconds to spend on bettering the first plan, in place of a little counted work.
    """

    guarantee: Guarantee = "strong-cyclic"
    optimal: bool = False
    unfair: Unfair = Unfair()
    minimize: str | None = None
    improve: float | None = None

    @staticmethod
    def of(
        guarantee: Guarantee,
        optimal: object = False,
        unfair: Any = (),
        minimize: Any = None,
        improve: Any = None,
    ) -> "Objective":
        """From a user's arguments, which are checked."""
        if guarantee not in GUARANTEES:
            known = " or ".join(map(repr, GUARANTEES))
            raise BadProblem(f"guarantee must be {known}, not {guarantee!r}")
        if minimize not in (None, "expected"):
            raise BadProblem(f"minimize must be 'expected' or None, not {minimize!r}")
        if minimize and optimal and guarantee != "best-effort":
            raise BadProblem(
                "optimal asks for the least worst-case cost, and minimize for the least expected "
                "one: choose one"
            )
        if improve is not None and not _is_duration(improve):
            raise BadProblem(f"improve must be a number of seconds, 0 or more, not {improve!r}")
        seconds = None if improve is None else float(improve)
        return Objective(guarantee, bool(optimal), Unfair.of(unfair), minimize, seconds)

    @property
    def is_best_effort(self) -> bool:
        return self.guarantee == "best-effort"

    @property
    def aims_at_odds(self) -> bool:
        """Whether a plan's chance or its expected cost is what was asked for."""
        return self.is_best_effort or self.minimize is not None

    def require_no_odds_aim(self) -> None:
        """For a problem with a hidden state."""
        if self.aims_at_odds:
            aim = "best-effort" if self.is_best_effort else "the least expected cost"
            raise BadProblem(f"{aim} needs full observation, and this problem has a hidden state")

    @property
    def is_strong(self) -> bool:
        return self.guarantee == "strong"

    @property
    def prefers_strong(self) -> bool:
        """Whether a plan may loop only if there is no strong one."""
        return self.optimal and self.guarantee == "strong-cyclic"

    @property
    def forbids_retries(self) -> bool:
        """Whether there is some action that a plan may not retry."""
        return self.is_strong or bool(self.unfair)

    def distrusts(self, action: Any) -> bool:
        """Whether every outcome of the action must make progress."""
        return self.is_strong or self.unfair.covers(action)


def _is_duration(value: Any) -> bool:
    return hasattr(value, "__float__") and not isinstance(value, bool) and value >= 0


STRONG = Objective("strong")
ANY_PLAN = Objective("strong-cyclic")
