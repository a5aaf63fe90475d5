"""Orders goals so that what is easiest to undo comes last: the top of a tower after its base.

The goal state is guessed from the goals and the actions that achieve them. A relaxed exploration
from there tells how deep each goal lies buried. The order is only advice to the search.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.graph import RelaxedGraph
from regardless.fond.relaxation import Relaxation
from regardless.ground.bits import assign
from regardless.ground.dynamics import Dynamics


def goal_stages(relaxation: Relaxation) -> list[vec[i64]]:
    """Growing sets of goals. The last is the whole goal."""
    goal = relaxation.dynamics.task.goal
    if len(goal) < 2:
        return [goal]
    finish = _guess_goal_state(relaxation.dynamics, relaxation.graph)
    relaxation.explore(finish, vec[i64]([literal ^ 1 for literal in goal]))
    costs = relaxation.costs
    levels = sorted({costs[literal ^ 1] for literal in goal}, reverse=True)
    ordered = [x for level in levels for x in goal if costs[x ^ 1] == level]
    return [vec[i64]([x for x in ordered if costs[x ^ 1] >= level]) for level in levels]


def _guess_goal_state(dynamics: Dynamics, graph: RelaxedGraph) -> vec[i64]:
    task = dynamics.task
    finish = vec[i64]([0] * len(dynamics.scratch))
    traces: list[int] = []
    for goal in task.goal:
        action = _simplest_achiever(graph, goal)
        if action >= 0:
            traces.extend(task.actions[action].precondition)
            traces.extend(_effects_beside(dynamics, action, goal))
    for sign in range(2):
        for literal in traces:
            if literal & 1 == sign:
                assign(finish, literal)
    for goal in task.goal:
        assign(finish, goal)
    dynamics.derived.derive(finish)
    return finish


def _simplest_achiever(graph: RelaxedGraph, literal: i64) -> i64:
    best: i64 = -1
    for operator in graph.achievers(literal):
        if operator < graph.action_count:
            if best < 0 or len(graph.needs[operator]) < len(graph.needs[best]):
                best = operator
    return best


def _effects_beside(dynamics: Dynamics, action: i64, goal: i64) -> list[int]:
    """What the action sets in an outcome that achieves the goal."""
    dynamics.first_outcome(dynamics.state(dynamics.start), action)
    while True:
        literals: list[int] = []
        for position in range(dynamics.fired_count):
            literals.extend(dynamics.fired[position].literals)
        if goal in literals or not dynamics.next_outcome():
            return literals
