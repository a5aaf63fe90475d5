"""Drops the detours of a greedy path: leave an action out, and see if the rest still arrives."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.moves import Moves, Node
from regardless.fond.steps import Steps
from regardless.ground.bits import all_hold

LONGEST: Final = 500
"""The work is quadratic in the length of the path."""


def shorten(end: Node, moves: Moves, steps: Steps) -> Node:
    path = _without_loops(end.path())
    if len(path) > LONGEST or any(moves.dead_ends.is_wide(node.action) for node in path[1:]):
        return path[-1]
    outcomes = [_outcome_number(node, moves) for node in path[1:]]
    actions = [node.action for node in path[1:]]
    node = path[0]
    position: i64 = 0
    while position < len(actions):
        kept = _replay(node.state, actions, outcomes, position + 1, moves, steps)
        if kept is not None:
            actions = actions[:position] + [actions[index] for index in kept]
            outcomes = outcomes[:position] + [outcomes[index] for index in kept]
            continue
        dynamics = moves.dynamics
        _select(dynamics.state(node.state), actions[position], outcomes[position], moves)
        node = Node(dynamics.successor(), node, actions[position])
        position += 1
    shorter = _without_loops(node.path())
    return shorter[-1] if is_open(shorter, moves) else path[-1]


def _without_loops(path: list[Node]) -> list[Node]:
    last = {node.state: index for index, node in enumerate(path)}
    result = [path[0]]
    index = last[path[0].state] + 1
    while index < len(path):
        result.append(Node(path[index].state, result[-1], path[index].action))
        index = last[path[index].state] + 1
    return result


def _outcome_number(node: Node, moves: Moves) -> int:
    dynamics = moves.dynamics
    assert node.parent is not None
    dynamics.first_outcome(dynamics.state(node.parent.state), node.action)
    number = 0
    while dynamics.successor() != node.state:
        dynamics.next_outcome()
        number += 1
    return number


def _select(state: vec[i64], action: i64, outcome: i64, moves: Moves) -> None:
    moves.dynamics.first_outcome(state, action)
    for _ in range(outcome):
        moves.dynamics.next_outcome()


def _replay(
    start: i64,
    actions: list[int],
    outcomes: list[int],
    first: i64,
    moves: Moves,
    steps: Steps,
) -> list[int] | None:
    """The positions of the actions from `first` on that still apply, if they still arrive."""
    dynamics = moves.dynamics
    state = dynamics.state(start)
    kept: list[int] = []
    dynamics.budget.spend(8 * (len(actions) - first))
    for position in range(first, len(actions)):
        action: i64 = actions[position]
        if all_hold(state, dynamics.task.actions[action].precondition):
            if moves.dead_ends.allows(state, action):
                _select(state, action, outcomes[position], moves)
                state = dynamics.result()[:]
                kept.append(position)
    return kept if steps.covers(state) else None


def is_open(path: list[Node], moves: Moves) -> bool:
    for index in range(1, len(path)):
        node = path[index]
        if node.state in moves.blocked:
            return False
        if node.state not in moves.outcomes(path[index - 1].state, node.action):
            return False
    return True
