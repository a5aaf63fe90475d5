"""The planner over partial states as a strategy, and its variants."""

from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.fond.controller.contested import contested_atoms, statuses_of
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.regression import Regression
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.planner import Planner
from regardless.fond.strategies.base import Planning
from regardless.fond.tuning import (
    FAIR_TRIAL,
    MINOR,
    MOST_HUB_PRIORITY,
    REPEATS_WHEN_BLOATED,
    SPARE_STEPS,
    STALL,
    STEP_WORK,
    TURN,
)
from regardless.fond.weak_plans.finder import WeakPlanFinder
from regardless.fond.weak_plans.safe_moves import SafeMoves

GAINING_PRIORITY: Final = 3.0
"""The leader's, while each turn takes its controller to a new size: it mostly goes on to win."""


@final
class PartialStateSearch(Planning):
    """One run of the planner, with its own controller. A variant runs beside its `leader`."""

    def __init__(
        self,
        dead_ends: DeadEnds,
        leader: "PartialStateSearch | None" = None,
        regression: Regression | None = None,
    ) -> None:
        self.dead_ends = dead_ends
        self.leader = leader
        self.spent: i64 = 0
        # Work that it does before it first hands over, and more for each distinct action so far.
        self.head_start: i64 = 0
        self.action_credit: i64 = 0
        self.status = Status.UNDECIDED
        self._is_gaining = False
        self._most_steps: i64 = 0
        self.controller = Controller(regression or dead_ends.regression)
        self.controller.fallbacks.enable()
        moves = SafeMoves(dead_ends)
        self.finder = WeakPlanFinder(moves, self.controller.steps)
        self.planner = Planner(moves, self.controller, self.finder)

    def advance(self, work: i64) -> Status:
        budget = self.dead_ends.dynamics.budget
        while True:
            began = budget.work
            self.status = self.planner.advance(max(work, self._head_start_left()))
            self.spent += budget.work - began
            size = self.controller.steps.living_count
            self._is_gaining = size > self._most_steps
            self._most_steps = max(size, self._most_steps)
            if self.status is not Status.UNDECIDED or self._head_start_left() <= 0:
                return self.status

    def _head_start_left(self) -> i64:
        if self.head_start == 0:
            return 0
        steps = self.controller.steps
        earned = STEP_WORK * steps.living_count * steps.dynamics.width
        if not self.is_bloated():
            earned += self.action_credit * steps.action_count()
        return self.head_start + earned - self.spent

    def plan(self) -> Controller:
        return self.controller

    def priority(self) -> float:
        leader, hubs = self.leader, self.finder.hub_paths
        if self.controller.makes_hubs and self.spent > TURN:
            gain = float(hubs.found_count) / float(10 + 5 * hubs.failed_count)
            return max(MINOR, min(MOST_HUB_PRIORITY, gain))
        if leader is not None and leader.is_stalled():
            if self.finder.patience < STALL:
                return 1.0
            if self.is_stalled():
                return 0.0
        if leader is None:
            return GAINING_PRIORITY if self._is_gaining else 1.0
        return 1.0 if self.spent < FAIR_TRIAL else MINOR

    def is_stalled(self) -> bool:
        return self.finder.stall > STALL

    def is_bloated(self) -> bool:
        """Whether actions recur in many steps, as when each subset of mishaps has its own."""
        steps = self.controller.steps
        most = REPEATS_WHEN_BLOATED * float(steps.action_count()) + SPARE_STEPS
        return float(steps.living_count) > most


def with_side_cases(leader: PartialStateSearch) -> PartialStateSearch:
    """Its links may branch on the atoms that multiply the leader's steps."""
    variant = PartialStateSearch(leader.dead_ends, leader)
    statuses = statuses_of(leader.dead_ends.dynamics)
    atoms = contested_atoms(leader.controller.steps, statuses)
    variant.controller.cases.allow(atoms, statuses, leader.dead_ends.mutexes())
    variant.finder.polish.postpones_forks = True
    return variant


def with_disjunctions(leader: PartialStateSearch) -> PartialStateSearch | None:
    """Its cubes hold the task's disjunctions whole, if there are any."""
    from regardless.fond.controller.disjunctions import Disjunctions

    whole = Disjunctions(leader.dead_ends.dynamics)
    if not whole.exist():
        return None
    regression = Regression(leader.dead_ends.dynamics)
    regression.disjunctions = whole
    variant = PartialStateSearch(leader.dead_ends, leader, regression)
    variant.finder.polish.postpones_forks = True
    return variant


def with_hubs(leader: PartialStateSearch) -> PartialStateSearch:
    """It takes each action that opens much new work in just one state, if it can get there."""
    variant = PartialStateSearch(leader.dead_ends, leader)
    variant.controller.makes_hubs = True
    return variant


def without_retries(leader: PartialStateSearch, schemas: set[int]) -> PartialStateSearch:
    """It takes these for unfair too, which is more than is asked."""
    unfair = [flag or schema in schemas for schema, flag in enumerate(leader.dead_ends.unfair)]
    return PartialStateSearch(leader.dead_ends.stricter(unfair), leader)


def with_precautions(leader: PartialStateSearch) -> PartialStateSearch | None:
    """It takes each before the action that calls for it, if there are any."""
    has_conditions = leader.dead_ends.relaxation.graph.has_conditional_effects()
    if not has_conditions and leader.finder.prices.are_uniform:
        return None
    from regardless.fond.strategies.precautions import Precautions

    dead_ends = Precautions(leader.dead_ends).against_mishaps()
    return dead_ends and PartialStateSearch(dead_ends, leader)


def stocking_up(leader: PartialStateSearch) -> PartialStateSearch | None:
    """It takes along all the spares that it can, where the leader learns of each set too small."""
    from regardless.fond.strategies.precautions import Precautions

    dead_ends = Precautions(leader.dead_ends).against_running_out()
    return dead_ends and PartialStateSearch(dead_ends, leader)


def avoiding_stalls(leader: PartialStateSearch) -> PartialStateSearch:
    """It takes each mishap that stalls its search for a dead end, in its own copy of those."""
    dead_ends = DeadEnds(leader.dead_ends.dynamics, leader.dead_ends.unfair)
    dead_ends.inherit(leader.dead_ends)
    variant = PartialStateSearch(dead_ends, leader)
    variant.finder.patience = STALL // 4
    variant.finder.paths.update(leader.finder.paths)
    return variant


def with_eager_lookahead(leader: PartialStateSearch) -> PartialStateSearch:
    """It follows relaxed plans even where it could afford to go step by step."""
    variant = PartialStateSearch(leader.dead_ends, leader)
    variant.finder.lookahead.is_eager = True
    return variant
