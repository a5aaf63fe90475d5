"""Uses an action that a mishap makes possible, where that is cheaper than to start over.

A state after a mishap mostly matches an earlier step, and so is never searched from. But the mishap
may have left a remedy: a flawed part can be reworked, and a counter-offer can be accepted.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import STOP, Step
from regardless.fond.tuning import REMEDY_GAIN
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.task.bits import all_hold


def remedy(root: i64, source: Step, known: Step, lookahead: Lookahead) -> PathNode | None:
    """One move from an outcome of `source`, that gets further for its price than `known` does."""
    moves, steps, dynamics = lookahead.moves, lookahead.steps, lookahead.dynamics
    best: PathNode | None = None
    lowest = REMEDY_GAIN
    for action in _made_possible(root, source, lookahead):
        for state in moves.followed(root, action) if action != known.action else []:
            joined = steps.match(state) if steps.covers(dynamics.state(state)) else None
            if joined is not None and joined.depth < min(source.depth, known.depth):
                price = _price(root, action, state, lookahead)
                share = price / _price_down(known, joined.depth, lookahead)
                if share < lowest:
                    best, lowest = PathNode(state, PathNode(root, None, -1), action), share
    return best


def _made_possible(root: i64, source: Step, lookahead: Lookahead) -> vec[i64]:
    dynamics, actions = lookahead.dynamics, lookahead.actions
    applicable, before = dynamics.applicable(dynamics.state(root)), dynamics.state(source.state)
    dynamics.budget.spend(5 * len(applicable))
    return vec[i64]([n for n in applicable if not all_hold(before, actions[n].precondition)])


def _price_down(step: Step, depth: i64, lookahead: Lookahead) -> float:
    """Of following the plan from the step to this depth."""
    total = 0.0
    while step.depth > depth and step.action != STOP:
        link = next(each for each in step.links if each.is_progress)
        total += _price(step.state, step.action, link.state, lookahead)
        assert link.target is not None
        step = link.target
    return total


def _price(before: i64, action: i64, after: i64, lookahead: Lookahead) -> float:
    """As if each other outcome cost only another try."""
    moves = lookahead.moves
    chance = moves.chances(before, action).get(after, 1.0)
    return float(lookahead.prices.whole(moves.cost)) / (1.0 if moves.is_unfair(action) else chance)
