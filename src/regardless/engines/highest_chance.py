"""The search over whole states for the highest chance, and then the least expected cost."""

from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.search.mdp.envelope import EnvelopeSearch

HASTE = 2.0
"""The weight of h_FF. It only breaks ties between equal chances, where haste pays."""


def exact_search(request: Request) -> EnvelopeSearch:
    if not isinstance(request, PddlRequest):
        return EnvelopeSearch(request.space, risks=True, guided=request.heuristic is not None)
    from regardless.fond.odds.spaces import RiskySpace

    search = EnvelopeSearch(RiskySpace(request.dynamics), risks=True, guided=True)
    search.reweigh(HASTE)
    return search
