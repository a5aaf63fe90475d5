"""The engine for models with a hidden state: the planner over factored beliefs."""

from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Result
from regardless.pond.portfolio import find_plan


def solve(request: PddlRequest) -> Result:
    objective = request.objective
    plan = find_plan(
        request.task,
        objective.unfair.listed,
        request.budget,
        cyclic=not objective.is_strong,
        optimal=objective.optimal,
    )
    return Result.of_complete_search(plan)
