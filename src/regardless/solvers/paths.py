"""Solvers for actions with one outcome each. One that meets any other raises BadProblem.

Each returns a verified Plan, or raises NoPlan, which is a proof, or GaveUp at one of `limits`.
The tree-like searches hold memory in proportion to the depth.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from typing import Any

from regardless.errors import GaveUp
from regardless.events import Event
from regardless.limits import Limits
from regardless.plan.model import Action, Plan, State
from regardless.problems.callbacks import require_callable, require_count
from regardless.problems.solvable import Solvable
from regardless.search.paths.best_first import best_first
from regardless.search.paths.deepening import BoundedSearch
from regardless.search.paths.graph_search import graph_search, next_layer
from regardless.solvers.job import Job, OnEvent


def breadth_first(
    problem: Solvable[State, Action],
    *,
    early_goal_test: bool = True,
    tree: bool = False,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A plan with the fewest actions. The goal test comes on generation, or else on expansion.

    With `tree` it is tree-like: it checks for repeats only along each path.

    >>> import regardless as rg
    >>> breadth_first(rg.worlds.road_map()).states
    ['A', 'F', 'E', 'G']
    """
    with Job(problem, limits, on_event) as job:
        search = partial(graph_search, depth_first=False, early_goal_test=bool(early_goal_test))
        return job.tree_plan(search) if tree else job.path_plan(search(job.space))


def depth_first(
    problem: Solvable[State, Action],
    *,
    tree: bool = False,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """Some plan, if the space is finite.

    The graph search marks states when they are pushed, and pops the last. With `tree`, the search
    tries the first action first, and checks only its own path for repeats.
    """
    with Job(problem, limits, on_event) as job:
        if tree:
            return job.path_plan(
                BoundedSearch(job.space, by_cost=False, by_estimate=False, table=0).run(inf)
            )
        return job.path_plan(graph_search(job.space, depth_first=True, early_goal_test=False))


def depth_limited(
    problem: Solvable[State, Action],
    depth: int,
    *,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """Some plan of at most `depth` actions. GaveUp if none was found and the limit cut a path."""
    depth = require_count(depth, "depth")
    with Job(problem, limits, on_event) as job:
        search = BoundedSearch(job.space, by_cost=False, by_estimate=False, table=0)
        search.checks_cut = True
        path = search.run(float(depth))
        if path is None and search.has_cut():
            raise cut_off(depth, job.budget.stats())
        return job.path_plan(path)


def iterative_deepening(
    problem: Solvable[State, Action],
    *,
    table: int = 0,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A plan with the fewest actions. Up to `table` states are remembered, to skip repeats.

    >>> import regardless as rg
    >>> iterative_deepening(rg.worlds.uniform_tree(10, 5)).stats.generated
    123450
    """
    with Job(problem, limits, on_event) as job:
        return _deepen(job, table, by_cost=False, by_estimate=False)


def iterative_lengthening(
    problem: Solvable[State, Action],
    *,
    table: int = 0,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A cheapest plan, by depth-first passes under a rising bound on cost."""
    with Job(problem, limits, on_event) as job:
        return job.cheapest(_deepen(job, table, by_cost=True, by_estimate=False))


def ida_star(
    problem: Solvable[State, Action],
    heuristic: Callable[[State], float],
    *,
    table: int = 0,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A cheapest plan, if `heuristic` never overestimates, in memory linear in the depth."""
    require_callable(heuristic, "heuristic")
    with Job(problem, limits, on_event, heuristic) as job:
        return job.cheapest(_deepen(job, table, by_cost=True, by_estimate=True))


def uniform_cost(
    problem: Solvable[State, Action],
    *,
    tree: bool = False,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A cheapest plan, by Dijkstra's algorithm. With `tree` it is tree-like.

    >>> import regardless as rg
    >>> uniform_cost(rg.worlds.road_map()).cost
    25
    """
    with Job(problem, limits, on_event) as job:
        search = partial(best_first, by_cost=True, by_estimate=False)
        return job.cheapest(job.tree_plan(search) if tree else job.path_plan(search(job.space)))


def greedy(
    problem: Solvable[State, Action],
    heuristic: Callable[[State], float],
    *,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """Some plan, by expanding the state that looks nearest a goal. Infinity marks a dead end."""
    require_callable(heuristic, "heuristic")
    with Job(problem, limits, on_event, heuristic) as job:
        return job.path_plan(best_first(job.space, by_cost=False, by_estimate=True))


def astar(
    problem: Solvable[State, Action],
    heuristic: Callable[[State], float],
    *,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A cheapest plan, if `heuristic` never overestimates. It need not be consistent.

    >>> import regardless as rg
    >>> puzzle = rg.worlds.sliding_puzzle((8, 6, 7, 2, 5, 4, 3, 0, 1))
    >>> astar(puzzle, puzzle.heuristic).worst_case
    31
    """
    require_callable(heuristic, "heuristic")
    with Job(problem, limits, on_event, heuristic) as job:
        return job.cheapest(job.path_plan(best_first(job.space, by_cost=True, by_estimate=True)))


def layers(
    problem: Solvable[State, Action], *, limits: Limits | None = None, on_event: OnEvent = None
) -> Iterator[list[State]]:
    """The states at depth 0, 1, 2 and so on, through goals and every outcome, found as asked for.

    >>> import regardless as rg
    >>> [len(layer) for layer in layers(rg.worlds.vacuum())]
    [1, 2, 2, 2, 1]
    """
    request = Job(problem, limits, on_event).request
    space = request.space

    def each() -> Iterator[list[State]]:
        layer = [space.start]
        while layer:
            yield [request.shown(space.state_value(state)) for state in layer]
            layer = next_layer(space, layer)

    return each()


def cut_off(depth: int, stats: Any) -> GaveUp:
    return GaveUp(f"gave up at the depth limit of {depth}, which cut a path short", "depth", stats)


def _deepen(job: Job, table: int, *, by_cost: bool, by_estimate: bool) -> Plan:
    search = BoundedSearch(job.space, by_cost, by_estimate, require_count(table, "table"))
    bound = max(0.0, job.space.guess(job.space.start)) if by_estimate else 0.0
    path = None
    while path is None and bound < inf:
        job.emit(Event("bound", value=bound))
        path = search.run(bound)
        bound = search.next_bound
    return job.path_plan(path)
