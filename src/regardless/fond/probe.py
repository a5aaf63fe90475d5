"""A short breadth-first search back to the controller. Most mishaps take a step or two to mend."""

from mypy_extensions import i64

from regardless.fond.controller import Controller
from regardless.fond.moves import Moves, Node

MOST_NODES = 200


def probe(root: i64, moves: Moves, controller: Controller, work: i64) -> Node | None:
    dynamics = moves.dynamics
    deadline = dynamics.budget.work + work
    nodes = [Node(root, None, -1)]
    seen = {root}
    for node in nodes:
        before = dynamics.state(node.state)
        for action in dynamics.applicable(before):
            if dynamics.budget.work > deadline:
                return None
            if len(nodes) >= MOST_NODES and not _may_arrive(node.state, action, moves, controller):
                continue
            for state in moves.leads(node.state, action):
                if state not in seen:
                    seen.add(state)
                    nodes.append(Node(state, node, action))
                    if controller.covers(dynamics.state(state)):
                        return nodes[-1]
    return None


def _may_arrive(state: i64, action: i64, moves: Moves, controller: Controller) -> bool:
    """A test that stores no state."""
    dynamics = moves.dynamics
    dynamics.first_outcome(dynamics.state(state), action)
    while not controller.covers(dynamics.result()):
        if not dynamics.next_outcome():
            return False
    return True
