"""What the page needs of a PDDL task to run a plan in it."""

from typing import Any

from regardless.export.page.numbers import NumberTables
from regardless.export.page.tables import change_table, condition_table, rules_by_stratum
from regardless.model.syntax import Assign, OneOf, Together
from regardless.plan.conditions import is_literal
from regardless.plan.flow import Flow
from regardless.plan.model import Plan
from regardless.plan.wording import literal_text
from regardless.verifier.semantics.formulas import atom_name
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.layout import Layout
from regardless.verifier.semantics.terms import Condition

NO_WORLD: dict[str, Any] = {
    "observability": "python",
    "actions": {},
    **{field: [] for field in ("atoms", "fixed", "initial", "uncertain", "groups", "rules")},
    **{field: [] for field in ("fluents", "numbers", "comparisons", "memory", "unlisted")},
}


def world_table(instance: Instance, plan: Plan, flow: Flow) -> dict[str, Any]:
    model = instance.model
    actions = {plan.steps[i].action: instance.action(plan.steps[i].action) for i in flow.order}
    # The order of variables that the verifier found workable. A seen state needs none.
    layout = Layout(instance, list(actions.values()) if model.partial else [])
    fixed = []
    for fact in model.facts:
        if fact.predicate in instance.varying:
            instance.atom(fact, {})
        else:
            fixed.append(atom_name(fact, {}))
    questions = [_draw(instance, draw) for draw in model.draws]
    questions += [_one_of(instance, group) for group in layout.groups if len(group) > 1]
    memory = [
        (instance.literal(name) >> 1, condition_table(instance.conjunction((becomes,))))
        for name, becomes in plan.memory
    ]
    rules = rules_by_stratum(instance)
    listed = set(instance.names)
    numbers = NumberTables(instance)
    return numbers.tables() | {
        "observability": "partial" if model.partial else "full",
        "priced": model.has_metric and not model.partial,
        "actions": {
            name: {"effect": change_table(action.effect, numbers), "observes": action.observes}
            for name, action in actions.items()
        },
        "rules": [[(atom, condition_table(body)) for atom, body in stratum] for stratum in rules],
        "atoms": list(instance.names),
        "fixed": [name for name in fixed if name not in listed] + numbers.fixed(),
        "unlisted": [atom for atom, name in enumerate(instance.names) if not is_literal(name)],
        "memory": memory,
        "initial": [atom for atom, is_true in enumerate(instance.initially) if is_true],
        "uncertain": layout.uncertain,
        "slots": layout.slots,
        "groups": [list(map(condition_table, group)) for group in layout.groups],
        "questions": [] if model.partial else questions,
    }


def _draw(instance: Instance, draw: OneOf) -> list[dict[str, Any]]:
    """The ways in which a `probabilistic` of `:init` can turn out, each adding some atoms."""
    results = [
        [instance.atom(part.atom, {}) for part in branch.parts if isinstance(part, Assign)]
        for branch in draw.branches
        if isinstance(branch, Together)
    ]
    atoms = sorted({atom for result in results for atom in result})
    return [
        {
            "text": ", ".join(instance.names[atom] for atom in result) or "none of these",
            "if": condition_table(
                Condition(every=True, literals=[2 * a + (a not in result) for a in atoms], parts=[])
            ),
            "chance": chance,
        }
        for result, chance in zip(results, draw.chances, strict=True)
    ]


def _one_of(instance: Instance, group: list[Condition]) -> list[dict[str, Any]]:
    return [{"text": _wording(instance, one), "if": condition_table(one)} for one in group]


def _wording(instance: Instance, condition: Condition) -> str:
    parts = [literal_text(instance.literal_name(literal)) for literal in condition.literals]
    parts += [f"[{_wording(instance, part)}]" for part in condition.parts]
    return (" and " if condition.every else " or ").join(parts)
