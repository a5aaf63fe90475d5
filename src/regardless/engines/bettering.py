"""Betters a first plan where no optimum was asked for: for a little counted work, or a given time.

A strong request lowers the worst case, and any other the expected cost. Where the state space is
small, the search ends in time and the plan is the best there is.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from regardless.core.budget import Allowance, Budget
from regardless.core.strategy import ENDLESS, Status
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.errors import GaveUp
from regardless.plan.model import Plan
from regardless.stats import Stats
from regardless.task.outcomes import TooManyOutcomes

if TYPE_CHECKING:
    from regardless.search.mdp.anytime import Anytime
    from regardless.search.policy import Policy

GROUND_WORK = 2_000_000
CALLBACK_WORK = 400_000
"""The work that even the quickest plan gets: some milliseconds for PDDL, where that counts against
the start-up time, and some thousands of calls for a problem written in Python."""

BLIND_WORK = 3_000_000
"""The most for a search without estimates, which gives all or nothing."""

WORK_SHARE = 0.05
"""On top of the least work comes this part of the work that the first plan took."""

LEAST_STRETCH = 0.25
USUAL_STRETCH = 3.0
MOST_STRETCH = 30.0
"""Factors on that work: for a plan that costs what its relaxed plan does, for one that costs twice
as much, and for an absurd one."""

STATED_CARE = 4
"""Where costs or odds are stated, a dear plan gets this many times the work, job by job."""

WORST_CASE_STRETCH = 4
"""The search for the least worst case gives all or nothing, so it gets this many times as much."""

FEWEST_CUTS = 3
"""The relaxed explorations that one of its estimates takes."""

LARGE_GAIN = 0.1
"""A search that gains this much gets as long again as it was allowed at first."""

FEWEST_STEPS = 5
"""A smaller plan is not tried job by job: the search for an optimum will do."""

NEAR_ENOUGH = 1.2
FAR_OFF = 3.0
"""A plan's cost over its relaxed plan's: below the first little is to gain, past the other much."""

LEAST_GAIN = 0.01
SIZE_WEIGHT = 0.1
SMALL_PLAN = 20
"""A plan must gain this much, and more if it is larger: 7 percent for twice the steps, 37 for a
hundred times. A few steps more in a small plan count for little."""


def takes(request: Request) -> bool:
    objective = request.objective
    if objective.optimal or objective.minimize is not None:
        return False
    return request.is_fully_observable() and bool(objective.improve or not objective.is_best_effort)


def bettered(request: Request, plan: Plan) -> Plan:
    """The best verified plan by the time that the allowance, or any limit, is reached.

    Given a time to improve for, Ctrl-C ends that too, and no more.
    """
    budget, seconds = request.budget, request.objective.improve
    if cost_of(request, plan) == 0 or seconds == 0:
        return plan
    work = GROUND_WORK if isinstance(request, PddlRequest) else CALLBACK_WORK
    work = work + int(WORK_SHARE * int(budget.work)) if seconds is None else ENDLESS
    lower = _lower_worst_case if request.objective.is_strong else _lower_expected_cost
    lower = _raise_chance if request.objective.is_best_effort else lower
    with optional(budget, seconds):
        _announce(request, plan)
        for search in (_in_rounds, _job_by_job, lower):
            for found in search(request, plan, work):
                candidate = request.certify(found)
                if is_better(request, candidate, plan):
                    plan = candidate
                _announce(request, plan)
    return plan


class _TimeIsUp(Exception):
    pass


@contextmanager
def optional(budget: Budget, seconds: float | None) -> Iterator[None]:
    """A block whose work can be done without. No search in it counts as the one that decided."""
    deadline = monotonic() + (inf if seconds is None else seconds)
    show, decided_by = budget.on_progress, budget.strategy

    def watch(phase: str, stats: Stats) -> None:
        if monotonic() >= deadline:
            raise _TimeIsUp
        if show is not None:
            show(phase, stats)

    interruption = () if seconds is None else (KeyboardInterrupt,)
    with suppress(_TimeIsUp, GaveUp, MemoryError, TooManyOutcomes, *interruption):
        try:
            budget.on_progress, budget.has_plan = watch, True
            yield
        finally:
            budget.on_progress, budget.strategy = show, decided_by


def _announce(request: Request, plan: Plan) -> None:
    aim = "worst case" if request.objective.is_strong else "expected cost"
    figure = cost_of(request, plan)
    if request.objective.is_best_effort:
        aim, figure = "chance", 1 / figure
    request.budget.phase = f"improving on {aim} {figure:,.6g}"


def cost_of(request: Request, plan: Plan) -> float:
    """The figure that is being lowered."""
    if request.objective.is_strong:
        return plan.cost
    if request.objective.is_best_effort:
        return 1 / plan.probability if plan.probability else inf
    return inf if plan.expected_cost is None else plan.expected_cost


def is_better(request: Request, new: Plan, old: Plan) -> bool:
    """Whether the gain is worth the change in size."""
    growth = (len(new.steps) + SMALL_PLAN) / (len(old.steps) + SMALL_PLAN)
    handicap = float(max(1.0, growth) ** SIZE_WEIGHT)
    return cost_of(request, new) * handicap <= cost_of(request, old) * (1 - LEAST_GAIN)


def _in_rounds(request: Request, plan: Plan, work: int) -> Iterator[Plan]:
    if isinstance(request, PddlRequest) and not request.objective.is_best_effort:
        dead_ends = request.dead_ends()
        if request.model.has_metric and dead_ends.relaxation.graph.has_conditional_effects():
            from regardless.fond.strategies.rounds import plan_in_rounds

            yield from filter(None, [plan_in_rounds(dead_ends, plan, cost_of(request, plan))])


def _job_by_job(request: Request, plan: Plan, work: int) -> Iterator[Plan]:
    """Unless the relaxation sees all that matters to the cost, and the plan comes near that."""
    is_small = len(plan.steps) < FEWEST_STEPS
    if is_small or not isinstance(request, PddlRequest) or request.objective.is_best_effort:
        return
    dead_ends, cost = request.dead_ends(), cost_of(request, plan)
    is_stated = dead_ends.new_prices().are_stated
    is_plain = not (is_stated or dead_ends.relaxation.graph.has_conditional_effects())
    is_straight = all(len(step.then) == 1 for step in plan.steps)
    if is_plain and (is_straight or cost < NEAR_ENOUGH * _guess(request)):
        return
    from regardless.engines.job_by_job import cheaper_plan

    care = STATED_CARE if is_stated and cost > FAR_OFF * _guess(request) else 1
    found = cheaper_plan(request, plan, cost * (1 - LEAST_GAIN), care, is_plain=is_plain)
    if found is not None:
        yield found


def _guess(request: PddlRequest) -> float:
    from regardless.fond.odds.spaces import PricedSpace

    return PricedSpace(request.dead_ends()).estimate(request.dynamics.start)


def _raise_chance(request: Request, plan: Plan, work: int) -> "Iterator[Policy]":
    from regardless.engines.highest_chance import exact_search

    search = exact_search(request)
    if search.advance(work) is Status.SOLVED and (policy := search.solution().policy()):
        yield policy


def _stretched(work: int, slack: float) -> int:
    """`slack` is the plan's cost over the estimate for the start."""
    stretch = max(LEAST_STRETCH, min(USUAL_STRETCH * (slack - 1), USUAL_STRETCH), slack / 3)
    return min(ENDLESS, int(work * min(stretch, MOST_STRETCH)))


def _lower_worst_case(request: Request, plan: Plan, work: int) -> "Iterator[Plan | Policy]":
    found: Plan | Policy | None = None
    if isinstance(request, PddlRequest):
        guess = _guess(request)
        work = _stretched(work, plan.cost / guess) if guess else work
        # A better plan is seldom far smaller, and each of its steps needs an estimate.
        estimate_work = FEWEST_CUTS * request.dead_ends().relaxation.graph.size()
        if WORST_CASE_STRETCH * work < len(plan.steps) * estimate_work:
            return
    with Allowance(request.budget, min(ENDLESS, WORST_CASE_STRETCH * work)):
        if isinstance(request, PddlRequest):
            from regardless.engines import least_worst_case

            found = next(least_worst_case.improve(request, plan), None)
        else:
            from regardless.search.andor.ao_star import Search

            found = Search(request.space, cyclic=False, optimal=True, guided=False).run()
    if found is not None:
        yield found


def _may_close(search: "Anytime", plan: Plan, work: int) -> bool:
    """No policy closes before each step's state is expanded, and the ways to stray from it."""
    steps = len(plan.steps)
    with Allowance(search.space.budget, work // (1 + steps + steps * steps // SMALL_PLAN)):
        search.expand_start()
        return True
    return False


def _lower_expected_cost(request: Request, plan: Plan, work: int) -> "Iterator[Policy]":
    from regardless.search.mdp.anytime import Anytime

    budget, cost = request.budget, min(cost_of(request, plan), sys.float_info.max)
    if isinstance(request, PddlRequest):
        from regardless.fond.odds.spaces import PricedSpace

        space = PricedSpace(request.dead_ends())
        search = Anytime(space, cost, guided=True)
        if search.slack() > FAR_OFF and request.dead_ends().new_prices().are_stated:
            from regardless.fond.odds.quotient import OrbitSpace

            space = OrbitSpace(request.dead_ends())
            search = Anytime(space, cost, guided=True)
        work = _stretched(work, search.slack())
        if not _may_close(search, plan, work):
            # Without estimates, the few states behind a long plan may all be listed in time.
            search, work = Anytime(space, cost, guided=False), min(work // 2, BLIND_WORK)
            if not _may_close(search, plan, work):
                return
    else:
        search = Anytime(request.space, cost, guided=request.heuristic is not None)
        work = max(work, _stretched(work, search.slack()))
    end = budget.work + work
    while search.status is Status.UNDECIDED and budget.work < end:
        cost, policy = search.cost, search.better(min(ENDLESS, end - budget.work))
        if search.cost < (1 - LARGE_GAIN) * cost:
            end += work
        # Writing and verifying each plan on the way is worth it only if one may be interrupted.
        if policy is not None and request.objective.improve is not None:
            yield policy
    if search.best is not None and request.objective.improve is None:
        yield search.best
