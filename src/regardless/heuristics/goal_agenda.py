"""Orders goals so that what is easiest to undo comes last: the top of a tower after its base.

The goal state is guessed from the goals and the actions that achieve them. A relaxed exploration
from there tells how deep each goal lies buried. Among equals, a goal waits for one whose action may
undo it, or provides what its own uses up. The order is only advice to the search.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.graphs import post_order
from regardless.heuristics.ff import FFHeuristic
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.bits import assign, has
from regardless.task.literals import negated, true_literal
from regardless.task.outcomes import (
    Outcome,
)
from regardless.task.successors import Dynamics


@final
class GoalAchiever:
    """What the simplest action that achieves a goal needs, and what it sets in doing so."""

    def __init__(self, outcome: Outcome, graph: RelaxedTask, goal: i64) -> None:
        dynamics = outcome.dynamics
        self.preconditions: list[int] = []
        self.sets: list[int] = []
        self.may_set: list[int] = []
        action: i64 = -1
        for operator in graph.achievers(goal):
            if operator < graph.action_count:
                if action < 0 or len(graph.preconditions[operator]) < len(
                    graph.preconditions[action]
                ):
                    action = operator
        if action < 0:
            return
        self.preconditions.extend(dynamics.task.actions[action].precondition)
        self.may_set.extend(dynamics.task.actions[action].effect.all_literals(vec[i64]()))
        outcome.first_sample(dynamics.state(dynamics.start), action)
        while True:
            self.sets = []
            for position in range(outcome.fired_count):
                self.sets.extend(outcome.fired[position].literals)
            if goal in self.sets or not outcome.advance():
                return


def goal_stages(relaxation: FFHeuristic, goal: vec[i64]) -> list[vec[i64]]:
    """Growing sets of goals. The last is the whole goal."""
    dynamics = relaxation.dynamics
    if len(goal) < 2:
        return [goal]
    outcome = Outcome(dynamics)
    steps = {int(literal): GoalAchiever(outcome, relaxation.graph, literal) for literal in goal}
    relaxation.explore(
        _goal_state(dynamics, steps), vec[i64]([negated(literal) for literal in goal])
    )
    depths = {literal: int(relaxation.costs[negated(literal)]) for literal in steps}
    ranks = _ranks(_predecessors(steps, depths))
    groups: dict[tuple[int, int], list[int]] = {}
    for literal in steps:
        groups.setdefault((-depths[literal], ranks[literal]), []).append(literal)
    stages: list[vec[i64]] = []
    ordered: list[int] = []
    for key in sorted(groups):
        ordered += groups[key]
        stages.append(vec[i64](ordered))
    return stages


def _predecessors(steps: dict[int, GoalAchiever], depths: dict[int, int]) -> dict[int, list[int]]:
    providers: dict[int, list[int]] = {}
    before: dict[int, list[int]] = {literal: [] for literal in steps}
    for literal, step in steps.items():
        for effect in step.sets:
            providers.setdefault(effect, []).append(literal)
        for effect in step.may_set:
            if negated(effect) in steps:
                before[negated(effect)].append(literal)
    for literal, step in steps.items():
        for precondition in step.preconditions:
            # What many goals provide, such as a free hand, says nothing about their order.
            if negated(precondition) in step.sets and len(providers.get(precondition, [])) < 3:
                before[literal] += providers.get(precondition, [])
    return {x: [y for y in others if depths[y] == depths[x]] for x, others in before.items()}


def _ranks(before: dict[int, list[int]]) -> dict[int, int]:
    """The length of the longest chain of predecessors. A cycle is cut where it closes."""
    ranks: dict[int, int] = {}
    for literal in post_order(list(before)[::-1], lambda each: before[each][::-1]):
        ranks[literal] = max([ranks.get(other, -1) + 1 for other in before[literal]], default=0)
    return ranks


def _goal_state(dynamics: Dynamics, steps: dict[int, GoalAchiever]) -> vec[i64]:
    state = dynamics.empty_state()
    for sign in range(2):
        for step in steps.values():
            for literal in step.preconditions + step.sets:
                if literal & 1 == sign:
                    assign(state, literal)
    for goal in steps:
        assign(state, goal)
    dynamics.derived.derive(state)
    return state


def goal_rounds(dynamics: Dynamics) -> list[vec[i64]]:
    """Stages in which the numbers that must rise do so together, one value at a time."""
    goal, start = dynamics.task.goal, dynamics.state(dynamics.start)
    wanted = {int(literal) for literal in goal}
    climbs: list[list[int]] = []
    for atoms in dynamics.task.ladders():
        unmet = [int(true_literal(atom)) for atom in atoms if not has(start, atom)]
        if tops := [place for place, literal in enumerate(unmet) if literal in wanted]:
            climbs.append(unmet[: tops[-1] + 1])
    rounds = max(map(len, climbs)) if len(climbs) > 1 else 0
    stages = [vec[i64]([x[min(n, len(x) - 1)] for x in climbs]) for n in range(rounds - 1)]
    return [*stages, goal]
