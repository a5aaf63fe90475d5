"""The engine for problems that have no guaranteed plan: the highest chance of reaching the goal.

A search over whole states finds the best plan if it ends in time. Otherwise, unless the optimum was
asked for, the planner over partial states finds a good one, and its choices are then gone over.
"""

from typing import TYPE_CHECKING

from regardless.core.strategy import Scheduler, Share, Status
from regardless.engines import bettering
from regardless.engines.highest_chance import exact_search
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request, Result
from regardless.errors import BadProblem
from regardless.plan.model import Plan

if TYPE_CHECKING:
    from regardless.fond.controller.controller import Controller
    from regardless.search.policy import Policy

EXACT_WORK = 400_000_000
"""Under a second, which settles some ten thousand states."""

RECHOOSING_WORK = 400_000_000
"""As much again, for the states that a plan over partial states covers."""

PATIENCE = 1_000_000_000_000
TURN = 20_000_000
"""Safer paths lead to more states, and may never close the plan. Once its steps times its work
pass the first, a hasty planner starts beside the careful one, and they take turns."""


def settles_for_good(request: Request) -> bool:
    """Whether the plan need not be the best, and the task has the structure for a short cut."""
    objective = request.objective
    is_exact = objective.optimal or objective.minimize is not None
    return isinstance(request, PddlRequest) and not is_exact and not objective.unfair


def solve(request: Request) -> Result:
    if request.objective.unfair:
        raise BadProblem(
            "no plan has a guarantee, and an unfair action has no odds to go by, so best-effort "
            "cannot go on; ask again with no action unfair"
        )
    search = exact_search(request)
    request.budget.phase = "searching for the highest chance"
    if isinstance(request, PddlRequest) and settles_for_good(request):
        if search.advance(EXACT_WORK) is Status.UNDECIDED:
            if (controller := _over_partial_states(request)) is not None:
                return Result(Status.SOLVED, _likeliest(request, controller))
    is_solved = search.run() is Status.SOLVED
    return Result.of_complete_search(search.solution().policy() if is_solved else None)


def _over_partial_states(request: PddlRequest) -> "Controller | None":
    from regardless.fond.odds.planner import BestEffortPlanner

    request.budget.phase = "searching for a good chance"
    careful = BestEffortPlanner(request.dead_ends(), is_careful=True)

    def hasty(_: object) -> BestEffortPlanner | None:
        is_due = len(careful.steps.all) * int(scheduler.spent) > PATIENCE
        return BestEffortPlanner(request.dead_ends(), is_careful=False) if is_due else None

    shares = [Share("careful best effort", lambda _: careful), Share("hasty best effort", hasty, 3)]
    scheduler: Scheduler = Scheduler(shares, None, request.budget, TURN)
    if scheduler.run() is not Status.SOLVED:
        return None
    assert scheduler.winner is not None and isinstance(scheduler.winner.strategy, BestEffortPlanner)
    return scheduler.winner.strategy.plan()


def _likeliest(request: PddlRequest, controller: "Controller") -> "Plan | Policy":
    from regardless.fond.controller.extraction import extract
    from regardless.fond.odds.rechoosing import rechosen

    first = extract(controller)
    plan = request.certify(first)
    to_beat = (plan.probability or 0.0) / (1 - bettering.LEAST_GAIN)
    # Runs that were too many to list for their figures are too many to search as well.
    if to_beat < 1 and not plan.odds_estimated:
        with bettering.optional(request.budget, None):
            request.budget.phase = "searching for a better chance"
            if (policy := rechosen(controller, to_beat, RECHOOSING_WORK)) is not None:
                request.certify(policy)
                return policy
    return first
