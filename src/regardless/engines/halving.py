"""For a Python problem with many hidden states: always ask what leaves the least in doubt.

This is Knuth's minimax rule for Mastermind (1976), over a sample of the actions. It never goes back
on a choice, so where no action shrinks a belief it fails, and the complete search takes over.
"""

from collections.abc import Iterator
from math import gcd
from typing import Any

from regardless.core.budget import Budget
from regardless.core.strategy import Status
from regardless.engines.requests.request import Request, Result

FEWEST_STATES = 10
"""With fewer, the complete search is quick, and its plans are shallower."""

FEWEST_TRIALS = 20
STATES_TRIED = 1500
"""A belief gets this many pairs of a state and an action, or else FEWEST_TRIALS actions."""

GOLDEN_SECTION = 0.618
STATE_WORK = 50


def _suits(request: Request) -> bool:
    problem: Any = getattr(request, "problem", None)
    is_watched = request.heuristic is not None or request.on_event is not None
    if getattr(problem, "is_sensorless", True) or request.objective.optimal or is_watched:
        return False
    return len(problem.initial) >= FEWEST_STATES


def solve(request: Any) -> Result:
    if not _suits(request):
        return Result(Status.FAILED)
    problem, budget = request.problem, request.budget
    policy: dict[Any, Any] = {}
    pending = [problem.initial]
    while pending:
        belief = pending.pop()
        if belief in policy or problem.is_goal(belief):
            continue
        budget.reach()
        budget.expanded += 1
        best = _most_telling(problem, belief, budget)
        if not best:
            return Result(Status.FAILED)
        policy[belief] = best[0]
        pending += problem.results(belief, best[0])
    # Every action shrinks its belief, so the order of size is one of progress.
    numbers = {belief: number for number, belief in enumerate(sorted(policy, key=len))}
    nodes = [(belief, policy[belief], numbers) for belief in numbers]
    return Result(Status.SOLVED, request.plan_over_beliefs(nodes, numbers.get(problem.initial)))


def _most_telling(problem: Any, belief: frozenset[Any], budget: Budget) -> list[Any]:
    """The best action found, in a list, which is empty if none shrinks the belief."""
    best: list[Any] = []
    least = (len(belief), 0)
    trials = max(FEWEST_TRIALS, STATES_TRIED // len(belief))
    actions = problem.actions(belief)
    for trial, action in enumerate(actions if len(actions) <= trials else _scattered(actions)):
        if best and (trial >= trials or least[0] == 0):
            break
        budget.spend(STATE_WORK * len(belief))
        beliefs = problem.observations(belief, action, ordered=False).values()
        budget.generated += len(beliefs)
        sizes = [len(after) for after in beliefs if not problem.is_goal(after)]
        doubt = (max(sizes, default=0), sum(size * size for size in sizes))
        if doubt < least:
            best, least = [action], doubt
    return best


def _scattered(actions: list[Any]) -> Iterator[Any]:
    """All of them, in an order whose every beginning is an even sample."""
    stride = int(GOLDEN_SECTION * len(actions))
    while gcd(stride, len(actions)) > 1:
        stride += 1
    return (actions[index * stride % len(actions)] for index in range(len(actions)))
