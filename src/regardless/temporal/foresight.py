"""Preconditions that keep an action from breaking an invariant (after Bonassi et al. 2021).

A breach is a dead end anyway. But a relaxed plan never loses a fact, so it would walk through one.
These conditions are only necessary ones: the invariants themselves are still tested.
"""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Final

from regardless.model import numeric, syntax
from regardless.model.temporal import plain_part
from regardless.temporal.instantiation import TooLarge, assignments
from regardless.temporal.monitor import Monitor
from regardless.temporal.product import all_of
from regardless.temporal.terms import Term, within

MOST_WORK: Final = 100_000
"""Parts of invariants that are looked at. It bounds the time, and the size of what is added."""

Change = tuple[str, bool]
"""A predicate, and the value that an atom of it gets."""


def with_foresight(model: syntax.Model, monitor: Monitor, *, may_gamble: bool) -> syntax.Model:
    """A copy of the model. If the plan may not gamble, one outcome's breach is as bad as all's."""
    foresight = Foresight(copy(model), monitor)
    foresight.model.facts = list(model.facts)
    foresight.model.schemas = [foresight.guarded(old, may_gamble) for old in model.schemas]
    return foresight.model


class Foresight:
    def __init__(self, model: syntax.Model, monitor: Monitor) -> None:
        self.model = model
        self.monitor = monitor
        self.terms = monitor.terms
        self.derived = {rule.predicate for rule in model.derivations}
        self.work = 0
        # For each change, and each atom that it may happen to, the invariants that it may break.
        self.threats: dict[Change, dict[Term, list[Term]]] = {}
        self.sizes: dict[Term, int] = {}
        # For each function, the invariants that are just a comparison, perhaps negated, of it.
        self.limits: dict[str, list[tuple[numeric.Comparison, bool]]] = {}
        for invariant in self._invariants():
            self._note_limit(invariant)
            parts = within(invariant, ("yesterday",))
            self.sizes[invariant] = len(parts)
            for atom in parts:
                if isinstance(atom.formula, syntax.Atom):
                    for value in (True, False):
                        threats = self.threats.setdefault((atom.formula.predicate, value), {})
                        threats.setdefault(atom, []).append(invariant)

    def guarded(self, schema: syntax.Schema, may_gamble: bool) -> syntax.Schema:
        changes = {(each.atom.predicate, each.value) for each in assignments(schema.effect)}
        guards: dict[object, syntax.Formula] = {}
        for change in _unconditional(schema.effect, may_gamble):
            if isinstance(change, numeric.Update):
                guards[change] = self._limit_guard(change, schema.effect)
                continue
            key = change.atom.predicate, change.atom.terms, change.value
            may_be_undone = not change.value and (change.atom.predicate, True) in changes
            if key not in guards and not may_be_undone:
                guards[key] = self._guard(change, changes)
        precondition = all_of([schema.precondition, *guards.values()])
        return syntax.Schema(
            schema.name, schema.parameters, precondition, schema.effect, schema.observes
        )

    def _invariants(self) -> list[Term]:
        found = [part for watch in self.monitor.watches for part in watch.invariants]
        with suppress(TooLarge):
            for rule in self.model.rules:
                if plain := plain_part(rule.formula, "always"):
                    found.append(self.monitor.instantiation.condition(plain, {}))
        return [piece for term in found for piece in self._pieces(term)]

    def _pieces(self, term: Term) -> Iterator[Term]:
        for part in self.terms.conjuncts(term):
            if part.operator == "condition":
                yield from self._pieces(part.parts[0])
            elif part.operator == "not" and part.parts[0].operator == "condition":
                yield from self._pieces(self.terms.negation(part.parts[0].parts[0]))
            else:
                yield part

    def _note_limit(self, invariant: Term) -> None:
        is_negated = invariant.operator == "not"
        comparison = (invariant.parts[0] if is_negated else invariant).formula
        if isinstance(comparison, numeric.Comparison):
            for function in dict.fromkeys(fluent.function for fluent in _fluents(comparison)):
                self.limits.setdefault(function, []).append((comparison, is_negated))

    def _limit_guard(self, update: numeric.Update, effect: syntax.Effect) -> syntax.Formula:
        """The limits as they will stand after an update, where nothing else may move them too."""
        guards: list[syntax.Formula] = []
        target = update.fluent
        beside = [x for x in _alongside(update, effect) if isinstance(x, numeric.Update)]
        moved = {other.fluent.function for other in beside}
        for limit, is_negated in self.limits.get(target.function, []):
            self.work += 1
            fluents = _fluents(limit)
            own = {x.text: x for x in fluents if x.function == target.function}
            if self.work > MOST_WORK or len(own) > 1 or moved & {x.function for x in fluents}:
                continue
            (fluent,) = own.values()
            after = _after(limit, fluent, update.applied_to(target))
            is_target = all_of(list(map(syntax.Equal, target.terms, fluent.terms)))
            need = syntax.Not(after) if is_negated else after
            guards.append(syntax.Junction(every=False, parts=[syntax.Not(is_target), need]))
        return all_of(guards)

    def _guard(self, change: syntax.Assign, changes: set[Change]) -> syntax.Formula:
        """What the action needs if it makes this change. Static facts pick the case."""
        cases: dict[Term, list[tuple[str, ...]]] = {}
        for atom, invariants in self.threats.get((change.atom.predicate, change.value), {}).items():
            self.work += sum(self.sizes[invariant] for invariant in invariants)
            if self.work > MOST_WORK:
                break
            hopes = [
                self._hope(each, atom, change.value, changes, wanted=True) for each in invariants
            ]
            assert isinstance(atom.formula, syntax.Atom)
            cases.setdefault(self.terms.both(*hopes), []).append(atom.formula.terms)
        cases.pop(self.terms.true, None)
        guards: list[syntax.Formula] = []
        for need, rows in cases.items():
            name = self.monitor.fresh_name("risky " + change.atom.predicate)
            self.model.arities = self.model.arities | {name: len(change.atom.terms)}
            self.model.facts.extend(syntax.Atom(name, row) for row in rows)
            is_harmless = syntax.Not(syntax.Atom(name, change.atom.terms))
            guards.append(
                syntax.Junction(every=False, parts=[is_harmless, self.monitor.formula(need)])
            )
        return all_of(guards)

    def _hope(
        self, term: Term, atom: Term, value: bool, changes: set[Change], wanted: bool
    ) -> Term:
        """What must hold before the action, for the term to have the wanted value after it."""
        terms, operator = self.terms, term.operator
        if term is atom:
            return terms.constant(value == wanted)
        if operator in ("not", "condition"):
            return self._hope(term.parts[0], atom, value, changes, wanted != (operator == "not"))
        if operator in ("and", "or"):
            parts = [self._hope(part, atom, value, changes, wanted) for part in term.parts]
            return terms.junction("and" if (operator == "and") == wanted else "or", parts)
        if operator == "yesterday":
            term = self.monitor.bits[term].definition
        elif not isinstance(term.formula, syntax.Atom):
            return terms.true
        elif term.formula.predicate in self.derived or (term.formula.predicate, wanted) in changes:
            return terms.true
        return term if wanted else terms.negation(term)


def _fluents(comparison: numeric.Comparison) -> list[numeric.Fluent]:
    return numeric.fluents_in(numeric.difference(comparison))


def _after(
    limit: numeric.Comparison, fluent: numeric.Fluent, value: numeric.Expression
) -> syntax.Formula:
    left, right = (
        numeric.substitute(side, lambda each: value if each.text == fluent.text else each)
        for side in (limit.left, limit.right)
    )
    if left is None or right is None:
        return syntax.Junction(every=False, parts=[])
    return numeric.Comparison(limit.relation, left, right)


def _alongside(update: numeric.Update, effect: syntax.Effect) -> Iterator[syntax.Effect]:
    """The other simple effects that may be in one outcome with it."""
    if isinstance(effect, syntax.Together):
        for part in effect.parts:
            yield from _alongside(update, part)
    elif isinstance(effect, syntax.OneOf) and update in syntax.leaves_of([effect]):
        for branch in effect.branches:
            yield from _alongside(update, branch) if update in syntax.leaves_of([branch]) else ()
    elif effect is not update:
        yield from syntax.leaves_of([effect])


def _unconditional(
    effect: syntax.Effect, may_gamble: bool
) -> Iterator[syntax.Assign | numeric.Update]:
    if isinstance(effect, syntax.Assign | numeric.Update):
        yield effect
    elif isinstance(effect, syntax.Together):
        for part in effect.parts:
            yield from _unconditional(part, may_gamble)
    elif isinstance(effect, syntax.OneOf) and not may_gamble:
        for branch in effect.branches:
            yield from _unconditional(branch, may_gamble)
