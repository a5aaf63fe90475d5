"""Checks a user's plan or policy against a problem."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import brief
from regardless.engines.requests.opening import as_spelled
from regardless.engines.requests.python_request import PythonRequest
from regardless.errors import BadProblem
from regardless.limits import Limits
from regardless.objective import Objective
from regardless.plan.model import Action, Guarantee, Plan, State
from regardless.problems.pddl import PddlProblem
from regardless.problems.solvable import Solvable
from regardless.solvers.handwritten import PolicyOf, plan_from_lists
from regardless.verifier.check import verify_plan


def verify(
    problem: Solvable[State, Action],
    plan: Plan | Mapping[State, Action] | Callable[[State], Action] | Sequence[Any],
    guarantee: Guarantee | None = None,
    unfair: Any = None,
    *,
    limits: Limits | None = None,
) -> Plan[State, Action]:
    """Check every run of a plan, by the problem's own rules.

    It may be a `{state: action}` mapping or function, or a list of actions with a dict wherever it
    branches, such as `["Suck", {5: ["Right", "Suck"], 7: []}]`. The key `...` is "else".
    Returns a new Plan with the guarantee, worst case and cost that were proved, or raises
    InvalidPlan with a failing run. `guarantee` and `unfair` are by default what the plan claims.

    >>> import regardless as rg
    >>> verify(rg.worlds.slippery_vacuum(), {1: "Suck", 5: "Right", 6: "Suck"}).trusted
    ('Right',)
    """
    return verify_claims(problem, plan, Budget(limits), guarantee, unfair)


def verify_claims(
    problem: Any, plan: Any, budget: Budget, guarantee: Guarantee | None = None, unfair: Any = None
) -> Plan:
    """As `verify`, within a budget that other work shares."""
    if isinstance(plan, Plan):
        guarantee, unfair = guarantee or plan.guarantee, plan.unfair if unfair is None else unfair
    objective = Objective.of(guarantee or "strong-cyclic", unfair=unfair)
    budget.phase = "verifying"
    if isinstance(plan, list | tuple):
        plan = plan_from_lists(problem, plan)
    if not isinstance(plan, Plan | Mapping) and not callable(plan):
        raise BadProblem(f"expected a Plan, a policy or a list of actions, not {brief(plan)}")
    if isinstance(problem, PddlProblem):
        if not isinstance(plan, Plan) or plan.tests != "literals":
            raise BadProblem("a PDDL task needs a list of actions, or a plan that was made for one")
        claimed = copy(plan)
        claimed.guarantee = objective.guarantee
        claimed.unfair = as_spelled(problem, objective).unfair.listed
        checked = verify_plan(problem.model, claimed, budget).certified(claimed)
    else:
        request = PythonRequest(problem, objective, budget)
        if not isinstance(plan, Plan):
            policy = plan if isinstance(plan, Mapping) else PolicyOf(plan, request.callbacks)
            checked = request.plan_for(request.in_order_of_progress(policy))
        elif plan.tests == "literals":
            raise BadProblem("this plan is for a PDDL task, and the problem is written in Python")
        else:
            checked = request.verified(plan, counts_states=True)
    checked.stats = budget.stats()
    return checked
