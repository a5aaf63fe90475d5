"""From a request to a verified plan or a proof: choose an engine, verify, improve.

An engine, an improver or a driver is a module with one function. A driver answers one request by
putting several to the engines. To add any of these, add its line to a table.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from types import ModuleType

from regardless.core.strategy import Status
from regardless.engines import bettering
from regardless.engines.requests.request import Request, Result
from regardless.plan.model import Plan

Table = list[tuple[str, Callable[[Request], bool]]]
"""Modules of this package, with the requests that each takes. Only those needed are imported."""


def _asks_least_worst_case(request: Request) -> bool:
    is_fond = request.is_model and request.is_fully_observable()
    return is_fond and request.objective.optimal and request.objective.is_strong


def _asks_least_hidden_cost(request: Request) -> bool:
    return request.objective.optimal and request.objective.is_strong and request.has_hidden_costs()


def _asks_least_expected_cost(request: Request) -> bool:
    return request.objective.minimize is not None and not request.objective.is_best_effort


ENGINES: Table = [
    ("best_effort", lambda request: request.objective.is_best_effort),
    ("preferring.contest", lambda request: request.has_preferences()),
    ("fond", lambda request: request.is_model and request.is_fully_observable()),
    ("pond", lambda request: request.is_model and not request.is_fully_observable()),
    ("halving", lambda request: not request.is_model and not request.is_fully_observable()),
    ("explicit", lambda request: not request.is_model),
]
"""Each has `solve(request) -> Result`. If that is FAILED, the next has a go."""

IMPROVERS: Table = [
    ("least_worst_case", _asks_least_worst_case),
    ("least_expected_cost", _asks_least_expected_cost),
    ("hidden_costs", _asks_least_hidden_cost),
]
"""Each has `improve(request, plan)`, which yields ever better plans, still to be verified."""

DRIVERS: Table = [
    ("windows", lambda request: request.has_numbers()),
    ("strong_first", lambda request: request.objective.prefers_strong),
    ("guarantee_first", lambda request: request.objective.is_best_effort),
]
"""Outermost first. Each has `decide(request, stages) -> Plan | None`."""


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
            from regardless.engines.drivers.stages import Stages

            stages = Stages(partial(_driven, place + 1), first_result, _finished, _is_unbeaten)
            plan: Plan | None = _module(f"drivers.{name}").decide(request, stages)
            return plan
    return _finished(request, first_result(request))


def _finished(request: Request, result: Result) -> Plan | None:
    found = result.found
    if found is None:
        return None
    plan = request.certify(found)
    if _leaves_to_chance(request, plan):
        if request.objective.improve and bettering.takes(request):
            plan = _module("preferring.improving").improved(request, plan)
        return plan
    for improver in _taking(IMPROVERS, request):
        for better in improver.improve(request, plan):
            plan = request.certify(better)
    return bettering.bettered(request, plan) if bettering.takes(request) else plan


def _is_unbeaten(request: Request, plan: Plan | None) -> bool:
    """Whether the request has no better plan than this or, given None, none at all."""
    if plan is None:
        return first_result(request).found is None
    if _leaves_to_chance(request, plan):
        return True
    rivals = (each.improve(request, plan) for each in _taking(IMPROVERS, request))
    return all(next(better, None) is None for better in rivals)


def first_result(request: Request) -> Result:
    for engine in _taking(ENGINES, request):
        result: Result = engine.solve(request)
        if result.status in (Status.SOLVED, Status.REFUTED):
            return result
    raise request.budget.give_up("strategies", "the end of every strategy, with no proof")


def _leaves_to_chance(request: Request, plan: Plan) -> bool:
    return request.has_preferences() and _module("preferring.contest").leaves_to_chance(
        request, plan
    )


def _taking(table: Table, request: Request) -> Iterator[ModuleType]:
    return (_module(name) for name, takes in table if takes(request))


def _module(name: str) -> ModuleType:
    return import_module(f"regardless.engines.{name}")
