"""Soft goals as costs (Keyder and Geffner 2009): a final step pays for each one that is missed."""

from copy import copy

from regardless.core.budget import Budget
from regardless.model import syntax
from regardless.objective import Objective
from regardless.plan.model import Branch, Plan
from regardless.plan.steps import is_step
from regardless.transforms.base import Transformed, needing, with_costs_stated

# No name in a file has a space in it.
FINISH = " finish"
FINISHED = syntax.Atom(" finished", ())

WIDEST_RATIO = 1e7
WHOLE_SPAN = 1e10
"""A preference without a weight counts this many times as much as the next, or as the dearest
cost, unless all together would then pass the span within which floats still tell costs apart."""


def transform(model: syntax.Model, objective: Objective, budget: Budget) -> Transformed:
    ended = with_costs_stated(model)
    ended.arities = model.arities | {FINISHED.predicate: 0}
    ended.derivations = list(model.derivations)
    stratum = 1 + max((rule.stratum for rule in model.derivations), default=0)
    effects: list[syntax.Effect] = [syntax.Assign(FINISHED, value=True)]
    weights = _weights(model)
    for number, preference in enumerate(model.preferences):
        # One atom for each, so that a search can aim for it.
        is_met = syntax.Atom(f" meets {number}", tuple(each.name for each in preference.variables))
        ended.arities[is_met.predicate] = len(preference.variables)
        rule = syntax.Derivation(
            is_met.predicate, preference.variables, preference.condition, stratum
        )
        ended.derivations.append(rule)
        penalty = syntax.When(syntax.Not(is_met), syntax.Charge(weights[preference.name], None))
        effects.append(syntax.ForEach(preference.variables, penalty))
    finish = syntax.Schema(FINISH, [], model.goal, syntax.Together(effects), [])
    ended.schemas = needing(syntax.Not(FINISHED), [*ended.schemas, finish])
    ended.goal = FINISHED
    return Transformed(ended, _without_final_steps)


def _weights(model: syntax.Model) -> dict[str, float]:
    weights = {each.name: each.weight for each in model.preferences if each.weight is not None}
    ranked = list(dict.fromkeys(each.name for each in model.preferences if each.weight is None))
    charges = [amount for schema in model.schemas for amount in _amounts(schema.effect)]
    weight = max([1.0, *weights.values(), *model.values.values(), *charges])
    for name in reversed(ranked):
        ratio = min(WIDEST_RATIO, WHOLE_SPAN ** (1 / len(ranked)))
        weights[name] = weight = round(weight * ratio) + 1.0
    return weights


def _amounts(effect: syntax.Effect) -> list[float]:
    match effect:
        case syntax.Charge():
            return [effect.amount]
        case syntax.When() | syntax.ForEach():
            return _amounts(effect.body)
        case syntax.Together(parts=parts) | syntax.OneOf(branches=parts):
            return [amount for part in parts for amount in _amounts(part)]
    return []


def _without_final_steps(plan: Plan) -> Plan:
    """A branch to one of them stops."""
    kept = [number for number, step in enumerate(plan.steps) if step.action != f"({FINISH})"]
    places = {old: new for new, old in enumerate(kept)}
    helper = f"(not ({FINISHED.predicate}))"

    def fork(old: tuple[Branch, ...]) -> tuple[Branch, ...]:
        branches = [Branch(test, places.get(to) if is_step(to) else to) for test, to in old]
        while len(branches) > 1 and branches[-2].goto == branches[-1].goto and not old[-1].test:
            del branches[-2]
        return tuple(branches)

    restored = copy(plan)
    restored.entry, restored.stops_at_goal = fork(plan.entry), False
    restored.steps = [
        step._replace(
            when=step.when and tuple(x for x in step.when if x != helper), then=fork(step.then)
        )
        for step in map(plan.steps.__getitem__, kept)
    ]
    return restored
