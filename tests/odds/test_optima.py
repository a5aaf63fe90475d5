"""Optima and figures against brute force, on seeded random problems."""

from math import inf
from random import Random

import pytest
from librt.vecs import vec
from odds_oracle import GOAL, figures, optimum, plan_figures, problem_of, random_table, table_of
from oracle import Oracle
from pddl_requests import request_for
from random_tasks import random_supply_task, random_task

import regardless as rg
from regardless.core.budget import Budget
from regardless.core.markov import Chain
from regardless.engines import least_expected_cost
from regardless.engines.decide import decide


def close(value):
    return value if value is None else pytest.approx(value, rel=1e-7, abs=1e-9)


def test_python_problems_get_the_best_of_all_policies():
    kinds = set()
    for seed in range(400):
        table = random_table(seed)
        chance, cost = optimum(table)
        kinds.add("sure" if cost < inf else "risky" if chance else "lost")
        problem = problem_of(table)
        if chance == 0:
            with pytest.raises(rg.NoPlan):
                rg.solve(problem, "best-effort")
            continue
        plan = rg.solve(problem, "best-effort", optimal=True)
        assert plan.probability == close(chance), seed
        assert not plan.odds_assumed
        assert rg.verify(problem, plan).probability == plan.probability
        if cost < inf:
            assert plan.guarantee != "best-effort"
            assert rg.solve(problem, minimize="expected").expected_cost == close(cost), seed
            assert rg.solve(problem).expected_cost <= 1.03 * cost + 1e-9, seed
        else:
            assert (plan.guarantee, plan.expected_cost) == ("best-effort", None)
    assert kinds == {"sure", "risky", "lost"}


def test_pddl_tasks_get_what_their_tables_get_and_true_figures():
    kinds = set()
    for seed in range(150):
        task = random_task(seed)
        oracle = Oracle(task)
        if len(oracle.graph) > 150:
            continue
        table, problem = table_of(oracle), rg.parse_pddl(task.domain, task.problem)
        request = {"guarantee": "best-effort", "optimal": True, "minimize": "expected"}
        try:
            best = rg.solve(problem_of(*table), **request)
        except rg.NoPlan:
            kinds.add("lost")
            with pytest.raises(rg.NoPlan):
                rg.solve(problem, "best-effort")
            continue
        kinds.add(best.guarantee)
        plan = rg.solve(problem, **request)
        assert plan.probability == close(best.probability), seed
        assert plan.expected_cost == close(best.expected_cost), seed
        for each in (plan, rg.solve(problem, "best-effort")):
            chance, cost = plan_figures(oracle, table, each)
            assert each.probability == close(chance), seed
            assert each.expected_cost == close(None if cost == inf else cost), seed
    assert kinds == {"lost", "best-effort", "strong", "strong-cyclic"}


def dice(chances):
    """The dice differ only in their chances of a six."""
    throws = " ".join(
        f"""(:action throw{n} :precondition (held d{n}) :effect (and (not (held d{n}))
             (probabilistic {chance} (six) {(1 - chance) / 2} (held d{n}))))"""
        for n, chance in enumerate(chances)
    )
    names = " ".join(f"d{n}" for n in range(len(chances)))
    domain = f"""(define (domain dice) (:constants {names}) (:predicates (held ?d) (six))
      (:action take :parameters (?d) :precondition (not (held ?d)) :effect (held ?d)) {throws})"""
    return rg.parse_pddl(domain, "(define (problem p) (:domain dice) (:goal (six)))")


def test_classes_of_states_keep_the_optimum(monkeypatch):
    problems = [dice([0.25, 0.25, 0.5]), dice([0.5, 0.25, 0.25])]
    for seed in range(120):
        task = (random_supply_task if seed % 4 == 0 else random_task)(seed)
        problems.append(rg.parse_pddl(task.domain, task.problem))
    monkeypatch.setattr(least_expected_cost, "TURN", 0)
    solved = 0
    for number, problem in enumerate(problems):
        request = request_for(problem, "strong-cyclic", ())
        if decide(request) is not None:
            monkeypatch.setattr(least_expected_cost, "BLIND_SHARE", 0)
            real = least_expected_cost._finished_search(request, inf).solution()
            monkeypatch.setattr(least_expected_cost, "BLIND_SHARE", 10_000)
            lifted = least_expected_cost._finished_search(request, inf).solution()
            assert lifted.costs.value[0] == close(real.costs.value[0]), number
            assert request.certify(lifted.policy()).expected_cost == close(real.costs.value[0])
            solved += 1
    assert solved > 30


def test_bettering_keeps_clear_of_unfair_retries():
    for seed in range(200):
        problem = problem_of(random_table(3 * seed))
        try:
            plan = rg.solve(problem, unfair=["a"])
        except rg.NoPlan:
            continue
        assert rg.verify(problem, plan, unfair=["a"]).expected_cost == plan.expected_cost


@pytest.mark.parametrize(("size", "degree"), [(30, 2), (120, 2), (120, 40)])
def test_chains_are_solved_whether_sparse_or_dense(size, degree):
    rng = Random(size)
    rows = [[(n + 1) % size, *rng.sample(range(size + 1), degree), size] for n in range(size)]
    chain = Chain(Budget())
    for row in [*rows, []]:
        for target in row:
            chain.add_edge(target, 1 / len(row))
        chain.end_node()

    def moves(node):
        row = [] if node == GOAL else rows[node]
        return [(1 / len(row), node, GOAL if to == size else to) for to in row]

    totals = chain.totals(vec[float]([*map(float, range(size)), 0.0]))
    assert totals[0] == close(figures(moves, 0)[1])
