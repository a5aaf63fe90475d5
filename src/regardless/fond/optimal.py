"""Strong plans with the least worst-case cost.

AO* with a lower bound explores few states, and pays dearly for each. The same search without one
explores all that are near, cheaply. They take turns.
"""

from typing import Final, final

from mypy_extensions import i64

from regardless.andor.search import UNDECIDED, WON, Search
from regardless.fond.controller import Controller
from regardless.fond.deadends import DeadEnds
from regardless.fond.following import follow
from regardless.fond.landmarks import Landmarks
from regardless.fond.spaces import PrunedSpace

TURN: Final = 2_000_000
ALL_ROUNDS: Final = 1 << 40
WORK_PER_STATE: Final = 2_000_000


@final
class BoundedSpace(PrunedSpace):
    def __init__(self, dead_ends: DeadEnds, unfair: list[bool], landmarks: Landmarks) -> None:
        super().__init__(dead_ends, unfair)
        self.landmarks = landmarks

    def estimate(self, state: i64) -> float:
        rounds = WORK_PER_STATE // self.landmarks.graph.size()
        return self.landmarks.bound(self.dynamics.state(state), rounds)


def cheapest(dead_ends: DeadEnds, unfair: list[bool], known_cost: float) -> Controller | None:
    """A strong plan of least cost, or None if the one known to cost `known_cost` is such a plan."""
    dynamics = dead_ends.dynamics
    landmarks = Landmarks(dead_ends.relaxation)
    if landmarks.bound(dynamics.state(dynamics.start), ALL_ROUNDS) >= known_cost:
        return None
    searches = [
        Search(PrunedSpace(dead_ends, unfair), False, True, False),
        Search(BoundedSpace(dead_ends, unfair, landmarks), False, True, True),
    ]
    spent: list[int] = [0, 0]
    while True:
        turn = spent.index(min(spent))
        began = dynamics.budget.work
        verdict = searches[turn].advance(TURN)
        spent[turn] += dynamics.budget.work - began
        if verdict != UNDECIDED:
            if dead_ends.refusal is not None:
                raise dead_ends.refusal
            assert verdict == WON
            return follow(searches[turn].policy(), dead_ends, unfair, True)
