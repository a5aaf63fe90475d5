"""Finds what is paid for once and serves many jobs: a tool to fetch, or an oven for them all.

h_add charges each job the whole of it, so its relaxed plan does every job the dear way. As in
facility location, each set-up is taken as given, and then paid for once.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.heuristics.ff import UNREACHED
from regardless.task.bits import assign, contains, holds
from regardless.task.ground_task import Action
from regardless.task.literals import atom_of, negated

FEWEST_USERS: Final = 3
"""With fewer, little can be saved."""
SET_UP_GAIN: Final = 0.9
"""The relaxed plan must fall to this share, since the true cost of a set-up is mostly higher."""
SET_UP_WORK: Final = 1_000_000
"""Past this, no further candidate is tried."""


def paying_set_ups(end: PathNode, lookahead: Lookahead) -> list[int]:
    """Literals to reach first, so that actions of a kind that the path lacks can be used."""
    dynamics, relaxation, prices = lookahead.dynamics, lookahead.relaxation, lookahead.prices
    start, goal = dynamics.state(dynamics.start), dynamics.task.goal
    used, unused = _schemas(end, lookahead), dict[int, list[Action]]()
    dynamics.budget.spend(2 * len(lookahead.actions))
    for action in lookahead.actions:
        if action.schema not in used:
            unused.setdefault(action.schema, []).append(action)
    chosen: list[int] = []
    lowest, deadline = UNREACHED, dynamics.budget.work + SET_UP_WORK
    for actions in unused.values():
        needs = _shared_needs(actions, start, lookahead) if dynamics.budget.work < deadline else []
        if more := [literal for literal in needs if literal not in chosen]:
            if lowest == UNREACHED:
                lowest = relaxation.estimate(start, goal, prices)
            equipped = start[:]
            for literal in chosen + more:
                assign(equipped, literal)
            price = relaxation.estimate(equipped, goal, prices)
            if float(price) < SET_UP_GAIN * float(lowest):
                price += relaxation.estimate(start, vec[i64](chosen + more), prices)
            if float(price) < SET_UP_GAIN * float(lowest):
                chosen, lowest = chosen + more, price
    return chosen


def bulk_actions(end: PathNode, lookahead: Lookahead) -> dict[int, int]:
    """Those of a kind that the path lacks, each with how many unmet goals it may reach at once."""
    dynamics, used = lookahead.dynamics, _schemas(end, lookahead)
    start, counts = dynamics.state(dynamics.start), dict[int, int]()
    setters = lookahead.moves.dead_ends.setters
    for literal in dynamics.task.goal:
        for action in vec[i64]() if holds(start, literal) else setters.of(literal):
            dynamics.budget.spend(20)
            if lookahead.actions[action].schema not in used:
                counts[action] = counts.get(action, 0) + 1
    return {action: count for action, count in counts.items() if count > 1}


def _schemas(end: PathNode, lookahead: Lookahead) -> set[int]:
    return {int(lookahead.actions[node.action].schema) for node in end.path()[1:]}


def _shared_needs(actions: list[Action], start: vec[i64], lookahead: Lookahead) -> list[int]:
    """The unmet preconditions that most of the actions have, and that they do not use up."""
    users: dict[int, int] = {}
    for action in actions:
        lookahead.dynamics.budget.spend(10 * len(action.precondition))
        for literal in action.precondition:
            if not holds(start, literal) and not contains(action.effect.literals, negated(literal)):
                users[literal] = users.get(literal, 0) + 1
    most, basic_count = max([FEWEST_USERS, *users.values()]), lookahead.dynamics.task.basic_count
    for action in actions:
        needs = [int(x) for x in action.precondition if users.get(x, 0) == most]
        if needs:
            return [literal for literal in needs if atom_of(literal) < basic_count]
    return []
