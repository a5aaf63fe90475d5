"""The expressions and effects of a unified-planning problem as PDDL.

Every name is invented, so names that PDDL cannot spell, or that differ only in letter case, are no
trouble.
"""

from collections.abc import Iterable
from typing import Any

from unified_planning.model import OperatorKind

from regardless.core.budget import Budget
from regardless.errors import BadProblem

_OPERATORS = {
    OperatorKind.AND: "and",
    OperatorKind.OR: "or",
    OperatorKind.NOT: "not",
    OperatorKind.IMPLIES: "imply",
    OperatorKind.EQUALS: "=",
    OperatorKind.LE: "<=",
    OperatorKind.LT: "<",
    OperatorKind.PLUS: "+",
    OperatorKind.MINUS: "-",
    OperatorKind.TIMES: "*",
    OperatorKind.DIV: "/",
}
_OVER_TIME = {
    OperatorKind.ALWAYS: "always",
    OperatorKind.SOMETIME: "sometime",
    OperatorKind.AT_MOST_ONCE: "at-most-once",
    OperatorKind.SOMETIME_BEFORE: "sometime-before",
    OperatorKind.SOMETIME_AFTER: "sometime-after",
}

NODE_WORK = 100
"""What writing one expression or fact counts for in the budget."""


def group(head: str, parts: Iterable[str]) -> str:
    return "(" + " ".join([head, *parts]) + ")"


class Formulas:
    """`meaning` gives the thing behind each name.

    with_gaps: fluents that may lack a value. A predicate says where each has one, and an action
    that would read it anywhere else does not apply.
    numbers: the numeric fluents that the formulas written so far use.
    """

    def __init__(self, problem: Any, budget: Budget) -> None:
        self.problem = problem
        self.budget = budget
        self.names: dict[tuple[str, Any], str] = {}
        self.meaning: dict[str, Any] = {}
        self.with_gaps: set[Any] = set()
        self.numbers: set[Any] = set()

    def name(self, prefix: str, thing: Any) -> str:
        name = self.names.setdefault((prefix, thing), f"{prefix}{len(self.names)}")
        self.meaning[name] = thing
        return name

    def typed(self, prefix: str, things: Iterable[Any]) -> str:
        return " ".join(f"{self.name(prefix, one)} - {self.name('t', one.type)}" for one in things)

    def arguments(self, node: Any) -> tuple[str, ...]:
        return tuple(map(self.formula, node.args))

    def ranges(self, parameters: Iterable[Any]) -> list[list[str]]:
        objects = (self.problem.objects(parameter.type) for parameter in parameters)
        return [[self.name("o", one) for one in some] for some in objects]

    def conditions(self, nodes: list[Any]) -> list[str]:
        return [text for node in nodes for text in (self.formula(node), *self._needs(node))]

    def _needs(self, node: Any) -> list[str]:
        """The conditions under which every fluent that the expression reads has a value."""
        if not self.with_gaps:
            return []
        if node.is_fluent_exp():
            return [self._atom("d", node)] if node.fluent() in self.with_gaps else []
        needs = [need for part in node.args for need in self._needs(part)]
        if needs and (node.is_exists() or node.is_forall()):
            return [self.for_all(node.variables(), group("and", needs))]
        return needs

    def effect_needs(self, effect: Any) -> list[str]:
        needs = self._needs(effect.condition)
        read = self._needs(effect.value) + self._needs(effect.fluent) * (not effect.is_assignment())
        needs += [f"(imply {self.formula(effect.condition)} {need})" for need in read]
        return [self.for_all(effect.forall, need) for need in needs]

    def for_all(self, variables: Any, text: str) -> str:
        return f"(forall ({self.typed('?v', variables)}) {text})" if variables else text

    def effect(self, effect: Any) -> str:
        atom, value = self.formula(effect.fluent), self.formula(effect.value)
        if not effect.fluent.type.is_bool_type():
            text = group(effect.kind.name.lower(), [atom, value])
        elif effect.value.is_bool_constant():
            text = atom if effect.value.is_true() else f"(not {atom})"
        else:
            text = f"(and (when {value} {atom}) (when (not {value}) (not {atom})))"
        if effect.fluent.fluent() in self.with_gaps:
            text = f"(and {text} {self._atom('d', effect.fluent)})"
        if effect.is_conditional():
            text = f"(when {self.formula(effect.condition)} {text})"
        return self.for_all(effect.forall, text)

    def _atom(self, prefix: str, node: Any) -> str:
        return group(self.name(prefix, node.fluent()), map(self.formula, node.args))

    def formula(self, node: Any) -> str:
        self.budget.spend(NODE_WORK)
        if node.is_fluent_exp():
            if not node.type.is_bool_type():
                self.numbers.add(node.fluent())
            return self._atom("f", node)
        if node.is_int_constant() or node.is_real_constant():
            return str(node.constant_value())
        if node.is_object_exp():
            return self.name("o", node.object())
        if node.is_parameter_exp():
            return self.name("?p", node.parameter())
        if node.is_variable_exp():
            return self.name("?v", node.variable())
        if node.is_bool_constant():
            return "(and)" if node.is_true() else "(not (and))"
        if node.node_type in _OVER_TIME:
            parts = [group("and", self.conditions([part])) for part in node.args]
            return group(_OVER_TIME[node.node_type], parts)
        parts = list(map(self.formula, node.args))
        if node.is_iff():
            return "(and (imply {0} {1}) (imply {1} {0}))".format(*parts)
        if node.is_exists() or node.is_forall():
            variables = f"({self.typed('?v', node.variables())})"
            return group("exists" if node.is_exists() else "forall", [variables, *parts])
        if node.node_type not in _OPERATORS:
            raise BadProblem(f"{node} is not a condition on boolean and numeric fluents")
        return group(_OPERATORS[node.node_type], parts)
