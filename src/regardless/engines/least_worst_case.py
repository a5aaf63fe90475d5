"""Improves a strong plan for a fully observable model until its worst-case cost is the least."""

from collections.abc import Iterator

from regardless.engines.requests.pddl_request import PddlRequest
from regardless.fond.controller.extraction import extract
from regardless.fond.optimal.portfolio import cheapest
from regardless.plan.model import Plan


def improve(request: PddlRequest, plan: Plan) -> Iterator[Plan]:
    request.budget.phase = "searching for a cheaper plan"
    controller = cheapest(request.dead_ends(), plan.cost)
    if controller is not None:
        yield extract(controller)
