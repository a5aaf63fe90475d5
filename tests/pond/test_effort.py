"""The cost of plans with a hidden state, and the counted work of finding them."""

import importlib
import random
import runpy
from math import log2
from pathlib import Path

import pytest

import regardless as rg
from regardless.bdd.order import ordered_groups
from regardless.core.budget import Budget
from regardless.objective import Objective
from regardless.solvers.pipeline import solve_within

FAMILIES = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "partial_families.py"))


def task(predicates, actions, count, init, goal, metric=""):
    return rg.parse_pddl(
        f"""(define (domain d) (:constants {each("x{0}", count)}) (:predicates {predicates})
          (:functions (total-cost)) {actions})""",
        f"(define (problem p) (:domain d) (:init {init}) (:goal {goal}) {metric})",
    )


def each(pattern, count):
    return " ".join(pattern.format(n, n + 1) for n in range(count))


def solved(problem, guarantee="strong-cyclic"):
    budget = Budget()
    return solve_within(problem, Objective(guarantee), budget), budget.work


@pytest.mark.parametrize(
    ("family", "millions"),
    [("boxes", 9), ("wires", 12), ("locks", 2), ("cards", 20), ("repairs", 40), ("doses", 40)],
)
def test_the_work_for_a_family(family, millions):
    _, work = solved(rg.parse_pddl(*FAMILIES[family](20, False)))
    assert work < millions * 10**6


def test_a_cut_cable_is_found_by_halving():
    actions = """
      (:derived (dead ?x) (or (cut ?x) (exists (?y) (and (feeds ?y ?x) (dead ?y)))))
      (:action meter :parameters (?x) :observe (dead ?x))
      (:action splice :parameters (?x) :precondition (cut ?x) :effect (fixed))"""
    init = each("(feeds x{0} x{1})", 31) + f"(oneof {each('(cut x{0})', 32)})"
    plan, _ = solved(task("(cut ?x) (dead ?x) (feeds ?x ?y) (fixed)", actions, 32, init, "(fixed)"))
    assert plan.worst_case == log2(32) + 1


def test_a_test_that_takes_several_actions_is_used_for_halving():
    actions = """
      (:action check-out :parameters (?x ?y) :precondition (at ?x)
        :effect (and (not (at ?x)) (at ?y)))
      (:action build :parameters (?x) :precondition (at ?x)
        :effect (and (not (red)) (forall (?y) (when (and (has ?x ?y) (bad ?y)) (red)))))
      (:action read :observe (red))
      (:action revert :parameters (?x) :precondition (bad ?x) :effect (fixed))"""
    init = " ".join(f"(has x{late} x{early})" for late in range(32) for early in range(late + 1))
    init += f"(at x0) (oneof {each('(bad x{0})', 32)})"
    plan, _ = solved(
        task("(at ?x) (has ?x ?y) (bad ?x) (red) (fixed)", actions, 32, init, "(fixed)")
    )
    assert plan.worst_case == 3 * log2(32) + 1


SWITCH = """(:action switch :parameters (?x ?y) :precondition (at ?x)
  :effect (and (not (at ?x)) (at ?y) (not (ready))))"""
CLIP = """(:action attach :parameters (?x) :precondition (free) :effect (and (not (free)) (at ?x)))
  (:action detach :parameters (?x) :precondition (at ?x)
    :effect (and (free) (not (at ?x)) (not (ready))))"""
WALK = SWITCH.replace(":precondition (at ?x)", ":precondition (and (at ?x) (next ?x ?y))")
LOAD = """(:action load :parameters (?x) :effect (and (not (ready)) (not (red))
  (forall (?y) (when (and (has ?x ?y) (bad ?y)) (red)))))"""
SHOWS = "(and (at ?x) (has ?x ?y) (bad ?y))"
WARM = "(:action warm-up :effect (ready))"
RULE = f"{WARM} (:derived (red) (exists (?x ?y) {SHOWS}))"
NEGATED = f"{WARM} (:derived (red) (forall (?x ?y) (not {SHOWS})))"
NESTED = f"""{WARM} (:derived (sick ?x) (exists (?y) (and (has ?x ?y) (bad ?y))))
  (:derived (red) (and (ready) (exists (?x) (and (at ?x) (sick ?x)))))"""
EFFECT = f"(:action run :effect (and (ready) (not (red)) (forall (?x ?y) (when {SHOWS} (red)))))"


@pytest.mark.parametrize(
    ("aiming", "showing", "moves"),
    [
        (SWITCH, RULE, 6),  # among the last four suspects, one move is wasted
        (SWITCH, NEGATED, 6),
        (SWITCH, NESTED, 5),
        (SWITCH, EFFECT, 5),
        (CLIP, RULE, 10),
        (WALK, RULE, 31),
        (LOAD, WARM, 5),
    ],
    ids=["rule", "negated", "nested", "effect", "probe", "walk", "prepared in between"],
)
def test_a_sensor_is_set_up_for_halving(aiming, showing, moves):
    actions = f"""{aiming} {showing} (:action read :precondition (ready) :observe (red))
      (:action mend :parameters (?x) :precondition (bad ?x) :effect (fixed))"""
    init = " ".join(f"(has x{late} x{early})" for late in range(32) for early in range(late + 1))
    init += each("(next x{0} x{1}) (next x{1} x{0})", 31)
    init += f"(at x31) (oneof {each('(bad x{0})', 32)})"
    predicates = "(at ?x) (next ?x ?y) (has ?x ?y) (bad ?x) (sick ?x) (free) (ready) (red) (fixed)"
    plan, work = solved(task(predicates, actions, 32, init, "(fixed)"))
    assert plan.worst_case <= moves + 2 * log2(32) + 1
    assert work < 40 * 10**6


def test_questions_that_need_preparing_are_asked_once_each():
    actions = """
      (:derived (sound) (forall (?x) (not (bad ?x))))
      (:action open :parameters (?x) :effect (and (forall (?y) (not (page ?y))) (page ?x)))
      (:action ask :parameters (?x) :precondition (page ?x) :observe (bad ?x))
      (:action mend :parameters (?x) :precondition (bad ?x) :effect (not (bad ?x)))
      (:action close :precondition (sound) :effect (done))"""
    init = each("(unknown (bad x{0}))", 16) + f"(or {each('(bad x{0})', 16)})"
    plan, work = solved(task("(bad ?x) (page ?x) (sound) (done)", actions, 16, init, "(done)"))
    assert plan.worst_case <= 3 * 16 + 1
    assert len(plan.steps) <= 6 * 16
    assert work < 15 * 10**6


@pytest.mark.parametrize(("price", "cost"), [(15, 15 + 2 * 24), (1500, 9 * 24)])
def test_a_tool_is_fetched_once_if_it_pays(price, cost):
    actions = f"""
      (:action look :parameters (?x) :observe (ok ?x) :effect (increase (total-cost) 1))
      (:action fetch :effect (and (tool) (increase (total-cost) {price})))
      (:action file :parameters (?x) :precondition (not (ok ?x))
        :effect (and (ok ?x) (increase (total-cost) 8)))
      (:action grind :parameters (?x) :precondition (and (tool) (not (ok ?x)))
        :effect (and (ok ?x) (increase (total-cost) 1)))"""
    init, goal = each("(unknown (ok x{0}))", 24), "(forall (?x) (ok ?x))"
    problem = task("(ok ?x) (tool)", actions, 24, init, goal, "(:metric minimize (total-cost))")
    assert solved(problem, "strong")[0].cost == cost


def test_the_cheap_sensor_and_the_cheap_repair_are_chosen():
    actions = """
      (:action renew :parameters (?x) :effect (and (ok ?x) (increase (total-cost) 100)))
      (:action scan :parameters (?x) :effect (increase (total-cost) 20) :observe (wet ?x))
      (:action feel :parameters (?x) :effect (increase (total-cost) 1) :observe (wet ?x))
      (:action dry :parameters (?x) :precondition (wet ?x)
        :effect (and (ok ?x) (increase (total-cost) 3)))
      (:action oil :parameters (?x) :precondition (not (wet ?x))
        :effect (and (ok ?x) (increase (total-cost) 3)))"""
    init, goal = each("(unknown (wet x{0}))", 20), "(forall (?x) (ok ?x))"
    plan, _ = solved(
        task("(wet ?x) (ok ?x)", actions, 20, init, goal, "(:metric minimize (total-cost))")
    )
    assert plan.cost == 4 * 20


@pytest.mark.parametrize("count", [64, 128])
def test_suspects_are_halved_whichever_search_wins_and_not_all_renewed(count):
    actions = """
      (:action renew-all :effect (and (forall (?x) (not (bad ?x))) (increase (total-cost) 30)))
      (:action look :parameters (?x) :effect (increase (total-cost) 1) :observe (bad ?x))
      (:action mend :parameters (?x) :precondition (bad ?x)
        :effect (and (not (bad ?x)) (increase (total-cost) 1)))
      (:action sweep :parameters (?x) :effect (increase (total-cost) 1) :observe (near ?x))
      (:derived (near ?x) (exists (?y) (and (covers ?x ?y) (bad ?y))))"""
    init = " ".join(f"(covers x{late} x{early})" for late in range(count) for early in range(late))
    init += f"(oneof {each('(bad x{0})', count)})"
    predicates, goal = "(bad ?x) (near ?x) (covers ?x ?y)", "(forall (?x) (not (bad ?x)))"
    metric = "(:metric minimize (total-cost))"
    plan, _ = solved(task(predicates, actions, count, init, goal, metric))
    assert plan.cost == log2(count) + 1


def test_the_likely_retry_is_chosen():
    actions = """
      (:action pinch :effect (probabilistic 0.05 (held)))
      (:action grasp :effect (probabilistic 0.95 (held)))
      (:action poke :effect (probabilistic 0.1 (held)))
      (:action look :observe (held))"""
    plan, _ = solved(task("(held)", actions, 1, "", "(held)"))
    assert plan.trusted == ("(grasp)",)


def test_a_few_worlds_under_one_large_effect():
    rng, rules = random.Random(0), []
    for route in range(8):
        place = (0, 0, 0)
        for _ in range(50):
            axis = rng.randrange(3)
            after = (*place[:axis], (place[axis] + rng.randint(1, 11)) % 12, *place[axis + 1 :])
            here = " ".join(f"({name} x{n})" for name, n in zip("abc", place, strict=True))
            old, new = (f"({'abc'[axis]} x{each[axis]})" for each in (place, after))
            if not any(rule.startswith(f"(when (and (route x{route}) {here})") for rule in rules):
                rules.append(f"(when (and (route x{route}) {here}) (and (not {old}) {new}))")
            place = after
    actions = f"""(:action wait :effect (and (waited) {" ".join(rules)}))
      (:action look :parameters (?x) :observe (a ?x))
      (:action film :parameters (?x) :precondition (and (waited) (a ?x)) :effect (done))"""
    init = f"(a x0) (b x0) (c x0) (oneof {each('(route x{0})', 8)})"
    problem = task("(route ?x) (a ?x) (b ?x) (c ?x) (waited) (done)", actions, 12, init, "(done)")
    assert rg.solve(problem, limits=rg.Limits(memory_mb=200)).guarantee == "strong"


def test_slips_are_looked_at_before_they_pile_up():
    actions = """
      (:action go :parameters (?x ?y) :precondition (and (at ?x) (next ?x ?y))
        :effect (and (not (at ?x)) (at ?y)))
      (:action push :parameters (?x) :precondition (at ?x) :effect (oneof (and) (moved ?x)))
      (:action check :parameters (?x) :precondition (at ?x) :observe (moved ?x))
      (:action look :parameters (?x) :precondition (and (at ?x) (moved ?x)) :observe (cat ?x))
      (:action lift :parameters (?x) :precondition (and (at ?x) (moved ?x) (cat ?x))
        :effect (and (held) (not (cat ?x))))"""
    init = (
        each("(next x{0} x{1}) (next x{1} x{0})", 31) + f"(at x0) (oneof {each('(cat x{0})', 32)})"
    )
    predicates = "(at ?x) (next ?x ?y) (moved ?x) (cat ?x) (held)"
    _, work = solved(task(predicates, actions, 32, init, "(and (held) (at x0))"))
    assert work < 40 * 10**6


@pytest.fixture
def everyday(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])

    def solve(name, size):
        """The plan's cost over that of a good one, and the work in millions."""
        family = importlib.import_module(f"benchmarks.everyday.tuned.{name}")
        plan, work = solved(rg.parse_pddl(*family.make(size)), family.GUARANTEE)
        return plan.cost / family.good_cost(size), work / 10**6

    return solve


def test_a_dear_action_that_serves_many_goals_is_used_and_the_result_saved_once(everyday):
    assert everyday("switch_template", 48)[0] == 1


@pytest.mark.parametrize(("name", "size"), [("expo_hall", 5), ("archive_boxes", 12)])
def test_suspects_are_tested_before_the_agent_walks_away_from_them(everyday, name, size):
    assert everyday(name, size)[0] <= 1.1


def test_commits_are_bisected(everyday):
    cost, millions = everyday("git_bisect", 64)
    assert cost == 1
    assert millions < 100


def test_no_question_is_asked_again_after_a_correction(everyday):
    cost, millions = everyday("helpdesk", 24)
    assert cost <= 99 / 76  # each is asked once; the good plan resets the router instead
    assert millions < 10


def test_things_are_put_back_in_an_order_that_works(everyday):
    assert everyday("archive_boxes", 12)[1] < 25


def test_no_work_goes_into_a_join_that_would_need_an_observation(everyday):
    assert everyday("led_wall", 6)[1] < 25


def test_an_action_that_is_needed_once_is_not_repeated_for_each_goal(everyday):
    assert everyday("solar_restart", 12)[0] <= 1.2


def test_a_constraint_over_many_things_does_not_part_the_atoms_of_each():
    things = [[thing, 20 + thing, 40 + thing] for thing in range(20)]
    moves = [link for off, on, busy in things for link in ([off, on], [off, busy], [busy, on])]
    (order,) = ordered_groups(list(range(60)), [list(range(40))], moves, Budget())
    assert sorted(sorted(order[at : at + 3]) for at in range(0, 60, 3)) == things
