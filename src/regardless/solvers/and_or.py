"""Solvers for actions with several outcomes.

Each returns a verified Plan, or raises NoPlan, which is a proof, or GaveUp at one of `limits`.
"""

from collections.abc import Callable
from typing import Any

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.events import Event
from regardless.limits import Limits
from regardless.objective import Objective
from regardless.plan.model import Action, Guarantee, Plan, State
from regardless.problems.callbacks import require_callable
from regardless.problems.pddl import PddlProblem
from regardless.problems.solvable import Solvable
from regardless.search.andor import depth_first
from regardless.search.andor.ao_star import Search
from regardless.solvers.job import Job, OnEvent, hooked_request
from regardless.solvers.pipeline import answer


def solve(
    problem: Solvable[State, Action],
    guarantee: Guarantee = "strong-cyclic",
    optimal: bool = False,
    unfair: Any = (),
    minimize: str | None = None,
    improve: float | None = None,
    *,
    heuristic: Callable[[State], float] | None = None,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A plan that reaches the goal whatever happens.

    A "strong" plan needs a bounded number of actions. A "strong-cyclic" one may retry an action,
    unless it is listed in `unfair`. `optimal` asks for the least worst-case cost, so for a loop
    only if there is no plan without one; a `heuristic` must then never overestimate that cost.
    The plan states the strongest guarantee that it keeps. Where there is none, a "best-effort"
    plan gives up only when all is lost, and `optimal` asks for the highest chance.

    `minimize="expected"` asks for the least expected cost, which a `heuristic` must then never
    overestimate. Otherwise the first plan is bettered for a moment, or for `improve` seconds.

    >>> import regardless as rg
    >>> print(solve(rg.worlds.slippery_vacuum()))
    [Suck, L1: Right, if State = 5 then L1 else Suck]
    """
    objective, budget = Objective.of(guarantee, optimal, unfair, minimize, improve), Budget(limits)
    if isinstance(problem, PddlProblem):
        if heuristic is not None:
            raise BadProblem("solve has its own heuristics for PDDL; ao_star takes one of yours")
        _report_progress(budget, on_event)
        on_event = None
    return answer(problem, hooked_request(problem, objective, budget, on_event, heuristic))


def strong(
    problem: Solvable[State, Action], *, limits: Limits | None = None, on_event: OnEvent = None
) -> Plan[State, Action]:
    """A plan without loops that has the least worst-case cost, found in breadth-first order.

    >>> import regardless as rg
    >>> strong(rg.worlds.erratic_vacuum()).worst_case
    3
    """
    return solve(problem, "strong", optimal=True, limits=limits, on_event=on_event)


def strong_cyclic(
    problem: Solvable[State, Action],
    unfair: Any = (),
    *,
    heuristic: Callable[[State], float] | None = None,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A plan that may retry any action but the `unfair` ones: `solve`, by its textbook name."""
    return solve(problem, unfair=unfair, heuristic=heuristic, limits=limits, on_event=on_event)


def and_or(
    problem: Solvable[State, Action], *, limits: Limits | None = None, on_event: OnEvent = None
) -> Plan[State, Action]:
    """The first strong plan in depth-first order. Each state is expanded once at most.

    >>> import regardless as rg
    >>> print(and_or(rg.worlds.erratic_vacuum()))
    [Suck, if State = 5 then [Right, Suck] else []]
    """
    if isinstance(problem, PddlProblem) and problem.partial:
        return solve(problem, "strong", limits=limits, on_event=on_event)
    with Job(problem, limits, on_event) as job:
        return job.plan(depth_first.and_or(job.space))


def ao_star(
    problem: Solvable[State, Action],
    heuristic: Callable[[State], float] | None = None,
    *,
    limits: Limits | None = None,
    on_event: OnEvent = None,
) -> Plan[State, Action]:
    """A strong plan with the least worst-case cost, if `heuristic` never overestimates that cost.

    An infinite estimate marks a dead end. Without a heuristic the order is breadth-first.
    """
    if heuristic is None and isinstance(problem, PddlProblem) and problem.partial:
        return strong(problem, limits=limits, on_event=on_event)
    with Job(problem, limits, on_event, heuristic) as job:
        search = Search(job.space, cyclic=False, optimal=True, guided=heuristic is not None)
        return job.cheapest(job.plan(search.run()))


def _report_progress(budget: Budget, on_event: OnEvent) -> None:
    """The PDDL planners have no single states to show."""
    if on_event is not None:
        require_callable(on_event, "on_event")
        budget.on_progress = lambda phase, stats: on_event(Event("progress", value=stats))
        budget.poll()
