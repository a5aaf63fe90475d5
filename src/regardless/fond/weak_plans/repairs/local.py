"""A short blind search back to the controller. Most mishaps take a step or two to mend.

It looks for the path that adds least to the plan.
"""

from math import inf

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.fond.controller.nodes import Steps
from regardless.fond.tuning import LOCAL_REPAIR_NODES, MANY_ACTIONS
from regardless.fond.weak_plans.pricing import Pricing
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.task.bits import all_hold, changes
from regardless.task.outcomes import Outcome


def repair_locally(root: PathNode, pricing: Pricing, work: i64) -> PathNode | None:
    moves, steps = pricing.moves, pricing.steps
    dynamics = moves.dynamics
    deadline = dynamics.budget.work + work
    outcome = Outcome(dynamics)
    nodes = [root]
    prices = {root.state: 0.0}
    queue = Heap()
    queue.push(0.0, 0)
    best: PathNode | None = None
    best_price = inf
    tried_in_vain: i64 = 0
    while queue.size:
        node = nodes[queue.pop()]
        price = prices[node.state]
        if price < queue.key:
            continue
        actions = dynamics.applicable(dynamics.state(node.state))
        if is_sampled := node is root and pricing.has_many_actions():
            # Only the first few get a try. If those are always the same, paths come together.
            actions = vec[i64](sorted([int(action) for action in actions]))
        for action in actions:
            if best_price <= price + 1 or dynamics.budget.work > deadline:
                return best
            tried_in_vain += i64(is_sampled and best is not None)
            if tried_in_vain > MANY_ACTIONS:
                return best
            if len(nodes) >= LOCAL_REPAIR_NODES and not _may_arrive(
                outcome, node.state, action, moves, steps
            ):
                continue
            chances = moves.chances(node.state, action)
            for state in moves.followed_among(list(chances), node.state, action):
                total = price + 1.0 + pricing.of_move(node, action, chances, state)
                if total < min(best_price, prices.get(state, best_price)):
                    prices[state] = total
                    if steps.covers(dynamics.state(state)):
                        best, best_price = PathNode(state, node, action), total
                    else:
                        queue.push(total, len(nodes))
                        nodes.append(PathNode(state, node, action))
    return best


def undo(root: i64, before: i64, pricing: Pricing) -> PathNode | None:
    """Among too many actions to try, one that takes back a mishap's change and opens nothing."""
    moves, dynamics = pricing.moves, pricing.dynamics
    state, node = dynamics.state(root), PathNode(root, None, -1)
    if not pricing.has_many_actions():
        return None
    for literal in changes(state, dynamics.state(before)):
        setters = moves.dead_ends.setters.of(literal)
        dynamics.budget.spend(10 * len(setters))
        usable = [x for x in setters if all_hold(state, dynamics.task.actions[x].precondition)]
        for action in usable[:MANY_ACTIONS]:
            chances = moves.chances(root, action)
            for after in moves.followed_among(list(chances), root, action):
                is_free = pricing.of_move(node, action, chances, after) == 0.0
                if is_free and pricing.steps.covers(dynamics.state(after)):
                    return PathNode(after, node, action)
    return None


def _may_arrive(outcome: Outcome, state: i64, action: i64, moves: SafeMoves, steps: Steps) -> bool:
    """A test that stores no state."""
    dynamics = moves.dynamics
    moves.dead_ends.first_followed(outcome, dynamics.state(state), action)
    while not steps.covers(outcome.result()):
        if not outcome.advance():
            return False
    return True
