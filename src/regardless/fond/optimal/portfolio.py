"""Strong plans with the least worst-case cost.

A search with a lower bound explores few states, and pays dearly for each. A blind one explores all
that are near, cheaply. They take turns, and the one that has proved more gets more. The first is
depth-first, unless an outcome may be free: then it is AO*, which free loops do not trouble.
"""

from typing import final

from mypy_extensions import i64

from regardless.core.strategy import Scheduler, Share, Status, Strategy
from regardless.fond.controller.controller import Controller
from regardless.fond.dead_ends.pruned_space import PrunedSpace
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.from_policy import follow
from regardless.fond.optimal.ldfs import LDFS
from regardless.fond.tuning import LM_CUT_WORK, MOST_BIAS, TURN
from regardless.heuristics.lm_cut import ALL_ROUNDS, LMCut
from regardless.search.andor.ao_star import Search
from regardless.task.ground_task import Effect


@final
class BoundedSpace(PrunedSpace):
    def __init__(self, dead_ends: DeadEnds, landmarks: LMCut) -> None:
        super().__init__(dead_ends)
        self.landmarks = landmarks

    def estimate(self, state: i64) -> float:
        rounds = LM_CUT_WORK // self.landmarks.graph.size()
        return self.landmarks.extend(self.dynamics.state(state), [], rounds)


@final
class Bounding(Strategy):
    """One of the two searches. It gets less of the work while its rival has proved more."""

    def __init__(self, search: Search | LDFS, rivals: "list[Bounding]") -> None:
        self.search = search
        self.rivals = rivals
        rivals.append(self)

    def advance(self, work: i64) -> Status:
        return self.search.advance(work)

    def priority(self) -> float:
        best = max([rival.search.least_cost for rival in self.rivals])
        ratio = self.search.least_cost / best if best > 0.0 else 1.0
        return max(1.0 / MOST_BIAS, ratio * ratio)

    def start(self, context: object) -> Strategy:
        return self


def cheapest(dead_ends: DeadEnds, known_cost: float, turn: i64 = TURN) -> Controller | None:
    """A strong plan of least cost, or None if the one known to cost `known_cost` is such a plan."""
    dynamics = dead_ends.dynamics
    landmarks = LMCut(dead_ends.relaxation)
    if landmarks.extend(dynamics.state(dynamics.start), [], ALL_ROUNDS) >= known_cost:
        return None
    rivals: list[Bounding] = []
    blind = Search(PrunedSpace(dead_ends), cyclic=False, optimal=True, guided=False)
    shares = [Share("blind optimal search", Bounding(blind, rivals).start)]
    if any(may_be_free(action.effect) for action in dynamics.task.actions):
        search = Search(BoundedSpace(dead_ends, landmarks), cyclic=False, optimal=True, guided=True)
        shares.append(Share("AO* with LM-cut", Bounding(search, rivals).start))
    else:
        ldfs = LDFS(dead_ends, landmarks, known_cost)
        shares.append(Share("LDFS with LM-cut", Bounding(ldfs, rivals).start))
    scheduler = Scheduler(shares, None, dynamics.budget, turn)
    scheduler.run()
    if dead_ends.refusal is not None:
        raise dead_ends.refusal
    assert scheduler.winner is not None and isinstance(scheduler.winner.strategy, Bounding)
    winner = scheduler.winner.strategy.search
    if isinstance(winner, LDFS):
        return winner.plan()
    return follow(winner.policy(), dead_ends, keeps_costs=True)


def may_be_free(effect: Effect) -> bool:
    if effect.cost > 0.0 and len(effect.condition) == 0:
        return False
    parts = [may_be_free(part) for part in effect.parts]
    return len(effect.condition) > 0 or (any(parts) if effect.is_choice else all(parts))
