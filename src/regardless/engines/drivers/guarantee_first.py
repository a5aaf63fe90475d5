"""Best effort is a guaranteed plan if there is one. If that is slow, a chance is secured first."""

from contextlib import suppress
from math import inf

from regardless.core.budget import Allowance
from regardless.engines import best_effort, bettering
from regardless.engines.drivers.stages import Stages
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.objective import Objective
from regardless.plan.model import Plan
from regardless.task.outcomes import TooManyOutcomes

FIRST_TRY = 400_000_000
CHANCE_TRY = 5_000_000_000
"""The work on a guaranteed plan, under a second, before it tries to secure a chance; and the work
for that, some seconds, before it goes back. Without a dead end it goes back at once."""


def decide(request: Request, stages: Stages) -> Plan | None:
    objective, result = request.objective, None
    sure = request.asking(objective._replace(guarantee="strong-cyclic", optimal=False))
    if isinstance(sure, PddlRequest) and best_effort.settles_for_good(request):
        dead_ends = sure.dead_ends()
        with Allowance(request.budget, FIRST_TRY):
            result = stages.first_result(sure)
        if result is None:
            sure.forget()
            if dead_ends.dead and (chance := _secured(sure, objective, stages)) is not None:
                return _unless_guaranteed(sure, chance, stages)
    plan = stages.finished(sure, result or stages.first_result(sure))
    return plan or stages.decide(sure.asking(objective))


def _secured(sure: PddlRequest, objective: Objective, stages: Stages) -> Plan | None:
    """A plan with some chance, if one is quick to find. Being cut off spoils nothing of `sure`."""
    request = sure.asking(objective)
    request.forget()
    with suppress(TooManyOutcomes), Allowance(request.budget, CHANCE_TRY):
        found = stages.first_result(request).found
        return None if found is None else request.certify(found)
    return None


def _unless_guaranteed(sure: Request, plan: Plan, stages: Stages) -> Plan:
    """A plan that may give up stands only once a guarantee is ruled out, or a limit ends that."""
    if plan.guarantee != "best-effort":
        return plan
    with bettering.optional(sure.budget, sure.objective.improve or inf):
        sure.budget.phase = f"seeking a guarantee, past chance {plan.probability or 0:.3g}"
        return stages.decide(sure) or plan
    plan.is_guarantee_open = True
    return plan
