"""The verifier against brute force."""

from itertools import compress, product
from random import Random

import pytest
from oracle import Oracle
from random_plans import loosened, oracle_plan, spoilt
from random_tasks import random_restless_task, random_shifting_task, random_task, random_unfair
from seeds import seeds

import regardless as rg
from regardless.core.budget import Budget
from regardless.errors import InvalidPlan
from regardless.problems.pddl import parse_pddl
from regardless.verifier.check import verify_plan
from regardless.verifier.controller import Controller
from regardless.verifier.fond.cases import Unproved
from regardless.verifier.fond.proof import Proof
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.world import World

SEEDS = seeds(180)


def is_proved(model, plan):
    try:
        Proof(Controller(Instance(model, Budget()), plan))
    except Unproved:
        return False
    return True


@pytest.fixture(scope="module")
def plans():
    """For each solvable task, a plan loosened for as long as the step-by-step proof allows."""
    found = []
    for seed in SEEDS:
        task, rng = random_task(seed), Random(seed)
        oracle = Oracle(task)
        unfair = random_unfair(seed, task) if seed % 4 == 0 else ()
        guarantee = "strong" if seed % 4 == 1 else "strong-cyclic"
        plan = oracle_plan(oracle, guarantee, unfair, derived=seed % 5 == 0)
        if plan and 0 < len(plan.steps) < 25:
            model = parse_pddl(task.domain, task.problem).model
            for _ in range(rng.choice([3, 30]) * len(plan.steps)):
                looser = loosened(plan, rng)
                plan = looser if is_proved(model, looser) else plan
            found.append((seed, oracle, model, plan))
    assert len(found) > len(SEEDS) / 4
    return found


def test_a_plan_is_accepted_exactly_if_brute_force_accepts_it(plans):
    verdicts = []
    for seed, oracle, model, plan in plans:
        rng = Random(seed)
        variants = [plan] + [loosened(loosened(plan, rng), rng) for _ in range(3)]
        for variant in variants + [spoilt(plan, oracle, rng) for _ in range(8)]:
            try:
                checked = verify_plan(model, variant, Budget()).certified(variant)
            except InvalidPlan as failure:
                assert failure.run and not oracle.accepts(variant), seed
                verdicts.append(False)
                continue
            assert oracle.accepts(variant) and oracle.accepts(checked), seed
            assert bool(checked.trusted) == (checked.guarantee == "strong-cyclic"), seed
            if checked.guarantee == "strong":
                length, cost = oracle.worst_run(checked)
                assert (checked.worst_case, checked.cost) == (length, cost), seed
                assert checked.bounds_exact, seed
            verdicts.append(True)
    assert 0.25 < sum(verdicts) / len(verdicts) < 0.75


def test_a_spoilt_plan_with_long_forks_is_proved_only_if_brute_force_accepts_it():
    verdicts = []
    for seed in SEEDS[: len(SEEDS) // 4]:
        task, rng = random_shifting_task(seed), Random(seed)
        problem, oracle = parse_pddl(task.domain, task.problem), Oracle(task)
        if len(task.types["setting"]) > 8 and oracle.solvable("strong-cyclic", ()):
            plan = rg.solve(problem)
            variants = [plan, *(loosened(plan, rng) for _ in range(10))]
            for variant in variants + [spoilt(plan, oracle, rng) for _ in range(10)]:
                verdicts.append(is_proved(problem.model, variant))
                assert not verdicts[-1] or oracle.accepts(variant), seed
    assert True in verdicts and False in verdicts


def test_actions_that_share_parts_of_their_effects_are_judged_as_by_brute_force():
    verdicts = []
    for seed in SEEDS[: len(SEEDS) // 8]:
        task, rng = random_restless_task(seed), Random(seed)
        problem, oracle = parse_pddl(task.domain, task.problem), Oracle(task)
        instance = Instance(problem.model, Budget())
        first, second = instance.action("(go t0 t1)"), instance.action("(go t1 t2)")
        if not set(first.shared) & set(second.shared):
            continue
        for state in (task.initial, *oracle.outcomes("(wait)", task.initial)):
            known = [instance.literal(f"({' '.join(atom)})") >> 1 for atom in state ^ task.initial]
            world = World(instance)
            if world.holds(first.precondition, frozenset(known)):
                outcomes = world.outcomes(first, frozenset(known))
                assert len(outcomes) == len(set(oracle.outcomes(first.name, state))), seed
        if oracle.solvable("strong-cyclic", ()):
            plan = rg.solve(problem)
            assert oracle.accepts(plan), seed
            for variant in [spoilt(plan, oracle, rng) for _ in range(8 if plan.steps else 0)]:
                verdicts.append(is_proved(problem.model, variant))
                assert not verdicts[-1] or oracle.accepts(variant), seed
    assert True in verdicts and False in verdicts


def test_bounds_are_exact_for_a_plan_with_a_step_for_each_state(plans):
    for seed, oracle, model, _ in plans:
        if plan := oracle_plan(oracle, "strong"):
            report = verify_plan(model, plan, Budget())
            assert (report.worst_case, report.cost) == oracle.worst_run(plan), seed


def wins_step_by_step(oracle, plan):
    """The proof's claim about each step, checked in every state, reachable or not."""
    start = oracle.task.initial
    derived = {rule[0] for stratum in oracle.task.strata for rule in stratum}
    atoms = [
        (name, *terms)
        for name, arity in oracle.task.predicates.items()
        if name not in derived and arity < 2
        for terms in product(oracle.task.types["object"], repeat=arity)
    ]
    if len(atoms) > 7:
        return False
    for flips in product([0, 1], repeat=len(atoms)):
        state = start.symmetric_difference(compress(atoms, flips))
        for number, step in enumerate(plan.steps):
            if not oracle.matches(step.when, state):
                continue
            advances = []
            for after in oracle.outcomes(step.action, state):
                gotos = [branch.goto for branch in step.then if oracle.matches(branch.test, after)]
                if not gotos:
                    return False
                stops = gotos[0] is None
                if not (
                    oracle.is_goal(after)
                    if stops
                    else oracle.matches(plan.steps[gotos[0]].when, after)
                ):
                    return False
                advances.append(stops or gotos[0] < number)
            strict = (
                plan.guarantee == "strong" or oracle.actions[step.action][0].name in plan.unfair
            )
            if not advances or not (all if strict else any)(advances):
                return False
    return True


def test_the_proof_needs_no_runs_if_each_step_wins_in_all_its_states(plans):
    count = 0
    for seed, oracle, model, plan in plans:
        rng = Random(seed)
        for _ in range(10):
            if wins_step_by_step(oracle, looser := loosened(plan, rng)):
                assert is_proved(model, looser), seed
                plan, count = looser, count + 1
    assert count > 20
