"""Starts as many jobs as it can before each dear wait, such as a night in which all tanks ferment.

A relaxed plan waits only once, however the jobs are ordered, so a greedy path does them one by one.
Here each job is taken up to its next wait in turn, and then one wait serves them all. That gives a
first path, around which the planner closes a controller as usual.
"""

from collections import Counter
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.fond.controller.extraction import extract
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.strategies.partial_states import PartialStateSearch
from regardless.fond.tuning import FEW_ESTIMATES
from regardless.fond.weak_plans.greedy import GreedySearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.plan.model import Plan
from regardless.task.bits import all_hold, holds
from regardless.task.ground_task import Effect
from regardless.task.outcomes import outcome_count

FEWEST_WAITS: Final = 3
"""An action that fewer steps take has little to share."""

DEAR_WAITS: Final = 0.15
"""Taken once at each of its steps, it must make up this part of the plan's cost."""

MOST_OUTCOMES: Final = 256
"""Each outcome of a wait is a link, so no further job joins one that has this many."""

MOST_MISSES: Final = 2
"""Jobs that cannot be started, after which the others are taken to lack the same thing."""

JOB_WORK: Final = 5_000_000
"""For each goal: to find the path, and again to close the controller."""


def plan_in_rounds(dead_ends: DeadEnds, plan: Plan, cost: float) -> Plan | None:
    """One to weigh against `plan`, if that waits again and again for much of its `cost`."""
    task, budget = dead_ends.dynamics.task, dead_ends.dynamics.budget
    uses = Counter([step.action for step in plan.steps])
    budget.spend(20 * len(task.actions))
    shares = [
        (uses[task.action_name(number)] * action.effect.cost, number)
        for number, action in enumerate(task.actions)
        if len(action.effect.parts) > 1 and uses[task.action_name(number)] >= FEWEST_WAITS
    ]
    if not shares or max(shares)[0] < DEAR_WAITS * cost:
        return None
    search, work = PartialStateSearch(dead_ends), JOB_WORK * len(task.goal)
    end = _Rounds(search.finder.lookahead, max(shares)[1]).path(budget.work + work)
    if end is None:
        return None
    search.finder.paths[dead_ends.dynamics.start] = end
    return extract(search.controller) if search.advance(work) is Status.SOLVED else None


@final
class _Rounds:
    def __init__(self, lookahead: Lookahead, wait: i64) -> None:
        self.lookahead = lookahead
        self.dynamics = lookahead.dynamics
        self.wait = wait
        self.goal = self.dynamics.task.goal
        self._effect = self.dynamics.task.actions[wait].effect
        self._started: list[int] = []
        self._is_shared = False

    def path(self, deadline: i64) -> PathNode | None:
        """None if it gets stuck, or if no wait serves more than one job."""
        node: PathNode | None = PathNode(self.dynamics.start, None, -1)
        while node is not None and self.dynamics.budget.work < deadline:
            node = self._before_wait(node)
            if self.dynamics.is_goal(node.state):
                return node if self._is_shared else None
            self._is_shared = self._is_shared or len(self._served(node)) > 1
            node = self._after_wait(node) if self._is_shared else None
        return None

    def _before_wait(self, node: PathNode) -> PathNode:
        """The jobs under way go first, since they may free what the others need."""
        under_way, misses = self._started.copy(), 0
        for goal in under_way + [int(x) for x in self.goal if x not in under_way]:
            if misses >= MOST_MISSES or holds(self.dynamics.state(node.state), goal):
                continue
            further = self._advanced(node, goal)
            if further is None:
                misses += goal not in under_way
            else:
                node = further
                self._started += [] if goal in under_way else [goal]
        return node

    def _advanced(self, node: PathNode, goal: int) -> PathNode | None:
        """As far as the job gets without waiting, if that ends it or adds to what a wait does."""
        state = self.dynamics.state(node.state)
        wanted = vec[i64]([x for x in self.goal if x == goal or holds(state, x)])
        style = SearchStyle([wanted], is_final=False, is_priced=True, is_leg=True)
        search = GreedySearch(PathNode(node.state, None, -1), style, self.lookahead)
        search.advance(5 * FEW_ESTIMATES * self.lookahead.graph.size())
        # A job of several rounds need only be seen as far as its next wait.
        reached = search.found or (search.best and search.best.node)
        end = node
        for each in reached.path()[1:] if reached else []:
            if each.action == self.wait:
                is_wide = (
                    outcome_count(self._effect, self.dynamics.state(end.state)) > MOST_OUTCOMES
                )
                return end if self._served(end) > self._served(node) and not is_wide else None
            end = PathNode(each.state, end, each.action)
        return search.found and end

    def _served(self, node: PathNode) -> set[Effect]:
        state = self.dynamics.state(node.state)
        self.dynamics.budget.spend(10 * len(self._effect.parts))
        parts = [part for part in self._effect.parts if len(part.condition)]
        return {part for part in parts if all_hold(state, part.condition)}

    def _after_wait(self, node: PathNode) -> PathNode | None:
        """With the outcome that looks best. The others will wait again."""
        lookahead, dynamics = self.lookahead, self.dynamics
        if not all_hold(dynamics.state(node.state), dynamics.task.actions[self.wait].precondition):
            return None
        ranked = [
            (
                lookahead.relaxation.estimate(dynamics.state(x), self.goal, lookahead.prices),
                -place,
                x,
            )
            for place, x in enumerate(lookahead.moves.followed(node.state, self.wait))
        ]
        return PathNode(min(ranked)[2], node, self.wait) if ranked else None
