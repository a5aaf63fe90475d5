"""Tells when two states have the same future: they differ only where nothing can look any more."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.graph import RelaxedGraph
from regardless.fond.relaxation import UNREACHED, Relaxation
from regardless.ground.bits import assign
from regardless.ground.dynamics import Dynamics
from regardless.ground.interner import Interner

TRIAL: Final = 500
WORTH: Final = 20
"""After the trial, one state in this many must share its future, or the rest are not looked at."""


@final
class Futures:
    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        # With every outcome, not only those that the planner's relaxation counts on.
        self._relaxation = Relaxation(dynamics, RelaxedGraph(dynamics))
        self._futures = Interner()
        self._numbers: dict[int, int] = {}

    def of(self, state: i64) -> i64:
        """A number that is equal only for states with the same future, or -1."""
        if state not in self._numbers:
            shared = len(self._numbers) - len(self._futures.keys)
            if len(self._numbers) > TRIAL + WORTH * shared:
                return -1
            key = self._key(self.dynamics.state(state))
            self._numbers[state] = self._futures.intern(key, len(key))
        return self._numbers[state]

    def _key(self, state: vec[i64]) -> vec[i64]:
        """The atoms that the goal or some operator within reach reads, and then their values."""
        graph = self._relaxation.graph
        self._relaxation.explore_all(state)
        costs = self._relaxation.costs
        width: i64 = len(state)
        key = vec[i64]([0] * (2 * width))
        for literal in self.dynamics.task.goal:
            assign(key, literal & ~1)
        self.dynamics.budget.spend(8 * len(graph.needs))
        for needs in graph.needs:
            if _are_reached(needs, costs):
                for fact in needs:
                    if fact < graph.literal_count:
                        assign(key, fact & ~1)
        for index in range(width):
            key[width + index] = state[index] & key[index]
        return key


def _are_reached(facts: vec[i64], costs: vec[i64]) -> bool:
    for fact in facts:
        if costs[fact] == UNREACHED:
            return False
    return True
