"""From a request to a verified plan or a proof: choose an engine, verify, improve.

An engine or an improver is a module with two functions. A driver answers one request by putting
several to the engines. To add any of these, add its line to a table.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from regardless.core.strategy import Status
from regardless.engines import (
    best_effort,
    bettering,
    explicit,
    fond,
    halving,
    least_expected_cost,
    least_worst_case,
    pond,
    preferring,
)
from regardless.engines.requests.request import Request, Result, Stages
from regardless.plan.model import Plan

if TYPE_CHECKING:
    from regardless.search.policy import Policy


class Engine(Protocol):
    def takes(self, request: Request) -> bool:
        """Whether it serves this kind of problem and this objective."""

    def solve(self, request: Any) -> Result:
        """If the status is FAILED, the next engine that takes the request has a go."""


class Improver(Protocol):
    def takes(self, request: Request) -> bool: ...

    def improve(self, request: Any, plan: Plan) -> "Iterator[Plan | Policy]":
        """Ever better plans than the verified one given, each still to be verified."""


class Driver(Protocol):
    def decide(self, request: Any, stages: Stages) -> Plan | None: ...


ENGINES: list[Engine] = [best_effort, preferring, fond, pond, halving, explicit]
IMPROVERS: list[Improver] = [least_worst_case, least_expected_cost]
DRIVERS: list[tuple[str, Callable[[Request], bool]]] = [
    ("windows", lambda request: request.has_numbers()),
    ("strong_first", lambda request: request.objective.prefers_strong),
    ("guarantee_first", lambda request: request.objective.is_best_effort),
]
"""Outermost first, with the requests that each takes. Only those that are needed are imported."""


def decide(request: Request) -> Plan | None:
    """A verified plan, or None as a proof that there is none. Raises GaveUp at a limit."""
    try:
        plan = _driven(0, request)
    except MemoryError:
        raise request.budget.out_of_memory() from None
    if plan is not None:
        plan.stats = request.budget.stats()
    return plan


def _driven(first: int, request: Request) -> Plan | None:
    for place, (name, takes) in enumerate(DRIVERS[first:], first):
        if takes(request):
            stages = Stages(partial(_driven, place + 1), first_result, _finished, _is_unbeaten)
            driver: Driver = import_module(f"regardless.engines.drivers.{name}")
            return driver.decide(request, stages)
    return _finished(request, first_result(request))


def _finished(request: Request, result: Result) -> Plan | None:
    found = result.found
    if found is None:
        return None
    plan = request.certify(found)
    if preferring.leaves_to_chance(request, plan):
        return plan
    for improver in IMPROVERS:
        if improver.takes(request):
            for better in improver.improve(request, plan):
                plan = request.certify(better)
    return bettering.bettered(request, plan) if bettering.takes(request) else plan


def _is_unbeaten(request: Request, plan: Plan | None) -> bool:
    """Whether the request has no better plan than this or, given None, none at all."""
    if plan is None:
        return first_result(request).found is None
    if preferring.leaves_to_chance(request, plan):
        return True
    rivals = (each.improve(request, plan) for each in IMPROVERS if each.takes(request))
    return all(next(better, None) is None for better in rivals)


def first_result(request: Request) -> Result:
    for engine in ENGINES:
        if engine.takes(request):
            result = engine.solve(request)
            if result.status in (Status.SOLVED, Status.REFUTED):
                return result
    raise request.budget.give_up("strategies", "the end of every strategy, with no proof")
