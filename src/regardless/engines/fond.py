"""The engine for fully observable models: the planner over partial states, and its portfolio."""

from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Result
from regardless.fond.decision import find_plan


def solve(request: PddlRequest) -> Result:
    return Result.of_complete_search(find_plan(request.dead_ends()))
