"""The least expected cost is found among classes of states with the same future, and then guides a
search over the real ones straight to a policy (Givan, Dean and Greig 2003).
"""

from math import inf
from typing import final

from mypy_extensions import i64

from regardless.fond.dead_ends.pruned_space import PrunedSpace
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.symmetry import Symmetry
from regardless.fond.odds.spaces import PricedSpace
from regardless.fond.optimal.class_space import ClassSpace
from regardless.fond.optimal.equivalence import StateEquivalence
from regardless.search.andor.graph import DEAD
from regardless.search.mdp.solution import Solution


@final
class QuotientSpace(ClassSpace):
    """No action may be unfair: the least cost may need a move within a class."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        super().__init__(dead_ends)
        self._equivalence = StateEquivalence(self.dynamics, dead_ends.unfair, with_odds=True)
        self.stand_in(self.start)

    def class_of(self, state: i64) -> i64:
        return self._equivalence.of(state)


@final
class LiftedSpace(PrunedSpace):
    """The real states, each with the bound that was found for its class."""

    def __init__(self, classes: QuotientSpace, bound: Solution) -> None:
        super().__init__(classes.dead_ends)
        self.classes = classes
        self.bound = bound

    def estimate(self, state: i64) -> float:
        first, costs = self.classes.stand_in(state), self.bound.costs
        if first >= len(costs.chosen):
            return 0.0
        if self.bound.graph.kind[first] == DEAD:
            return inf
        return costs.value[first] if costs.chosen[first] >= 0 else 0.0


@final
class OrbitSpace(PricedSpace):
    """Real states, in which alike objects are taken up in a fixed order."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        super().__init__(dead_ends)
        self._symmetry = Symmetry(self.dynamics, dead_ends.unfair, with_odds=True)

    def applicable(self, state: i64) -> list[int]:
        return self._symmetry.distinct(self.dynamics.state(state), super().applicable(state))
