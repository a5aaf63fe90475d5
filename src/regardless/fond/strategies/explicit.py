"""Explicit AND-OR search, with the benefit of what the planner has learned.

It is linear in the state space whatever its shape, and so takes the tasks that mislead h_FF.
"""

from math import inf
from typing import final

from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.controller.controller import Controller
from regardless.fond.dead_ends.pruned_space import PrunedSpace
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.symmetry import Symmetry
from regardless.fond.from_policy import follow
from regardless.fond.strategies.base import Planning
from regardless.heuristics.ff import UNREACHED
from regardless.search.andor.ao_star import Search
from regardless.search.task_space import TaskSpace
from regardless.task.outcomes import (
    TooManyOutcomes,
)


@final
class GuidedSpace(PrunedSpace):
    """With the length of the relaxed plan as its estimate."""

    def estimate(self, state: i64) -> float:
        if self.dead_ends.is_dead(state):
            return inf
        words = self.dynamics.state(state)
        length = self.dead_ends.relaxation.estimate(words, self.dynamics.task.goal)
        return inf if length == UNREACHED else float(length)


@final
class OrbitSpace(TaskSpace):
    """One state stands for all that mirror it. It has a plan if the task does, but not the same."""

    def __init__(self, symmetry: Symmetry) -> None:
        super().__init__(symmetry.dynamics, symmetry.unfair)
        self.symmetry = symmetry

    def successor(self) -> i64:
        return self.dynamics.store(self.symmetry.canonical(self.outcome.result()))


@final
class ExplicitSearch(Planning):
    def __init__(self, dead_ends: DeadEnds, guided: bool) -> None:
        self.dead_ends = dead_ends
        cyclic = not all(dead_ends.unfair)
        self._search = Search(GuidedSpace(dead_ends), cyclic, optimal=False, guided=guided)

    def advance(self, work: i64) -> Status:
        status = self._search.advance(work)
        return self.dead_ends.status_if_lost() if status is Status.REFUTED else status

    def plan(self) -> Controller:
        return follow(self._search.policy(), self.dead_ends, keeps_costs=False)


@final
class OrbitSearch(Strategy):
    """Exhausts the states up to symmetry (Domshlak, Katz and Shleyfman 2015). It only refutes."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        symmetry, cyclic = Symmetry(dead_ends.dynamics, dead_ends.unfair), not all(dead_ends.unfair)
        self._has_symmetry = bool(symmetry.kinds)
        self._search = Search(OrbitSpace(symmetry), cyclic, optimal=False, guided=False)

    def advance(self, work: i64) -> Status:
        try:
            status = self._search.advance(work) if self._has_symmetry else Status.FAILED
        except TooManyOutcomes:
            return Status.FAILED
        return Status.FAILED if status is Status.SOLVED else status
