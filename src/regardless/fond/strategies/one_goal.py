"""Refutation by one goal, which may be out of reach whatever is done about the others."""

from collections.abc import Callable, Iterator
from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import Scheduler, Share, Status, Strategy
from regardless.fond.dead_ends.alternatives import alternatives
from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.fond.dead_ends.refinement import Refinement
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.suspicion import may_have_no_plan
from regardless.fond.strategies.base import Planning
from regardless.fond.tuning import MINOR
from regardless.task.bits import holds
from regardless.task.ground_task import Task
from regardless.task.literals import atom_of
from regardless.task.successors import Dynamics

TRIAL: Final = 60_000_000
"""A local flaw mostly shows within this work. If there are dead ends, it gets a larger share for
that long."""

MANY_GOALS: Final = 4
"""Beyond two. With fewer the share is less, for the part around one is then nearly the whole."""

LIKELY_GOALS: Final = 4
"""The likeliest goals come first, so once this many are cleared the share is down to a quarter."""

PATIENCE: Final = 30
"""Turns for each goal in hand, before one more is taken up beside them."""

PartSearch = Callable[[DeadEnds], Scheduler]


@final
class GoalSearch(Strategy):
    """Solves ever larger parts of the task. It has FAILED once a plan for one overlooks nothing."""

    def __init__(self, refinement: Refinement, part_search: PartSearch) -> None:
        self.dead_ends = refinement.dead_ends
        self.refinement = refinement
        self.part_search = part_search
        self._search: Scheduler | None = None

    def advance(self, work: i64) -> Status:
        if self._search is None:
            if self.refinement.projection.is_too_large():
                return Status.FAILED
            part = Dynamics(self.refinement.task(), self.dead_ends.dynamics.budget)
            self._search = self.part_search(DeadEnds(part, self.dead_ends.unfair))
        status, winner = self._search.advance(work), self._search.winner
        if status is not Status.SOLVED:
            return status
        assert winner is not None and isinstance(winner.strategy, Planning)
        used = {int(step.action) for step in winner.strategy.plan().steps.living()}
        self._search = None
        is_refined = self.refinement.refine(sorted([action for action in used if action >= 0]))
        return Status.UNDECIDED if is_refined else Status.FAILED


@final
class EachAloneRefuter(Strategy):
    """For a part of a task that is about one goal, which any of several agents might reach."""

    def __init__(self, dead_ends: DeadEnds, part_search: PartSearch) -> None:
        self.dead_ends = dead_ends
        self.part_search = part_search
        self._splits = alternatives(dead_ends.dynamics, dead_ends.setters)
        self._waiting: list[Task] = []
        self._search: Scheduler | None = None

    def advance(self, work: i64) -> Status:
        if self._search is None:
            self._waiting = self._waiting or next(self._splits, [])
            if not self._waiting:
                return Status.FAILED
            alone = Dynamics(self._waiting.pop(), self.dead_ends.dynamics.budget)
            self._search = self.part_search(DeadEnds(alone, self.dead_ends.unfair))
        status = self._search.advance(work)
        if status is Status.REFUTED and not self._waiting:
            return status
        if status is not Status.UNDECIDED:
            self._search = None
            self._waiting = self._waiting if status is Status.REFUTED else []
        return Status.UNDECIDED


@final
class OneGoalRefuter(Strategy):
    def __init__(self, dead_ends: DeadEnds, part_search: PartSearch, turn: i64) -> None:
        self.dead_ends = dead_ends
        self.part_search = part_search
        unmet, self._met = _goals(dead_ends)
        self._goals = _odd_first(dead_ends, unmet)
        self._promise = min(1.0, max(0, len(unmet) - 2) / MANY_GOALS)
        self._searches = Scheduler([], None, dead_ends.dynamics.budget, turn)
        self._due: i64 = 0
        self._taken_count = 0

    def culprits(self) -> list[int]:
        """Once it has REFUTED: the goals that the proof rests on."""
        winner = self._searches.winner
        assert winner is not None and isinstance(winner.strategy, GoalSearch)
        return winner.strategy.refinement.kept_goals()

    def priority(self) -> float:
        if not may_have_no_plan(self.dead_ends):
            return 0.0
        is_on_trial = bool(self.dead_ends.dead) and self._searches.spent < TRIAL
        cleared = self._taken_count - len(self._searches.running)
        hope = self._promise / (1.0 + cleared / LIKELY_GOALS) ** 2
        return hope * (0.5 if is_on_trial else MINOR)

    def advance(self, work: i64) -> Status:
        searches, budget = self._searches, self.dead_ends.dynamics.budget
        deadline = budget.work + work
        while True:
            if not searches.running or searches.spent > self._due:
                if (goal := next(self._goals, -1)) >= 0:
                    self._take_up(goal)
                elif not searches.running:
                    return Status.FAILED
            if searches.advance(1 + deadline - min(deadline, budget.work)) is Status.REFUTED:
                return Status.REFUTED
            if budget.work >= deadline:
                return Status.UNDECIDED

    def _take_up(self, goal: int) -> None:
        search = GoalSearch(Refinement(self.dead_ends, goal, self._met), self.part_search)
        searches = self._searches
        self._taken_count += 1
        searches.add(Share("goal", lambda _: search))
        self._due = searches.spent + PATIENCE * searches.turn * (len(searches.running) + 1) ** 2


def _odd_first(dead_ends: DeadEnds, unmet: list[int]) -> Iterator[int]:
    """The unmet goals, one of each kind in turn. A flaw hits all of a kind, or sets one apart."""
    dynamics, relaxation = dead_ends.dynamics, dead_ends.relaxation
    task, start = dynamics.task, dynamics.state(dynamics.start)
    atom_counts = [0] * len(task.objects)
    dynamics.budget.spend(20 * task.basic_count + 500 * len(unmet))
    for atom in range(task.basic_count):
        for thing in task.atoms[atom][1:]:
            atom_counts[thing] += 1
    relaxation.explore(start, task.goal)
    kinds: dict[tuple[int, ...], list[int]] = {}
    for goal in unmet:
        name = task.atoms[atom_of(goal)]
        sizes = [atom_counts[thing] for thing in name[1:]]
        kind = -relaxation.costs[goal], len(dead_ends.setters.of(goal)), *name[:1], *sizes
        kinds.setdefault(kind, []).append(goal)
    order = [
        (place, len(goals), kind, goal)
        for kind, goals in kinds.items()
        for place, goal in enumerate(goals)
    ]
    for _, _, _, goal in sorted(order):
        yield goal


def _goals(dead_ends: DeadEnds) -> tuple[list[int], list[int]]:
    """The unmet and the met. A goal that is one last action gives way to what that needs."""
    dynamics = dead_ends.dynamics
    start, goals = dynamics.state(dynamics.start), [int(goal) for goal in dynamics.task.goal]
    if len([goal for goal in goals if not holds(start, goal)]) == 1:
        goals = [x for job in Jobs(dynamics, dead_ends.setters).goals.values() for x in job]
    return [x for x in goals if not holds(start, x)], [x for x in goals if holds(start, x)]
