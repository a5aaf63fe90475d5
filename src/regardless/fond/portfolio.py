"""Shares the work on a task between several ways to decide it, by counted work, so results repeat.

The planner over partial states leads. If its controller bloats, it is run again beside itself:
branching on the atoms that multiply the steps, and trusting no retry at all. The explicit solver,
which is linear in the state space whatever its shape, and the search for a local flaw each get a
smaller share throughout.
"""

from math import inf
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.andor.search import LOST, UNDECIDED, WON, Search
from regardless.fond.attempt import Attempt
from regardless.fond.controller import Controller
from regardless.fond.deadends import DeadEnds
from regardless.fond.endgame import has_no_last_step, is_contradictory
from regardless.fond.following import follow
from regardless.fond.projection import Projection
from regardless.fond.relaxation import UNREACHED
from regardless.ground.dynamics import Dynamics
from regardless.spaces.task import TaskSpace

TURN: Final = 2_000_000
SHARE: Final = 6
"""Each minor strategy gets one unit of work for this many of the planner's."""
NO_LIMIT: Final = 1 << 60


@final
class GuidedSpace(TaskSpace):
    """The task without the moves known to lose, and with the relaxed plan as its estimate."""

    def __init__(self, dead_ends: DeadEnds, unfair: vec[bool]) -> None:
        super().__init__(dead_ends.dynamics, unfair)
        self.dead_ends = dead_ends

    def allows(self, state: vec[i64], action: i64) -> bool:
        return self.dead_ends.allows(state, action)

    def estimate(self, state: i64) -> float:
        if self.dead_ends.is_dead(state):
            return inf
        words = self.dynamics.state(state)
        length = self.dead_ends.relaxation.estimate(words, self.dynamics.task.goal)
        return inf if length == UNREACHED else float(length)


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
        self._minor_work: i64 = 0
        self._explicit_work: i64 = 0
        self._flaw_work: i64 = 0
        self._flaw_limit: i64 = TURN
        self._flawless: set[tuple[int, int]] = set()
        self._flaw_tries: i64 = 0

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
        if self._explicit is None and self._is_hopeless():
            self.dead_ends.declare(self.dynamics.start)
            raise Overtaken
        share = (budget.work - self._began - self._explicit_work - self._flaw_work) // SHARE
        began = budget.work
        if self._explicit_search().advance(share - self._explicit_work) != UNDECIDED:
            raise Overtaken
        self._explicit_work += budget.work - began
        began = budget.work
        if not self._is_nested and self._flaw_work < share:
            self._seek_flaw()
        self._flaw_work += budget.work - began
        if self.dead_ends.is_dead(self.dynamics.start):
            raise Overtaken
        self._due = budget.work + TURN

    def _is_hopeless(self) -> bool:
        dynamics = self.dynamics
        if has_no_last_step(dynamics, self.dead_ends.setters, self.unfair):
            return True
        return len(dynamics.derived.rules) > 0 and is_contradictory(dynamics)

    def _seek_flaw(self) -> None:
        """Try the part of the task around what the search is stuck on, or else around one goal."""
        dynamics = self.dynamics
        goal = dynamics.task.goal
        self._flaw_tries += 1
        tries = self._flaw_tries
        stuck = self.leader.pathfinder.stuck
        roots = [dynamics.start]
        if stuck is None or tries % 3 == 0:
            seeds = vec[i64]([goal[(tries // 3) * 7919 % len(goal)]])
            projection = Projection(dynamics, self.dead_ends.setters, seeds, None)
        else:
            excuse = dynamics.state(stuck.node.state) if tries % 3 == 1 else None
            projection = Projection(dynamics, self.dead_ends.setters, stuck.wishes, excuse)
            roots.append(stuck.node.path()[0].state)
        if len(projection.atoms) == len(dynamics.task.atoms):
            return
        for root in roots:
            key = (int(root), hash(tuple(sorted(projection.atoms))))
            if key not in self._flawless and not self.dead_ends.is_dead(root):
                self._try_projection(projection, root, key)

    def _try_projection(self, projection: Projection, root: i64, key: tuple[int, int]) -> None:
        start = self.dynamics.state(root)
        part = Portfolio(Dynamics(projection.task(start), self.budget), self.unfair)
        part._is_nested = True
        part._deadline = self.budget.work + self._flaw_limit
        try:
            if part.solve() is None:
                self.dead_ends.learn_from_atoms(root, projection.atoms)
            self._flawless.add(key)
        except OutOfWork:
            self._flaw_limit *= 2
