"""Betters, for a given time, a plan that may miss a preference without a weight.

Such a preference is a vast cost in the transformed task, so ever cheaper plans for that one first
meet it more often, and then spend less.
"""

import sys

from regardless.core.strategy import ENDLESS, Status
from regardless.engines import bettering
from regardless.engines.preferring.contest import beats
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.fond.odds.spaces import PricedSpace
from regardless.plan.model import Plan
from regardless.search.mdp.anytime import Anytime

LEAST_GAIN = 1e-10
"""Just above rounding error: beside the cost of a miss, all that actions cost is tiny."""


def improved(request: PddlRequest, plan: Plan) -> Plan:
    """The best verified plan by the end of that time, a limit or Ctrl-C."""
    with bettering.optional(request.budget, request.objective.improve):
        search = Anytime(PricedSpace(request.dead_ends()), sys.float_info.max, guided=True)
        search.least_gain = LEAST_GAIN
        while search.status is Status.UNDECIDED:
            chances = (f"{name} with chance {x:.6g}" for name, x in plan.preferences.items())
            request.budget.phase = f"improving on {', '.join(chances)}"
            policy = search.better(ENDLESS)
            if policy is not None and beats(request, candidate := request.certify(policy), plan):
                plan = candidate
    return plan
