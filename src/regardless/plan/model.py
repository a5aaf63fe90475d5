"""A plan is a finite-state controller: one shape for sequences, trees, loops and policies."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, Generic, Literal

from regardless.errors import BadProblem, OffPlan
from regardless.plan.running.replanner import Replanner
from regardless.plan.steps import GIVE_UP, Branch, Memory, Outline, RuleText, Step, is_step
from regardless.stats import Stats

if TYPE_CHECKING:
    from regardless.limits import Limits
    from regardless.plan.running.run import Run

__all__ = [
    "GIVE_UP",
    "Action",
    "Branch",
    "Guarantee",
    "Memory",
    "Outline",
    "Plan",
    "RuleText",
    "State",
    "Step",
    "Tests",
    "is_step",
]

# The types of a problem's states and actions. Either is Any where it is left out.
if TYPE_CHECKING:
    from typing_extensions import TypeVar

    State = TypeVar("State", default=Any)
    Action = TypeVar("Action", default=Any)
else:
    from typing import TypeVar  # before Python 3.13 it takes no default

    State = TypeVar("State")
    Action = TypeVar("Action")

Guarantee = Literal["strong", "strong-cyclic", "best-effort"]

Tests = Literal["literals", "states", "percepts"]
"""What branches look at: conditions of a PDDL task, or whole states or percepts in Python."""


class _NoSequence(BadProblem, TypeError):
    """Code that probes for a length, as notebooks and debuggers do, expects a TypeError."""


class Plan(Generic[State, Action]):
    """A way to reach the goal whatever happens. Steps are ordered by progress, the last act first.

    guarantee: the strongest one that verification proved.
    worst_case: the most actions in any run; infinite for a cyclic plan.
    cost: the highest total cost of any run; infinite for a cyclic plan.
    bounds_exact: False if the runs were too many to find the worst, and those two are upper bounds.
    trusted: the actions that a cyclic plan retries, and trusts to succeed in the end.
    unfair: the actions that it was told not to trust.
    memory: the atoms by which it remembers the run so far.
    stops_at_goal: whether a run may end in any goal state. If not, only where a branch stops.
    stop_when: conditions on its memory that must hold, with the goal, wherever a run stops.
    task: the names, preconditions and goal of its PDDL task, by which a run checks each state.
    probability: the chance that a run reaches the goal, or None if that is not known.
    expected_cost: the mean cost of a run; None if that is not known, or if a run may fail.
    preferences: for the name of each preference in the goal, the chance that a run meets it.
    odds_assumed: whether those figures take a choice without stated odds to be even.
    odds_estimated: whether they come from sampled runs.
    is_guarantee_open: whether a limit came before a guaranteed plan was found or ruled out.
    stats: what the search did.
    """

    # Defaults stand here, so that a plan that was pickled without them still has them.
    memory: tuple[Memory, ...] = ()
    stops_at_goal = True
    stop_when: tuple[str, ...] = ()
    task: Outline = Outline()
    probability: float | None = None
    expected_cost: float | None = None
    preferences: Mapping[str, float] = {}
    bounds_exact = True
    odds_assumed = False
    odds_estimated = False
    is_guarantee_open = False
    # The problem's `key`, if it has one. Tests then hold the keys of states.
    key: "Callable[[Any], Any] | None" = None

    def __init__(
        self,
        entry: tuple[Branch, ...],
        steps: Sequence[Step],
        tests: Tests,
        *,
        guarantee: Guarantee = "strong-cyclic",
        unfair: tuple[Any, ...] = (),
        memory: tuple[Memory, ...] = (),
        stops_at_goal: bool = True,
    ) -> None:
        self.entry = entry
        self.steps = steps
        self.tests = tests
        self.guarantee = guarantee
        self.unfair = unfair
        self.memory = memory
        self.stops_at_goal = stops_at_goal
        self.worst_case: float = inf
        self.cost: float = inf
        self.trusted: tuple[Any, ...] = ()
        self.stats = Stats()
        # What the steps do not tell: the belief at each, and the states along a single path.
        self.beliefs: list[Any] | None = None
        self.trail: list[Any] | None = None

    @cached_property
    def policy(self) -> Mapping[State, Action]:
        """The action for each state, or belief, other than a goal.

        For a PDDL task, look up a state as the set of its true atoms.
        """
        from regardless.plan.views import policy_of

        return policy_of(self)

    @property
    def actions(self) -> list[Action]:
        """The actions, in order, of a plan without branches."""
        return [step.action for step in self._line()]

    @property
    def states(self) -> list[State]:
        """The states that a plan without branches passes through, from the start to the goal."""
        if self.trail is not None:
            return list(self.trail)
        forks = [self.entry] + [step.then for step in self._line()]
        states = [state for fork in forks for branch in fork for state in branch.test]
        if self.tests != "states" or len(states) != len(forks):
            raise BadProblem("this plan does not record a single sequence of states")
        return states

    def __len__(self) -> int:
        return len(self._line())

    def __iter__(self) -> Iterator[Action]:
        return iter(self.actions)

    def __bool__(self) -> bool:
        return True

    def over_keys(self) -> "Plan[Any, Action]":
        """The same plan, for a caller that has the keys of states and not the states."""
        if self.key is None:
            return self
        plan = object.__new__(Plan)
        vars(plan).update(vars(self), key=None, trail=None, _lookup=None)
        vars(plan).pop("policy", None)
        return plan

    def _line(self) -> list[Step]:
        line: list[Step] = []
        fork = self.entry
        while len({branch.goto for branch in fork}) == 1 and len(line) <= len(self.steps):
            if not is_step(goto := fork[0].goto):
                return line
            line.append(self.steps[goto])
            fork = line[-1].then
        raise _NoSequence("this plan has branches or loops: use plan.policy or plan.start()")

    def start(
        self,
        *observation: Any,
        problem: Any = None,
        guarantee: Guarantee | None = None,
        limits: "Limits | None" = None,
        on_replan: "Callable[[OffPlan, Plan], object] | None" = None,
    ) -> "Run":
        """Begin a run: do `run.action` and call `run.observe(...)`, until `run.done`.

        With `problem`, a run that would be off the plan plans again from the observed state, each
        time within `limits`, and calls `on_replan` with the cause and the new plan.
        """
        from regardless.plan.running.run import Run

        options = {"guarantee": guarantee, "limits": limits, "on_replan": on_replan}
        if problem is not None:
            run: Run = Replanner.start(self, problem, *observation, **options)
            return run
        for name in (name for name, value in options.items() if value is not None):
            raise BadProblem(f"{name} is for planning again, so start() needs problem= too")
        return Run(self, *observation)

    def to_json(self) -> str:
        """The text of the plan's file."""
        from regardless.plan.writing import plan_to_json

        return plan_to_json(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the plan's file, which `load_plan` reads."""
        from regardless.plan.writing import save_plan

        save_plan(self, path)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Plan):
            return NotImplemented
        return self._content() == other._content()

    def __hash__(self) -> int:
        return hash((self.tests, len(self.steps)))

    def _content(self) -> tuple[object, ...]:
        claims = self.guarantee, self.unfair, self.stops_at_goal, self.stop_when
        return self.tests, claims, self.memory, self.entry, list(self.steps)

    def __str__(self) -> str:
        from regardless.plan.text import plan_text

        return plan_text(self)

    def __repr__(self) -> str:
        size = f"{len(self.steps):,} step{'' if len(self.steps) == 1 else 's'}"
        return f"<Plan: {self.guarantee}, {size}, worst case {self.worst_case}>"

    def _repr_svg_(self) -> str | None:
        from regardless.export.picture import notebook_picture

        return notebook_picture(self)
