"""A request about a problem written in Python, whose plans are checked by its own callbacks."""

from array import array
from collections.abc import Iterable, Mapping
from typing import Any

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import Rules
from regardless.core.order import in_order
from regardless.engines.requests.request import Heuristic, Request
from regardless.engines.requests.unfair_names import check_unfair_names
from regardless.errors import BadProblem, InvalidPlan
from regardless.objective import Objective
from regardless.plan.model import GIVE_UP, Branch, Plan, Step
from regardless.plan.views import StateSteps
from regardless.problems.adapters import Outset
from regardless.problems.beliefs import BeliefProblem
from regardless.problems.callbacks import callbacks_of, require_equality_by_value
from regardless.search.callback_space import CallbackSpace
from regardless.search.policy import Policy
from regardless.verifier.beliefs import check_beliefs
from regardless.verifier.python import STOP, PlanWalk, PolicyWalk, Walk
from regardless.verifier.report import Report

BeliefNode = tuple[Any, Any, dict[Any, int]]
"""A belief, its action, and the next node of each next belief."""


class PythonRequest(Request):
    def __init__(self, problem: Any, objective: Objective, budget: Budget) -> None:
        super().__init__(objective, budget)
        if isinstance(problem, BeliefProblem):
            objective.require_no_odds_aim()
        self.problem = problem
        self.callbacks = callbacks_of(problem)
        require_equality_by_value(
            problem.world if isinstance(problem, BeliefProblem) else self.callbacks
        )
        self._is_unfair = objective.unfair.covers if objective.unfair else None

    def is_fully_observable(self) -> bool:
        return not isinstance(self.problem, BeliefProblem)

    def has_hidden_costs(self) -> bool:
        return isinstance(self.problem, BeliefProblem) and self.problem.uneven_costs

    def estimator(self) -> Heuristic | None:
        heuristic, callbacks = self.heuristic, self.callbacks
        if heuristic is None or (callbacks.keys is None and len(callbacks.starts) == 1):
            return heuristic
        return lambda state: 0 if state is Outset.STATE else heuristic(callbacks.state_of(state))

    def shown(self, state: Any) -> Any:
        return self.callbacks.state_of(state)

    def values(self, policy: Policy) -> dict[Any, Any]:
        actions = super().values(policy)
        if len(self.callbacks.starts) > 1:
            actions.pop(Outset.STATE, None)
        return actions

    def open_space(self) -> CallbackSpace:
        space = CallbackSpace(Rules(self.callbacks, self.budget), self.callbacks.initial)
        space.is_unfair = self._is_unfair
        return space

    def certify(self, found: Plan | Policy) -> Plan:
        if isinstance(found, Plan):
            return self.certify_values(found)
        return self.certify_values(self.values(found), reorders=found.is_best_first)

    def certify_values(self, found: Plan | dict[Any, Any], *, reorders: bool = False) -> Plan:
        """The same, for a policy that no longer needs the space.

        One in order of its odds may hide that it has no loop, unless it `reorders`.
        """
        try:
            if reorders and not isinstance(found, Plan):
                found = self.in_order_of_progress(found)
            return self.verified(found) if isinstance(found, Plan) else self.plan_for(found)
        except InvalidPlan as error:
            raise BadProblem(
                f"the plan that was found fails when the callbacks are asked again ({error}). "
                "They must answer the same each time, without changing a state, and states and "
                "actions must compare by value. For chance, let results give every outcome"
            ) from error

    def verified(self, plan: Plan, *, counts_states: bool = False) -> Plan:
        """Or InvalidPlan. Under hidden state the plan is run from each true state in turn."""
        problem, self.budget.phase = self.problem, "verifying"
        if isinstance(problem, BeliefProblem):
            world, initial, percept = problem.world, in_order(problem.initial), problem.percept
        else:
            world, initial, percept = self.callbacks, self.callbacks.starts, None
        walk = PlanWalk(Rules(world, self.budget), self._is_unfair, initial, plan, percept)
        self._explore(walk, counts_states=counts_states)
        if isinstance(problem, BeliefProblem) and problem.asks_belief:
            check_beliefs(problem, plan, self.budget)
        return self._certified(plan, walk, walk.find_order(self.objective.is_strong))

    def in_order_of_progress(self, policy: Mapping[Any, Any]) -> dict[Any, Any]:
        """The part of a user's policy that the start leads to, or InvalidPlan."""
        # Over beliefs this walk only orders the steps; the runs of the true states decide.
        is_unfair = None if isinstance(self.problem, BeliefProblem) else self._is_unfair
        rules = Rules(self.callbacks, self.budget)
        walk = PolicyWalk(rules, is_unfair, self.callbacks.starts, policy, is_ordered=False)
        self._explore(walk, counts_states=True)
        order = walk.find_order(self.objective.is_strong)
        return {walk.state(n): walk.actions[n] for n in order if walk.actions[n] is not STOP}

    def plan_for(self, policy: dict[Any, Any]) -> Plan:
        """The verified plan that follows a policy, whose states are in order of progress."""
        self.budget.phase = "verifying"
        if isinstance(self.problem, BeliefProblem):
            numbers = {belief: number for number, belief in enumerate(policy)}
            nodes = [(belief, action, numbers) for belief, action in policy.items()]
            return self.verified(self.plan_over_beliefs(nodes, numbers.get(self.problem.initial)))
        rules = Rules(self.callbacks, self.budget)
        walk = PolicyWalk(rules, self._is_unfair, self.callbacks.starts, policy, is_ordered=True)
        self._explore(walk, counts_states=False)
        first_edge, targets = array("i", walk.first_edge), array("i", walk.targets)
        steps = StateSteps(walk.nodes.values, list(policy.values()), first_edge, targets)
        plan = Plan(tuple(map(steps.branch, walk.starts)), steps, "states")
        if walk.given_up:
            _give_up_in(plan, {walk.state(node) for node in walk.given_up})
        return self._certified(plan, walk, range(len(steps)))

    def plan_over_beliefs(self, nodes: list[BeliefNode], start: int | None) -> Plan:
        """A plan that branches on percepts, still to be verified."""
        problem = self.problem
        steps, outcomes = [], []
        for belief, action, numbers in nodes:
            seen = problem.observations(belief, action)
            then = [
                Branch(() if problem.is_sensorless else (percept,), numbers.get(after))
                for percept, after in seen.items()
            ]
            steps.append(Step(action, None, tuple(then)))
            outcomes.append(list(seen.values()))
            self.budget.spend(100 * len(belief))
        plan = Plan((Branch((), start),), steps, "percepts")
        plan.beliefs = [node[0] for node in nodes]
        trail = [problem.initial]
        while start is not None and len(outcomes[start]) == 1 and len(trail) <= len(steps):
            trail.append(outcomes[start][0])
            start = steps[start].then[0].goto
        plan.trail = trail if start is None else None
        return plan

    def _explore(self, walk: Walk, *, counts_states: bool) -> None:
        walk.may_give_up = self.objective.is_best_effort
        walk.explore(counts_states)

    def _certified(self, plan: Plan, walk: Walk, order: Iterable[int]) -> Plan:
        trusted = tuple(walk.certify(order, self.objective.is_strong))
        report = Report(walk.worst_case, walk.cost, trusted)
        report.gives_up, report.figures = bool(walk.given_up), walk.figures()
        plan = report.certified(plan)
        self.callbacks.give_keys_to(plan)
        unfair = self.objective.unfair
        plan.unfair = unfair.listed
        if unfair.test is not None:
            used = [action for action in walk.actions if action is not STOP]
            plan.unfair = tuple({repr(a): a for a in used if unfair.covers(a)}.values())
        elif trusted and unfair:
            check_unfair_names(unfair, trusted, self.callbacks, self.budget)
        return plan


def _give_up_in(plan: Plan, lost: set[Any]) -> None:
    def marked(fork: tuple[Branch, ...]) -> tuple[Branch, ...]:
        return tuple(Branch(test, GIVE_UP if test[0] in lost else goto) for test, goto in fork)

    plan.entry = marked(plan.entry)
    plan.steps = [step._replace(then=marked(step.then)) for step in plan.steps]
