"""The order in which a contingent plan takes up its goals.

A plan that works on two goals at once preconditions a branch for each pair of results. One
after the other, the branches of the first meet again before the second begins.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.graphs import post_order
from regardless.pond.beliefs.factors import CERTAIN, Factors
from regardless.pond.beliefs.store import BeliefStore
from regardless.pond.heuristic.evaluator import Evaluator
from regardless.pond.heuristic.relaxation import NEVER
from regardless.pond.heuristic.shares import conjuncts
from regardless.pond.task import FlatAction
from regardless.task.literals import atom_of, is_negative, negated


def agenda(evaluator: Evaluator) -> list[int]:
    """The goal's literals and the irreversible landmarks before them; the nearest first,
    where no ordering says otherwise."""
    beliefs = evaluator.beliefs
    setters: dict[int, list[FlatAction]] = {}
    for action in beliefs.actions:
        for effect in action.effects:
            for literal in effect.literals:
                setters.setdefault(literal, []).append(action)
    checks = _final_checks(beliefs, setters)
    goals = checks + beliefs.problem.goal
    preconditions: dict[int, set[int]] = {}
    breakers: dict[int, list[int]] = {}
    threats: dict[int, list[int]] = {}
    for goal in goals:
        actions = [action for action in setters.get(goal, []) if goal not in action.precondition]
        beliefs.budget.spend(50 + 50 * len(actions))
        preconditions[goal] = _common([{int(x) for x in action.precondition} for action in actions])
        for literal in _common([_sure_effects(action) for action in actions]):
            breakers.setdefault(negated(literal), []).append(goal)
        for literal in _common([_possible_effects(action) for action in actions]):
            threats.setdefault(negated(literal), []).append(goal)
        if beliefs.start.knows(negated(goal)):
            lasting = [
                x for x in sorted(preconditions[goal]) if _lasts(x, setters, beliefs.factors)
            ]
            goals.extend([literal for literal in lasting if literal not in goals])
    needs = {x for goal in beliefs.problem.goal for x in preconditions[goal]}
    for literal in sorted(needs.union(beliefs.problem.goal)):
        if beliefs.start.knows(literal):
            evaluator.tidying.update(dict.fromkeys(setters.get(literal, []), literal))
    # Luck may meet a derived goal at once, so it is as far as the farthest action that serves it.
    served = {goal: [x for x in _sources(goal, beliefs.factors) if x in setters] for goal in goals}
    wanted = dict.fromkeys(beliefs.problem.goal + [x for each in served.values() for x in each])
    evaluator.explore_optimistically(beliefs.start, vec[i64](list(wanted)))
    layers = evaluator.graph.known_at
    distances = {
        goal: max([int(layers[goal])] + [int(layers[x]) for x in served[goal] if layers[x] < NEVER])
        for goal in goals
    }
    # What holds already, but can be undone and redone, is left to the end.
    ranked = [
        (beliefs.start.knows(goal) and goal in setters, distances[goal], goal) for goal in goals
    ]
    order = beliefs.problem.set_ups + [goal for _, _, goal in sorted(ranked)]
    # A goal comes before those that take away what it needs (Koehler and Hoffmann 2000).
    earlier: dict[int, list[int]] = {goal: [] for goal in order}
    for goal in order:
        for literal in [
            y for x in sorted(preconditions[goal]) for y in _sources(x, beliefs.factors)
        ]:
            for other in breakers.get(literal, []):
                if goal not in breakers[literal]:
                    earlier[other].append(goal)
        # And it comes after those that would undo it, or might.
        for undoing in (breakers, threats):
            earlier[goal] += [x for x in undoing.get(goal, []) if goal not in undoing.get(x, [])]
    last = beliefs.problem.goal if checks else []
    return [goal for goal in post_order(order, lambda x: earlier[x]) if goal not in last] + last


def _final_checks(beliefs: BeliefStore, setters: dict[int, list[FlatAction]]) -> list[int]:
    """If the goal is only a sign-off, the hidden facts that it needs. They are the real goals."""
    factors, goals = beliefs.factors, beliefs.problem.goal
    if len(goals) != 1 or factors.factor_of[atom_of(goals[0])] != CERTAIN:
        return []
    actions = setters.get(goals[0], [])
    needs = _common([{int(x) for x in action.precondition} for action in actions])
    changed = {x for action in actions for x in _possible_effects(action)}
    checks = [
        literal
        for literal in sorted(conjuncts(sorted(needs), factors))
        if factors.factor_of[atom_of(literal)] != CERTAIN
        and any(source in setters for source in _sources(literal, factors))
    ]
    return [x for x in checks if changed.isdisjoint(map(negated, _sources(x, factors)))]


def _lasts(literal: int, setters: dict[int, list[FlatAction]], factors: Factors) -> bool:
    """Whether actions can make it true, and never false again."""
    basic = _sources(literal, factors)
    return any(x in setters for x in basic) and not any(negated(x) in setters for x in basic)


def _sources(literal: int, factors: Factors) -> list[int]:
    """The basic literals that speak for it: itself, unless it is derived."""
    sources, basic = [literal], list[int]()
    for each in sources:
        if atom_of(each) < factors.basic_count:
            basic.append(each)
        for body in factors.bodies.get(atom_of(each), []):
            factors.budget.spend(10 * len(body) + len(sources))
            signed = [negated(x) if is_negative(each) else x for x in body]
            sources.extend([x for x in signed if x not in sources])
    return basic


def _common(sets: list[set[int]]) -> set[int]:
    return sets[0].intersection(*sets[1:]) if sets else set()


def _sure_effects(action: FlatAction) -> set[int]:
    sure = [effect for effect in action.effects if effect.is_sure]
    return {literal for effect in sure for literal in effect.literals}


def _possible_effects(action: FlatAction) -> set[int]:
    return {literal for effect in action.effects for literal in effect.literals}
