"""Blind AND-OR search, with the benefit of what the planner has learned.

It is linear in the state space whatever its shape, and so takes the tasks that mislead h_FF.
"""

from typing import final

from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.fond.controller.controller import Controller
from regardless.fond.dead_ends.pruned_space import PrunedSpace
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.from_policy import follow
from regardless.fond.strategies.base import Planning
from regardless.search.andor.ao_star import Search


@final
class ExplicitSearch(Planning):
    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        cyclic = not all(dead_ends.unfair)
        self._search = Search(PrunedSpace(dead_ends), cyclic, optimal=False, guided=False)

    def advance(self, work: i64) -> Status:
        status = self._search.advance(work)
        return self.dead_ends.status_if_lost() if status is Status.REFUTED else status

    def plan(self) -> Controller:
        return follow(self._search.policy(), self.dead_ends, keeps_costs=False)
