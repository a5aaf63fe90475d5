"""Reads the updates and first values of functions, and sorts them into costs and numbers.

An update of a function in the metric is a cost. It is a change of the state as well only if
something reads that function, which is known once both files are read.
"""

from __future__ import annotations

from typing import final

from regardless.model.numeric import (
    Exact,
    Expression,
    Fluent,
    Number,
    Operation,
    Update,
    bound,
    evaluate,
    fluents_in,
)
from regardless.model.syntax import Atom, Charge, Effect, Equal, Junction, Model, Together, When
from regardless.pddl.arithmetic import expression
from regardless.pddl.conditions import Conditions
from regardless.pddl.metric import UNDECLARED, Metric, bare_function
from regardless.pddl.numbers import exact, number
from regardless.pddl.source import Source


@final
class Written:
    """An update and its place in the domain. `effect` gets what it turns out to mean."""

    def __init__(self, update: Update, at: int) -> None:
        self.update = update
        self.at = at
        self.effect = Together([])


@final
class Functions:
    def __init__(self, metric: Metric, domain: Conditions, problem: Conditions) -> None:
        self.metric = metric
        self.model: Model = metric.model
        self.domain = domain
        self.problem = problem
        self.written: list[Written] = []
        # For each function, its ground fluents with the places of their first values.
        self.given: dict[str, list[tuple[Fluent, int]]] = {}
        self._tallies = {*UNDECLARED, *[fluent.function for fluent, _ in metric.weights]}

    def update(self, at: int) -> Effect:
        """An effect that starts with one of UPDATES."""
        source = self.domain.source
        kind = source.head(at)
        target, amount = source.exactly(at, 2, f"({kind} (FUNCTION) AMOUNT)")
        fluent = self._target(self.domain, target)
        self.metric.unconfirmed.pop(fluent.function, None)
        if fluent.function == "reward":
            self.metric.note_rewards(source, at + 1)
            if "reward" not in self.domain.vocabulary.functions:
                return Together([])
        update = Update(kind, fluent, expression(source, amount, self.domain.fluent))
        self.written.append(Written(update, at))
        return self.written[-1].effect

    def initialise(self, at: int) -> None:
        """An `(= (FUNCTION ...) NUMBER)` of :init."""
        source = self.problem.source
        target, amount = source.exactly(at, 2, "(= (FUNCTION ...) NUMBER)")
        value = number(source, amount, "a number")
        fluent = self._target(self.problem, target)
        self.given.setdefault(fluent.function, []).append((fluent, amount))
        if self.model.values.setdefault((fluent.function, fluent.terms), value) != value:
            raise source.error(at, f"'{fluent.function}' is given two different values")

    def _target(self, conditions: Conditions, at: int) -> Fluent:
        name = bare_function(conditions.source, at)
        if name in self._tallies and name not in conditions.vocabulary.functions:
            return Fluent(name, ())
        return conditions.fluent(at)

    def finish(self) -> None:
        model, read = self.model, self._read_functions()
        model.read = read
        self.metric.check_declared()
        updated = {each.update.fluent.function for each in self.written}
        weights = self.metric.weights if model.has_metric else [(Fluent("total-cost", ()), 1)]
        for each in self.written:
            function = each.update.fluent.function
            if function in read or function not in self._tallies:
                each.effect.parts.append(each.update)
                model.changing.add(function)
            for fluent, weight in weights:
                if fluent.function == function:
                    each.effect.parts.append(self._cost(each, fluent, weight, updated))
        if model.has_metric and self.metric.time_weight:
            tick = Charge(float(self.metric.time_weight), None)
            for schema in model.schemas:
                schema.effect = Together([schema.effect, tick])
        model.has_numbers = bool(model.changing) or self.domain.vocabulary.has_comparisons
        if model.has_numbers:
            model.numbers = {f"({name})": 0 for name in UNDECLARED if name in read}
            model.numbers.update(self._values(list(self.given)))
            self._check_values(read)

    def _read_functions(self) -> set[str]:
        """Those that a comparison reads, or an update that is more than a cost."""
        read = set(self.domain.vocabulary.compared)
        size = -1
        while size < len(read):
            size = len(read)
            for each in self.written:
                function = each.update.fluent.function
                if function in read or function not in self._tallies:
                    read.update([fluent.function for fluent in fluents_in(each.update.amount)])
        return read

    def _values(self, functions: list[str]) -> dict[str, Exact]:
        source = self.problem.source
        given = [each for function in functions for each in self.given.get(function, [])]
        return {fluent.text: exact(source, at) for fluent, at in given}

    def _check_values(self, read: set[str]) -> None:
        """A forgotten value would quietly turn into "no plan"."""
        vocabulary = self.domain.vocabulary
        for name, symbol in vocabulary.functions.items():
            is_used = name in read or name in self.model.changing
            if not is_used or name in UNDECLARED:
                continue
            if name not in self.given:
                message = f"'{name}' is used as a number, but :init gives it no value"
                raise symbol.source.error(symbol.at, message)
            if len(symbol.slots) != 1 or "object" in symbol.slots[0].types:
                continue
            for kind in sorted(symbol.slots[0].types):
                for member in vocabulary.universe.members[kind]:
                    if (text := f"({name} {member})") not in self.model.numbers:
                        slip = "a number has no value in :init, so actions that need it never apply"
                        vocabulary.warnings.add(symbol.source, symbol.at, slip, text)

    def _cost(self, written: Written, priced: Fluent, weight: Exact, updated: set[str]) -> Effect:
        """What an update costs, where its fluent is this one of the metric."""
        source, update = self.domain.source, written.update
        if not update.is_additive():
            feature = f"numeric effects other than increase and decrease on {priced.text}"
            raise source.unsupported(written.at + 1, feature + ", which is in the metric,")
        at = source.arguments(written.at)[1]
        if any(fluent.function in updated for fluent in fluents_in(update.amount)):
            raise source.unsupported(at, "numeric costs that read a changing value")
        factor = weight if update.kind == "increase" else -weight
        cost = update.amount if factor == 1 else Operation("*", Number(factor), update.amount)
        charge = self._charge(cost, at)
        same = [Equal(a, b) for a, b in zip(update.fluent.terms, priced.terms, strict=True)]
        return When(Junction(every=True, parts=[*same]), charge) if same else charge

    def _charge(self, cost: Expression, at: int) -> Charge:
        source, model = self.domain.source, self.model
        fluents = fluents_in(cost)
        if not fluents:
            return Charge(_checked(evaluate(cost, {}), source, at), None)
        if isinstance(cost, Fluent):
            price = Atom(cost.function, cost.terms)
            if cost.function not in model.blame:
                for fluent, place in self.given.get(cost.function, []):
                    _checked(model.values[cost.function, fluent.terms], self.problem.source, place)
        else:
            price = Atom(cost.text, tuple([term for fluent in fluents for term in fluent.terms]))
            self._tabulate(cost, price, at)
        model.blame.setdefault(price.predicate, lambda text: source.error(at, text))
        return Charge(0.0, price)

    def _tabulate(self, cost: Expression, price: Atom, at: int) -> None:
        """Give a function that stands for the cost a value wherever the cost has one."""
        fluents = fluents_in(cost)
        values = self._values([fluent.function for fluent in fluents])
        for binding in self._defined(fluents):
            value = evaluate(
                cost, {each.text: values[bound(each, binding).text] for each in fluents}
            )
            if value is not None:
                terms = tuple([binding.get(term, term) for term in price.terms])
                self.model.values[price.predicate, terms] = _checked(value, self.domain.source, at)

    def _defined(self, fluents: list[Fluent]) -> list[dict[str, str]]:
        """The bindings under which all these fluents have values."""
        bindings: list[dict[str, str]] = [{}]
        for fluent in fluents:
            variables = [term for term in fluent.terms if term.startswith("?")]
            shared = [name for name in variables if bindings and name in bindings[0]]
            rows: dict[tuple[str, ...], list[dict[str, str]]] = {}
            for ground, _ in self.given.get(fluent.function, []):
                pairs = zip(fluent.terms, ground.terms, strict=True)
                row = {term: value for term, value in pairs if term in variables}
                if bound(fluent, row).terms == ground.terms:
                    rows.setdefault(tuple([row[name] for name in shared]), []).append(row)
            longer: list[dict[str, str]] = []
            for binding in bindings:
                matches = rows.get(tuple([binding[name] for name in shared]), [])
                self.domain.source.budget.spend(500 * len(matches))
                longer += [binding | row for row in matches]
            bindings = longer
        return bindings


def _checked(cost: Exact | float | None, source: Source, at: int) -> float:
    if cost is None:
        raise source.error(at, "this divides by zero")
    if cost < 0:
        raise source.error(at, "a cost cannot be negative")
    return float(cost)
