"""A short blind search back to the controller. Most mishaps take a step or two to mend.

It looks for the path that adds least to the plan: each outcome left open will need a path too.
"""

from typing import Final

from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.fond.controller import Controller
from regardless.fond.moves import Moves, Node

MOST_NODES: Final = 400
LOOSE_END: Final = 6
"""What an open outcome counts for, in steps."""


def probe(root: i64, moves: Moves, controller: Controller, work: i64) -> Node | None:
    dynamics = moves.dynamics
    deadline = dynamics.budget.work + work
    nodes = [Node(root, None, -1)]
    prices = {root: 0}
    queue = Heap()
    queue.push(0.0, 0)
    best: Node | None = None
    best_price = 1 << 30
    while queue.size:
        node = nodes[queue.pop()]
        price = prices[node.state]
        if price < queue.key:
            continue
        for action in dynamics.applicable(dynamics.state(node.state)):
            if best_price <= price + 1 or dynamics.budget.work > deadline:
                return best
            if len(nodes) >= MOST_NODES and not _may_arrive(node.state, action, moves, controller):
                continue
            outcomes = moves.outcomes(node.state, action)
            loose = _loose_ends(node, outcomes, moves, controller)
            for state in moves.leads_among(outcomes, node.state, action):
                if state in loose:
                    total = price + 1 + LOOSE_END * (len(loose) - 1)
                    if total < prices.get(state, best_price):
                        prices[state] = total
                        queue.push(float(total), len(nodes))
                        nodes.append(Node(state, node, action))
                elif state not in prices and price + 1 + LOOSE_END * len(loose) < best_price:
                    best_price = price + 1 + LOOSE_END * len(loose)
                    best = Node(state, node, action)
    return best


def price_of(end: Node, moves: Moves, controller: Controller) -> tuple[int, int]:
    """What a path would add to the plan, and how many outcomes it would leave open."""
    path = end.path()
    on_path = {node.state for node in path}
    loose = 0
    for index in range(1, len(path)):
        for state in moves.outcomes(path[index - 1].state, path[index].action):
            if state not in on_path and not controller.covers(moves.dynamics.state(state)):
                loose += 1
    return len(path) + LOOSE_END * loose, loose


def _loose_ends(node: Node, outcomes: list[int], moves: Moves, controller: Controller) -> list[int]:
    states = moves.dynamics.states.keys
    return [s for s in outcomes if not node.passes(s) and not controller.covers(states[s])]


def _may_arrive(state: i64, action: i64, moves: Moves, controller: Controller) -> bool:
    """A test that stores no state."""
    dynamics = moves.dynamics
    dynamics.first_outcome(dynamics.state(state), action)
    while not controller.covers(dynamics.result()):
        if not dynamics.next_outcome():
            return False
    return True
