"""A unified-planning problem as PDDL. That library's own writer drops observations."""

from collections.abc import Iterator
from typing import Any

from unified_planning.model import SensingAction

from regardless.core.budget import Budget
from regardless.integrations.up_costs import Costs
from regardless.integrations.up_formulas import Formulas, group
from regardless.integrations.up_start import Start
from regardless.problems.pddl import PddlProblem, PddlText


class Translation:
    """`task` is the problem in PDDL."""

    def __init__(self, problem: Any, budget: Budget, *, trusts_defaults: bool = False) -> None:
        self.problem = problem
        self.budget = budget
        budget.phase = "reading"
        self.formulas = Formulas(problem, budget)
        self.start = Start(self.formulas, trusts_defaults=trusts_defaults)
        self.costs = Costs(self.formulas, self.start)
        self.formulas.with_gaps.update(filter(self.start.has_gaps, problem.fluents))
        self._static = problem.get_static_fluents()
        domain = PddlText("<domain>", self._domain())
        self.task = PddlProblem(domain, PddlText("<problem>", self._problem()), budget=budget)

    def _domain(self) -> str:
        problem, formulas = self.problem, self.formulas
        predicates: list[str] = []
        functions = ["(total-cost)"]
        for fluent in problem.fluents:
            parameters = [formulas.typed("?p", fluent.signature)]
            declared = predicates if fluent.type.is_bool_type() else functions
            declared.append(group(formulas.name("f", fluent), parameters))
            if fluent in formulas.with_gaps:
                predicates.append(group(formulas.name("d", fluent), parameters))
        actions = list(map(self._action, problem.actions))
        constants = formulas.typed("o", problem.all_objects)
        self.goal = group("and", formulas.conditions(problem.goals))
        rules = list(map(formulas.formula, problem.trajectory_constraints))
        rules += [bound for fluent in problem.fluents for bound in self._bounds(fluent)]
        sections = [
            group(":types", self._types()),
            group(":constants", [constants]),
            group(":predicates", predicates + self.costs.predicates),
            group(":functions", functions + self.costs.functions),
            group(":constraints", rules),
            *actions,
        ]
        return "(define (domain d)\n" + "\n".join(sections) + ")"

    def _bounds(self, fluent: Any) -> Iterator[str]:
        """No action may take a number out of its type."""
        formulas = self.formulas
        if fluent not in formulas.numbers or fluent in self._static:
            return
        variables = (formulas.name("?v", x) for x in fluent.signature)
        term = group(formulas.name("f", fluent), variables)
        for relation, bound in (">=", fluent.type.lower_bound), ("<=", fluent.type.upper_bound):
            if bound is not None:
                limit = f"({relation} {term} {bound})"
                yield f"(always {formulas.for_all(fluent.signature, limit)})"

    def _types(self) -> Iterator[str]:
        """Those that were named so far: the problem does not list a quantifier's."""
        kinds = [thing for prefix, thing in self.formulas.names if prefix == "t"]
        for kind in kinds:
            if kind.father and kind.father not in kinds:
                kinds.append(kind.father)
            father = self.formulas.name("t", kind.father) if kind.father else "object"
            yield f"{self.formulas.name('t', kind)} - {father}"

    def _action(self, action: Any) -> str:
        formulas = self.formulas
        conditions = formulas.conditions(action.preconditions)
        conditions += [need for effect in action.effects for need in formulas.effect_needs(effect)]
        effects = list(map(formulas.effect, action.effects))
        if self.costs.metric:
            is_priced, price = self.costs.price(action)
            conditions.append(is_priced)
            effects.append(f"(increase (total-cost) {price})")
        parts = [
            formulas.name("a", action),
            f":parameters ({formulas.typed('?p', action.parameters)})",
            f":precondition {group('and', conditions)}",
            f":effect {group('and', effects)}",
        ]
        if isinstance(action, SensingAction) and action.observed_fluents:
            parts.append(f":observe {group('and', map(formulas.formula, action.observed_fluents))}")
        return group(":action", parts)

    def _problem(self) -> str:
        metric = "(:metric minimize (total-cost))" if self.costs.metric else ""
        facts = "\n".join([*self.start.lines(), *self.costs.facts])
        return f"(define (problem p) (:domain d) (:init\n{facts}) (:goal {self.goal}) {metric})"
