"""Ground atoms and conditions, instantiated on demand from the checked syntax.

The one liberty taken is to replace equalities, and atoms of predicates that nothing sets, by their
values.
"""

from regardless.core.budget import Budget
from regardless.model import syntax
from regardless.model.numeric import Comparison, Exact, Number, relates, spell
from regardless.pddl.source import canonical
from regardless.verifier.semantics.bindings import Binder, Binding, required_atoms
from regardless.verifier.semantics.numbers import Numbers
from regardless.verifier.semantics.terms import ALWAYS, NEVER, Condition, join


def atom_name(atom: syntax.Atom, binding: Binding) -> str:
    return "(" + " ".join([atom.predicate] + [binding.get(term, term) for term in atom.terms]) + ")"


def words_of(text: str) -> list[str]:
    return canonical(text).replace("(", " ").replace(")", " ").split() or [""]


class Formulas:
    """Atoms are numbered as they are met, so the lists about them grow with use."""

    def __init__(self, model: syntax.Model, budget: Budget) -> None:
        self.model = model
        self.budget = budget
        self.facts = {atom_name(fact, {}) for fact in model.facts}
        self.derivations: dict[str, list[syntax.Derivation]] = {}
        for derivation in model.derivations:
            self.derivations.setdefault(derivation.predicate, []).append(derivation)
        self.varying = set(self.derivations)
        for leaf in syntax.leaves_of([schema.effect for schema in model.schemas]):
            if isinstance(leaf, syntax.Assign):
                self.varying.add(leaf.atom.predicate)
        self.varying.update([atom.predicate for atom in model.uncertain])
        self.binder = Binder(model, self.varying, budget)
        self.numbers: dict[str, int] = {}
        self.names: list[str] = []
        self.initially: list[bool] = []  # whether it is among the facts
        self.strata: list[int] = []  # -1 unless it is derived
        self.rules: dict[int, Condition] = {}
        self.quantities = Numbers(model)
        # Rules over time give every action the same large conditions, which share their parts.
        self._ground: dict[tuple[syntax.Formula, bool], Condition] = {}

    def atom(self, atom: syntax.Atom, binding: Binding) -> int:
        name = atom_name(atom, binding)
        number = self.numbers.get(name)
        if number is None:
            self.numbers[name] = number = len(self.names)
            self.names.append(name)
            self.initially.append(name in self.facts)
            rules = self.derivations.get(atom.predicate)
            self.strata.append(-1 if rules is None else rules[0].stratum)
        return number

    def _new_atom(self, name: str, stratum: int) -> int:
        self.names.append(name)
        self.initially.append(False)
        self.strata.append(stratum)
        return len(self.names) - 1

    def setting(self, fluent: str, value: Exact) -> int:
        """The basic atom by which a state gives a fluent this value."""
        quantities = self.quantities
        if (fluent, value) not in quantities.setting_atoms:
            atom = self._new_atom(f"(= {fluent} {spell(value)})", -1)
            quantities.setting_atoms[fluent, value], quantities.settings[atom] = (
                atom,
                (fluent, value),
            )
            quantities.atoms_of.setdefault(fluent, []).append(atom)
        return quantities.setting_atoms[fluent, value]

    def comparison(self, written: Comparison, binding: Binding, value: bool) -> Condition:
        quantities = self.quantities
        left, right = [quantities.settled(side, binding) for side in (written.left, written.right)]
        if left is None or right is None:
            return NEVER if value else ALWAYS
        if isinstance(left, Number) and isinstance(right, Number):
            return ALWAYS if relates(written.relation, left.value, right.value) == value else NEVER
        comparison = Comparison(written.relation, left, right)
        if comparison.text not in self.numbers:
            self.numbers[comparison.text] = self._new_atom(comparison.text, 0)
            quantities.comparisons[self.numbers[comparison.text]] = comparison
        return Condition(
            every=True, literals=[2 * self.numbers[comparison.text] + int(not value)], parts=[]
        )

    def literal_name(self, literal: int) -> str:
        name = self.names[literal >> 1]
        return f"(not {name})" if literal & 1 else name

    def rule(self, atom: int) -> Condition:
        """What makes a derived atom true."""
        rule = self.rules.get(atom)
        if rule is None:
            words = words_of(self.names[atom])
            cases: list[Condition] = []
            for derivation in self.derivations[words[0]]:
                binding = self.binder.bind(derivation.parameters, words[1:])
                if binding is not None:
                    cases.append(self.condition(derivation.body, binding, value=True))
            self.rules[atom] = rule = join(every=False, parts=cases)
        return rule

    def condition(self, formula: syntax.Formula, binding: Binding, value: bool) -> Condition:
        """The condition that the formula has this value, with negation pushed to the atoms."""
        self.budget.spend(20)
        if isinstance(formula, syntax.Atom):
            if formula.predicate not in self.varying:
                return ALWAYS if (atom_name(formula, binding) in self.facts) == value else NEVER
            return Condition(
                every=True, literals=[2 * self.atom(formula, binding) + int(not value)], parts=[]
            )
        if isinstance(formula, syntax.Not):
            return self.condition(formula.part, binding, not value)
        if isinstance(formula, Comparison):
            return self.comparison(formula, binding, value)
        if isinstance(formula, syntax.Equal):
            left, right = formula.left, formula.right
            same = binding.get(left, left) == binding.get(right, right)
            return ALWAYS if same == value else NEVER
        if isinstance(formula, syntax.Junction):
            known = None if binding else self._ground.get((formula, value))
            if known is None:
                parts = [self.condition(part, binding, value) for part in formula.parts]
                known = join(formula.every == value, parts)
                if not binding:
                    self._ground[formula, value] = known
            return known
        assert isinstance(formula, syntax.Quantified)
        needs = required_atoms(formula.body, not formula.every)
        bindings = self.binder.extend(binding, formula.variables, needs)
        parts = [self.condition(formula.body, inner, value) for inner in bindings]
        return join(formula.every == value, parts)

    def keep_static_atoms(self) -> None:
        """From now on, conditions name them instead of taking their values."""
        self.varying, self._ground = set(self.model.arities), {}

    def _unfolded(self, formula: syntax.Formula, binding: Binding) -> Condition:
        """A condition that is never true, with its static atoms kept so as to name the culprit."""
        varying, ground = self.varying, self._ground
        self.keep_static_atoms()
        condition = self.condition(formula, binding, value=True)
        self.varying, self._ground = varying, ground
        return condition
