"""From a PDDL problem to a verified plan: ground, search, write the plan down, check it."""

from collections.abc import Iterable
from contextlib import suppress

from librt.vecs import vec

from regardless.core.budget import Budget
from regardless.core.policy import Policy
from regardless.errors import BadProblem, InvalidPlan, NoPlan
from regardless.fond.deadends import DeadEnds
from regardless.fond.extraction import extract
from regardless.fond.following import follow
from regardless.fond.portfolio import Portfolio
from regardless.ground.dynamics import Dynamics
from regardless.ground.grounder import ground
from regardless.pddl_problem import PddlProblem
from regardless.plan.model import Guarantee, Plan
from regardless.spaces.task import TaskSpace


def solve_pddl(
    problem: PddlProblem, guarantee: Guarantee, optimal: bool, unfair: Iterable[str], budget: Budget
) -> Plan:
    """A verified plan. Raises `NoPlan`, which is a proof, or `GaveUp`."""
    unfair = problem.action_names(unfair)
    if optimal and problem.model.has_rewards:
        raise BadProblem(
            "the task has rewards, which are ignored, so no plan can be called optimal"
        )
    if optimal and problem.model.has_rewards:
        raise BadProblem(
            "the task has rewards, which are ignored, so no plan can be called optimal"
        )
    if optimal and guarantee != "strong":
        # A plan that loops has no worst case, so any strong one is better.
        with suppress(NoPlan):
            return solve_pddl(problem, "strong", True, unfair, budget)
        optimal = False
    task = None
    try:
        if problem.partial:
            from regardless.belief.planner import plan_partial

            plan = plan_partial(problem.model, guarantee, optimal, unfair, budget)
            return _verified(problem, plan, guarantee, unfair, budget)
        space = open_space(problem, unfair, budget, guarantee)
        task = space.dynamics.task
        return _solve_space(problem, space, guarantee, optimal, unfair)
    except NoPlan as proof:
        from regardless.explanation.brief import add_cause

        add_cause(proof, problem, task, guarantee, unfair, budget)
        raise


def _solve_space(
    problem: PddlProblem,
    space: TaskSpace,
    guarantee: Guarantee,
    optimal: bool,
    unfair: tuple[str, ...],
) -> Plan:
    budget = space.budget
    portfolio = Portfolio(space.dynamics, space.unfair_schemas)
    controller = portfolio.solve()
    if controller is None:
        raise NoPlan(f"No {guarantee} plan exists.", budget.stats())
    plan = _verified(problem, extract(controller), guarantee, unfair, budget)
    if optimal:
        from regardless.fond.optimal import cheapest

        budget.phase = "searching for a cheaper plan"
        controller = cheapest(portfolio.dead_ends, space.unfair_schemas, plan.cost)
        if controller is not None:
            return _verified(problem, extract(controller), guarantee, unfair, budget)
        plan.stats = budget.stats()
    return plan


def open_space(
    problem: PddlProblem,
    unfair: Iterable[str],
    budget: Budget,
    guarantee: Guarantee = "strong-cyclic",
) -> TaskSpace:
    """The problem's states, for any search. For a strong plan every action counts as unfair."""
    if problem.partial:
        raise BadProblem("this search needs a fully observable task; `solve` takes the others")
    if problem.model.uncertain:
        raise BadProblem("an uncertain :init needs partial observability")
    names = problem.action_names(unfair)
    task = ground(problem.model, budget)
    budget.phase = "searching"
    flags = vec[bool]([guarantee == "strong" or name in names for name in task.schemas])
    return TaskSpace(Dynamics(task, budget), flags)


def plan_from_policy(
    problem: PddlProblem,
    space: TaskSpace,
    policy: Policy,
    unfair: Iterable[str],
    budget: Budget,
    guarantee: Guarantee = "strong-cyclic",
) -> Plan:
    """The verified plan for a policy. A strong one keeps its worst-case cost."""
    is_strong = guarantee == "strong"
    flags = vec[bool]([is_strong or flag for flag in space.unfair_schemas])
    plan = extract(follow(policy, DeadEnds(space.dynamics, flags), flags, is_strong))
    return _verified(problem, plan, guarantee, problem.action_names(unfair), budget)


def _verified(
    problem: PddlProblem, plan: Plan, guarantee: Guarantee, unfair: tuple[str, ...], budget: Budget
) -> Plan:
    plan.guarantee = guarantee
    plan.unfair = unfair
    try:
        if problem.partial:
            from regardless.verify.partial import verify_partial

            verify_partial(problem.model, plan, budget)
        else:
            from regardless.verify.pddl import verify_plan

            verify_plan(problem.model, plan, budget)
    except InvalidPlan as fault:
        raise AssertionError(f"the planner's own plan failed verification: {fault}") from fault
    plan.stats = budget.stats()
    return plan
