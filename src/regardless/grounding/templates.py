"""Conditions and effects with their names turned into slots, ready to be instantiated often."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.grounding.joins import Database, Join, Pattern, Relation
from regardless.model import syntax

MOST_CASES: Final = 16
"""How many ways to satisfy a condition are joined separately."""

WORTH_SHARING: Final = 48
"""The size, in literals, from which an effect is built once for the variables that it reads."""


@final
class Condition:
    """A literal if it has a pattern. Otherwise all or any of its parts, for each row of `join`."""

    def __init__(self, pattern: Pattern | None, positive: bool, parts: "list[Condition]") -> None:
        self.pattern = pattern
        self.positive = positive  # the literal's sign; "all" rather than "any"
        self.parts = parts
        self.join: Join | None = None
        self.reads: set[int] = set()
        self.size: int = 1 + sum([part.size for part in parts])


@final
class Change:
    """For each row of `join`, if `condition`: the literals and charges, and all parts or one."""

    def __init__(self) -> None:
        self.join: Join | None = None
        self.condition: Condition | None = None
        self.literals: list[Condition] = []
        self.charges: list[tuple[float, str, vec[i64]]] = []
        self.parts: list[Change] = []
        self.is_choice = False
        self.chances = vec[float]()
        self.reads: set[int] = set()
        self.size = 0
        # If not negative, instances are kept under this number and the values of `key`.
        self.memo: i64 = -1
        self.key = vec[i64]()


@final
class Templates:
    def __init__(self, model: syntax.Model, database: Database) -> None:
        self.model = model
        self.database = database
        self.objects = {name: index for index, name in enumerate(model.members["object"])}
        self.subject = "the goal"
        self.memo_count: i64 = 0
        self._domains: dict[tuple[str, ...], tuple[Relation, vec[bool]]] = {}
        changing = {atom.predicate for atom in model.uncertain}
        changing.update(rule.predicate for rule in model.derivations)
        for schema in model.schemas:
            _collect_assigned(schema.effect, changing)
        self.relations: dict[str, Relation] = {}
        for name, arity in model.arities.items():
            self.relations[name] = Relation(len(self.relations), name not in changing)
            database.make_room(arity)
        self._relation_count: i64 = len(self.relations)
        self._equality: Relation | None = None

    def declare(self, variables: list[syntax.Variable], scope: dict[str, int]) -> vec[i64]:
        """Give each variable a new slot, and enter it in `scope`."""
        slots = []
        for variable in variables:
            if variable.types not in self._domains:
                members = [self.objects[name] for name in self.model.objects_of(variable)]
                admits = vec[bool]([False] * len(self.objects))
                for member in members:
                    admits[member] = True
                self._domains[variable.types] = self._built_in(members, 1), admits
            domain, admits = self._domains[variable.types]
            scope[variable.name] = self.database.add_variable(domain, admits)
            slots.append(scope[variable.name])
        self.database.make_room(len(scope))
        return vec[i64]([i64(slot) for slot in slots])

    def _built_in(self, members: list[int], arity: i64) -> Relation:
        """A static relation that holds each member, repeated `arity` times."""
        relation = Relation(self._relation_count, is_static=True)
        self._relation_count += 1
        for member in members:
            pattern = Pattern(relation, vec[i64]([i64(member)] * arity))
            self.database.insert(relation, self.database.atom(pattern))
        return relation

    def terms(self, names: tuple[str, ...], scope: dict[str, int]) -> vec[i64]:
        return vec[i64]([i64(scope[n] if n in scope else self.objects[n]) for n in names])

    def pattern(self, atom: syntax.Atom, scope: dict[str, int]) -> Pattern:
        return Pattern(self.relations[atom.predicate], self.terms(atom.terms, scope))

    def _literal(self, pattern: Pattern, positive: bool) -> Condition:
        literal = Condition(pattern, positive, [])
        for term in pattern.terms:
            if term >= self.database.object_count:
                literal.reads.add(term)
        return literal

    def condition(self, formula: syntax.Formula, scope: dict[str, int], sign: bool) -> Condition:
        """The formula, or its negation if `sign` is false, with `not` pushed to the atoms."""
        self.database.budget.spend(100)
        if isinstance(formula, syntax.Atom):
            return self._literal(self.pattern(formula, scope), sign)
        if isinstance(formula, syntax.Not):
            return self.condition(formula.part, scope, not sign)
        if isinstance(formula, syntax.Equal):
            if self._equality is None:
                self._equality = self._built_in(list(self.objects.values()), 2)
            terms = self.terms((formula.left, formula.right), scope)
            return self._literal(Pattern(self._equality, terms), sign)
        if isinstance(formula, syntax.Junction):
            result = Condition(None, formula.every == sign, [])
            for part in formula.parts:
                result.parts.append(self.condition(part, scope, sign))
                result.reads |= result.parts[-1].reads
                result.size += result.parts[-1].size
            return result
        assert isinstance(formula, syntax.Quantified)
        scope = dict(scope)
        slots = self.declare(formula.variables, scope)
        body = self.condition(formula.body, scope, sign)
        result = Condition(None, formula.every == sign, [body])
        # Only rows where an `exists` can succeed, or a `forall` can fail, need a look.
        result.join = self._static_join(slots, _necessary(body, not result.positive))
        result.reads = body.reads - slot_set(slots)
        return result

    def _static_join(self, slots: vec[i64], guards: list[Pattern]) -> Join:
        free = slot_set(slots)
        static = [guard for guard in guards if guard.relation.is_static]
        return Join(self.database, static, slots, free, seeded=False, subject=self.subject)

    def change(self, effect: syntax.Effect, scope: dict[str, int]) -> Change:
        result = Change()
        if isinstance(effect, syntax.When):
            result.condition = self.condition(effect.condition, scope, sign=True)
            result.reads |= result.condition.reads
            result.size = 0 if result.reads else result.condition.size
            _attach(result, self.change(effect.body, scope))
        elif isinstance(effect, syntax.ForEach):
            scope = dict(scope)
            slots = self.declare(effect.variables, scope)
            body = self.change(effect.body, scope)
            _attach(result, body)
            result.join = self._static_join(slots, _guards(body))
            result.reads -= slot_set(slots)
            result.size *= result.join.factor * _most_facts(_guards(body), slot_set(slots))
        elif isinstance(effect, syntax.OneOf):
            result.is_choice = True
            result.chances = vec[float](effect.chances)
            for branch in effect.branches:
                _attach(result, self.change(branch, scope))
        else:
            self._gather(effect, scope, result)
        return result

    def _gather(self, effect: syntax.Effect, scope: dict[str, int], result: Change) -> None:
        self.database.budget.spend(100)
        if isinstance(effect, syntax.Together):
            for part in effect.parts:
                self._gather(part, scope, result)
        elif isinstance(effect, syntax.Assign):
            result.literals.append(self._literal(self.pattern(effect.atom, scope), effect.value))
            result.reads |= result.literals[-1].reads
            result.size += 1
        elif isinstance(effect, syntax.Charge):
            if self.model.has_metric:
                function = effect.function or syntax.Atom("", ())
                terms = self.terms(function.terms, scope)
                result.charges.append((effect.amount, function.predicate, terms))
                result.reads.update(scope[name] for name in function.terms if name in scope)
        else:
            _attach(result, self.change(effect, scope))

    def share(self, change: Change, varying: set[int]) -> None:
        """Mark the large parts that ignore some of the variables that vary around them."""
        if change.size < WORTH_SHARING:
            return
        if change.reads < varying:
            change.memo = self.memo_count
            self.memo_count += 1
            change.key = vec[i64]([i64(slot) for slot in sorted(change.reads)])
            self.database.make_room(len(change.key))
            varying = change.reads
        if change.join is not None:
            varying = varying | slot_set(change.join.wanted)
        for part in change.parts:
            self.share(part, varying)


def slot_set(slots: vec[i64]) -> set[int]:
    return {int(slot) for slot in slots}


def _most_facts(guards: list[Pattern], slots: set[int]) -> int:
    """About how many rows the static guards give that name only these variables."""
    own = [x for x in guards if x.relation.is_static and slot_set(x.terms) <= slots]
    return max([1] + [len(guard.relation.atoms) for guard in own])


def _attach(change: Change, part: Change) -> None:
    change.parts.append(part)
    change.reads |= part.reads
    change.size += part.size


def _collect_assigned(effect: syntax.Effect, predicates: set[str]) -> None:
    if isinstance(effect, syntax.Assign):
        predicates.add(effect.atom.predicate)
    elif isinstance(effect, syntax.When | syntax.ForEach):
        _collect_assigned(effect.body, predicates)
    elif isinstance(effect, syntax.Together):
        for part in effect.parts:
            _collect_assigned(part, predicates)
    elif isinstance(effect, syntax.OneOf):
        for part in effect.branches:
            _collect_assigned(part, predicates)


def _necessary(condition: Condition, value: bool) -> list[Pattern]:
    """Atoms that are true whenever the condition has this value."""
    if condition.pattern is not None:
        return [condition.pattern] if condition.positive == value else []
    if condition.join is not None or (condition.positive != value and len(condition.parts) != 1):
        return []
    return [pattern for part in condition.parts for pattern in _necessary(part, value)]


def _guards(change: Change) -> list[Pattern]:
    """Atoms without which the change does nothing."""
    if change.join is not None:
        return []
    guards = [] if change.condition is None else _necessary(change.condition, value=True)
    if len(change.parts) == 1 and not change.literals and not change.charges:
        guards += _guards(change.parts[0])
    return guards


def cases(condition: Condition) -> list[list[Pattern]]:
    """A few sets of atoms, one of which is true whenever the condition holds."""
    if condition.pattern is not None:
        return [[condition.pattern] if condition.positive else []]
    if not condition.positive:
        found = [case for part in condition.parts for case in cases(part)]
        return found if len(found) <= MOST_CASES and all(found) else [[]]
    found = [[]]
    if condition.join is None:
        for part in condition.parts:
            options = cases(part)
            if len(options) == 1:
                for case in found:
                    case.extend(options[0])
            elif len(found) * len(options) <= MOST_CASES:
                found = [case + option for case in found for option in options]
    return found
