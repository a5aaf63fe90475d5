"""How many goals share the cost of an action that is paid for once.

At its full cost it would lose to the cheaper way to each goal, though not to their sum.
"""

from typing import Final

from regardless.pond.beliefs.factors import Factors
from regardless.pond.beliefs.store import BeliefStore
from regardless.pond.task import ConditionalEffect, FlatAction
from regardless.task.literals import atom_of, is_negative, negated

FEWEST_USERS: Final = 4
"""Fewer actions that need one thing are mostly the steps of a single job."""
LONGEST_SET_UP: Final = 3
"""Actions in a row that may lead up to what many goals need."""


def lasting(beliefs: BeliefStore) -> set[int]:
    """The literals, other than goals, that some action sets and that none undoes."""
    changes = {x for action in beliefs.actions for each in action.effects for x in each.literals}
    return {x for x in changes if negated(x) not in changes}.difference(beliefs.problem.goal)


def set_ups(beliefs: BeliefStore) -> dict[FlatAction, int]:
    """Those that bring about what many other actions need and keep, as fetching a tool does."""
    actions, goals = beliefs.actions, conjuncts(beliefs.problem.goal, beliefs.factors)
    beliefs.budget.spend(100 * LONGEST_SET_UP * len(actions))
    for_good, shares = lasting(beliefs), dict[FlatAction, int]()
    for _ in range(LONGEST_SET_UP):
        users: dict[int, int] = {}
        for action in actions:
            for literal in action.precondition:
                if not _served(action.effects, {int(negated(literal))}):
                    users[literal] = users.get(literal, 0) + shares.get(action, 1)
        # What can be undone, such as a mode, counts only if about every goal has a use for it.
        kept = {x for x in users if x in for_good or 2 * users[x] > len(goals)} - goals
        for action in actions:
            count = max([users[x] for x in _served(action.effects, kept)], default=0)
            if min(count, len(goals)) >= FEWEST_USERS:
                shares[action] = min(count, len(goals))
    return shares


def wholesale(beliefs: BeliefStore) -> dict[FlatAction, int]:
    """Those that meet several goals at once, of which each could also be met on its own."""
    goals = conjuncts(beliefs.problem.goal, beliefs.factors)
    served = {action: _served(action.effects, goals) for action in beliefs.actions}
    alone = {goal for each in served.values() if len(each) == 1 for goal in each}
    bulk = [action for action, each in served.items() if len(each & alone) > 1]
    if not bulk:
        return {}
    # Only goals that it meets in one and the same world add up, so take one that lacks many.
    states = beliefs.states(beliefs.start)
    for goal in sorted(alone):
        beliefs.diagrams.spend(300)
        failing = states & beliefs.formula(beliefs.start, negated(goal))
        states = states if failing == beliefs.diagrams.false else failing
    world = beliefs.single(beliefs.start, states)
    unmet = {goal for goal in alone if not world.knows(goal)}
    counts = {
        action: len(_served([e for e in action.effects if world.may_fire([e])], unmet))
        for action in bulk
    }
    return {action: count for action, count in counts.items() if count > 1}


def conjuncts(literals: list[int], factors: Factors) -> set[int]:
    """The literals, with the parts of those that are derived as a conjunction."""
    goals = list(literals)
    for goal in goals:
        bodies = factors.bodies.get(atom_of(goal), [])
        if atom_of(goal) in factors.recursive:
            continue
        if is_negative(goal):
            goals += [negated(body[0]) for body in bodies if len(body) == 1]
        elif len(bodies) == 1:
            goals += bodies[0]
    return set(goals)


def _served(effects: list[ConditionalEffect], goals: set[int]) -> set[int]:
    return {literal for effect in effects for literal in effect.literals if literal in goals}
