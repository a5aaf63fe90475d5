"""Numbers that have no bound, or a vast range, are followed within a window that grows.

A plan within the window is a plan. "There is none" and "none is better" hold for the real task
only if they also hold where leaving the window counts in the agent's favour. In general the
question is undecidable (Helmert 2002), so past the widest window the answer is "gave up".
"""

from collections.abc import Iterator
from copy import copy
from typing import Final

from regardless.core.budget import Allowance
from regardless.core.strategy import ENDLESS
from regardless.engines.drivers.stages import Stages
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.model.syntax import Window
from regardless.objective import Objective
from regardless.plan.model import Plan

GROWTH: Final = 4
"""All the earlier windows together then cost less than the last."""

WIDEST_MARGIN: Final = 4096
"""Each value is an atom, and searches over many more of them are too slow to be of use."""

WIDEST_HURRIED: Final = 64
"""A proof by counting is as quick in a wider window, and a plan that leaves a narrow one may be
hard to find. So up to this margin, such a proof that does not soon carry over leads on to the next
window."""


def decide(request: PddlRequest, stages: Stages) -> Plan | None:
    objective = request.objective
    if objective.is_best_effort and request.task.narrowed:
        guaranteed = objective._replace(guarantee="strong-cyclic", optimal=False)
        plan = decide(_within(request, request.model.window, guaranteed), stages)
        if plan is not None:
            return plan
        while request.task.narrowed:  # A plan may give up only where no real run has any hope.
            request = _widened(request)
    while True:
        is_whole = not request.task.narrowed
        plan = stages.decide(request)
        if is_whole or _is_final(request, plan, stages):
            return plan
        request = _widened(request)


def _is_final(request: PddlRequest, plan: Plan | None, stages: Stages) -> bool:
    objective = request.objective
    if plan is not None and not objective.optimal and objective.minimize is None:
        return True
    if request.model.partial:
        return False  # An agent gains nothing by leaving the window if it cannot see that.
    if plan is not None and objective.optimal:
        objective = objective._replace(guarantee="strong")
        plan = plan if plan.guarantee == "strong" else None
    window = Window(request.model.window.margin, is_hopeful=True)
    budget = request.budget
    is_hurried = plan is None and budget.strategy == "shortage" and window.margin <= WIDEST_HURRIED
    with Allowance(budget, 2 * budget.work if is_hurried else ENDLESS):
        return stages.is_unbeaten(_within(request, window, objective), plan)
    return False


def favourable(request: PddlRequest) -> Iterator[PddlRequest]:
    """Versions of the request, ever closer to it. If one has no plan, neither has the request."""
    if not request.task.narrowed:
        yield request
        return
    margin = request.model.window.margin
    while margin <= WIDEST_MARGIN:
        yield _within(request, Window(margin, is_hopeful=True), request.objective)
        margin *= GROWTH


def _widened(request: PddlRequest) -> PddlRequest:
    margin = request.model.window.margin
    if margin >= WIDEST_MARGIN:
        limit = f"the widest range for {request.task.narrowed[0]}, which has no bound that is known"
        raise request.budget.give_up("numbers", limit)
    return _within(request, Window(GROWTH * margin, is_hopeful=False), request.objective)


def _within(request: PddlRequest, window: Window, objective: Objective) -> PddlRequest:
    model = copy(request.original)
    model.window = window
    return PddlRequest(model, objective, request.budget)
