"""Serialises the goals, always going for the nearest one that the goal agenda allows.

Where goals are separate errands this gives a nearest-neighbour tour, for one exploration per
goal. It never takes a goal back, so its failure proves nothing.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.weak_plans.greedy import GreedySearch, PathSearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.heuristics.goal_cases import disjunctions, nearest_cases
from regardless.task.bits import all_hold, holds


def start_search(root: PathNode, style: SearchStyle, lookahead: Lookahead) -> PathSearch:
    if style.is_leg:
        return NearestFirst(root, style.stages, lookahead)
    if style.presses_on:
        from regardless.fond.weak_plans.pressing_on import PressingOn

        return PressingOn(root, style, lookahead)
    return GreedySearch(root, style, lookahead)


@final
class NearestFirst(PathSearch):
    def __init__(self, root: PathNode, stages: list[vec[i64]], lookahead: Lookahead) -> None:
        super().__init__()
        self.stages = stages
        self.lookahead = lookahead
        self.dynamics = lookahead.dynamics
        lookahead.prices.count_retries()
        # Where no dead end is known, a leg looks only about as far as the last ones went.
        self._horizon: i64 = 0
        self._has_cases = bool(disjunctions(self.dynamics))
        self._leg = self._leg_from(root)

    def has_ended(self) -> bool:
        return self._leg is None

    def advance(self, work: i64) -> None:
        budget = self.dynamics.budget
        deadline = budget.work + work
        while self._leg is not None and self.found is None and budget.work < deadline:
            leg = self._leg
            leg.advance(deadline - budget.work)
            self.best = leg.best
            if leg.found is None:
                self._leg = None if leg.has_ended() else leg
            elif self.lookahead.steps.covers(self.dynamics.state(leg.found.state)):
                self.found = leg.found
            else:
                self._leg = self._leg_from(leg.found)

    def _is_near(self, state: vec[i64], stage: vec[i64]) -> bool:
        """Whether a short exploration reaches a goal of the stage."""
        if self._horizon == 0 or self._has_cases or self.lookahead.moves.dead_ends.dead:
            return False
        relaxation = self.lookahead.relaxation
        relaxation.explore_near(state, stage, self.lookahead.prices, self._horizon)
        return any(0 < relaxation.costs[literal] <= self._horizon for literal in stage)

    def _leg_from(self, node: PathNode) -> GreedySearch | None:
        """A search for the nearest goal, that keeps those reached or not to be regained."""
        state, goal = self.dynamics.state(node.state), self.stages[-1]
        relaxation = self.lookahead.relaxation
        stage = next(stage for stage in self.stages if not all_hold(state, stage))
        if not self._is_near(state, stage):
            if not relaxation.explore(state, goal, self.lookahead.prices):
                self.lookahead.note_dead_end(node, goal)
                return None
        cases = nearest_cases(relaxation, state)
        if cases:
            stage = vec[i64]([x for each in goal for x in cases.get(each, vec[i64]([each]))])
        costs, graph = relaxation.costs, relaxation.graph
        start = self.dynamics.state(self.dynamics.start)
        nearest: i64 = -1
        kept = vec[i64]()
        for literal in stage:
            if holds(state, literal):
                kept = append(kept, literal)
            elif nearest < 0 or costs[literal] < costs[nearest]:
                nearest = literal
            elif costs[literal] == costs[nearest] and holds(start, literal):
                # What a run has undone is restored last first, so that longer runs join shorter.
                nearest = literal
        self._horizon = 2 * costs[nearest] + self._horizon // 2
        for literal in goal[min(len(stage), len(goal)) :]:
            if holds(state, literal) and len(graph.achievers(literal)) == 0:
                kept = append(kept, literal)
        goals = [append(kept, nearest)]
        style = SearchStyle(goals, is_final=not cases, is_priced=True, is_leg=True)
        return GreedySearch(node, style, self.lookahead)
