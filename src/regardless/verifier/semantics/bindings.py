"""The values of quantified variables that are worth trying.

A body such as `(and (road ?here ?x) ...)` matters only where its static atom is a fact, so the
values of `?x` come from an index of those facts, and not from all objects.
"""

from typing import final

from regardless.core.budget import Budget
from regardless.model import syntax
from regardless.model.numeric import Comparison, Expression, Update, fluents_in
from regardless.model.syntax import Atom, Formula, Junction, Model, Not, Variable

Binding = dict[str, str]


def required_atoms(formula: Formula, value: bool) -> list[Atom]:
    """Atoms that must be true for the formula to have this value."""
    if isinstance(formula, Atom):
        return [formula] if value else []
    if isinstance(formula, Not):
        return required_atoms(formula.part, not value)
    if isinstance(formula, Junction) and formula.every == value:
        return [atom for part in formula.parts for atom in required_atoms(part, value)]
    return []


def terms_in(effect: syntax.Effect) -> set[str]:
    """Every object and variable that the effect or its conditions name."""
    terms: set[str] = set()
    waiting: list[syntax.Effect | Formula | Expression] = [effect]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Atom):
            terms.update(item.terms)
        elif isinstance(item, syntax.Assign):
            waiting.append(item.atom)
        elif isinstance(item, syntax.Equal):
            terms.update((item.left, item.right))
        elif isinstance(item, Not):
            waiting.append(item.part)
        elif isinstance(item, (Junction, syntax.Together)):
            waiting.extend(item.parts)
        elif isinstance(item, (syntax.Quantified, syntax.ForEach)):
            waiting.append(item.body)
        elif isinstance(item, syntax.When):
            waiting.extend((item.condition, item.body))
        elif isinstance(item, syntax.OneOf):
            waiting.extend(item.branches)
        elif isinstance(item, Comparison):
            waiting.extend((item.left, item.right))
        elif isinstance(item, Update):
            waiting.extend((item.fluent, item.amount))
        elif isinstance(item, Expression):
            terms.update([term for fluent in fluents_in(item) for term in fluent.terms])
        else:
            assert isinstance(item, syntax.Charge)
            terms.update(item.function.terms if item.function else ())
    return terms


@final
class Binder:
    def __init__(self, model: Model, varying: set[str], budget: Budget) -> None:
        self.model = model
        self.varying = varying
        self.budget = budget
        # The atoms that can be true, of each predicate that is not `varying`.
        self.possible = model.facts
        self.members: dict[str, set[str]] = {}
        self.indexes: dict[str, dict[str, dict[str, None]]] = {}

    def assume_only(self, added: list[Atom], derived: set[str]) -> None:
        """From now on, no basic atom is true but the facts and these."""
        self.varying, self.indexes = derived, {}
        self.possible = [*self.model.facts, *self.model.uncertain, *added]

    def fits(self, name: str, variable: Variable) -> bool:
        for kind in variable.types:
            if kind not in self.members:
                self.members[kind] = set(self.model.members[kind])
            if name in self.members[kind]:
                return True
        return False

    def bind(self, parameters: list[Variable], values: list[str]) -> Binding | None:
        binding: Binding = {}
        for place, parameter in enumerate(parameters):
            value = values[place]
            if binding.setdefault(parameter.name, value) != value:
                return None
            if not self.fits(value, parameter):
                return None
        return binding

    def extend(self, outer: Binding, variables: list[Variable], needs: list[Atom]) -> list[Binding]:
        """Bind the variables in every way, but for some that make an atom of `needs` false."""
        hidden = {variable.name for variable in variables}
        found = [{name: value for name, value in outer.items() if name not in hidden}]
        for variable in variables:
            guards = [
                atom
                for atom in needs
                if atom.predicate not in self.varying and variable.name in atom.terms
            ]
            longer: list[Binding] = []
            for binding in found:
                for value in self._values(variable, guards, binding):
                    self.budget.spend(20)
                    longer.append(binding.copy())
                    longer[-1][variable.name] = value
            found = longer
        return found

    def _values(self, variable: Variable, guards: list[Atom], binding: Binding) -> list[str]:
        if not guards:
            return self.model.objects_of(variable)
        fewest = self._matches(guards[0], variable.name, binding)
        for guard in guards[1:]:
            values = self._matches(guard, variable.name, binding)
            if len(values) < len(fewest):
                fewest = values
        return [value for value in fewest if self.fits(value, variable)]

    def _matches(self, guard: Atom, variable: str, binding: Binding) -> dict[str, None]:
        terms = [binding.get(term, term) for term in guard.terms]
        known = [place for place, term in enumerate(terms) if not term.startswith("?")]
        wanted = terms.index(variable)
        shape = f"{guard.predicate} {known} {wanted}"
        if shape not in self.indexes:
            index: dict[str, dict[str, None]] = {}
            for fact in self.possible:
                if fact.predicate == guard.predicate:
                    key = " ".join([fact.terms[place] for place in known])
                    index.setdefault(key, {})[fact.terms[wanted]] = None
            self.indexes[shape] = index
        return self.indexes[shape].get(" ".join([terms[place] for place in known]), {})
