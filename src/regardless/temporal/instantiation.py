"""Rules as ground terms, with their operators still as written."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Final

from regardless.errors import BadProblem
from regardless.model import numeric, syntax
from regardless.model.temporal import Temporal, operators_in
from regardless.temporal.terms import LEAVES, Term, Terms, within

MOST_PARTS: Final = 500_000
"""Atoms and operators in the rules, with quantifiers written out. That takes a few seconds."""

MOST_REPEATS: Final = 6
"""Times that an obligation may use a part again and still have the uses known as one."""

Binding = dict[str, str]


class TooLarge(BadProblem):
    """The rules are past a stated limit."""


def assignments(effect: syntax.Effect) -> Iterator[syntax.Assign]:
    return (part for part in syntax.leaves_of([effect]) if isinstance(part, syntax.Assign))


class Instantiation:
    """Writes out quantifiers, and settles equalities and static atoms."""

    def __init__(self, model: syntax.Model, terms: Terms) -> None:
        self.model = model
        self.terms = terms
        self.facts = {(fact.predicate, fact.terms) for fact in model.facts}
        # Each predicate, with the values that its atoms may change to.
        self.changes = {
            (change.atom.predicate, change.value)
            for schema in model.schemas
            for change in assignments(schema.effect)
        }
        self.changes.update(product([rule.predicate for rule in model.derivations], (True, False)))
        self.varying = {predicate for predicate, _ in self.changes}
        self.varying.update(atom.predicate for atom in model.uncertain)
        # Each atom that is relied on to keep a value, once it has it.
        self.lasting: dict[tuple[str, bool], None] = {}
        self._size = 0
        self._is_plain: dict[syntax.Formula, bool] = {}

    def obligations(self, formula: syntax.Formula) -> list[Term]:
        """Terms that all hold just if the formula does. Kept apart, they stay small."""
        return list(map(self._untangled, dict.fromkeys(self._split(self._timed(formula, {})))))

    def keeps(self, term: Term, value: bool) -> bool:
        """Whether a condition on one state, once it has this value, has it for good."""
        if isinstance(term.formula, syntax.Atom):
            if (term.formula.predicate, not value) in self.changes:
                return False
            self.lasting[term.text, value] = None
            return True
        inner = value != (term.operator == "not")
        return term.operator != "atom" and all(self.keeps(part, inner) for part in term.parts)

    def condition(self, formula: syntax.Formula, binding: Binding) -> Term:
        """For a formula without operators over time."""
        terms = self.terms
        self._count()
        if isinstance(formula, syntax.Atom):
            names = tuple([binding.get(term, term) for term in formula.terms])
            text = f"({' '.join((formula.predicate, *names))})"
            if formula.predicate not in self.varying:
                value = (formula.predicate, names) in self.facts
                self.lasting[text, value] = None
                return terms.constant(value)
            return terms.atom(syntax.Atom(formula.predicate, names), text)
        if isinstance(formula, syntax.Equal):
            left, right = formula.left, formula.right
            return terms.constant(binding.get(left, left) == binding.get(right, right))
        if isinstance(formula, numeric.Comparison):
            return self._comparison(formula, binding)
        if isinstance(formula, syntax.Not):
            return terms.negation(self.condition(formula.part, binding))
        operator, cases = self._cases(formula, binding)
        return terms.junction(operator, (self.condition(*case) for case in cases))

    def _comparison(self, comparison: numeric.Comparison, binding: Binding) -> Term:
        left, right = (
            numeric.substitute(side, lambda fluent: numeric.bound(fluent, binding))
            for side in (comparison.left, comparison.right)
        )
        if left is None or right is None:
            return self.terms.false
        ground = numeric.Comparison(comparison.relation, left, right)
        return self.terms.atom(ground, ground.text)

    def _timed(self, formula: syntax.Formula, binding: Binding) -> Term:
        terms = self.terms
        self._count()
        if isinstance(formula, syntax.Not):
            return terms.negation(self._timed(formula.part, binding))
        if isinstance(formula, Temporal):
            parts = [self._timed(part, binding) for part in formula.parts]
            return terms.make(formula.operator, *parts, times=formula.times)
        if formula not in self._is_plain:
            self._is_plain[formula] = not operators_in(formula)
        if self._is_plain[formula]:
            term = self.condition(formula, binding)
            is_literal = not term.parts or (term.operator == "not" and not term.parts[0].parts)
            return term if is_literal else terms.make("condition", term)
        operator, cases = self._cases(formula, binding)
        return terms.junction(operator, (self._timed(*case) for case in cases))

    def _cases(
        self, formula: syntax.Formula, binding: Binding
    ) -> tuple[str, Iterator[tuple[syntax.Formula, Binding]]]:
        if isinstance(formula, syntax.Junction):
            return "and" if formula.every else "or", ((part, binding) for part in formula.parts)
        assert isinstance(formula, syntax.Quantified)
        names = [variable.name for variable in formula.variables]
        rows = product(*map(self.model.objects_of, formula.variables))
        cases = ((formula.body, binding | dict(zip(names, row, strict=True))) for row in rows)
        return "and" if formula.every else "or", cases

    def _split(self, term: Term) -> list[Term]:
        if term.operator == "and":
            return [piece for part in term.parts for piece in self._split(part)]
        if term.operator in ("always", "historically", "at end"):
            return [self.terms.make(term.operator, piece) for piece in self._split(term.parts[0])]
        return [term]

    def _untangled(self, term: Term) -> Term:
        """Each repeated part may double the verifier's work, so many are told apart by place."""
        inner = [whole for whole in within(term, LEAVES) if whole.operator not in LEAVES]
        uses = Counter(part for whole in inner for part in whole.parts)
        return term if uses.total() - len(uses) <= MOST_REPEATS else self._apart(term)

    def _apart(self, term: Term) -> Term:
        self._count()
        if term.operator in LEAVES:
            return self.terms.make("condition", term, times=(self._size,))
        return self.terms.make(term.operator, *map(self._apart, term.parts), times=term.times)

    def _count(self) -> None:
        self._size += 1
        self.terms.budget.spend(200)
        if self._size > MOST_PARTS:
            limit = f"the limit of {MOST_PARTS:,}"
            raise TooLarge(f"with quantifiers written out, it has more parts than {limit}")
