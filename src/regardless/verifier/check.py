"""The one way in to the verification of a plan for a PDDL task."""

from typing import Final

from regardless.core.budget import Budget
from regardless.errors import InvalidPlan
from regardless.model.syntax import Model
from regardless.plan.model import Outline, Plan
from regardless.plan.outline import outline_of
from regardless.verifier.controller import Controller
from regardless.verifier.odds.figures import Figures
from regardless.verifier.odds.weighing import runs_of, weigh
from regardless.verifier.report import Report
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.soft_goals import SoftGoals

THOROUGH: Final = 500_000_000
"""The work for a plan's figures where they are what was asked for: about a second."""


def verify_plan(model: Model, plan: Plan, budget: Budget, figures_work: int = THOROUGH) -> Report:
    """Report what the plan guarantees and what the odds say of it, or raise InvalidPlan.

    The guarantee and the unfair actions that the plan comes with are claims that must hold.
    Figures that take more than `figures_work` to work out are estimated, and with 0 left out.
    """
    budget.phase = "verifying"
    if model.rules or plan.memory:
        return _verify_watched(model, plan, budget, figures_work, may_share=True)
    report = _verify(model, plan, budget, figures_work)
    report.task = outline_of(model, [step.action for step in plan.steps])
    return report


def outline_for(model: Model, plan: Plan, budget: Budget) -> Outline:
    """What the plan's runs must know of the task, as `verify_plan` would record it."""
    if model.rules:
        from regardless.verifier.temporal.watched import Watched

        model = Watched(model, plan, budget).as_runs_see_it()
    return outline_of(model, [step.action for step in plan.steps])


def _verify_watched(
    model: Model, plan: Plan, budget: Budget, figures_work: int, *, may_share: bool
) -> Report:
    from regardless.verifier.temporal.watched import Watched

    watched = Watched(model, plan, budget, may_share=may_share)
    watched.prove_monitor(budget)
    try:
        report = _verify(watched.model, plan, budget, figures_work)
    except InvalidPlan as failure:
        if watched.merges_bits():
            return _verify_watched(model, plan, budget, figures_work, may_share=False)
        raise watched.reworded(failure) from None
    report.task = outline_of(watched.as_runs_see_it(), [step.action for step in plan.steps])
    return report


def _verify(model: Model, plan: Plan, budget: Budget, figures_work: int) -> Report:
    controller = Controller(Instance(model, budget), plan)
    if model.partial:
        from regardless.verifier.pond.check import check_contingent

        report = check_contingent(controller)
    else:
        from regardless.verifier.fond.check import check_policy

        report = check_policy(controller, plan)
    report.stops_at_goal = not model.preferences
    budget.phase = "working out the odds"
    report.cost += SoftGoals(controller.instance).most_penalty()
    report.figures = Figures(None if report.gives_up else 1.0, None)
    is_strong = report.guarantee == "strong"
    if figures_work or is_strong:
        runs = runs_of(controller, figures_work, gives_up=report.gives_up)
        if runs is not None and figures_work:
            report.figures = weigh(runs, figures_work)
        mean = None if report.figures.is_estimate else report.figures.expected_cost
        if is_strong and not model.has_metric and mean == report.cost == report.worst_case:
            report.bounds_exact = True  # every run is as long as the bound
        elif runs is not None and is_strong:
            from regardless.verifier.dearest import tighten

            tighten(report, runs, figures_work)
    return report
