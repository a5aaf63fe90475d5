"""Plans with a few of the objects that fill one role, such as one robot of a fleet.

Leaving out the actions of the spare objects takes nothing from nature, so a plan for the few is a
plan for all. That the few have none proves nothing. PR2 samples objects too (Muise, McIlraith and
Beck 2024).
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.fond.controller.controller import Controller
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.strategies.base import Planning
from regardless.fond.strategies.partial_states import PartialStateSearch
from regardless.fond.tuning import FAIR_TRIAL, MINOR
from regardless.heuristics.ff import UNREACHED
from regardless.task.ground_task import Action
from regardless.task.successors import Dynamics

MOST_PRIORITY: Final = 8.0
"""A search that goes well gets as many times the work as its task is smaller, up to this.
Each failure halves that."""
PATIENCE: Final = 2_000_000_000
"""If the few have no weak plan after this much work, more are taken."""


@final
class FewObjectsSearch(Planning):
    """It starts with one object of each role, and takes twice as many after each failure."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self.dynamics = dead_ends.dynamics
        self._roles: list[list[int]] = []
        self._fewest = 0
        self._search: PartialStateSearch | None = None

    def advance(self, work: i64) -> Status:
        search = self._search
        if search is None:
            self._roles = self._roles or _roles(self.dynamics)
            self._fewest = max(1, 2 * self._fewest)
            dead_ends = self._without_spares()
            self._search = dead_ends and PartialStateSearch(dead_ends)
            return Status.FAILED if dead_ends is None else Status.UNDECIDED
        status = search.advance(work)
        if status is Status.SOLVED:
            return status
        if status is not Status.UNDECIDED or (search.spent > PATIENCE and not _has_steps(search)):
            self._search = None
        return Status.UNDECIDED

    def plan(self) -> Controller:
        assert self._search is not None
        return self._search.controller

    def priority(self) -> float:
        search = self._search
        if search is None or search.is_stalled() or (self._fewest > 2 and not _has_steps(search)):
            return MINOR
        if not self.dead_ends.dead and self.dynamics.budget.work < FAIR_TRIAL:
            return MINOR  # Without dead ends the leader seldom needs help.
        few, whole = search.dead_ends.dynamics.task.actions, self.dynamics.task.actions
        return min(
            max(MINOR, MOST_PRIORITY / self._fewest), float(len(whole)) / float(1 + len(few))
        )

    def _without_spares(self) -> DeadEnds | None:
        found: DeadEnds | None = None
        for role in self._roles:
            if 2 * self._fewest <= len(role):
                found = _with_few(found or self.dead_ends, role, self._fewest) or found
        return found


def _has_steps(search: PartialStateSearch) -> bool:
    return search.controller.steps.living_count > 0


def _roles(dynamics: Dynamics) -> list[list[int]]:
    """Groups of objects that fill the same parameters, other than places and levels."""
    parameters: dict[int, set[int]] = {}
    for action in dynamics.task.actions:
        dynamics.budget.spend(30 * len(action.arguments))
        for place in range(len(action.arguments)):
            parameters.setdefault(action.arguments[place], set()).add(action.schema << 16 | place)
    groups: dict[frozenset[int], list[int]] = {}
    for thing in sorted(parameters):
        groups.setdefault(frozenset(parameters[thing]), []).append(thing)
    return [things for filled, things in groups.items() if len(things) > 1 and _is_role(filled)]


def _is_role(parameters: frozenset[int]) -> bool:
    """Whether at most half of the schemas name two of the objects."""
    return 3 * len({each >> 16 for each in parameters}) >= 2 * len(parameters)


def _with_few(whole: DeadEnds, role: list[int], fewest: int) -> DeadEnds | None:
    """The task with the objects of the role that its relaxation needs, unless that is most."""
    dynamics, relaxation = whole.dynamics, whole.relaxation
    start, actions = dynamics.state(dynamics.start), dynamics.task.actions
    if relaxation.estimate(start, dynamics.task.goal) == UNREACHED:
        return None
    members = set(role)
    used = [int(x) for n in relaxation.relaxed_plan for x in actions[n].arguments if x in members]
    kept = set(list(dict.fromkeys(used + role))[:fewest])
    while 2 * len(kept) <= len(role):
        part = _without(whole, members - kept)
        if part.relaxation.explore(start, dynamics.task.goal):
            return part
        missed = [x for x in dynamics.task.goal if part.relaxation.costs[x] == UNREACHED]
        # Each try builds a task, so the goals that get their objects at least double.
        relaxation.estimate(start, vec[i64](missed[: len(kept)]))
        used = [int(x) for n in relaxation.relaxed_plan for x in actions[n].arguments]
        if members.intersection(used) <= kept:
            break
        kept.update(members.intersection(used))
    return None


def _without(whole: DeadEnds, spare: set[int]) -> DeadEnds:
    task, budget = whole.dynamics.task, whole.dynamics.budget
    budget.spend(60 * len(task.actions))
    actions = [each for each in task.actions if not any(x in spare for x in each.arguments)]
    dynamics = Dynamics(task.with_actions(vec[Action](actions)), budget)
    start = dynamics.store(whole.dynamics.state(whole.dynamics.start))
    return DeadEnds(dynamics.starting_at(start), whole.unfair)
