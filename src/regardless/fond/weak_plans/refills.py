"""Makes good what a mishap has used up, so that the plan does not go on with each amount left.

The relaxation uses nothing up, so a search for the goal would go on until it ran dry. A number is
made good, and the step tried again. A level that is written as an object is named by the actions,
so no step can serve two. Once a few levels have steps of their own, the others go to the refill,
where they all become one.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import STOP, Step
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.tuning import REFILL_ESTIMATES, RETRIED_LEVELS
from regardless.fond.weak_plans.greedy import GreedySearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.task.ground_task import Task
from regardless.task.literals import atom_of, is_negative, negated


def refill_numbers(root: i64, step: Step, lookahead: Lookahead) -> PathNode | None:
    """A path back to the step, if only numbers keep the state from it."""
    task, unmet = lookahead.dynamics.task, step.when.unmet_in(lookahead.dynamics.state(root))
    if len(unmet) == 0 or not all(task.atoms[atom_of(x)][0] in task.thresholds for x in unmet):
        return None
    style = SearchStyle([unmet, step.when.literals[:]], is_final=False, is_priced=True)
    return _path(root, style, lookahead)


def refill_level(
    root: i64, step: Step, lookahead: Lookahead, retried: dict[tuple[int, ...], int]
) -> PathNode | None:
    """A path to a refill, if only a level keeps the state from the step. No step need be there.

    `retried` counts the levels at which each action has failed, by the rest of its precondition.
    """
    task, unmet = lookahead.dynamics.task, step.when.unmet_in(lookahead.dynamics.state(root))
    if len(unmet) != 1 or not _uses_up(task, step, unmet[0]):
        return None
    rest = tuple([int(x) for x in task.actions[step.action].precondition if x != unmet[0]])
    retried[rest] = retried.get(rest, 0) + 1
    if retried[rest] <= RETRIED_LEVELS:
        return None
    full = _full_level(lookahead.moves.dead_ends, unmet[0])
    style = SearchStyle([vec[i64]([full])], is_final=False, is_priced=True, is_leg=True)
    return None if full < 0 else _path(root, style, lookahead)


def _path(root: i64, style: SearchStyle, lookahead: Lookahead) -> PathNode | None:
    search = GreedySearch(PathNode(root, None, -1), style, lookahead)
    search.advance(REFILL_ESTIMATES * lookahead.graph.size())
    return search.found


def _uses_up(task: Task, step: Step, level: i64) -> bool:
    """Whether the step exchanges it for another, whatever the outcome."""
    if step.action == STOP or is_negative(level):
        return False
    alike = _set_alike(task, step.action, level)
    return negated(level) in alike and not all(is_negative(x) for x in alike)


def _full_level(dead_ends: DeadEnds, level: i64) -> i64:
    """Go up while a level comes only from one other, to one that comes from many. Else -1."""
    task, chain = dead_ends.dynamics.task, set[int]()
    while level not in chain:
        setters = dead_ends.setters.of(level)
        dead_ends.dynamics.budget.spend(100 * len(setters))
        sources = {negated(x) for n in setters for x in _set_alike(task, n, level) if x & 1}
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
