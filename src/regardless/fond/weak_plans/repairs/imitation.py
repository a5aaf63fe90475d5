"""Repeats a stretch of the plan from a slightly different state, until the plan takes over.

Where nature may switch a context that every action names, such as a mode or a wind, the plan for
one context is nearly the plan for the next: only that argument differs. Likewise for a level,
which actions name as it is before and after.
"""

from mypy_extensions import i64

from regardless.fond.controller.nodes import STOP, Link, Step, Steps
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.tuning import MOST_LEFT_OUT
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.task.bits import all_hold, changes, holds


def imitate(
    root: i64, model: Step, moves: SafeMoves, steps: Steps, *, differences: i64
) -> PathNode | None:
    """A path like the one that leads on from `model`, if there is one that arrives.

    Each of its actions differs from the model's in at most so many arguments.
    """
    dynamics = moves.dynamics
    node = PathNode(root, None, -1)
    step: Step | None = model
    while step is not None and step.action != STOP:
        action = _counterpart(step.action, node.state, moves, differences)
        followed = moves.followed(node.state, action) if action >= 0 else []
        if len(followed) != 1 or node.passes(followed[0]):
            return None
        node = PathNode(followed[0], node, action)
        if steps.covers(dynamics.state(node.state)):
            return node
        step = step_after(step, moves.dead_ends)
    return None


def adapt(
    node: PathNode, model: Step, moves: SafeMoves, steps: Steps, setback: i64 = 0
) -> PathNode | None:
    """The plan's own actions from `model` on, if they arrive (plan repair, Fox et al. 2006).

    One that does not apply is left out, unless a single action can supply what it lacks. A new
    search would take up the remaining work in another order, and so need steps of its own for all.
    """
    step, left_out = model, 0
    while step.action != STOP and left_out < MOST_LEFT_OUT:
        link = _onward(step, moves.dead_ends)
        assert link.target is not None
        supplied = _supplied(node, step.action, moves)
        following = _repeated(supplied, step, link, moves)
        left_out += 1
        if following is not None:
            for each in (supplied, following):
                if (joined := steps.match(each.state)) is not None:
                    # To join further back would tie the steps between into a loop.
                    return each if joined.depth <= step.depth + setback else None
            node, left_out = following, 0
        step = link.target
    return None


def _onward(step: Step, dead_ends: DeadEnds) -> Link:
    links = [link for link in step.links if link.is_progress]
    picked = dead_ends.picked_successor(step.state, step.action) if len(links) > 1 else -1
    return next((link for link in links if link.state == picked), links[0])


def _supplied(node: PathNode, action: i64, moves: SafeMoves) -> PathNode:
    """One move on, if that is what it takes for the action to apply."""
    dynamics = moves.dynamics
    state, needs = dynamics.state(node.state), dynamics.task.actions[action].precondition
    for literal in needs:
        if not holds(state, literal):
            for number in moves.dead_ends.setters.of(literal):
                dynamics.budget.spend(10)
                if all_hold(state, dynamics.task.actions[number].precondition):
                    for after in moves.followed(node.state, number):
                        if all_hold(dynamics.state(after), needs):
                            return PathNode(after, node, number)
            break
    return node


def _repeated(node: PathNode, step: Step, link: Link, moves: SafeMoves) -> PathNode | None:
    """The step's action from here, with the outcome that changes most of what the link's does."""
    dynamics = moves.dynamics
    if not all_hold(dynamics.state(node.state), dynamics.task.actions[step.action].precondition):
        return None
    changed = changes(dynamics.state(step.state), dynamics.state(link.state))
    best: PathNode | None = None
    most = 0
    for after in moves.followed(node.state, step.action):
        shared = len([x for x in changed if holds(dynamics.state(after), x)])
        if shared > most:
            best, most = PathNode(after, node, step.action), shared
    return best


def step_after(step: Step, dead_ends: DeadEnds) -> Step | None:
    """Where the plan goes on from the outcome that the relaxation settles on."""
    picked = dead_ends.picked_successor(step.state, step.action)
    targets = [link.target for link in step.links if link.is_progress and link.state == picked]
    return targets[0] if targets else None


def _counterpart(action: i64, state: i64, moves: SafeMoves, most: i64) -> i64:
    """The action if it applies, or else the likest that does, or else -1."""
    dynamics = moves.dynamics
    wanted = dynamics.task.actions[action]
    found: i64 = -1
    for number in dynamics.applicable(dynamics.state(state)):
        if number == action:
            return action
        other = dynamics.task.actions[number]
        if other.schema == wanted.schema:
            differences: i64 = 0
            for place in range(len(wanted.arguments)):
                differences += i64(other.arguments[place] != wanted.arguments[place])
            if differences < most or (differences == most and (found < 0 or number < found)):
                found, most = number, differences
    return found
