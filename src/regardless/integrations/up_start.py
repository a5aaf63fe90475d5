"""The initial state of a unified-planning problem, with what is hidden of it, as PDDL."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from unified_planning.model import ContingentProblem

from regardless.integrations.up_formulas import NODE_WORK, Formulas, group

_HIDDEN = object()


class Start:
    """`hidden` lists the uncertain fluents.

    doubtful: hidden fluents with their default as an explicit value, which the user may not have
    set. They stay uncertain, unless it `trusts_defaults`.
    """

    def __init__(self, formulas: Formulas, *, trusts_defaults: bool) -> None:
        self.formulas, self.budget = formulas, formulas.budget
        self.problem = problem = formulas.problem
        self.hidden: dict[Any, None] = {}
        if isinstance(problem, ContingentProblem):
            nodes = (node.arg(0) if node.is_not() else node for node in problem.hidden_fluents)
            self.hidden = dict.fromkeys(sorted(nodes, key=str))
        # For each fluent, the values that were set, by the names of the arguments.
        self.values: dict[Any, dict[tuple[str, ...], Any]] = {one: {} for one in problem.fluents}
        for node, value in problem.explicit_initial_values.items():
            self.values[node.fluent()][formulas.arguments(node)] = value.constant_value()
        self.doubtful = list(filter(self._may_be_written_out, self.hidden))
        unset = [x for x in self.hidden if formulas.arguments(x) not in self.values[x.fluent()]]
        for node in unset + ([] if trusts_defaults else self.doubtful):
            self.values[node.fluent()][formulas.arguments(node)] = _HIDDEN

    def lines(self) -> list[str]:
        """Only once the domain is written is it known which numbers need a value."""
        return [*self._uncertainty(), *self._facts()]

    def value(self, fluent: Any, arguments: tuple[str, ...]) -> Any:
        return self.values[fluent].get(arguments, self._default(fluent))

    def has_gaps(self, fluent: Any) -> bool:
        if fluent in self.problem.fluents_defaults:
            return False
        return len(self.values[fluent]) < prod(map(len, self.formulas.ranges(fluent.signature)))

    def _default(self, fluent: Any) -> Any:
        default = self.problem.fluents_defaults.get(fluent)
        return None if default is None else default.constant_value()

    def _may_be_written_out(self, node: Any) -> bool:
        """Reading `initial_values` makes the defaults explicit, of all that exists by then."""
        fluent, default = node.fluent(), self._default(node.fluent())
        if default is None or self.values[fluent].get(self.formulas.arguments(node)) != default:
            return False
        objects, fluents = self.problem.all_objects, self.problem.fluents
        last = max((objects.index(argument.object()) for argument in node.args), default=-1)
        older = {self.formulas.name("o", one) for one in objects[: last + 1]}
        self.budget.spend(NODE_WORK * len(objects))
        return all(
            arguments in self.values[other]
            for other in fluents[: fluents.index(fluent) + 1]
            if other in self.problem.fluents_defaults
            for arguments in product(
                *map(older.intersection, self.formulas.ranges(other.signature))
            )
        )

    def _uncertainty(self) -> Iterator[str]:
        problem = self.problem
        if not self.hidden:
            return
        for node in self.hidden:
            yield f"(unknown {self.formulas.formula(node)})"
            if self.values[node.fluent()][self.formulas.arguments(node)] is False:
                yield f"(not {self.formulas.formula(node)})"
        for head, groups in (("or", problem.or_constraints), ("oneof", problem.oneof_constraints)):
            for nodes in groups:
                # This is how that library says `unknown`.
                if not (len(nodes) == 2 and nodes[0].is_not() and nodes[0].arg(0) == nodes[1]):
                    yield group(head, map(self.formulas.formula, nodes))

    def _facts(self) -> Iterator[str]:
        for fluent, values in self.values.items():
            name, default = self.formulas.name("f", fluent), self._default(fluent)
            for arguments in (
                product(*self.formulas.ranges(fluent.signature)) if default is True else values
            ):
                self.budget.spend(NODE_WORK)
                if values.get(arguments, default) is True:
                    yield group(name, arguments)
                if fluent in self.formulas.with_gaps:
                    yield group(self.formulas.name("d", fluent), arguments)
            if fluent in self.formulas.numbers:
                # Nothing reads what fills a gap, but it must be within the bounds.
                stand_ins = default, fluent.type.lower_bound, fluent.type.upper_bound, 0
                filler = next(value for value in stand_ins if value is not None)
                for arguments in product(*self.formulas.ranges(fluent.signature)):
                    self.budget.spend(NODE_WORK)
                    yield f"(= {group(name, arguments)} {values.get(arguments, filler)})"
