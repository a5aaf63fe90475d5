"""Writes down what a run must know of its task, so that a saved plan can check itself.

Formulas stay as the PDDL has them, with their variables: a ground form could be huge.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from regardless.model import numeric, syntax
from regardless.plan.conditions import parse, spell
from regardless.plan.model import Outline, RuleText

Scope = dict[str, str]
"""The name written for each variable. One that would hide another gets a name of its own."""

ByConstants = dict[tuple[str, ...], set[tuple[frozenset[str], ...]]]


def outline_of(model: syntax.Model, actions: Iterable[str]) -> Outline:
    """Of the domain's actions, it holds only those of these ground `actions`."""
    used = {action[1:-1].partition(" ")[0] for action in actions}
    schemas = [schema for schema in model.schemas if schema.name in used]
    heads = [spell((s.name, *(variable.name for variable in s.parameters))) for s in schemas]
    outline = Outline(predicates=dict(model.arities), objects=list(model.members["object"]))
    if model.partial:
        observed = [list(map(_atom_text, schema.observes)) for schema in schemas]
        return outline | Outline(observes=dict(zip(heads, observed, strict=True)))
    writer = _Writer(model)
    needs = [writer.conjuncts(schema.precondition, schema.parameters) for schema in schemas]
    outline["preconditions"] = dict(zip(heads, needs, strict=True))
    if not model.rules:  # else no state can tell by itself that the run may stop
        outline["goal"] = writer.conjuncts(model.goal, [])
    outline["rules"] = list(map(writer.rule, model.derivations))
    outline["types"] = writer.types
    return outline | _facts(model)


def _facts(model: syntax.Model) -> Outline:
    changes = _Changes(model)
    static: dict[str, None] = {}
    start: dict[str, None] = {}
    for fact in model.facts:
        (start if changes.may_set(fact) else static)[_atom_text(fact)] = None
    functions = {}
    for fluent, value in model.numbers.items():
        name, *objects = fluent[1:-1].split()
        functions[name] = len(objects)
        is_changing = name in changes.patterns
        (start if is_changing else static)[f"(= {fluent} {numeric.spell(value)})"] = None
    functions.update(changes.functions)
    unchanging = [name for name in [*model.arities, *functions] if name not in changes.patterns]
    facts = Outline(functions=functions, unchanging=unchanging, static=list(static))
    return facts if model.uncertain else facts | Outline(start=list(start))


class _Changes:
    """For each predicate that may change: for each effect on it, the objects of each argument.

    They are filed by the places that hold a constant, and then by those constants.
    """

    def __init__(self, model: syntax.Model) -> None:
        self.model = model
        self.functions: dict[str, int] = {}
        self.patterns: dict[str, dict[tuple[int, ...], ByConstants]] = {}
        self._members: dict[tuple[str, ...], frozenset[str]] = {}
        for rule in model.derivations:
            self.patterns[rule.predicate] = {}
        for atom in model.uncertain:
            self._add(atom, {})
        waiting = [(each.effect, self._scope({}, each.parameters)) for each in model.schemas]
        while waiting:
            effect, scope = waiting.pop()
            if isinstance(effect, syntax.Assign):
                self._add(effect.atom, scope)
            elif isinstance(effect, numeric.Update):
                self.patterns[effect.fluent.function] = {}
                self.functions[effect.fluent.function] = len(effect.fluent.terms)
            elif isinstance(effect, syntax.Together):
                waiting += [(part, scope) for part in effect.parts]
            elif isinstance(effect, syntax.OneOf):
                waiting += [(part, scope) for part in effect.branches]
            elif isinstance(effect, syntax.When):
                waiting.append((effect.body, scope))
            elif isinstance(effect, syntax.ForEach):
                waiting.append((effect.body, self._scope(scope, effect.variables)))

    def may_set(self, atom: syntax.Atom) -> bool:
        return atom.predicate in self.patterns and any(
            all(map(frozenset.__contains__, pattern, atom.terms))
            for places, filed in self.patterns[atom.predicate].items()
            for pattern in filed.get(tuple(atom.terms[place] for place in places), ())
        )

    def _add(self, atom: syntax.Atom, scope: dict[str, frozenset[str]]) -> None:
        pattern = tuple(scope.get(term, frozenset([term])) for term in atom.terms)
        places = tuple(place for place, term in enumerate(atom.terms) if term not in scope)
        filed = self.patterns.setdefault(atom.predicate, {}).setdefault(places, {})
        filed.setdefault(tuple(atom.terms[place] for place in places), set()).add(pattern)

    def _scope(
        self, outer: dict[str, frozenset[str]], variables: list[syntax.Variable]
    ) -> dict[str, frozenset[str]]:
        for variable in variables:
            if variable.types not in self._members:
                self._members[variable.types] = frozenset(self.model.objects_of(variable))
        return outer | {variable.name: self._members[variable.types] for variable in variables}


class _Writer:
    """Formulas as text. `types` collects the objects of each type that they name."""

    def __init__(self, model: syntax.Model) -> None:
        self.model = model
        self.types: dict[str, list[str]] = {}

    def conjuncts(self, formula: syntax.Formula, parameters: list[syntax.Variable]) -> list[str]:
        scope = {variable.name: variable.name for variable in parameters}
        return [self._text(part, scope) for part in _conjuncts(formula)]

    def rule(self, rule: syntax.Derivation) -> RuleText:
        typed = [self._typed(variable.name, variable) for variable in rule.parameters]
        body = self._text(rule.body, {each.name: each.name for each in rule.parameters})
        return RuleText(head=spell((rule.predicate, *typed)), body=body, stratum=rule.stratum)

    def _typed(self, name: str, variable: syntax.Variable) -> str:
        kind = "|".join(variable.types)
        if kind not in self.types:
            self.types[kind] = list(self.model.objects_of(variable))
        return f"{name} - {kind}"

    def _text(self, formula: syntax.Formula, scope: Scope) -> str:
        pieces: list[str] = []
        waiting: list[tuple[Any, Scope]] = [(formula, scope)]
        while waiting:
            item, scope = waiting.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif isinstance(item, syntax.Atom):
                pieces.append(" " + spell((item.predicate, *item.terms), scope))
            elif isinstance(item, syntax.Equal):
                pieces.append(" " + spell(("=", item.left, item.right), scope))
            elif isinstance(item, numeric.Comparison):
                pieces.append(" " + spell(parse(item.text), scope))
            elif isinstance(item, syntax.Not):
                pieces.append(" (not")
                waiting += [(")", scope), (item.part, scope)]
            elif isinstance(item, syntax.Junction):
                pieces.append(" (and" if item.every else " (or")
                waiting += [(part, scope) for part in [")", *reversed(item.parts)]]
            else:
                for variable in item.variables:
                    name = f"?{len(waiting)}{variable.name}" if variable.name in scope else None
                    scope = scope | {variable.name: name or variable.name}
                    typed = self._typed(scope[variable.name], variable)
                    pieces.append(f" ({'forall' if item.every else 'exists'} ({typed})")
                    waiting.append((")", scope))
                waiting.append((item.body, scope))
        return "".join(pieces)[1:]


def _conjuncts(formula: syntax.Formula) -> Iterator[syntax.Formula]:
    waiting = [formula]
    while waiting:
        part = waiting.pop()
        if isinstance(part, syntax.Junction) and part.every:
            waiting += reversed(part.parts)
        else:
            yield part


def _atom_text(atom: syntax.Atom) -> str:
    return f"({' '.join((atom.predicate, *atom.terms))})"
