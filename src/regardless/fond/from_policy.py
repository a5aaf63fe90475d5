"""Turns a policy over whole states into a controller, whose steps are fewer and more general."""

from collections.abc import Callable
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import ENDLESS, Status
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import Step, Steps
from regardless.fond.controller.regression import Regression
from regardless.fond.dead_ends.lost_causes import LostCauses
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.planner import Planner
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.fond.weak_plans.source import PathSource
from regardless.search.policy import Policy
from regardless.task.bits import has
from regardless.task.outcomes import (
    Outcome,
)
from regardless.task.successors import Dynamics

StandIn = Callable[[i64], i64]
"""For any state that a run can reach, the state of a policy whose action it takes."""


def follow(policy: Policy, dead_ends: DeadEnds, keeps_costs: bool) -> Controller:
    """With `keeps_costs`, no state gets a step whose worst case costs more than its own.

    Where the policy has its best states first, no state gets a step with worse odds than its own.
    """
    planner = follower(policy, _itself, dead_ends, keeps_costs=keeps_costs)
    status = planner.advance(ENDLESS)
    assert status is Status.SOLVED
    return planner.controller


def follower(
    policy: Policy, stand_in: StandIn, dead_ends: DeadEnds, *, keeps_costs: bool
) -> Planner:
    """A planner that takes all its paths from the policy."""
    dynamics = dead_ends.dynamics
    actions: dict[int, int] = {}
    for position in range(len(policy.states)):
        actions[policy.states[position]] = policy.actions[position]
    states = list(actions)
    if keeps_costs and not policy.is_best_first:
        states.sort(key=_worst_cases(actions, stand_in, dynamics).__getitem__)
    controller = Controller(Regression(dynamics))
    controller.regression.keeps_costs = keeps_costs or policy.is_best_first
    controller.keeps_odds = policy.is_best_first
    controller.steps.ranks = {state: position + 1 for position, state in enumerate(states)}
    for state in policy.misplaced:
        words = dynamics.state(state)
        dynamics.budget.spend(5 * dynamics.task.basic_count)
        whole = [2 * atom + int(not has(words, atom)) for atom in range(dynamics.task.basic_count)]
        controller.steps.reasons[state] = vec[i64]([i64(literal) for literal in whole])
    paths = PolicyPaths(actions, stand_in, controller.steps)
    return Planner(SafeMoves(dead_ends), controller, paths)


def _itself(state: i64) -> i64:
    return state


def _worst_cases(
    actions: dict[int, int], stand_in: StandIn, dynamics: Dynamics
) -> dict[int, float]:
    costs: dict[int, float] = {}
    outcome = Outcome(dynamics)
    for state, action in actions.items():
        worst = 0.0
        outcome.first(dynamics.state(state), action)
        while True:
            after = stand_in(outcome.successor())
            worst = max(worst, outcome.cost() + costs.get(after, 0.0))
            if not outcome.advance():
                break
        costs[state] = worst
    return costs


@final
class PolicyPaths(PathSource):
    def __init__(self, actions: dict[int, int], stand_in: StandIn, steps: Steps) -> None:
        super().__init__()
        self.actions = actions
        self.stand_in = stand_in
        self.steps = steps
        self._outcome = Outcome(steps.dynamics)
        self._causes: LostCauses | None = None

    def find(self, root: i64, nearby: list[Step], deadline: i64) -> PathNode | None:
        node = PathNode(root, None, -1)
        if self._rank(root) == ENDLESS:
            self._causes = self._causes or LostCauses(self.steps)
            self._causes.give_up(root, 0)
        while self.steps.match(node.state) is None:
            action = self.actions[node.state]
            outcomes = self._outcome.successors(node.state, action)
            nearness = [self._rank(each) for each in outcomes]
            node = PathNode(outcomes[nearness.index(min(nearness))], node, action)
        return node

    def _rank(self, state: int) -> int:
        """A state takes the rank and the action of its stand-in. ENDLESS if that has none."""
        if self.steps.dynamics.is_goal(state):
            return 0
        ranks, first = self.steps.ranks, self.stand_in(state)
        if first in ranks:
            ranks[state], self.actions[state] = ranks[first], self.actions[first]
        return ranks.get(state, ENDLESS)
