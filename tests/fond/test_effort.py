"""Effort in counted work, and the cost of default plans, so that a worse heuristic fails.

Each bound on work is about three times what the task takes.
"""

import importlib
from pathlib import Path
from random import Random

import pytest
from pddl_requests import request_for

import regardless as rg
from regardless.core.budget import Allowance, Budget
from regardless.fond.controller.extraction import extract
from regardless.fond.portfolio import SHARES, Portfolio
from regardless.objective import Objective
from regardless.solvers.pipeline import solve_within


@pytest.fixture
def family(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: importlib.import_module(f"benchmarks.everyday.tuned.{name}")


def solved(texts, guarantee, millions):
    budget = Budget()
    with Allowance(budget, millions * 10**6):
        return solve_within(rg.parse_pddl(*texts), Objective(guarantee), budget)
    pytest.fail(f"no plan within {millions} million units of work")


@pytest.mark.parametrize(
    ("name", "size", "millions"),
    [("build_farm", 15, 60), ("canal", 12, 80), ("container_yard", 14, 40), ("power_grid", 75, 90)],
)
def test_a_plan_takes_little_work(family, name, size, millions):
    tasks = family(name)
    assert solved(tasks.make(size), tasks.GUARANTEE, millions).steps


@pytest.mark.parametrize(
    "name", ["climber", "freight", "lifts", "picking", "pumps", "tool_change", "upload"]
)
def test_a_default_plan_is_nearly_as_cheap_as_a_good_one(family, name):
    tasks = family(name)
    size = tasks.SIZE // 2
    plan = solved(tasks.make(size), tasks.GUARANTEE, 100)
    assert plan.expected_cost <= 1.3 * tasks.good_cost(size)


@pytest.mark.parametrize("name", ["audit", "failover", "onboarding"])
def test_a_hidden_plan_finishes_one_job_before_it_senses_for_the_next(family, name):
    assert len(solved(family(name).make(12), "strong-cyclic", 80).steps) <= 9 * 12


def test_hidden_errands_along_a_street_are_run_in_one_sweep(family):
    plan = solved(family("meters").make(6), "strong-cyclic", 600)
    assert plan.preferences == {"reading": 0.5}
    assert plan.expected_cost <= 1.2 * family("meters").good_cost(6)


def test_a_moving_world_may_couple_the_variables_of_one_thing(family):
    domain, problem = family("canal").make(20)
    coupled = domain.replace("(when (not (inside ?l))", "(when (high ?l)")
    assert coupled != domain
    assert len(solved((coupled, problem), "strong-cyclic", 200).steps) < 8 * 20


def test_how_one_job_ended_does_not_multiply_the_steps_of_the_next(family):
    plan = solved(family("sign_off").make(10), "strong-cyclic", 100)
    assert len(plan.steps) <= 6 * 10
    assert plan.expected_cost == pytest.approx(family("sign_off").good_cost(10))


def test_after_a_mishap_the_jobs_keep_their_order(family):
    assert len(solved(family("etl").make(60), "strong", 300).steps) <= 14 * 60


def test_a_question_is_asked_only_when_its_answer_is_needed(family):
    assert len(solved(family("house_clearance").make(30), "strong", 250).steps) <= 7 * 30


@pytest.mark.parametrize("name", ["dry_stone", "milking"])
def test_a_precaution_that_pays_is_taken(family, name):
    plan = solved(family(name).make(10), "strong-cyclic", 300)
    assert plan.expected_cost <= 1.1 * family(name).good_cost(10)


def test_a_cheap_remedy_is_prepared_before_the_mishap(family):
    assert solved(family("acl_push").make(25), "strong", 150).cost == 11 * 25


def test_all_the_spares_are_taken_past_a_point_of_no_return(family):
    domain, problem = family("hot_cell").make(12)
    enough = problem.replace(" - slot", " s11 - slot")
    assert len(solved((domain, enough), "strong-cyclic", 250).steps) <= 6 * 12


def test_a_thing_is_moved_straight_to_where_it_goes(family):
    plan = solved(family("plate_workcell").make(15), "strong-cyclic", 40)
    assert plan.expected_cost <= 1.1 * family("plate_workcell").good_cost(15)


def test_a_dear_plan_from_a_blind_search_gives_way(family):
    plan = solved(family("tape_rescue").make(30), "strong-cyclic", 200)
    assert plan.expected_cost <= 1.1 * family("tape_rescue").good_cost(30)


def test_a_poor_tool_at_hand_does_not_end_the_search_for_a_good_one(family):
    plan = solved(family("specimen_run").make(3), "strong-cyclic", 20)
    assert not any(step.action.startswith("(knock") for step in plan.steps)


def test_plans_with_and_without_retries_are_compared_by_expected_cost(family):
    plan = solved(family("shift_change").make(6), "strong-cyclic", 60)
    assert plan.expected_cost <= 1.1 * family("shift_change").good_cost(6)


def test_a_stock_is_not_refilled_after_each_use(family):
    plan = solved(family("apiary").make(15), "strong", 120)
    assert plan.worst_case <= 1.3 * family("apiary").good_cost(15)


def test_a_tour_does_not_come_back_for_each_stage_of_the_agenda(family):
    plan = solved(family("facade").make(20), "strong", 100)
    assert plan.worst_case <= 1.1 * family("facade").good_cost(20)


def test_a_search_presses_on_where_each_day_undoes_the_chores(family):
    plan = solved(family("nursery").make(16), "strong", 700)
    assert plan.worst_case <= 1.1 * family("nursery").good_cost(16)


def test_a_plan_does_not_count_on_a_run_of_luck(family):
    assert solved(family("rover").make(20), "strong-cyclic", 500).expected_cost < 15 * 20


def test_a_strong_plan_fills_the_cart_too(family):
    assert solved(family("picking").make(3), "strong", 100).worst_case == 51


def test_a_remedy_that_a_mishap_offers_is_taken_if_it_is_cheaper_than_starting_over(family):
    hiring = family("hiring")
    domain, problem = hiring.make(8)
    plan = solved((domain, problem), "strong-cyclic", 30)
    assert plan.expected_cost == pytest.approx(hiring.good_cost(8))
    dear = domain.replace("(total-cost) 10", "(total-cost) 100")
    assert "raise-offer" not in solved((dear, problem), "strong-cyclic", 30).to_json()


@pytest.mark.parametrize("guarantee", ["strong", "strong-cyclic"])
def test_a_set_up_is_paid_for_if_enough_jobs_gain_by_it(family, guarantee):
    domain, _ = family("payments").make(3)
    domain = domain.replace("(oneof (and) (approved))", "(approved)")
    domain = domain.replace("(oneof (and) (paid ?i))", "(paid ?i)")
    _, problem = family("payments").make(40)
    assert solved((domain, problem), guarantee, 20).cost == 25 + 40
    dear = domain.replace("(total-cost) 20", "(total-cost) 2000")
    assert solved((dear, problem), guarantee, 20).cost == 25 * 40


def test_an_action_that_only_betters_the_odds_is_no_detour(family):
    kiln = family("kiln")
    domain, problem = kiln.make(20)
    plan = solved((domain, problem), "strong-cyclic", 20)
    assert plan.expected_cost == pytest.approx(kiln.good_cost(20))
    dear = domain.replace("(total-cost) 3", "(total-cost) 300")
    assert "(dry " not in solved((dear, problem), "strong-cyclic", 20).to_json()


def test_no_plan_retries_until_a_mishap_happens(family):
    shares = [share for share in SHARES if share.name == "partial states"]
    request = request_for(rg.parse_pddl(*family("shift_change").make(6)), "strong-cyclic", ())
    plan = request.certify(extract(Portfolio(request.dead_ends(), shares).solve()))
    assert plan.expected_cost <= 1.1 * family("shift_change").good_cost(6)


def test_a_counted_load_is_made_up_before_the_trip(family):
    plan = solved(family("tugger").make(8), "strong-cyclic", 400)
    assert plan.expected_cost <= 1.1 * family("tugger").good_cost(8)


def test_one_dear_action_serves_a_whole_round(family):
    plan = solved(family("headings").make(4), "strong-cyclic", 100)
    assert plan.expected_cost <= 1.3 * family("headings").good_cost(4)


def test_a_retry_that_leaves_a_number_alone_does_not_test_it(family):
    plan = solved(family("node_drain").make(6), "strong-cyclic", 50)
    assert len(plan.steps) <= 7 * 6


def test_a_thing_that_has_yet_to_come_cannot_have_gone(family):
    assert len(solved(family("docks").make(24), "strong-cyclic", 50).steps) <= 6 * 24


def test_statistics_name_the_strategy_that_decided_and_not_one_that_bettered(family):
    plan = solved(family("matches").make(6), "strong", 100)
    first = rg.solve(rg.parse_pddl(*family("matches").make(6)), "strong", improve=0)
    assert plan.stats.strategy == first.stats.strategy


def test_errands_along_a_street_are_run_in_one_sweep():
    houses = list(range(1, 41))
    Random(1).shuffle(houses)
    domain = """(define (domain post) (:predicates (at ?h) (next ?a ?b) (served ?h))
      (:action walk :parameters (?a ?b) :precondition (and (at ?a) (or (next ?a ?b) (next ?b ?a)))
       :effect (and (not (at ?a)) (at ?b)))
      (:action ring :parameters (?h) :precondition (at ?h) :effect (oneof (served ?h) (and))))"""
    problem = f"""(define (problem street) (:domain post)
      (:objects h0 {" ".join(f"h{n}" for n in houses)})
      (:init (at h0) {" ".join(f"(next h{n - 1} h{n})" for n in houses)})
      (:goal (and {" ".join(f"(served h{n})" for n in houses)})))"""
    assert solved((domain, problem), "strong-cyclic", 20).expected_cost == pytest.approx(120)


def test_a_round_of_hundreds_of_places_is_still_a_tour():
    cells = [(x, y) for x in range(60) for y in range(60)]
    names = {cell: "c{}-{}".format(*cell) for cell in cells}
    meters = [names[cell] for cell in Random(1).sample(cells, 600)]
    roads = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in names]
    domain = """(define (domain round) (:predicates (at ?c) (road ?a ?b) (read ?c))
      (:action walk :parameters (?a ?b) :precondition (and (at ?a) (or (road ?a ?b) (road ?b ?a)))
       :effect (and (not (at ?a)) (at ?b)))
      (:action read :parameters (?c) :precondition (at ?c) :effect (oneof (read ?c) (and))))"""
    problem = f"""(define (problem town) (:domain round) (:objects {" ".join(names.values())})
      (:init (at c0-0) {" ".join(f"(road {names[a]} {names[b]})" for a, b in roads)})
      (:goal (and {" ".join(f"(read {meter})" for meter in meters)})))"""
    assert solved((domain, problem), "strong-cyclic", 600).expected_cost < 5 * len(meters)


def test_where_undoing_everything_is_a_goal_too_the_plan_still_tries_to_finish():
    tables = [f"t{number}" for number in range(30)]
    domain = """(define (domain migration)
      (:predicates (locked ?t) (busy) (moved ?t) (trusted ?t) (called-off))
      (:action lock :parameters (?t) :precondition (not (busy)) :effect (and (locked ?t) (busy)))
      (:action move :parameters (?t)
       :precondition (and (locked ?t) (not (moved ?t)) (not (called-off)))
       :effect (and (moved ?t) (not (trusted ?t))))
      (:action audit :parameters (?t)
       :precondition (and (moved ?t) (not (trusted ?t)) (not (called-off)))
       :effect (oneof (called-off) (trusted ?t)))
      (:action restore :parameters (?t) :precondition (and (locked ?t) (moved ?t))
       :effect (and (not (moved ?t)) (trusted ?t)))
      (:action unlock :parameters (?t) :precondition (and (locked ?t) (trusted ?t))
       :effect (and (not (locked ?t)) (not (busy)))))"""
    problem = f"""(define (problem all) (:domain migration) (:objects {" ".join(tables)})
      (:init {" ".join(f"(trusted {table})" for table in tables)})
      (:goal (and (not (busy))
        (or (forall (?t) (moved ?t)) (and (called-off) (forall (?t) (not (moved ?t))))))))"""
    plan = solved((domain, problem), "strong", 60)
    assert plan.worst_case <= 7 * len(tables) and len(plan.steps) <= 12 * len(tables)


def test_whole_costs_are_compared_exactly_however_large():
    domain = """(define (domain tolls) (:predicates (at ?p) (road ?a ?b))
      (:functions (total-cost) (toll ?a ?b))
      (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
       :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (toll ?a ?b)))))"""
    tolls = {"a d": 900_000_001, "a b": 300_000_000, "b c": 300_000_000, "c d": 300_000_000}
    roads = " ".join(f"(road {way}) (= (toll {way}) {toll})" for way, toll in tolls.items())
    problem = f"""(define (problem trip) (:domain tolls) (:objects a b c d) (:init (at a) {roads})
      (:goal (at d)) (:metric minimize (total-cost)))"""
    assert rg.solve(rg.parse_pddl(domain, problem), "strong", optimal=True).cost == 900_000_000


@pytest.mark.parametrize(("name", "size", "ratio"), [("brewery", 12, 1.01), ("headings", 8, 1.3)])
def test_one_dear_wait_serves_many_jobs(family, name, size, ratio):
    jobs = family(name)
    plan = solved(jobs.make(size), jobs.GUARANTEE, 400)
    assert plan.expected_cost <= ratio * jobs.good_cost(size)


def test_a_very_dear_first_plan_leaves_time_for_the_precaution(family):
    pushes = family("acl_push")
    assert solved(pushes.make(50), "strong", 600).cost == pushes.good_cost(50)
