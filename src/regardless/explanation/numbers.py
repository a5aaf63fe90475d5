"""Names the number that runs out: without its loss, or from a better start, there is a plan."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import product

from regardless.core.subsets import fewest
from regardless.engines.decide import first_result
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.model import Explanation, listing
from regardless.model import syntax
from regardless.model.numeric import Exact, Update, divide, spell

MOST_DOUBLINGS = 10
"""Of the extra amount that is tried. Beyond that, no amount is likely to be enough."""

TRIAL_WORK = 400_000
"""What it takes to set up one more task, which nothing else counts."""

WORDS = {"decrease": ("runs out", "went down"), "increase": ("reaches its limit", "went up")}


def shortages(request: PddlRequest) -> Iterator[Explanation]:
    """Ever more exact accounts of one such number. None, if there is no such number."""
    model = request.original
    fluents_of: dict[str, list[str]] = {}
    for name in model.numbers:
        fluents_of.setdefault(name[1:-1].split()[0], []).append(name)
    functions = sorted(model.read & fluents_of.keys(), key=lambda x: (x not in model.changing, x))
    for sign, (kind, (fate, change)) in zip((1, -1), WORDS.items(), strict=True):
        for function in functions:
            spared, fluents = _without_updates(model, function, kind), fluents_of[function]
            if spared is not None and has_plan(request, spared):
                subject = fluents[0] if len(fluents) == 1 else f"({function} ...)"
                summary = f"{subject} {fate}: there would be a plan if it never {change}."
                yield Explanation("shortage", summary, facts=tuple(fluents))
                yield from _amounts(request, fluents, sign, fate)
                return
    for function, (sign, fate) in product(functions, [(1, "is too low"), (-1, "is too high")]):
        for account in _amounts(request, fluents_of[function], sign, fate):
            yield account
            return


def _amounts(
    request: PddlRequest, fluents: list[str], sign: int, fate: str
) -> Iterator[Explanation]:
    """By how much the start falls short, if one that is further in this direction would do."""
    model, word = request.original, "more" if sign > 0 else "less"
    task = request.task
    gaps = [
        threshold.value - threshold.below
        for predicate, threshold in task.thresholds.items()
        if task.predicates[predicate] == fluents[0][1:-1].split()[0]
    ]
    first = [model.numbers[name] for name in fluents]
    unit = min([*gaps, divide(1, max(value.denominator for value in first))])

    def suffices(names: list[str], units: int) -> bool:
        richer = copy(model)
        richer.numbers = model.numbers | {n: model.numbers[n] + sign * units * unit for n in names}
        return has_plan(request, richer)

    enough = least_extra(lambda units: suffices(fluents, units), MOST_DOUBLINGS)
    if not enough:
        return
    names = fewest(fluents[::-1], lambda some: suffices(some, enough))[::-1]
    extra: Exact = enough * unit
    if len(names) == 1:
        start = model.numbers[names[0]]
        summary = f"{names[0]} {fate}. It starts at {spell(start)}, and there is a plan from "
        summary += f"{spell(start + sign * extra)}."
    else:
        summary = f"Each of {listing(names)} {fate}. There is a plan if each starts with "
        summary += f"{spell(extra)} {word}."
    yield Explanation("shortage", summary, facts=tuple(names))


def least_extra(suffices: Callable[[int], bool], doublings: int) -> int:
    """0 if none of the amounts that are tried is enough."""
    enough = next(filter(suffices, (1 << n for n in range(0, doublings, 3))), 0)
    short = enough // 8
    while short + 1 < enough:
        middle = (short + enough) // 2
        short, enough = (short, middle) if suffices(middle) else (middle, enough)
    return enough


def has_plan(request: PddlRequest, model: syntax.Model) -> bool:
    objective = request.objective._replace(optimal=False, minimize=None)
    request.budget.spend(TRIAL_WORK)
    return first_result(PddlRequest(model, objective, request.budget)).found is not None


def _without_updates(model: syntax.Model, function: str, kind: str) -> syntax.Model | None:
    """None if the model has no such update."""
    dropped = []

    def pruned(effect: syntax.Effect) -> syntax.Effect:
        match effect:
            case Update() if (effect.kind, effect.fluent.function) == (kind, function):
                dropped.append(effect)
                return syntax.Together([])
            case syntax.Together():
                return syntax.Together(list(map(pruned, effect.parts)))
            case syntax.When():
                return syntax.When(effect.condition, pruned(effect.body))
            case syntax.ForEach():
                return syntax.ForEach(effect.variables, pruned(effect.body))
            case syntax.OneOf():
                branches = list(map(pruned, effect.branches))
                return syntax.OneOf(branches, effect.name, effect.labels, effect.chances)
        return effect

    spared = copy(model)
    spared.schemas = [
        syntax.Schema(old.name, old.parameters, old.precondition, pruned(old.effect), old.observes)
        for old in model.schemas
    ]
    return spared if dropped else None
