"""Shares the work on a task between the planner over partial states and the explicit solver.

The first is far better on large tasks. The second is linear in the state space, whatever its
shape. Each is complete, and they take turns by counted work, so the same input gives the same plan.
"""

import os
from math import inf
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.andor.search import UNDECIDED, WON, Search
from regardless.fond.controller import Controller
from regardless.fond.deadends import DeadEnds
from regardless.fond.following import follow
from regardless.fond.moves import Moves
from regardless.fond.pathfinder import Pathfinder
from regardless.fond.planner import Planner
from regardless.fond.regression import Regression
from regardless.fond.relaxation import UNREACHED, Relaxation
from regardless.ground.bits import assign, word_count
from regardless.ground.dynamics import Dynamics
from regardless.ground.task import Effect, Task
from regardless.spaces.task import TaskSpace

HEAD_START: Final = 20_000_000
SHARE: Final = 4
"""The explicit solver gets one unit of work for this many of the other's."""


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


def volatile_atoms(task: Task) -> vec[i64]:
    """The atoms that some choice sets."""
    atoms = vec[i64]([0] * word_count(len(task.atoms)))
    entered = vec[bool]([False] * task.shared_count)
    for action in task.actions:
        _mark_volatile(action.effect, False, atoms, entered)
    return atoms


def _mark_volatile(effect: Effect, is_chosen: bool, atoms: vec[i64], entered: vec[bool]) -> None:
    if effect.shared >= 0:
        if entered[effect.shared]:
            return
        entered[effect.shared] = True
    if is_chosen:
        for literal in effect.literals:
            assign(atoms, literal & ~1)
    for part in effect.parts:
        _mark_volatile(part, is_chosen or effect.is_choice, atoms, entered)


class Overtaken(Exception):
    """The explicit solver has decided the task."""


@final
class Portfolio:
    """`unfair` says for each schema whether it is; for a strong plan, all are."""

    def __init__(self, dynamics: Dynamics, unfair: vec[bool]) -> None:
        self.dynamics = dynamics
        self.unfair = unfair
        self.dead_ends = DeadEnds(dynamics, Relaxation(dynamics, unfair), Regression(dynamics))
        self._rival: Search | None = None
        self._paid: i64 = dynamics.budget.work + HEAD_START

    def solve(self) -> Controller | None:
        """None is a proof that there is no plan."""
        try:
            return self.by_partial_states()
        except Overtaken:
            return self.by_whole_states()

    def by_partial_states(self) -> Controller | None:
        controller = Controller(self.dynamics, self.dead_ends.regression)
        if os.environ.get("SPLIT"):
            controller.volatile = volatile_atoms(self.dynamics.task)
        moves = Moves(self.dynamics, self.dead_ends, self.unfair)
        planner = Planner(moves, controller, Pathfinder(moves, controller, self._pause))
        return controller if planner.run() else None

    def by_whole_states(self) -> Controller | None:
        search = self._explicit()
        if search.advance(1 << 62) != WON:
            return None
        return follow(search.policy(), self.dynamics, self.unfair, False)

    def _explicit(self) -> Search:
        if self._rival is None:
            space = GuidedSpace(self.dead_ends, self.unfair)
            self._rival = Search(space, False in self.unfair, False, True)
        return self._rival

    def _pause(self) -> None:
        budget = self.dynamics.budget
        owed = (budget.work - self._paid) // SHARE
        if owed > 100_000:
            began = budget.work
            if self._explicit().advance(owed) != UNDECIDED:
                raise Overtaken
            self._paid = budget.work + SHARE * (budget.work - began - owed)
