"""`explain`: decide whether there is a plan, and if there is none, tell the whole story."""

from collections.abc import Iterator
from typing import Any

from regardless.core.budget import Budget
from regardless.engines.decide import decide
from regardless.engines.requests.opening import open_request
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request
from regardless.errors import NoPlan
from regardless.explanation.causes import causes
from regardless.explanation.effort import best_within
from regardless.explanation.games.python_game import PythonGame
from regardless.explanation.hidden_state.fewest_worlds import hidden_causes
from regardless.explanation.hidden_state.python_worlds import PythonWorlds
from regardless.explanation.model import Explanation, listing
from regardless.explanation.task_causes import task_causes
from regardless.limits import Limits
from regardless.objective import Objective
from regardless.plan.model import Guarantee
from regardless.plan.wording import show
from regardless.problems.beliefs import BeliefProblem

FULL_WORK = 1_000_000_000
"""A few seconds. On top of it comes ten times the work of the proof."""


def explain(
    problem: Any,
    guarantee: Guarantee = "strong-cyclic",
    unfair: Any = (),
    *,
    limits: Limits | None = None,
) -> Explanation:
    """Why `solve` finds no plan. If it does find one, the kind is "has a plan".

    Raises GaveUp if a limit comes before the verdict. One that comes later only cuts the story
    short.

    >>> import regardless as rg
    >>> explain(rg.worlds.slippery_vacuum(), "strong").summary
    'Nature can hold a loop: Right may lead to state 5, again and again.'
    """
    return explain_within(problem, Objective.of(guarantee, unfair=unfair), Budget(limits))


def explain_within(problem: Any, objective: Objective, budget: Budget) -> Explanation:
    request = open_request(problem, objective._replace(optimal=False), budget)
    plan = decide(request)
    if plan is not None:
        return Explanation("has a plan", f"There is a {plan.guarantee} plan: `solve` finds it.")
    names = listing([show(action) for action in objective.unfair.listed]) or "some actions"
    unfair = f" with {names} unfair" if objective.unfair and not objective.is_strong else ""
    verdict = f"No {objective.guarantee} plan exists{unfair}."
    budget.verdict = NoPlan(verdict, budget.stats())
    work = FULL_WORK + 10 * max(budget.work, 200 * budget.generated)
    cause = best_within(_drafts(problem, request), budget, work)
    cause = cause or Explanation("unknown", "That is proved, but no simple cause was found.")
    return cause._replace(verdict=verdict)


def _drafts(problem: Any, request: Request) -> Iterator[Explanation]:
    objective, budget = request.objective, request.budget
    if isinstance(request, PddlRequest):
        return task_causes(request, is_brief=False)
    if isinstance(problem, BeliefProblem):
        worlds = PythonWorlds(problem, objective, budget)
        return hidden_causes(worlds, objective.forbids_retries, is_brief=False)
    return causes(PythonGame(problem, objective, budget), objective.forbids_retries, is_brief=False)
