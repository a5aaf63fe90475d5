"""The action costs of a unified-planning problem, as a table in PDDL for each action."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from unified_planning.model import OperatorKind

from regardless.errors import BadProblem
from regardless.integrations.up_formulas import Formulas, group
from regardless.integrations.up_start import Start

_ARITHMETIC: dict[Any, Any] = {
    OperatorKind.PLUS: sum,
    OperatorKind.TIMES: prod,
    OperatorKind.MINUS: lambda pair: pair[0] - pair[1],
    OperatorKind.DIV: lambda pair: pair[0] / pair[1] if pair[1] else None,
}


class Costs:
    """`predicates` and `functions` declare the tables, and `facts` fills them."""

    def __init__(self, formulas: Formulas, start: Start) -> None:
        self.formulas, self.start = formulas, start
        metrics = formulas.problem.quality_metrics
        if len(metrics) > 1:
            raise BadProblem("the problem has more than one metric")
        self.metric: Any = metrics[0] if metrics and metrics[0].is_minimize_action_costs() else None
        self.predicates: list[str] = []
        self.functions: list[str] = []
        self.facts: list[str] = []

    def price(self, action: Any) -> tuple[str, str]:
        """Where the action's cost has a value, and that value, from a table that is filled here."""
        cost = self.metric.get_action_cost(action)
        if cost is None:
            raise BadProblem(f"the metric gives no cost for {action.name}")
        used = list(dict.fromkeys(_parameters_in(cost)))
        has_price, price = self.formulas.name("h", action), self.formulas.name("c", action)
        self.predicates.append(group(has_price, [self.formulas.typed("?p", used)]))
        self.functions.append(group(price, [self.formulas.typed("?p", used)]))
        variables = [self.formulas.name("?p", parameter) for parameter in used]
        for objects in product(*self.formulas.ranges(used)):
            value = self._value(cost, dict(zip(variables, objects, strict=True)))
            if value is not None and value < 0:
                raise BadProblem(f"the cost of {action.name} may be negative")
            if value is not None:
                self.facts.append(group(has_price, objects))
                self.facts.append(f"(= {group(price, objects)} {_number(value)})")
        return group(has_price, variables), group(price, variables)

    def _value(self, node: Any, binding: dict[str, str]) -> Fraction | None:
        if node.is_fluent_exp():
            arguments = tuple(binding.get(name, name) for name in self.formulas.arguments(node))
            value = self.start.value(node.fluent(), arguments)
            return None if value is None else Fraction(value)
        if node.is_constant():
            return Fraction(node.constant_value())
        if node.node_type not in _ARITHMETIC:
            raise BadProblem(f"{node} is not arithmetic on numbers and fluents")
        parts = [self._value(part, binding) for part in node.args]
        return None if None in parts else _ARITHMETIC[node.node_type](parts)


def _parameters_in(node: Any) -> Iterator[Any]:
    if node.is_parameter_exp():
        yield node.parameter()
    for part in node.args:
        yield from _parameters_in(part)


def _number(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"{Decimal(repr(float(value))):f}"
