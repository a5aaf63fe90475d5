"""Improves a guaranteed plan until its expected cost is proved the least."""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import TYPE_CHECKING

from regardless.core.strategy import Status
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.errors import BadProblem
from regardless.plan.model import Plan

if TYPE_CHECKING:
    from regardless.search.policy import Policy

ROUNDING = 1e-9
"""A plan within this share of the lower bound meets it."""

TURN = 2_000_000
BLIND_TURNS = 100
"""Where most states must be seen anyway, a bound for each is wasted. So a blind search takes turns
with the guided one, until it would fill the memory."""


def improve(request: Request, plan: Plan) -> "Iterator[Policy]":
    from regardless.search.mdp.envelope import EnvelopeSearch

    request.budget.phase = "searching for the least expected cost"
    spaces = [(request.space, request.heuristic is not None)]
    if isinstance(request, PddlRequest):
        from regardless.fond.odds.spaces import LowerBoundSpace

        space = LowerBoundSpace(request.dead_ends())
        spaces = [(space, False), (space, True)]
    loops = not request.objective.is_strong
    searches = [EnvelopeSearch(space, loops=loops, guided=guided) for space, guided in spaces]
    if plan.expected_cost is not None and not plan.odds_estimated:
        for search in searches:
            search.enough = plan.expected_cost * (1 - ROUNDING)
    turns = chain(*repeat(searches, BLIND_TURNS), repeat(searches[-1]))
    search = next(each for each in turns if each.advance(TURN) is not Status.UNDECIDED)
    status = search.status
    if isinstance(request, PddlRequest) and (refusal := request.dead_ends().refusal) is not None:
        raise refusal
    if status is Status.FAILED:
        return
    if status is Status.REFUTED:
        raise BadProblem("the heuristic is infinite in a state from which there is a plan")
    policy = search.solution().policy()
    if policy is None:
        raise BadProblem(
            "the least expected cost comes from retrying an action that the plan may not retry, "
            "and the least without that cannot be proved; drop minimize, or allow the retry"
        )
    yield policy
