"""What `solve` does with each kind of request on a fully observable task."""

import pytest

import regardless as rg

DOORS = """(define (domain doors) (:predicates (behind ?d) (opened))
  (:action open :parameters (?d) :precondition (behind ?d) :effect (opened)))"""

HOTEL = """(define (domain hotel) (:predicates (inside) (has-key))
  (:action swipe :effect (oneof (inside) (and)))
  (:action fetch-key :effect (has-key))
  (:action unlock :precondition (has-key) :effect (inside)))"""


def task(domain, init, goal, objects="", **options):
    name = domain.split()[2].rstrip(")")
    problem = f"(define (problem p) (:domain {name}) (:objects {objects}) (:init {init})"
    return rg.parse_pddl(domain, f"{problem} (:goal {goal}))", **options)


@pytest.mark.parametrize("optimal", [False, True])
def test_a_start_that_is_uncertain_but_seen_gets_a_branch_for_each_case(optimal):
    init = "(oneof (behind a) (behind b) (behind c))"
    problem = task(DOORS, init, "(opened)", "a b c", observability="full")
    plan = rg.solve(problem, optimal=optimal)
    assert plan.worst_case == 1
    for door in "abc":
        assert plan.start({f"(behind {door})"}).action == f"(open {door})"


def test_one_hopeless_start_among_those_seen_means_no_plan():
    problem = task(DOORS, "(unknown (behind a))", "(opened)", "a", observability="full")
    with pytest.raises(rg.NoPlan):
        rg.solve(problem)


def test_an_unfair_action_is_not_retried():
    plan = rg.solve(task(HOTEL, "", "(inside)"), unfair=["swipe"])
    assert (plan.guarantee, plan.unfair) == ("strong", ("swipe",))
    assert plan.actions == ["(fetch-key)", "(unlock)"]


def test_optimal_prefers_any_strong_plan_and_else_takes_a_loop():
    assert rg.solve(task(HOTEL, "", "(inside)"), optimal=True).worst_case == 2
    no_key = HOTEL.replace(":effect (has-key)", ":precondition (inside) :effect (has-key)")
    assert rg.solve(task(no_key, "", "(inside)"), optimal=True).trusted == ("(swipe)",)


def test_an_action_with_too_many_outcomes_is_no_obstacle_if_a_plan_can_do_without():
    domain = """(define (domain road) (:predicates (whole ?x) (halfway) (there))
      (:action race :effect (and (there) (forall (?x) (oneof (and) (not (whole ?x))))))
      (:action set-out :effect (halfway))
      (:action arrive :precondition (halfway) :effect (there)))"""
    objects = [f"o{number}" for number in range(40)]
    init = " ".join(f"(whole {name})" for name in objects)
    plan = rg.solve(task(domain, init, f"(and (there) {init})", " ".join(objects)))
    assert plan.actions == ["(set-out)", "(arrive)"]


def test_a_step_with_a_risk_for_each_unchecked_part_waits_until_all_are_checked():
    domain = """(define (domain launch) (:predicates (checked ?x) (gone) (lost))
      (:action check :parameters (?x) :precondition (not (gone)) :effect (checked ?x))
      (:action go :precondition (not (gone)) :effect
        (and (gone) (forall (?x) (when (not (checked ?x)) (oneof (and) (lost)))))))"""
    objects = " ".join(f"o{number}" for number in range(60))
    assert rg.solve(task(domain, "", "(and (gone) (not (lost)))", objects)).worst_case == 61


def test_choices_that_do_not_matter_are_never_multiplied_out():
    domain = """(define (domain dice) (:predicates (up ?x) (done))
      (:action toss :effect (and (done) (forall (?x) (oneof (up ?x) (not (up ?x)))))))"""
    objects = " ".join(f"o{number}" for number in range(40))
    assert rg.solve(task(domain, "", "(done)", objects)).worst_case == 1
    with pytest.raises(rg.BadProblem, match=r"toss.* more outcomes .* 100,000"):
        rg.solve(task(domain, "", "(forall (?x) (up ?x))", objects))
