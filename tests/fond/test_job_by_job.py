"""Default plans for many jobs, where the cheapest way is one that no relaxed plan shows."""

from math import inf

import pytest
from pddl_requests import request_for
from random_tasks import random_supply_task, random_task, random_unfair
from seeds import seeds

import regardless as rg
from regardless.engines.decide import first_result
from regardless.engines.job_by_job import cheaper_plan

JOBS = 24
ALL_DONE = "(forall (?x) (done ?x))"


def action(name, needs, effect, cost, parameters="?x"):
    return f"""(:action {name} :parameters ({parameters}) :precondition (and {needs})
      :effect (and {effect} (increase (total-cost) {cost})))"""


def task(actions, goal=ALL_DONE, init=""):
    domain = f"""(define (domain jobs) (:functions (total-cost))
      (:predicates (done ?x) (ready ?x) (lost ?x) (skipped ?x) (next ?x ?y) (at ?x) (on) (all-done))
      {actions})"""
    objects = " ".join(f"x{n}" for n in range(JOBS))
    problem = f"""(define (problem p) (:domain jobs) (:objects {objects}) (:init {init})
      (:goal {goal}) (:metric minimize (total-cost)))"""
    return rg.parse_pddl(domain, problem)


def backups(needs=""):
    return (
        action("back-up", f"{needs} (not (lost ?x))", "(ready ?x)", 2)
        + action(
            "move", f"{needs} (not (lost ?x))", "(probabilistic 0.7 (done ?x) 0.3 (lost ?x))", 1
        )
        + action("restore", "(lost ?x) (ready ?x)", "(not (lost ?x))", 2)
        + action("rebuild", "(lost ?x)", "(not (lost ?x))", 60)
    )


BACKED_UP = JOBS * (2 + 1.6 / 0.7)
LINE = " ".join(f"(next x{n} x{n + 1})" for n in range(JOBS - 1))
AFTER_NEXT = "(forall (?y) (imply (next ?x ?y) (done ?y)))"
WALK = action("go", "(at ?x) (or (next ?x ?y) (next ?y ?x))", "(not (at ?x)) (at ?y)", 1, "?x ?y")
STAGE = action("stage", "", "(at ?x)", 1)
CALIBRATION = action("calibrate", "", "(on)", 15, "") + action(
    "grasp",
    "",
    "(when (on) (probabilistic 0.95 (done ?x))) (when (not (on)) (probabilistic 0.3 (done ?x)))",
    1,
)
FAIL_FAST = (
    action("test", "", "(probabilistic 0.95 (ready ?x) 0.05 (not (skipped ?x)))", 20)
    + action("lint", "", "(probabilistic 0.4 (skipped ?x) 0.6 (not (ready ?x)))", 1)
    + action("merge", "(ready ?x) (skipped ?x)", "(done ?x)", 1)
)
ONE_TRY = (
    action("prepare", "", "(ready ?x)", 1)
    + action("escalate", "", "(skipped ?x)", 20)
    + action(
        "try", "(not (lost ?x))", "(lost ?x) (when (ready ?x) (probabilistic 0.9 (done ?x)))", 1
    )
)
OVEN = (
    action("load", "", "(ready ?x)", 1)
    + action("bake", "", "(forall (?x) (when (ready ?x) (done ?x)))", 20, "")
    + action("fry", "", "(done ?x)", 6)
)
CASES = {
    "a backup": ((backups(),), BACKED_UP),
    "behind a rule": ((f"(:derived (all-done) {ALL_DONE}) {backups()}", "(all-done)"), BACKED_UP),
    "behind a chain": ((backups(AFTER_NEXT), "(done x0)", LINE), BACKED_UP),
    "on a tour": ((backups("(at ?x)") + WALK, ALL_DONE, f"(at x0) {LINE}"), BACKED_UP + JOBS - 1),
    "after a barrier": ((backups("(forall (?y) (at ?y))") + STAGE,), BACKED_UP + JOBS),
    "a calibration for all": ((CALIBRATION,), 15 + JOBS / 0.95),
    "the likely failure first": ((FAIL_FAST,), JOBS * (22.5 / 0.95 + 1)),
    "several ways to end": ((ONE_TRY, "(forall (?x) (or (done ?x) (skipped ?x)))"), 4 * JOBS),
    "one action for all": ((OVEN,), JOBS + 20),
}


@pytest.mark.parametrize("name", CASES)
def test_the_default_plan_is_the_best(name):
    parts, least = CASES[name]
    plan = rg.solve(task(*parts))
    assert plan.expected_cost == pytest.approx(least, rel=0.1 if plan.odds_estimated else 0.02)
    assert len(plan.steps) <= 5 * JOBS


def test_a_set_up_that_does_not_pay_is_left_out():
    plan = rg.solve(task(CALIBRATION.replace("(total-cost) 15", "(total-cost) 150")))
    assert plan.expected_cost == pytest.approx(JOBS / 0.3)


def test_alike_candidates_are_all_asked_before_a_vote_is_bought():
    domain = """(define (domain quorum) (:predicates (asked ?x)) (:functions (votes) (total-cost))
      (:action ask :parameters (?x) :precondition (not (asked ?x))
        :effect (and (asked ?x) (probabilistic 0.8 (increase (votes) 1)) (increase (total-cost) 1)))
      (:action buy :precondition (< (votes) 12)
        :effect (and (increase (votes) 1) (increase (total-cost) 20))))"""
    problem = f"""(define (problem p) (:domain quorum) (:init (= (votes) 0))
      (:objects {" ".join(f"x{n}" for n in range(24))})
      (:goal (>= (votes) 12)) (:metric minimize (total-cost)))"""
    assert rg.solve(rg.parse_pddl(domain, problem)).expected_cost < 1.1 * 12 / 0.8


def test_a_strong_plan_takes_the_precaution_that_lowers_its_worst_case():
    actions = (
        action("calibrate", "", "(on)", 15, "")
        + action("cut", "(not (lost ?x))", "(oneof (done ?x) (lost ?x))", 1)
        + action("mend", "(lost ?x)", "(done ?x) (when (not (on)) (increase (total-cost) 9))", 1)
    )
    assert rg.solve(task(actions), "strong").cost == 15 + 2 * JOBS


def test_plans_are_valid_and_never_cheaper_than_the_least_on_random_tasks():
    found = 0
    for seed in seeds(200):
        made = (random_supply_task if seed % 2 else random_task)(seed)
        parsed = rg.parse_pddl(made.domain, made.problem)
        guarantee = "strong" if seed % 3 == 0 else "strong-cyclic"
        unfair = random_unfair(seed, made) if seed % 3 == 1 else ()
        request = request_for(parsed, guarantee, unfair)
        first = first_result(request).found
        other = first and cheaper_plan(request, request.certify(first), inf, 1, is_plain=False)
        if other is not None:
            plan, found = request.certify(other), found + 1
            if seed % 3 == 2:
                least = rg.solve(parsed, minimize="expected").expected_cost
                assert plan.expected_cost >= least * (1 - 1e-6), seed
    assert found > 20
