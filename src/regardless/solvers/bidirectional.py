"""Bidirectional search, and the predecessors that it needs."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from regardless.core.checked_callbacks import Rules, brief
from regardless.engines.requests.python_request import PythonRequest
from regardless.errors import BadProblem
from regardless.limits import Limits
from regardless.plan.model import Action, Plan, State
from regardless.problems.callbacks import ABSENT, Callbacks, as_given, listed, require_callable
from regardless.problems.solvable import Solvable
from regardless.search.callback_space import CallbackSpace
from regardless.search.paths import bidirectional as engine
from regardless.solvers.job import Job, OnEvent


def bidirectional(
    problem: Solvable[State, Action],
    *,
    reversible: bool = False,
    predecessors: Callable[[Any], Iterable[tuple[Any, ...]]] | None = None,
    goal: Any = ABSENT,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A cheapest plan, by searching from both ends.

    Either every move can be undone (`reversible`), or `predecessors(state)` yields (action,
    previous state) or (action, previous state, cost). Problems made from graphs need neither.
    `goal` names the goal state, where the problem has only a test. Where the two sides never meet,
    a search from the start alone decides, so NoPlan rests on none of these.

    >>> import regardless as rg
    >>> bidirectional(rg.worlds.road_map()).states
    ['A', 'C', 'F', 'E', 'G']
    """
    with Job(problem, limits, on_event) as job:
        space = job.space
        if not isinstance(space, CallbackSpace) or not isinstance(job.request, PythonRequest):
            raise BadProblem("a PDDL task has no goal state to search back from: use uniform_cost")
        rules, callbacks = space.rules, job.request.callbacks
        if len(callbacks.starts) > 1:
            raise BadProblem("bidirectional search needs one start: use solve")
        if (
            goal is ABSENT
            and callbacks.goals is None
            and getattr(problem, "goal", None) is not None
        ):
            goal = problem.goal  # type: ignore[union-attr]
        goals = callbacks.goals if goal is ABSENT else listed([callbacks.key_of(goal)], "goal")
        if goals is None:
            raise BadProblem(
                "bidirectional search needs a goal state: give goal=, not only is_goal"
            )
        for state in goals:
            if not rules.is_goal(state):
                raise BadProblem(f"the goal state {brief(state)} does not pass is_goal")
        if predecessors is not None:
            require_callable(predecessors, "predecessors")
            predecessors = callbacks.keys.on_moves(predecessors) if callbacks.keys else predecessors
        predecessors = predecessors or callbacks.predecessors
        if predecessors is None and not reversible:
            raise BadProblem("bidirectional search needs predecessors=, or reversible=True")
        space.predecessors = predecessors
        lacks_costs = _has_costs(rules, callbacks) and not _gives_costs(rules, predecessors, goals)
        if lacks_costs or (predecessors and as_given(problem)[1].avoid is not None):
            space.predecessors = _priced(rules, predecessors)
        return job.path_plan(engine.bidirectional(space, list(map(space.number, goals))))


def _has_triples(items: list[Any]) -> bool:
    return any(isinstance(item, tuple | list) and len(item) == 3 for item in items)


def _has_costs(rules: Rules, callbacks: Callbacks) -> bool:
    if callbacks.cost is not None:
        return True
    return rules.by_successors and _has_triples(rules.successors(callbacks.initial))


def _gives_costs(rules: Rules, predecessors: Any, goals: list[Any]) -> bool:
    return predecessors is not None and all(
        _has_triples(rules.listed(predecessors, "predecessors", goal)) for goal in goals
    )


def _priced(rules: Rules, predecessors: Any) -> Callable[[Any], list[tuple[Any, Any, float]]]:
    """Predecessors with the cost of the forward move: the way back may cost something else."""

    moves = cache(rules.moves)

    def priced(state: Any) -> list[tuple[Any, Any, float]]:
        sources = []
        if predecessors is None:
            sources = [outcome for _, outcome, _ in moves(state)]
        else:
            for item in rules.listed(predecessors, "predecessors", state):
                rules.read(item, "predecessors", state)
                sources.append(rules.outcome)
        found = []
        for source in sources:
            ways = [(action, source, cost) for action, to, cost in moves(source) if to == state]
            if not ways and predecessors is None:
                fault = f"no action leads from {brief(source)} back to {brief(state)}"
                raise BadProblem(f"the problem is not reversible: {fault}")
            found += ways
        return found

    return priced
