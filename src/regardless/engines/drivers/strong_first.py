"""The least worst case where loops are allowed. A loop has none, so any strong plan is better."""

from regardless.engines.drivers.stages import Stages
from regardless.engines.requests.request import Request
from regardless.plan.model import Plan


def decide(request: Request, stages: Stages) -> Plan | None:
    objective = request.objective
    strong = stages.decide(request.asking(objective._replace(guarantee="strong")))
    return strong or stages.decide(request.asking(objective._replace(optimal=False)))
