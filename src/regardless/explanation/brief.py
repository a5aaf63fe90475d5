"""The NoPlan that `solve` raises: for a PDDL task, with one line on the cause."""

from typing import Any

from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.errors import NoPlan
from regardless.explanation.effort import best_within
from regardless.explanation.later import Explainer
from regardless.explanation.task_causes import task_causes
from regardless.objective import ANY_PLAN

BRIEF_WORK = 8_000_000
"""Some tens of milliseconds. On top of it comes half the work of the proof."""

RETRY_WORK = 40_000_000
"""The same, where the question is whether a plan that retries would do."""


def no_plan(problem: Any, request: Request) -> NoPlan:
    objective, budget = request.objective, request.budget
    may_take_risks = request.is_fully_observable() and not (
        objective.forbids_retries or objective.is_best_effort
    )
    if objective.is_best_effort:
        request = request.asking(objective := ANY_PLAN)
        verdict = "no plan exists: no run at all reaches the goal"
    else:
        verdict = f"no {objective.guarantee} plan exists"
    proof = NoPlan(verdict, budget.stats())
    proof.explainer = Explainer(problem, objective)
    if isinstance(request, PddlRequest):
        proof.args = (f"{verdict.capitalize()}.",)
        budget.verdict = proof
        work = (RETRY_WORK if objective.forbids_retries else BRIEF_WORK) + budget.work // 2
        cause = best_within(task_causes(request, is_brief=True), budget, work)
        if cause is not None:
            proof.args = (f"{proof} {cause.summary}",)
        if may_take_risks and (cause is None or cause.kind == "risky action"):
            # Without a cause, it is not known that there is any chance.
            opening = "If a lucky run reaches the goal, the" if cause is None else "The"
            advice = f"{opening} guarantee best-effort seeks the highest chance instead."
            proof.args = (f"{proof} {advice}",)
    elif may_take_risks:
        proof.add_note('guarantee="best-effort" seeks the highest chance instead')
    return proof
