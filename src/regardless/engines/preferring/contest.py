"""Keeps the best of a few kinds of plan.

First comes a plan for the goal alone, or the proof that there is none. Preferences that can be
guaranteed then join the goal. The others are pursued for as long as they are within reach. Where
the states are few, a search over them all has the last word. With a hidden state, the last two are
demands case by case, and a search over the odds of the states.
"""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from math import inf
from typing import TYPE_CHECKING

from regardless.core.budget import Allowance
from regardless.core.strategy import ENDLESS, Status
from regardless.engines import fond, pond
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.request import Request, Result
from regardless.errors import BadProblem
from regardless.model.syntax import Junction, Quantified
from regardless.plan.model import Plan
from regardless.task.outcomes import TooManyOutcomes

if TYPE_CHECKING:
    from regardless.search.policy import Policy

LEAST_WORK = 100_000_000
STRETCH = 8
"""Each kind of plan gets a fifth of a second or so, and this many times the first plan's work. A
plan for the goal alone may be far easier: it may call everything off at once."""

PURSUIT_WORK = 3_000_000_000
"""Pursuit gets these seconds more, as long as no plan gives some preference any chance."""

SAME_CHANCE = 1e-9
"""A smaller relative difference may be rounding error."""


def leaves_to_chance(request: Request, plan: Plan) -> bool:
    """Whether it may miss a preference without a weight. To lower its cost could then do harm."""
    preferences = request.original.preferences if isinstance(request, PddlRequest) else []
    return any(each.weight is None and plan.preferences.get(each.name) != 1 for each in preferences)


def solve(request: PddlRequest) -> Result:
    began = request.budget.work
    plain = _demanding(request, [], keeps_rest=False)
    first = _solved(plain)
    if first is None:
        # Without the preferences, numbers may be followed in a narrower window.
        return Result(Status.FAILED if plain.task.narrowed else Status.REFUTED)
    work = LEAST_WORK + STRETCH * (request.budget.work - began)
    return Result(Status.SOLVED, Contest(request, first, work).winner())


class Contest:
    """`found` is the best so far as its engine gave it, and `plan` is the same, verified."""

    def __init__(self, request: PddlRequest, first: Plan, work: int) -> None:
        self.request = request
        self.work = work
        self.found: Plan | Policy = first
        self.plan = request.certify(first)
        weights = {each.name: each.weight for each in request.original.preferences}
        self.ranked = [name for name, weight in weights.items() if weight is None]
        self.weighted = sorted(weights.keys() - self.ranked, key=lambda x: (-(weights[x] or 0), x))

    def winner(self) -> "Plan | Policy":
        request, objective = self.request, self.request.objective
        sure = self._guarantee_some()
        if request.model.partial:
            if objective.optimal and self.weighted:
                self._offer(_least_worst_case(_demanding(request, sure, keeps_rest=True)))
            if self._may_miss():
                self._with_hidden_state()
            return self.found
        if self._may_miss():
            self._try_without_retries(sure)
            for found in self._pursued(_demanding(request, sure, keeps_rest=True)):
                self._offer(found)
        is_unsure = leaves_to_chance(request, self.plan)
        if is_unsure or not objective.is_strong:
            is_asked = is_unsure and (objective.optimal or objective.minimize is not None)
            self._offer(self._least_expected(ENDLESS if is_asked else LEAST_WORK))
        return self.found

    def _may_miss(self) -> bool:
        return any(self.plan.preferences.get(name) != 1 for name in self.ranked + self.weighted)

    def _with_hidden_state(self) -> None:
        from regardless.engines.preferring.cases import Cases
        from regardless.engines.preferring.distributions import least_expected
        from regardless.engines.preferring.starts import Starts

        request, objective = self.request, self.request.objective
        if objective.optimal and not leaves_to_chance(request, self.plan):
            return  # the least worst case is already found
        starts = Starts(request)
        cases = Cases(request, starts, self._offer, self.work)
        for name in self.ranked + self.weighted:
            before, cases.latest = list(cases.demands), None
            with Allowance(request.budget, PURSUIT_WORK):
                for each in request.original.preferences:
                    if each.name == name:
                        cases.pursue(each)
            if cases.latest is not None and not self._offer(cases.latest) and name in self.weighted:
                cases.demands = before
        # Blind retries raise a chance without end, so no search could prove one the highest.
        with suppress(TooManyOutcomes):
            self._offer(least_expected(request, starts, LEAST_WORK))

    def _guarantee_some(self) -> list[str]:
        """Those without a weight that every run can meet, at no risk to one that comes earlier."""
        request, kept = self.request, list[str]()
        for name in self.ranked + self.weighted:
            found = None
            with Allowance(request.budget, self.work):
                found = _solved(_demanding(request, [*kept, name], keeps_rest=False))
            if found is not None and (self._offer(found) or name in self.ranked):
                kept.append(name)
            else:
                break
        return [name for name in kept if name in self.ranked]

    def _try_without_retries(self, sure: list[str]) -> None:
        """A plan that must prepare for every outcome cannot wait for the one that ends it soon."""
        objective = self.request.objective
        if not objective.is_strong:
            strong = _demanding(self.request, sure, keeps_rest=False)
            strong.objective = objective._replace(guarantee="strong")
            found = None
            with Allowance(self.request.budget, self.work):
                found = _solved(strong)
            self._offer(found)

    def _pursued(self, request: PddlRequest) -> Iterator[Plan]:
        from regardless.fond.controller.extraction import extract
        from regardless.fond.odds.pursuit import pursue
        from regardless.transforms.preferences import FINISH

        controller = None
        has_chances = all(self.plan.preferences.values())
        with Allowance(request.budget, self.work + (0 if has_chances else PURSUIT_WORK)):
            controller = pursue(request.dead_ends(), request.task.schemas.index(FINISH))
        if controller is not None:
            yield extract(controller)

    def _least_expected(self, work: int) -> "Policy | None":
        from regardless.fond.odds.spaces import LowerBoundSpace
        from regardless.search.mdp.envelope import EnvelopeSearch

        request = self.request
        space = LowerBoundSpace(request.dead_ends())
        search = EnvelopeSearch(space, loops=not request.objective.is_strong, guided=True)
        if search.advance(work) is not Status.SOLVED:
            return None
        solution = search.solution()
        if solution.policy() is None:
            solution.respect_unfairness()
        return solution.policy()

    def _offer(self, found: "Plan | Policy | None") -> bool:
        """Whether it is the best so far."""
        if found is None:
            return False
        plan = self.request.certify(found)
        if not beats(self.request, plan, self.plan):
            return False
        self.found, self.plan = found, plan
        return True


def beats(request: PddlRequest, new: Plan, old: Plan) -> bool:
    """By the chance of each preference without a weight, in the order written, and then by cost."""
    for name in [each.name for each in request.original.preferences if each.weight is None]:
        chance, before = new.preferences.get(name, 0.0), old.preferences.get(name, 0.0)
        if abs(chance - before) > SAME_CHANCE * before:
            return chance > before
        if chance == 0 and new.odds_estimated:
            return True  # Later plans try harder, and a sample misses a small chance.
    if request.objective.is_strong:
        return new.cost < old.cost
    costs = [inf if plan.expected_cost is None else plan.expected_cost for plan in (new, old)]
    return costs[0] < costs[1]


def _demanding(request: PddlRequest, names: list[str], *, keeps_rest: bool) -> PddlRequest:
    """The request with these preferences as part of the goal. `keeps_rest` keeps the others."""
    model = copy(request.original)
    demands = [
        Quantified(every=True, variables=each.variables, body=each.condition)
        for each in model.preferences
        if each.name in names
    ]
    model.goal = Junction(every=True, parts=[model.goal, *demands])
    model.preferences = [
        each for each in model.preferences if keeps_rest and each.name not in names
    ]
    return PddlRequest(model, request.objective, request.budget)


def _solved(request: PddlRequest) -> Plan | None:
    found = (pond if request.model.partial else fond).solve(request).found
    assert found is None or isinstance(found, Plan)
    return found


def _least_worst_case(request: PddlRequest) -> Plan | None:
    """With a hidden state. A refusal must not name the final step, which is none of the user's."""
    from regardless.transforms.preferences import FINISH

    try:
        return _solved(request)
    except BadProblem as refusal:
        raise BadProblem(str(refusal).replace(f"({FINISH})", "a missed preference")) from None
