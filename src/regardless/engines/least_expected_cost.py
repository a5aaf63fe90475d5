"""Improves a guaranteed plan until its expected cost is proved the least."""

from collections.abc import Iterator
from itertools import chain, repeat
from math import inf
from typing import TYPE_CHECKING

from regardless.core.strategy import Status
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.errors import BadProblem
from regardless.plan.model import Plan
from regardless.search.mdp.envelope import EnvelopeSearch
from regardless.search.space import Space

if TYPE_CHECKING:
    from regardless.search.policy import Policy

ROUNDING = 1e-9
"""A plan within this share of the lower bound meets it."""

TURN = 500_000
BLIND_SHARE = 4
BLIND_ROUNDS = 100
"""Where most states must be seen anyway, a bound for each is wasted. So after each turn of the
guided search a blind one gets several, until it would fill the memory."""


def improve(request: Request, plan: Plan) -> "Iterator[Policy]":
    request.budget.phase = "searching for the least expected cost"
    is_exact = plan.expected_cost is not None and not plan.odds_estimated
    search = _finished_search(request, (plan.expected_cost or 0.0) if is_exact else inf)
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


def _finished_search(request: Request, to_beat: float) -> EnvelopeSearch:
    """It is FAILED if no plan costs less."""

    def search_of(space: Space, *, guided: bool) -> EnvelopeSearch:
        search = EnvelopeSearch(space, loops=not request.objective.is_strong, guided=guided)
        search.enough = to_beat * (1 - ROUNDING)
        return search

    if not isinstance(request, PddlRequest):
        search = search_of(request.space, guided=request.heuristic is not None)
        search.run()
        return search
    from regardless.fond.odds.spaces import LowerBoundSpace

    space = LowerBoundSpace(request.dead_ends())
    guided = search_of(space, guided=True)
    if guided.advance(TURN) is not Status.UNDECIDED:
        return guided
    from regardless.fond.odds.quotient import LiftedSpace, QuotientSpace

    classes = None if request.objective.forbids_retries else QuotientSpace(request.dead_ends())
    blind = search_of(classes or space, guided=False)
    rounds = repeat([blind] * BLIND_SHARE + [guided], BLIND_ROUNDS)
    turns = chain(*rounds, repeat(guided))
    search = next(each for each in turns if each.advance(TURN) is not Status.UNDECIDED)
    if classes is not None and search is blind and search.status is Status.SOLVED:
        search = search_of(LiftedSpace(classes, blind.solution()), guided=True)
        search.run()
    return search
