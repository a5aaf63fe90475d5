"""Makes good what a mishap has used up, so that the plan does not go on with each amount left.

The relaxation uses nothing up, so a search for the goal would go on until it ran dry. A number is
made good, and the step tried again. A level that is written as an object is named by the actions,
so no step can serve two. Once a few levels have steps of their own, the others go to the refill,
where they all become one.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import STOP, Step
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.tuning import LONGEST_RETRY, REFILL_ESTIMATES, RETRIED_LEVELS
from regardless.fond.weak_plans.greedy import GreedySearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.task.ground_task import Task
from regardless.task.literals import atom_of, is_negative, negated


@final
class Refills:
    """Each is asked about a mishap, `root`, and the step whose outcome it is."""

    def __init__(self, lookahead: Lookahead) -> None:
        self.lookahead = lookahead
        self.dynamics = lookahead.dynamics
        self._full_levels: dict[int, int] = {}
        # For each full level, the lower ones at which the plan goes on.
        self._kept: dict[int, set[int]] = {}
        # The levels at which each action has failed, by the rest of its precondition.
        self._retried: dict[tuple[int, ...], set[int]] = {}

    def of_numbers(self, root: i64, step: Step) -> PathNode | None:
        """A path back to the step, if only numbers keep the state from it."""
        task = self.dynamics.task
        unmet = step.when.unmet_in(self.dynamics.state(root)) if task.thresholds else vec[i64]()
        if len(unmet) == 0 or not all(task.is_threshold(atom_of(x)) for x in unmet):
            return None
        stages = [unmet, step.when.literals[:]]
        return self._path(root, SearchStyle(stages, is_final=False, is_priced=True))

    def lacking_level(self, root: i64, step: Step) -> i64:
        """The level that alone keeps the state from the step, if no refill is planned. Or -1."""
        unmet = step.when.unmet_in(self.dynamics.state(root))
        if len(unmet) != 1 or not _uses_up(self.dynamics.task, step, unmet[0]):
            return -1
        full = self._full_level(unmet[0])
        return unmet[0] if full >= 0 and not self._is_refilled_after(step, full) else i64(-1)

    def put_off_at(self, path: list[PathNode], planned: Step) -> PathNode | None:
        """Where a repair lacks only the level that it has used, and then goes far for a refill."""
        task = self.dynamics.task
        for place in range(1, min(LONGEST_RETRY + 1, len(path) - LONGEST_RETRY)):
            unmet = planned.when.unmet_in(self.dynamics.state(path[place].state))
            if len(unmet) == 1 and atom_of(unmet[0]) < task.basic_count:
                for level in _set_alike(task, path[place].action, unmet[0]):
                    if not is_negative(level) and self._is_worth_a_copy(level, path[place:]):
                        return path[place]
        return None

    def _is_worth_a_copy(self, level: i64, rest: list[PathNode]) -> bool:
        full, actions = self._full_level(level), self.dynamics.task.actions
        if full < 0 or not any(actions[node.action].effect.sets(full) for node in rest[1:]):
            return False
        kept = self._kept.setdefault(full, set())
        if len(kept) <= RETRIED_LEVELS:
            kept.add(level)
        return level in kept

    def _full_level(self, level: i64) -> i64:
        if level not in self._full_levels:
            self._full_levels[level] = _full_level(self.lookahead.moves.dead_ends, level)
        return self._full_levels[level]

    def _is_refilled_after(self, first: Step, full: i64) -> bool:
        """If so, little is lost by going there sooner."""
        step: Step | None = first
        while step is not None and step.action != STOP:
            self.dynamics.budget.spend(50)
            if self.dynamics.task.actions[step.action].effect.sets(full):
                return True
            step = next((link.target for link in step.links if link.is_progress), None)
        return False

    def of_level(self, root: i64, step: Step, level: i64) -> PathNode | None:
        """A path to the refill, unless it is still worth a retry. No step need be there."""
        needs = self.dynamics.task.actions[step.action].precondition
        retried = self._retried.setdefault(tuple([int(x) for x in needs if x != level]), set())
        if len(retried) < RETRIED_LEVELS:
            retried.add(level)
        if level in retried:
            return None
        full = vec[i64]([self._full_levels[level]])
        return self._path(root, SearchStyle([full], is_final=False, is_priced=True, is_leg=True))

    def _path(self, root: i64, style: SearchStyle) -> PathNode | None:
        search = GreedySearch(PathNode(root, None, -1), style, self.lookahead)
        search.advance(REFILL_ESTIMATES * self.lookahead.graph.size())
        return search.found


def _uses_up(task: Task, step: Step, level: i64) -> bool:
    """Whether the step exchanges it for another, whatever the outcome."""
    if step.action == STOP or is_negative(level) or atom_of(level) >= task.basic_count:
        return False
    alike = _set_alike(task, step.action, level)
    return negated(level) in alike and not all(is_negative(x) for x in alike)


def _full_level(dead_ends: DeadEnds, level: i64) -> i64:
    """Go up while a level comes only from one other, to one that comes from many. Else -1."""
    task, chain = dead_ends.dynamics.task, set[int]()
    while level not in chain:
        setters = dead_ends.setters.of(level)
        dead_ends.dynamics.budget.spend(100 * len(setters))
        sources = {
            negated(x) for n in setters for x in _set_alike(task, n, level) if is_negative(x)
        }
        if len(sources) != 1:
            return level if chain and len(sources) > 2 else i64(-1)
        chain.add(level)
        level = sources.pop()
    return -1


def _set_alike(task: Task, action: i64, level: i64) -> list[int]:
    """The literals of the level's predicate that the action sets in any case."""
    predicate = task.atoms[atom_of(level)][0]
    literals = task.actions[action].effect.literals
    return [int(x) for x in literals if task.atoms[atom_of(x)][0] == predicate]
