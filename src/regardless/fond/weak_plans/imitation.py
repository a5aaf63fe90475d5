"""Repeats a stretch of the plan from a slightly different state, until the plan takes over.

Where nature may switch a context that every action names, such as a mode or a wind, the plan for
one context is nearly the plan for the next: only that argument differs. Likewise for a level,
which actions name as it is before and after.
"""

from mypy_extensions import i64

from regardless.fond.controller.nodes import STOP, Step, Steps
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves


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
