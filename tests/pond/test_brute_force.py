"""Verdicts and plans against brute force, on seeded random tasks."""

import random
from collections import Counter
from functools import cache
from math import inf

import pytest
from hidden_tasks import MOST_BELIEFS, HiddenTask
from seeds import seeds

from regardless import BadProblem, GaveUp, InvalidPlan, parse_pddl
from regardless.core.budget import Budget
from regardless.core.strategy import ENDLESS, Share, Status
from regardless.engines.decide import decide
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.grounding.grounder import ground
from regardless.objective import Objective
from regardless.plan.model import Branch, Plan, Step
from regardless.pond.beliefs.store import BeliefStore
from regardless.pond.portfolio import CONFORMANT, CONTINGENT, BeliefPortfolio
from regardless.pond.search.extraction import write_plan
from regardless.pond.search.greedy import Aim
from regardless.pond.search.odds import OddsSearch
from regardless.pond.space import exhaustive
from regardless.pond.task import flatten
from regardless.transforms.fatal_effects import without_fatal_effects
from regardless.verifier.check import verify_plan

SEEDS = seeds(1200)
GUARANTEES = ["strong", "strong-cyclic"]


@cache
def cases():
    """Each task with its model, its least worst case, and whether it has each kind of plan."""
    found = []
    for seed in SEEDS:
        task = HiddenTask(seed)
        model = parse_pddl(*task.pddl(), observability="partial").model
        if not task.starts():
            with pytest.raises(BadProblem, match="no state satisfies"):
                attempt(model, "strong")
        elif len(task.beliefs()) < MOST_BELIEFS:
            least = task.least_worst_case()
            solvable = {"strong": least < inf, "strong-cyclic": task.has_cyclic_plan()}
            found.append((seed, task, model, least, solvable))
    return found


def portfolio_for(model, guarantee="strong-cyclic", unfair=()):
    budget = Budget()
    beliefs = BeliefStore(flatten(ground(model, budget), unfair, budget), budget)
    return BeliefPortfolio(beliefs, cyclic=guarantee != "strong")


def shares_of(portfolio):
    return CONTINGENT if portfolio.evaluator.beliefs.senses else CONFORMANT


def written(portfolio, first, guarantee):
    plan = write_plan(first, portfolio.evaluator.beliefs.problem.task, Budget())
    plan.guarantee = guarantee
    return plan


def attempt(model, guarantee, optimal=False, unfair=()):
    return decide(PddlRequest(model, Objective.of(guarantee, optimal, unfair), Budget()))


def test_the_tasks_are_varied():
    kinds = Counter((each["strong"], each["strong-cyclic"]) for *_, each in cases())
    assert min(kinds[True, True], kinds[False, True], kinds[False, False]) >= 10


@pytest.mark.parametrize("guarantee", GUARANTEES)
def test_verdicts(guarantee):
    for seed, task, model, _, solvable in cases():
        plan = attempt(model, guarantee)
        assert (plan is not None) == solvable[guarantee], seed
        assert plan is None or task.judge(plan) == plan.worst_case, seed


@pytest.mark.parametrize("guarantee", GUARANTEES)
def test_each_strategy_alone(guarantee):
    decided = Counter()
    for seed, task, model, _, solvable in cases():
        for share in shares_of(portfolio_for(model)):
            portfolio = portfolio_for(model, guarantee)
            strategy, status = share.start(portfolio), Status.UNDECIDED
            while strategy and status is Status.UNDECIDED:
                status = strategy.advance(ENDLESS)
            if status in (Status.SOLVED, Status.REFUTED):
                decided[share.name] += 1
                assert (status is Status.SOLVED) == solvable[guarantee], (seed, share.name)
            if status is Status.SOLVED:
                plan = written(portfolio, portfolio.found(), guarantee)
                assert task.judge(plan) is not None, (seed, share.name)
    assert decided["goals in turn"] > 0.95 * len(cases())
    assert min(decided.values()) > len(cases()) / 20 and "easier tasks" in decided


@pytest.mark.parametrize("guarantee", GUARANTEES)
def test_strategies_that_interrupt_each_other(guarantee):
    winners = set()
    for seed, task, model, _, solvable in cases():
        portfolio = portfolio_for(model, guarantee)
        rng = random.Random(seed)
        shares = [
            Share(each.name, each.start, weight=rng.choice([1, 30]), after=rng.randrange(50))
            for each in shares_of(portfolio)
        ]
        first = portfolio.solve(shares, turn=10)
        assert (first is not None) == solvable[guarantee], seed
        assert first is None or task.judge(written(portfolio, first, guarantee)) is not None, seed
        winners.add(portfolio.evaluator.beliefs.budget.strategy)
    assert winners >= {each.name for each in CONFORMANT} - {"easier tasks", "one world"}


def test_listing_every_belief():
    for seed, task, model, _, solvable in cases()[:600]:
        portfolio = portfolio_for(model)
        first = exhaustive(portfolio.evaluator)
        assert (first is not None) == solvable["strong-cyclic"], seed
        if first is not None:
            assert task.judge(written(portfolio, first, "strong-cyclic")) is not None, seed


def test_plans_by_the_odds():
    solved = 0
    for seed, task, model, _, solvable in cases():
        portfolio = portfolio_for(model)
        first = OddsSearch(portfolio.evaluator).finish(ENDLESS // 100)
        if first is not None:
            solved += not solvable["strong"]
            assert task.judge(written(portfolio, first, "strong-cyclic")) is not None, seed
    assert solved >= 10


@pytest.mark.parametrize("guarantee", GUARANTEES)
def test_plans_that_forget(guarantee):
    solved = 0
    for seed, task, model, _, _ in cases():
        portfolio = portfolio_for(model, guarantee)
        search = portfolio.search(Aim.GOAL, may_loop=portfolio.may_loop, in_stages=True)
        search.forgets = True
        if search.advance(ENDLESS) is Status.SOLVED:
            solved += 1
            assert task.judge(written(portfolio, search.first, guarantee)) is not None, seed
    assert solved > len(cases()) / 5


def test_fatal_effects_as_preconditions_keep_the_verdict():
    changed = Counter()
    for seed, _, model, _, solvable in cases():
        guarded = without_fatal_effects(model)
        for guarantee in GUARANTEES if guarded is not model else []:
            assert (attempt(guarded, guarantee) is not None) == solvable[guarantee], seed
            changed[solvable[guarantee]] += 1
    assert min(changed[True], changed[False]) >= 10


def test_optimal_plans():
    for seed, _, model, least, _ in cases():
        plan = attempt(model, "strong", optimal=True)
        assert (inf if plan is None else plan.worst_case) == least, seed


def test_unfair_actions():
    for seed, task, model, _, solvable in cases():
        if solvable["strong-cyclic"]:
            assert (
                attempt(model, "strong-cyclic", unfair=tuple(task.actions)) is not None
            ) == solvable["strong"]
            unfair = tuple(random.Random(seed).sample(list(task.actions), 2))
            try:
                plan = attempt(model, "strong-cyclic", unfair=unfair)
            except GaveUp:
                assert not solvable["strong"], seed
                continue
            assert task.judge(plan) is not None if plan else not solvable["strong"], seed
            if plan is None:
                assert exhaustive(portfolio_for(model, unfair=unfair).evaluator) is None, seed


def test_the_verifier_on_altered_plans():
    verdicts = Counter()
    for seed, task, model, _, solvable in cases():
        plan = attempt(model, "strong-cyclic") if solvable["strong-cyclic"] else None
        rng = random.Random(seed)
        for _ in range(8 if plan and plan.steps else 0):
            altered = alter(task, plan, rng)
            expected = task.judge(altered)
            try:
                report = verify_plan(model, altered, Budget())
            except InvalidPlan as fault:
                assert expected is None and fault.run, seed
                verdicts["invalid"] += 1
            else:
                assert report.worst_case == expected, seed
                verdicts[report.guarantee] += 1
    assert len(verdicts) == 3


def alter(task, plan, rng):
    steps = list(plan.steps)
    for _ in range(rng.randint(1, 2)):
        place = rng.randint(0, len(steps))
        action = rng.choice(list(task.actions))
        if place < len(steps) and rng.random() < 0.6:
            action = steps[place].action.strip("()")
        tests = [(f"({atom})",) for atom in task.actions[action][2]] + [()] * (rng.random() < 0.95)
        then = tuple(Branch(test, rng.choice([None, *range(len(steps))])) for test in tests)
        steps[place : place + 1] = [Step(f"({action})", None, then)]
    unfair = tuple(rng.sample(list(task.actions), rng.choice([0, 0, 2])))
    guarantee = rng.choice(["strong", "strong-cyclic", "strong-cyclic"])
    return Plan(plan.entry, steps, "literals", guarantee=guarantee, unfair=unfair)
