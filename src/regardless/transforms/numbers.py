"""Plans for tasks with numbers, put as briefly as a person would put them.

The grounder makes an atom of each threshold, so a step may need many of them. Of each fluent's,
only the highest lower bound and the lowest upper bound say anything.
"""

from copy import copy
from functools import cache

from regardless.core.budget import Budget
from regardless.model.numeric import Exact
from regardless.model.syntax import Model
from regardless.objective import Objective
from regardless.plan.conditions import parse, spell
from regardless.plan.model import Branch, Plan
from regardless.transforms.base import Transformed


def transform(model: Model, objective: Objective, budget: Budget) -> Transformed:
    return Transformed(model, _tidied)


def _tidied(plan: Plan) -> Plan:
    read = cache(_bound)

    def tightest(texts: tuple[str, ...]) -> tuple[str, ...]:
        best: dict[str, dict[str, tuple[Exact, str]]] = {}
        kept = []
        for text in texts:
            if not text.startswith(("(>= ", "(<= ")):
                kept.append(text)
                continue
            relation, fluent, strictness = read(text)
            bounds = best.setdefault(fluent, {})
            bounds[relation] = max((strictness, text), bounds.get(relation, (strictness, text)))
        for bounds in best.values():
            if len(bounds) == 2 and bounds[">="][0] == -bounds["<="][0]:
                kept.append("(= " + bounds[">="][1].removeprefix("(>= "))
            else:
                kept += [bounds[relation][1] for relation in (">=", "<=") if relation in bounds]
        return tuple(kept)

    def fork(branches: tuple[Branch, ...]) -> tuple[Branch, ...]:
        return tuple(branch._replace(test=tightest(branch.test)) for branch in branches)

    tidy = copy(plan)
    tidy.entry = fork(plan.entry)
    tidy.steps = [
        step._replace(when=step.when and tightest(step.when), then=fork(step.then))
        for step in plan.steps
    ]
    return tidy


def _bound(text: str) -> tuple[str, str, Exact]:
    """The relation, the fluent, and a number that is greater the more the bound demands."""
    from fractions import Fraction

    relation, fluent, number = parse(text)
    ratio = Fraction(number if isinstance(number, str) else "/".join(number[1:]))
    value = ratio.numerator if ratio.denominator == 1 else ratio  # which compares far faster
    return relation, spell(fluent), value if relation == ">=" else -value
