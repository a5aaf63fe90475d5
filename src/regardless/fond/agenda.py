"""Orders goals so that what is easiest to undo comes last: the top of a tower after its base.

The goal state is guessed from the goals and the actions that achieve them. A relaxed exploration
from there tells how deep each goal lies buried. Among equals, a goal waits for one whose action
provides what its own uses up. The order is only advice to the search.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.graph import RelaxedGraph
from regardless.fond.relaxation import Relaxation
from regardless.ground.bits import assign
from regardless.ground.dynamics import Dynamics


@final
class LastStep:
    """What the simplest action that achieves a goal needs, and what it sets in doing so."""

    def __init__(self, dynamics: Dynamics, graph: RelaxedGraph, goal: i64) -> None:
        self.needs: list[int] = []
        self.sets: list[int] = []
        action: i64 = -1
        for operator in graph.achievers(goal):
            if operator < graph.action_count:
                if action < 0 or len(graph.needs[operator]) < len(graph.needs[action]):
                    action = operator
        if action < 0:
            return
        self.needs.extend(dynamics.task.actions[action].precondition)
        dynamics.first_outcome(dynamics.state(dynamics.start), action)
        while True:
            self.sets = []
            for position in range(dynamics.fired_count):
                self.sets.extend(dynamics.fired[position].literals)
            if goal in self.sets or not dynamics.next_outcome():
                return


def goal_stages(relaxation: Relaxation) -> list[vec[i64]]:
    """Growing sets of goals. The last is the whole goal."""
    dynamics = relaxation.dynamics
    goal = dynamics.task.goal
    if len(goal) < 2:
        return [goal]
    steps = {int(literal): LastStep(dynamics, relaxation.graph, literal) for literal in goal}
    relaxation.explore(_goal_state(dynamics, steps), vec[i64]([literal ^ 1 for literal in goal]))
    depths = {literal: int(relaxation.costs[literal ^ 1]) for literal in steps}
    providers: dict[int, list[int]] = {}
    for literal, step in steps.items():
        for effect in step.sets:
            providers.setdefault(effect, []).append(literal)
    groups: dict[tuple[int, bool], list[int]] = {}
    for literal, step in steps.items():
        sources = [providers.get(need, []) for need in step.needs if need ^ 1 in step.sets]
        rivals = [other for each in sources if len(each) < 3 for other in each]
        waits = depths[literal] in [depths[other] for other in rivals]
        groups.setdefault((-depths[literal], waits), []).append(literal)
    stages: list[vec[i64]] = []
    ordered: list[int] = []
    for key in sorted(groups):
        ordered += groups[key]
        stages.append(vec[i64](ordered))
    return stages


def _goal_state(dynamics: Dynamics, steps: dict[int, LastStep]) -> vec[i64]:
    state = vec[i64]([0] * len(dynamics.scratch))
    for sign in range(2):
        for step in steps.values():
            for literal in step.needs + step.sets:
                if literal & 1 == sign:
                    assign(state, literal)
    for goal in steps:
        assign(state, goal)
    dynamics.derived.derive(state)
    return state
