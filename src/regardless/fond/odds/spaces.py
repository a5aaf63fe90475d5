"""A ground task as a Space, with estimates that allow for every outcome."""

from math import inf
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.pruned_space import PrunedSpace
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.tuning import LM_CUT_WORK
from regardless.heuristics.ff import UNREACHED, FFHeuristic
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.search.task_space import TaskSpace
from regardless.task.ground_task import Effect
from regardless.task.successors import Dynamics


@final
class LowerBoundSpace(PrunedSpace):
    """With LM-cut on the all-outcome determinization, which never exceeds the expected cost."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        from regardless.heuristics.lm_cut import LMCut

        super().__init__(dead_ends)
        dynamics = dead_ends.dynamics
        prices = vec[float]([_price_of_a_change(each.effect) for each in dynamics.task.actions])
        self._landmarks = LMCut(FFHeuristic(dynamics, RelaxedTask(dynamics)), prices)

    def estimate(self, state: i64) -> float:
        if self.dead_ends.is_dead(state):
            return inf
        rounds = LM_CUT_WORK // self._landmarks.graph.size()
        return self._landmarks.extend(self.dynamics.state(state), [], rounds)


class PricedSpace(PrunedSpace):
    """With what a relaxed plan is expected to cost, retries included. That may be too much."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        super().__init__(dead_ends)
        self._prices = dead_ends.new_prices()

    def estimate(self, state: i64) -> float:
        if self.dead_ends.is_dead(state):
            return inf
        words, goal = self.dynamics.state(state), self.dynamics.task.goal
        price = self.dead_ends.relaxation.estimate(words, goal, self._prices)
        return inf if price == UNREACHED else float(price) / self._prices.scale


@final
class RiskySpace(TaskSpace):
    """With every move, and h_FF over all outcomes: infinite only where no run reaches the goal."""

    def __init__(self, dynamics: Dynamics) -> None:
        super().__init__(dynamics, [False] * len(dynamics.task.schemas))
        self.relaxation = FFHeuristic(dynamics, RelaxedTask(dynamics))

    def estimate(self, state: i64) -> float:
        length = self.relaxation.estimate(self.dynamics.state(state), self.dynamics.task.goal)
        return inf if length == UNREACHED else float(length)


def _price_of_a_change(effect: Effect) -> float:
    """The least that one expects to pay until the action does something."""
    changing = 1.0 - _idle_chance(effect)
    return _least_expected_cost(effect) / changing if changing > 0.0 else 0.0


def _least_expected_cost(effect: Effect) -> float:
    total = effect.cost
    for index in range(len(effect.parts)):
        part = effect.parts[index]
        if len(part.condition) == 0:
            total += _least_expected_cost(part) * (effect.chance(index) if effect.is_choice else 1)
    return total


def _idle_chance(effect: Effect) -> float:
    """The least chance, in any state, that it sets no literal."""
    if len(effect.literals):
        return 0.0
    chance = 0.0 if effect.is_choice else 1.0
    for index in range(len(effect.parts)):
        inner = _idle_chance(effect.parts[index])
        chance = chance + effect.chance(index) * inner if effect.is_choice else chance * inner
    return chance
