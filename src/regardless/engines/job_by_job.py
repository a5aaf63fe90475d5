"""Betters a plan for many separate jobs, by the best of those that do them one at a time."""

from regardless.core.budget import Allowance
from regardless.core.strategy import Status, Strategy
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.fond.controller.extraction import extract
from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.fond.optimal.job_space import JobSpace
from regardless.fond.optimal.job_stages import Staging
from regardless.plan.model import Plan
from regardless.search.policy import Policy

JOB_WORK = 500_000
"""For each job that the search has come to. One that needs more has too many states."""

STAGING_WORK = 1_000
"""For each action of the task and each step of the plan, to find the jobs and their actions."""

STEPS_PER_STATE = 2
"""A plan with more steps than this for each state of its policy is branching on what is past."""


def cheaper_plan(
    request: PddlRequest, plan: Plan, to_beat: float, care: int, *, is_plain: bool
) -> Plan | None:
    """With every action that bears on a job or, if those are too many, with the plan's ways.

    The second is seldom worth its work if the task `is_plain`: no costs, odds or conditions.
    `care` is a factor on the work.
    """
    dead_ends, places = request.dead_ends(), dict[str, list[int]]()
    for place, step in enumerate(plan.steps):
        places.setdefault(step.action, []).append(place)
    staging = None
    work = JOB_WORK + STAGING_WORK * (len(request.task.actions) + len(plan.steps))
    with Allowance(request.budget, work):
        staging = Staging(Jobs(request.dynamics, dead_ends.setters), places)
    if staging is None or len(staging.stages) < 3:
        return None
    wide = set[int]() if is_plain else staging.wide_schemas()
    solve = _least_worst_case if request.objective.is_strong else _least_expected_cost
    for settled in [set(), wide] if wide else [wide]:
        space = None
        with Allowance(request.budget, work + JOB_WORK * len(staging.stages) // 4):
            space = JobSpace(dead_ends, staging.stages) if staging.fill(settled) else None
        if space is not None:
            status, policy = solve(space, to_beat, care * JOB_WORK)
            if status is not Status.UNDECIDED:
                return policy and _plan_for(policy, space, is_strong=request.objective.is_strong)
    return None


def _least_worst_case(space: JobSpace, to_beat: float, work: int) -> tuple[Status, Policy | None]:
    from regardless.search.andor.ao_star import Search

    search = Search(space, cyclic=False, optimal=True, guided=False)
    status = _advanced(search, space, work)
    is_cheaper = status is Status.SOLVED and search.least_cost < to_beat
    return status, search.policy() if is_cheaper else None


def _least_expected_cost(
    space: JobSpace, to_beat: float, work: int
) -> tuple[Status, Policy | None]:
    from regardless.search.mdp.envelope import EnvelopeSearch

    search = EnvelopeSearch(space, guided=False)
    search.enough = to_beat
    status = _advanced(search, space, work)
    return status, search.solution().policy() if status is Status.SOLVED else None


def _advanced(search: Strategy, space: JobSpace, per_job: int) -> Status:
    budget, status = space.budget, Status.UNDECIDED
    began = budget.work
    while status is Status.UNDECIDED:
        left = began + per_job * (space.furthest + 1) - budget.work
        if left <= 0:
            break
        status = search.advance(left)
    return status


def _plan_for(policy: Policy, space: JobSpace, *, is_strong: bool) -> Plan | None:
    """Where jobs can end in several ways, steps must hold the goal's disjunctions whole."""
    from regardless.fond.controller.disjunctions import Disjunctions
    from regardless.fond.from_policy import follower

    whole = Disjunctions(space.dynamics)
    for disjunctions in [None, whole] if whole.exist() else [None]:
        planner = follower(policy, space.stand_in, space.dead_ends, keeps_costs=is_strong)
        planner.controller.regression.disjunctions = disjunctions
        while planner.controller.steps.living_count <= STEPS_PER_STATE * len(policy.states):
            if planner.advance(JOB_WORK) is Status.SOLVED:
                return extract(planner.controller)
    return None
