"""Shares the work on a task between several ways to decide it, by counted work, so results repeat.

The planner over partial states leads. If its controller bloats, it is run again beside itself:
branching on the atoms that multiply the steps, and trusting no retry at all. The explicit solver,
which is linear in the state space whatever its shape, and the search for a local flaw each get a
smaller share throughout.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.andor.search import LOST, UNDECIDED, WON, Search
from regardless.fond.attempt import Attempt
from regardless.fond.controller import Controller
from regardless.fond.deadends import DeadEnds
from regardless.fond.endgame import is_hopeless
from regardless.fond.flaws import FlawFinder
from regardless.fond.following import follow
from regardless.fond.spaces import GuidedSpace
from regardless.ground.dynamics import Dynamics

TURN: Final = 2_000_000
SHARE: Final = 6
"""Each minor strategy gets one unit of work for this many of the planner's."""
NO_LIMIT: Final = 1 << 60


class Overtaken(Exception):
    """A minor strategy has decided the task."""


class OutOfWork(Exception):
    """A run with a work limit has reached it."""


@final
class Portfolio:
    """`unfair` says for each schema whether it is; for a strong plan, all are."""

    def __init__(self, dynamics: Dynamics, unfair: vec[bool]) -> None:
        self.dynamics = dynamics
        self.budget = budget = dynamics.budget
        self.unfair = unfair
        self.dead_ends = DeadEnds(dynamics, unfair)
        self.leader = Attempt(self.dead_ends, unfair, self._pause)
        self._began = budget.work
        self._deadline: i64 = NO_LIMIT
        self._is_nested = False
        self._has_variants = False
        self._explicit: Search | None = None
        # The work at which the minor strategies are next due, and all that they have done.
        self._due: i64 = budget.work + TURN + 50 * self.dead_ends.relaxation.graph.size()
        self._explicit_work: i64 = 0
        self._flaw_work: i64 = 0
        self._flaws = FlawFinder(self.dead_ends, self._decide_part, TURN)

    def solve(self) -> Controller | None:
        """None is a proof that there is no plan."""
        try:
            return self.by_partial_states()
        except Overtaken:
            return None if self.dead_ends.is_dead(self.dynamics.start) else self.by_whole_states()

    def by_whole_states(self) -> Controller | None:
        search = self._explicit_search()
        if search.advance(NO_LIMIT) != WON:
            return None
        return follow(search.policy(), self.dead_ends, self.unfair, False)

    def by_partial_states(self) -> Controller | None:
        attempts = [self.leader]
        turn: i64 = TURN
        while True:
            for attempt in list(attempts):
                verdict = attempt.planner.advance(turn)
                if verdict == WON:
                    return self._smallest(attempt, attempts)
                if verdict == LOST:
                    if attempt.planner.moves.dead_ends is self.dead_ends:
                        return None
                    attempts.remove(attempt)
                self._pause()
            if not self._has_variants and self.leader.is_bloated():
                attempts += self._variants()
            turn += turn >> 2

    def _variants(self) -> list[Attempt]:
        self._has_variants = True
        variants = []
        contested = self.leader.contested_atoms()
        if any(contested):
            variants.append(Attempt(self.dead_ends, self.unfair, self._pause))
            variants[-1].controller.volatile = contested
        if False in self.unfair:
            distrust = vec[bool]([True] * len(self.unfair))
            variants.append(Attempt(DeadEnds(self.dynamics, distrust), distrust, self._pause))
        return variants

    def _smallest(self, best: Attempt, attempts: list[Attempt]) -> Controller:
        """Spend a little more on a bloated plan, in case another attempt does much better."""
        if self._is_nested or not best.is_bloated():
            return best.controller
        allowance = TURN + (self.budget.work - self._began) // 4
        self._due = NO_LIMIT
        for attempt in attempts + ([] if self._has_variants else self._variants()):
            self._deadline = self.budget.work + allowance
            try:
                if attempt is not best and attempt.planner.advance(allowance) == WON:
                    best = attempt if attempt.size() < best.size() else best
            except OutOfWork:
                continue
        return best.controller

    def _explicit_search(self) -> Search:
        if self._explicit is None:
            space = GuidedSpace(self.dead_ends, self.unfair)
            self._explicit = Search(space, False in self.unfair, False, True)
        return self._explicit

    def _pause(self) -> None:
        budget = self.budget
        if budget.work > self._deadline:
            raise OutOfWork
        if budget.work < self._due:
            return
        if self._explicit is None and is_hopeless(self.dead_ends, self.unfair):
            self.dead_ends.declare(self.dynamics.start)
            raise Overtaken
        share = (budget.work - self._began - self._explicit_work - self._flaw_work) // SHARE
        began = budget.work
        if self._explicit_search().advance(share - self._explicit_work) != UNDECIDED:
            raise Overtaken
        self._explicit_work += budget.work - began
        began = budget.work
        if not self._is_nested and self._flaw_work < share:
            self._flaws.take_turn(list(self.leader.pathfinder.stuck.values()))
        self._flaw_work += budget.work - began
        if self.dead_ends.is_dead(self.dynamics.start):
            raise Overtaken
        self._due = budget.work + TURN

    def _decide_part(self, dynamics: Dynamics, work: int) -> bool | None:
        try:
            return Portfolio(dynamics, self.unfair).has_plan_within(work)
        except OutOfWork:
            return None

    def has_plan_within(self, work: i64) -> bool:
        """Raises OutOfWork if that takes more."""
        self._is_nested = True
        self._deadline = self.budget.work + work
        return self.solve() is not None
