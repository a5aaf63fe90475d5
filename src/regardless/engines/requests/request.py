"""What an engine is given, and what it gives back."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from regardless.core.budget import Budget
from regardless.core.strategy import Status
from regardless.objective import Objective
from regardless.plan.model import Plan

if TYPE_CHECKING:
    from regardless.events import Event
    from regardless.search.policy import Policy
    from regardless.search.space import Space

Heuristic = Callable[[Any], float]
OnEvent = Callable[["Event"], object] | None


class Result:
    """An engine's answer. What it has `found` is a plan, or a policy over the request's space."""

    def __init__(self, status: Status, found: "Plan | Policy | None" = None) -> None:
        self.status = status
        self.found = found

    @staticmethod
    def of_complete_search(found: "Plan | Policy | None") -> "Result":
        """For a search that would have found a plan if there were one."""
        return Result(Status.REFUTED if found is None else Status.SOLVED, found)


class Request:
    """A problem, an objective and a budget, with what engines share in working on them."""

    is_model = False
    """Whether the problem is a lifted model, and not made of callbacks."""

    def __init__(self, objective: Objective, budget: Budget) -> None:
        self.objective = objective
        self.budget = budget
        self.heuristic: Heuristic | None = None
        self.on_event: OnEvent = None
        self._depths: dict[int, int] = {}

    def asking(self, objective: Objective) -> Self:
        """The same problem with another objective. What was found out about it is shared."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), objective=objective)
        return other

    @cached_property
    def space(self) -> "Space":
        """The problem's states, for any explicit search."""
        space = self.open_space()
        space.heuristic = self.estimator()
        if self.on_event is not None:
            space.on_expand = partial(self.report, "expand")
        return space

    def estimator(self) -> Heuristic | None:
        """The user's heuristic, for the states of the space."""
        return self.heuristic

    def shown(self, state: Any) -> Any:
        """A state of the space, as the user's callbacks see it."""
        return state

    def has_numbers(self) -> bool:
        return False

    def has_hidden_costs(self) -> bool:
        """Whether a search has charged some belief more than one of its states would pay."""
        return False

    def has_preferences(self) -> bool:
        return False

    def is_fully_observable(self) -> bool:
        raise NotImplementedError

    def open_space(self) -> "Space":
        raise NotImplementedError

    def certify(self, found: "Plan | Policy") -> Plan:
        """What an engine found, as a verified plan for the problem as the user gave it."""
        raise NotImplementedError

    def values(self, policy: "Policy") -> dict[Any, Any]:
        """The policy as the user sees it: the action for each state, in order of progress."""
        states = map(self.space.state_value, map(int, policy.states))
        actions = map(self.space.action_value, map(int, policy.actions))
        return dict(zip(states, actions, strict=True))

    def emit(self, event: "Event") -> None:
        if self.on_event is not None:
            self.on_event(event)

    def report(self, kind: str, state: int) -> None:
        """Tell of the state that the search has just expanded, or taken for its goal."""
        if self.on_event is None:
            return
        from regardless.events import Event

        space = self.space

        def value(number: int) -> Any:
            return self.shown(space.state_value(number))

        choices = space.choices() if kind == "expand" else []
        event = Event(kind, value(state), tuple((a, tuple(map(value, to))) for a, to in choices))
        if space.frontier >= 0:
            self._depths[state] = depth = self._depths.get(space.parent, -1) + 1
            parent = value(space.parent) if depth else None
            cost, frontier = space.cost_so_far, space.frontier
            event = event._replace(parent=parent, depth=depth, cost=cost, frontier=frontier)
        self.on_event(event)
