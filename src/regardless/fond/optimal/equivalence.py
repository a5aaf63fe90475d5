"""Tells when two states have the same future: they differ only where nothing can look any more, or
in which of some like objects is which.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.symmetry import Symmetry
from regardless.fond.tuning import EQUIVALENCE_TRIAL, EQUIVALENCE_WORTH
from regardless.heuristics.ff import UNREACHED, FFHeuristic
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.bits import assign
from regardless.task.interner import Interner
from regardless.task.literals import atom_of, true_literal
from regardless.task.successors import Dynamics


@final
class StateEquivalence:
    def __init__(self, dynamics: Dynamics, unfair: list[bool], *, with_odds: bool = False) -> None:
        self.dynamics = dynamics
        self._symmetry = Symmetry(dynamics, unfair, with_odds=with_odds)
        # With every outcome, not only those that the planner's relaxation counts on.
        self._relaxation = FFHeuristic(dynamics, RelaxedTask(dynamics))
        self._equivalence = Interner()
        self._forms = Interner()
        self._shared: i64 = 0
        # By form. One that was not looked at has a negative number of its own.
        self._numbers: list[int] = []

    def of(self, state: i64) -> i64:
        """A number that is equal only for states with the same future."""
        words = self._symmetry.canonical(self.dynamics.state(state))
        self.dynamics.budget.spend(100 + 4 * len(words))
        form = self._forms.intern(words, len(words))
        if form == len(self._numbers):
            is_worth_it = form <= EQUIVALENCE_TRIAL + EQUIVALENCE_WORTH * self._shared
            self._numbers.append(self._look_up(words) if is_worth_it else ~form)
        return self._numbers[form]

    def _look_up(self, state: vec[i64]) -> i64:
        key = self._key(state)
        known: i64 = len(self._equivalence.keys)
        number = self._equivalence.intern(key, len(key))
        self._shared += i64(number < known)
        return number

    def _key(self, state: vec[i64]) -> vec[i64]:
        """The atoms that the goal or some operator within reach reads, and then their values."""
        graph = self._relaxation.graph
        self._relaxation.explore(state, vec[i64](), is_whole=True)
        costs = self._relaxation.costs
        width: i64 = len(state)
        key = vec[i64]([0] * (2 * width))
        for literal in self.dynamics.task.goal:
            assign(key, true_literal(atom_of(literal)))
        self.dynamics.budget.spend(8 * len(graph.preconditions))
        for preconditions in graph.preconditions:
            if _are_reached(preconditions, costs):
                for fact in preconditions:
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
