"""The few literals that account for a hopeless state, or for a goal that no run reaches."""

from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.budget import Allowance
from regardless.core.subsets import fewest
from regardless.explanation.games.game import SIDE_WORK
from regardless.explanation.model import listing
from regardless.fond.dead_ends.generalisation import Generalisation
from regardless.heuristics.ff import UNREACHED
from regardless.task.bits import all_hold, holds
from regardless.task.ground_task import Task

if TYPE_CHECKING:
    from regardless.explanation.games.task_game import TaskGame


def ruinous_facts(game: "TaskGame", start: int, end: int) -> tuple[str, ...]:
    """Literals of the move's hopeless end that no reachable state with a run to the goal has."""
    task, dynamics = game.task, game.dynamics
    before, after = dynamics.state(start), dynamics.state(end)
    literals = [x for x in range(2 * task.basic_count) if holds(after, x)]
    # What the outcome changed, and what is true, tell the most, so they are dropped last.
    literals.sort(key=lambda x: (not holds(before, x), not x & 1))
    found = None
    if game.estimate(end)[0] == inf:
        found = _by_cut(game, literals)
    if found is None or len(found) > 4:
        with Allowance(game.budget, 4 * SIDE_WORK):
            hopeful = _hopeful_states(game)
            found = fewest(found or literals, lambda some: not _any_match(game, hopeful, some))
    return tuple(task.literal_name(x) for x in sorted(found or (), key=lambda x: (x & 1, x)))


def _by_cut(game: "TaskGame", literals: list[int]) -> list[int]:
    """Read off the relaxed exploration that has just failed, with mutexes to shorten it."""
    relaxation = game.relaxation
    mutexes = game.mutexes
    # What a true atom excludes, such as being in another place, need not be said.
    company = mutexes.compatible_with(vec[i64]([x for x in literals if not x & 1]))
    is_ruled_out = vec[bool]([False] * len(relaxation.costs))
    for literal in relaxation.graph.tested:
        is_ruled_out[literal] = not (literal & 1 or mutexes.allows(company, literal))
    goals = [goal for goal in game.task.goal if relaxation.costs[goal] == UNREACHED]
    members = min(
        (list(Generalisation(relaxation, is_ruled_out, goal).cube) for goal in goals[:8]), key=len
    )

    def implies_cut(some: list[int]) -> bool:
        game.budget.spend(20 * (len(some) + len(members)))
        company, given = mutexes.compatible_with(vec[i64](some)), set(some)
        return all(x in given or not mutexes.allows(company, x ^ 1) for x in members)

    return fewest([x for x in literals if x in members or not x & 1], implies_cut)


def _hopeful_states(game: "TaskGame") -> list[int]:
    sources: dict[int, list[int]] = {}
    hopeful: dict[int, None] = {}
    for state in game.explore({}, game.start):
        if game.is_goal(state):
            hopeful[state] = None
        for move in game.moves(state):
            sources.setdefault(move.after, []).append(state)
    found = list(hopeful)
    for state in found:
        new = dict.fromkeys(source for source in sources.get(state, ()) if source not in hopeful)
        hopeful |= new
        found += new
    return found


def clashing_goals(game: "TaskGame") -> list[int]:
    """A few of the goal's literals that no reachable state has together, if they have names."""
    named = _named(game.task, game.task.goal)
    if game.clash(named):
        return fewest(named, game.clash)
    states = list(game.explore({}, game.start))
    if _any_match(game, states, named):
        return []
    return fewest(named, lambda some: not _any_match(game, states, some))


def clashing_needs(game: "TaskGame", literals: list[int]) -> Iterator[str]:
    """Trace a literal that never holds back to an action whose needs never hold together."""
    task, graph, seen = game.task, game.relaxation.graph, set()
    while len(literals) == 1 and literals[0] not in seen:
        seen.add(literal := literals[0])
        actions = [n for n in graph.achievers(literal) if n < graph.action_count]
        needs = {n: _named(task, task.actions[n].precondition) for n in actions}
        clashes = [(fewest(needs[n], game.clash), n) for n in actions if game.clash(needs[n])]
        if clashes:
            literals, action = max(
                clashes, key=lambda clash: (len(clash[0]), clash[0][0] not in seen)
            )
            name, source = task.literal_name(literal), task.action_name(action)
            yield f"  {name} would come from {source}, which needs {never(task, literals)}."


def never(task: Task, literals: list[int]) -> str:
    names = listing([task.literal_name(literal) for literal in literals])
    return f"{names}, which can never hold{' together' * (len(literals) > 1)}"


def _named(task: Task, literals: vec[i64]) -> list[int]:
    return [literal for literal in literals if len(task.atoms[literal >> 1])]


def _any_match(game: "TaskGame", states: list[int], literals: list[int]) -> bool:
    game.budget.spend(30 * len(states))
    cube = vec[i64](literals)
    return any(all_hold(game.dynamics.state(state), cube) for state in states)
