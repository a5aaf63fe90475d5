"""Betters a plan for many separate jobs, by the best of those that do them one at a time."""

from regardless.core.budget import Allowance
from regardless.core.strategy import Status, Strategy
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.fond.optimal.job_space import JobSpace
from regardless.fond.optimal.job_stages import Staging
from regardless.plan.model import Plan
from regardless.search.policy import Policy

JOB_WORK = 600_000
"""For each job that the search has come to. One that needs more has too many states."""

STAGING_SHARE = 4
"""Finding the actions of a job may take this part of that."""


def best_policy(request: PddlRequest, plan: Plan, to_beat: float) -> Policy | None:
    """None if the search does not end in time, or finds nothing that costs less than `to_beat`."""
    space = _space(request, plan)
    if space is None:
        return None
    solve = _least_worst_case if request.objective.is_strong else _least_expected_cost
    policy = solve(space, to_beat)
    if policy is not None:
        policy.stand_in = space.stand_in
    return policy


def _least_worst_case(space: JobSpace, to_beat: float) -> Policy | None:
    from regardless.search.andor.ao_star import Search

    search = Search(space, cyclic=False, optimal=True, guided=False)
    return search.policy() if _solves(search, space) and search.least_cost < to_beat else None


def _least_expected_cost(space: JobSpace, to_beat: float) -> Policy | None:
    from regardless.search.mdp.envelope import EnvelopeSearch

    search = EnvelopeSearch(space, guided=False)
    search.enough = to_beat
    return search.solution().policy() if _solves(search, space) else None


def _solves(search: Strategy, space: JobSpace) -> bool:
    budget, status = space.budget, Status.UNDECIDED
    began = budget.work
    while status is Status.UNDECIDED:
        left = began + JOB_WORK * (space.furthest + 1) - budget.work
        if left <= 0:
            break
        status = search.advance(left)
    return status is Status.SOLVED


def _space(request: PddlRequest, plan: Plan) -> JobSpace | None:
    dead_ends = request.dead_ends()
    jobs = Jobs(request.dynamics, dead_ends.setters)
    last_uses = {step.action: place for place, step in reversed(list(enumerate(plan.steps)))}
    with Allowance(request.budget, len(jobs.goals) * JOB_WORK // STAGING_SHARE):
        if jobs.goals and (stages := Staging(jobs).stages(last_uses)):
            return JobSpace(dead_ends, stages)
    return None
