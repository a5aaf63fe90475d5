"""The engine for models with a hidden state: the planner over factored beliefs."""

from regardless.engines.bettering import is_better, optional
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Result
from regardless.grounding.grounder import ground
from regardless.pond.portfolio import find_plans
from regardless.transforms.fatal_effects import without_fatal_effects


def solve(request: PddlRequest) -> Result:
    objective, budget = request.objective, request.budget
    model = without_fatal_effects(request.model)
    task = request.task if model is request.model else ground(model, budget)
    budget.phase = "searching"
    unfair, cyclic = objective.unfair.listed, not objective.is_strong
    drafts = find_plans(task, unfair, budget, cyclic=cyclic, optimal=objective.optimal)
    best = next(drafts, None)
    if best is not None and (plan := request.certify(best)).trusted:
        with optional(budget, None):
            for rival in drafts:
                if is_better(request, request.certify(rival), plan):
                    best = rival
    return Result.of_complete_search(best)
