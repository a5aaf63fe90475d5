"""A unified-planning problem as PDDL.

That library's own writer drops observations. This one also invents every name, so names that PDDL
cannot spell, or that differ only in letter case, are no trouble.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from unified_planning.model import ContingentProblem, OperatorKind, SensingAction

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.problems.pddl import PddlProblem, PddlText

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
_ARITHMETIC: dict[Any, Any] = {
    OperatorKind.PLUS: sum,
    OperatorKind.TIMES: prod,
    OperatorKind.MINUS: lambda pair: pair[0] - pair[1],
    OperatorKind.DIV: lambda pair: pair[0] / pair[1] if pair[1] else None,
}
_HIDDEN = object()

NODE_WORK = 100
"""What writing one expression or fact counts for in the budget."""


def _group(head: str, parts: Iterable[str]) -> str:
    return "(" + " ".join([head, *parts]) + ")"


class Translation:
    """`task` is the problem in PDDL, and `meaning` gives the thing behind each of its names.

    A fluent may lack a value. A predicate then says where it has one, and an action that would
    read it anywhere else does not apply.

    doubtful: hidden fluents with their default as an explicit value, which the user may not have
    set. They stay uncertain, unless it `trusts_defaults`.
    """

    def __init__(self, problem: Any, budget: Budget, *, trusts_defaults: bool = False) -> None:
        self.problem = problem
        self.budget = budget
        budget.phase = "reading"
        self.names: dict[tuple[str, Any], str] = {}
        self.meaning: dict[str, Any] = {}
        metrics = problem.quality_metrics
        if len(metrics) > 1:
            raise BadProblem("the problem has more than one metric")
        self.costs = metrics[0] if metrics and metrics[0].is_minimize_action_costs() else None
        self.hidden: dict[Any, None] = {}
        if isinstance(problem, ContingentProblem):
            nodes = (node.arg(0) if node.is_not() else node for node in problem.hidden_fluents)
            self.hidden = dict.fromkeys(sorted(nodes, key=str))
        # For each fluent, the values that were set, by the names of the arguments.
        self.values: dict[Any, dict[tuple[str, ...], Any]] = {one: {} for one in problem.fluents}
        for node, value in problem.explicit_initial_values.items():
            self.values[node.fluent()][self._arguments(node)] = value.constant_value()
        self.doubtful = list(filter(self._may_be_written_out, self.hidden))
        unset = [x for x in self.hidden if self._arguments(x) not in self.values[x.fluent()]]
        for node in unset + ([] if trusts_defaults else self.doubtful):
            self.values[node.fluent()][self._arguments(node)] = _HIDDEN
        self.with_gaps = set(filter(self._has_gaps, problem.fluents))
        self._static = problem.get_static_fluents()
        self._numbers: set[Any] = set()  # those that more than a cost reads
        self.prices: list[str] = []
        domain = PddlText("<domain>", self._domain())
        self.task = PddlProblem(domain, PddlText("<problem>", self._problem()), budget=budget)

    def _may_be_written_out(self, node: Any) -> bool:
        """Reading `initial_values` makes the defaults explicit, of all that exists by then."""
        fluent, default = node.fluent(), self._default(node.fluent())
        if default is None or self.values[fluent].get(self._arguments(node)) != default:
            return False
        objects, fluents = self.problem.all_objects, self.problem.fluents
        last = max((objects.index(argument.object()) for argument in node.args), default=-1)
        older = {self._name("o", one) for one in objects[: last + 1]}
        self.budget.spend(NODE_WORK * len(objects))
        return all(
            arguments in self.values[other]
            for other in fluents[: fluents.index(fluent) + 1]
            if other in self.problem.fluents_defaults
            for arguments in product(*map(older.intersection, self._ranges(other.signature)))
        )

    def _has_gaps(self, fluent: Any) -> bool:
        if fluent in self.problem.fluents_defaults:
            return False
        return len(self.values[fluent]) < prod(map(len, self._ranges(fluent.signature)))

    def _arguments(self, node: Any) -> tuple[str, ...]:
        return tuple(map(self._formula, node.args))

    def _ranges(self, parameters: Iterable[Any]) -> list[list[str]]:
        objects = (self.problem.objects(parameter.type) for parameter in parameters)
        return [[self._name("o", one) for one in some] for some in objects]

    def _name(self, prefix: str, thing: Any) -> str:
        name = self.names.setdefault((prefix, thing), f"{prefix}{len(self.names)}")
        self.meaning[name] = thing
        return name

    def _typed(self, prefix: str, things: Iterable[Any]) -> str:
        return " ".join(
            f"{self._name(prefix, one)} - {self._name('t', one.type)}" for one in things
        )

    def _domain(self) -> str:
        problem = self.problem
        self.predicates: list[str] = []
        self.functions = ["(total-cost)"]
        for fluent in problem.fluents:
            parameters = [self._typed("?p", fluent.signature)]
            declared = self.predicates if fluent.type.is_bool_type() else self.functions
            declared.append(_group(self._name("f", fluent), parameters))
            if fluent in self.with_gaps:
                self.predicates.append(_group(self._name("d", fluent), parameters))
        actions = list(map(self._action, problem.actions))
        constants = self._typed("o", problem.all_objects)
        self.goal = _group("and", self._conditions(problem.goals))
        rules = list(map(self._formula, problem.trajectory_constraints))
        rules += [bound for fluent in problem.fluents for bound in self._bounds(fluent)]
        sections = [
            _group(":types", self._types()),
            _group(":constants", [constants]),
            _group(":predicates", self.predicates),
            _group(":functions", self.functions),
            _group(":constraints", rules),
            *actions,
        ]
        return "(define (domain d)\n" + "\n".join(sections) + ")"

    def _bounds(self, fluent: Any) -> Iterator[str]:
        """No action may take a number out of its type."""
        if fluent not in self._numbers or fluent in self._static:
            return
        term = _group(self._name("f", fluent), (self._name("?v", x) for x in fluent.signature))
        for relation, bound in (">=", fluent.type.lower_bound), ("<=", fluent.type.upper_bound):
            if bound is not None:
                yield f"(always {self._for_all(fluent.signature, f'({relation} {term} {bound})')})"

    def _types(self) -> Iterator[str]:
        """Those that were named so far: the problem does not list a quantifier's."""
        kinds = [thing for prefix, thing in self.names if prefix == "t"]
        for kind in kinds:
            if kind.father and kind.father not in kinds:
                kinds.append(kind.father)
            father = self._name("t", kind.father) if kind.father else "object"
            yield f"{self._name('t', kind)} - {father}"

    def _action(self, action: Any) -> str:
        conditions = self._conditions(action.preconditions)
        conditions += [need for effect in action.effects for need in self._effect_needs(effect)]
        effects = list(map(self._effect, action.effects))
        if self.costs:
            is_priced, price = self._price(action)
            conditions.append(is_priced)
            effects.append(f"(increase (total-cost) {price})")
        parts = [
            self._name("a", action),
            f":parameters ({self._typed('?p', action.parameters)})",
            f":precondition {_group('and', conditions)}",
            f":effect {_group('and', effects)}",
        ]
        if isinstance(action, SensingAction) and action.observed_fluents:
            parts.append(f":observe {_group('and', map(self._formula, action.observed_fluents))}")
        return _group(":action", parts)

    def _price(self, action: Any) -> tuple[str, str]:
        """Where the action's cost has a value, and that value, from a table that is filled here."""
        cost = self.costs.get_action_cost(action)  # type: ignore[union-attr]
        if cost is None:
            raise BadProblem(f"the metric gives no cost for {action.name}")
        used = list(dict.fromkeys(_parameters_in(cost)))
        has_price, price = self._name("h", action), self._name("c", action)
        self.predicates.append(_group(has_price, [self._typed("?p", used)]))
        self.functions.append(_group(price, [self._typed("?p", used)]))
        variables = [self._name("?p", parameter) for parameter in used]
        for objects in product(*self._ranges(used)):
            value = self._value(cost, dict(zip(variables, objects, strict=True)))
            if value is not None and value < 0:
                raise BadProblem(f"the cost of {action.name} may be negative")
            if value is not None:
                self.prices.append(_group(has_price, objects))
                self.prices.append(f"(= {_group(price, objects)} {_number(value)})")
        return _group(has_price, variables), _group(price, variables)

    def _value(self, node: Any, binding: dict[str, str]) -> Fraction | None:
        if node.is_fluent_exp():
            arguments = tuple(binding.get(name, name) for name in self._arguments(node))
            value = self.values[node.fluent()].get(arguments, self._default(node.fluent()))
            return None if value is None else Fraction(value)
        if node.is_constant():
            return Fraction(node.constant_value())
        if node.node_type not in _ARITHMETIC:
            raise BadProblem(f"{node} is not arithmetic on numbers and fluents")
        parts = [self._value(part, binding) for part in node.args]
        return None if None in parts else _ARITHMETIC[node.node_type](parts)

    def _default(self, fluent: Any) -> Any:
        default = self.problem.fluents_defaults.get(fluent)
        return None if default is None else default.constant_value()

    def _conditions(self, nodes: list[Any]) -> list[str]:
        return [text for node in nodes for text in (self._formula(node), *self._needs(node))]

    def _needs(self, node: Any) -> list[str]:
        """The conditions under which every fluent that the expression reads has a value."""
        if not self.with_gaps:
            return []
        if node.is_fluent_exp():
            return [self._atom("d", node)] if node.fluent() in self.with_gaps else []
        needs = [need for part in node.args for need in self._needs(part)]
        if needs and (node.is_exists() or node.is_forall()):
            return [self._for_all(node.variables(), _group("and", needs))]
        return needs

    def _effect_needs(self, effect: Any) -> list[str]:
        needs = self._needs(effect.condition)
        read = self._needs(effect.value) + self._needs(effect.fluent) * (not effect.is_assignment())
        needs += [f"(imply {self._formula(effect.condition)} {need})" for need in read]
        return [self._for_all(effect.forall, need) for need in needs]

    def _for_all(self, variables: Any, text: str) -> str:
        return f"(forall ({self._typed('?v', variables)}) {text})" if variables else text

    def _effect(self, effect: Any) -> str:
        atom, value = self._formula(effect.fluent), self._formula(effect.value)
        if not effect.fluent.type.is_bool_type():
            text = _group(effect.kind.name.lower(), [atom, value])
        elif effect.value.is_bool_constant():
            text = atom if effect.value.is_true() else f"(not {atom})"
        else:
            text = f"(and (when {value} {atom}) (when (not {value}) (not {atom})))"
        if effect.fluent.fluent() in self.with_gaps:
            text = f"(and {text} {self._atom('d', effect.fluent)})"
        if effect.is_conditional():
            text = f"(when {self._formula(effect.condition)} {text})"
        return self._for_all(effect.forall, text)

    def _atom(self, prefix: str, node: Any) -> str:
        return _group(self._name(prefix, node.fluent()), map(self._formula, node.args))

    def _formula(self, node: Any) -> str:
        self.budget.spend(NODE_WORK)
        if node.is_fluent_exp():
            if not node.type.is_bool_type():
                self._numbers.add(node.fluent())
            return self._atom("f", node)
        if node.is_int_constant() or node.is_real_constant():
            return str(node.constant_value())
        if node.is_object_exp():
            return self._name("o", node.object())
        if node.is_parameter_exp():
            return self._name("?p", node.parameter())
        if node.is_variable_exp():
            return self._name("?v", node.variable())
        if node.is_bool_constant():
            return "(and)" if node.is_true() else "(not (and))"
        if node.node_type in _OVER_TIME:
            parts = [_group("and", self._conditions([part])) for part in node.args]
            return _group(_OVER_TIME[node.node_type], parts)
        parts = list(map(self._formula, node.args))
        if node.is_iff():
            return "(and (imply {0} {1}) (imply {1} {0}))".format(*parts)
        if node.is_exists() or node.is_forall():
            variables = f"({self._typed('?v', node.variables())})"
            return _group("exists" if node.is_exists() else "forall", [variables, *parts])
        if node.node_type not in _OPERATORS:
            raise BadProblem(f"{node} is not a condition on boolean and numeric fluents")
        return _group(_OPERATORS[node.node_type], parts)

    def _problem(self) -> str:
        metric = "(:metric minimize (total-cost))" if self.costs else ""
        facts = "\n".join([*self._uncertainty(), *self._facts(), *self.prices])
        return f"(define (problem p) (:domain d) (:init\n{facts}) (:goal {self.goal}) {metric})"

    def _uncertainty(self) -> Iterator[str]:
        problem = self.problem
        if not self.hidden:
            return
        for node in self.hidden:
            yield f"(unknown {self._formula(node)})"
            if self.values[node.fluent()][self._arguments(node)] is False:
                yield f"(not {self._formula(node)})"
        for head, groups in (("or", problem.or_constraints), ("oneof", problem.oneof_constraints)):
            for group in groups:
                # This is how that library says `unknown`.
                if not (len(group) == 2 and group[0].is_not() and group[0].arg(0) == group[1]):
                    yield _group(head, map(self._formula, group))

    def _facts(self) -> Iterator[str]:
        for fluent, values in self.values.items():
            name, default = self._name("f", fluent), self._default(fluent)
            for arguments in (
                product(*self._ranges(fluent.signature)) if default is True else values
            ):
                self.budget.spend(NODE_WORK)
                if values.get(arguments, default) is True:
                    yield _group(name, arguments)
                if fluent in self.with_gaps:
                    yield _group(self._name("d", fluent), arguments)
            if fluent in self._numbers:
                # Nothing reads what fills a gap, but it must be within the bounds.
                stand_ins = default, fluent.type.lower_bound, fluent.type.upper_bound, 0
                filler = next(value for value in stand_ins if value is not None)
                for arguments in product(*self._ranges(fluent.signature)):
                    self.budget.spend(NODE_WORK)
                    yield f"(= {_group(name, arguments)} {values.get(arguments, filler)})"


def _parameters_in(node: Any) -> Iterator[Any]:
    if node.is_parameter_exp():
        yield node.parameter()
    for part in node.args:
        yield from _parameters_in(part)


def _number(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"{Decimal(repr(float(value))):f}"
