"""Tasks with one thing too few are refuted, and tasks with many to spare are solved."""

from collections import Counter

import pytest
from oracle import Oracle
from pddl_requests import request_for
from random_tasks import random_supply_task, random_task, random_task_with_two_pools, random_unfair
from seeds import seeds

import regardless as rg
from regardless.core.strategy import Status
from regardless.fond.controller.extraction import extract
from regardless.fond.portfolio import SHARES, Portfolio

FUSES = """(define (domain fuses) (:types circuit fuse)
  (:predicates (spare ?f - fuse) (fitted ?c - circuit) (blown ?c - circuit) (live ?c - circuit))
  (:action fit :parameters (?f - fuse ?c - circuit) :precondition (and (spare ?f) (not (fitted ?c)))
    :effect (and (not (spare ?f)) (fitted ?c)))
  (:action try :parameters (?c - circuit) :precondition (and (fitted ?c) (not (blown ?c)))
    :effect (oneof (live ?c) (and (blown ?c) (not (fitted ?c)))))
  (:action retry :parameters (?c - circuit) :precondition (and (fitted ?c) (blown ?c))
    :effect (live ?c)))"""
DESKS = """(define (domain desks) (:types person desk)
  (:predicates (taken ?d - desk) (sits ?p - person ?d - desk))
  (:action sit :parameters (?p - person ?d - desk) :precondition (not (taken ?d))
    :effect (oneof (and) (and (taken ?d) (sits ?p ?d))))
  (:action leave :parameters (?p - person ?d - desk) :precondition (sits ?p ?d)
    :effect (and (not (taken ?d)) (not (sits ?p ?d)))))"""
FORM = """(define (domain form) (:types field)
  (:predicates (has-prompt ?f - field) (filled ?f - field) (vague ?f - field) (quit) (closed))
  (:action ask :parameters (?f - field)
    :precondition (and (has-prompt ?f) (not (filled ?f)) (not (vague ?f)) (not (quit)))
    :effect (oneof (filled ?f) (vague ?f) (quit) (and)))
  (:action clear-up :parameters (?f - field) :precondition (vague ?f) :effect (not (vague ?f)))
  (:action hand-over :precondition (quit) :effect (closed))
  (:action submit :precondition (forall (?f - field) (filled ?f)) :effect (closed)))"""

HOTLINE = """(define (domain hotline) (:types line slot)
  (:predicates (polled ?l - line) (free ?s - slot) (holds ?s - slot ?l - line) (answered ?l - line))
  (:action poll :parameters (?l - line ?s - slot) :precondition (and (not (polled ?l)) (free ?s))
    :effect (and (polled ?l) (oneof (and) (and (not (free ?s)) (holds ?s ?l)))))
  (:action answer :parameters (?l - line ?s - slot)
    :precondition (and (holds ?s ?l) (forall (?k - line) (polled ?k)))
    :effect (and (answered ?l) (free ?s) (not (holds ?s ?l))
      (forall (?k - line) (not (polled ?k)))))
  (:action idle :precondition (forall (?k - line) (polled ?k))
    :effect (forall (?k - line) (not (polled ?k)))))"""


def each(template, count):
    return " ".join(template.format(n=n) for n in range(count))


def problem(domain, objects, init, goal):
    name = domain.split()[2].rstrip(")")
    text = (
        f"(define (problem p) (:domain {name}) (:objects {objects}) (:init {init}) (:goal {goal}))"
    )
    return rg.parse_pddl(domain, text)


def fuses(circuits, spares):
    objects = f"{each('c{n}', circuits)} - circuit {each('f{n}', spares)} - fuse"
    return problem(
        FUSES, objects, each("(spare f{n})", spares), "(forall (?c - circuit) (live ?c))"
    )


def desks(people, count):
    objects = f"{each('p{n}', people)} - person {each('d{n}', count)} - desk"
    return problem(DESKS, objects, "", "(forall (?p - person) (exists (?d - desk) (sits ?p ?d)))")


def counted_fuses(circuits, spares, need="(> (left) 0)", use="(decrease (left) 1)"):
    domain = FUSES.replace("(spare ?f - fuse)", "").replace("?f - fuse ", "")
    domain = domain.replace("(not (spare ?f))", use).replace("(spare ?f)", need)
    domain = domain.replace("(:action fit", "(:functions (left) (used)) (:action fit")
    init, goal = f"(= (left) {spares}) (= (used) 0)", "(forall (?c - circuit) (live ?c))"
    return problem(domain, f"{each('c{n}', circuits)} - circuit", init, goal)


def capped_fuses(circuits, spares):
    return counted_fuses(circuits, spares, "(<= (+ (used) 1) (left))", "(increase (used) 1)")


def returns(orders, supply):
    """Half of the supply is goods, and the rest is cash, with 10 over that pays for nothing."""
    domain = """(define (domain returns) (:types order unit) (:functions (cash))
      (:predicates (stocked ?u - unit) (settled ?o - order))
      (:action replace :parameters (?o - order ?u - unit) :precondition (stocked ?u)
        :effect (and (not (stocked ?u)) (settled ?o)))
      (:action refund :parameters (?o - order) :precondition (>= (cash) 20)
        :effect (oneof (and) (and (decrease (cash) 20) (settled ?o)))))"""
    goods = supply // 2
    objects = f"{each('o{n}', orders)} - order {each('u{n}', goods)} - unit"
    init = f"{each('(stocked u{n})', goods)} (= (cash) {20 * (supply - goods) + 10})"
    return problem(domain, objects, init, "(forall (?o - order) (settled ?o))")


def form(fields, prompts):
    return problem(
        FORM, f"{each('f{n}', fields)} - field", each("(has-prompt f{n})", prompts), "(closed)"
    )


def hotline(lines, slots):
    """One call is answered in each round, and every line may bring one."""
    objects = f"{each('l{n}', lines)} - line {each('s{n}', slots)} - slot"
    goal = "(forall (?l - line) (answered ?l))"
    return problem(HOTLINE, objects, each("(free s{n})", slots), goal)


def alone(name, task, guarantee="strong-cyclic", unfair=()):
    shares = [share for share in SHARES if share.name == name]
    request = request_for(task, guarantee, unfair)
    scheduler = Portfolio(request.dead_ends(), shares).scheduler
    status = scheduler.advance(50_000_000)
    if status is Status.SOLVED:
        request.certify(extract(scheduler.winner.strategy.plan()))
    return status


@pytest.mark.parametrize(
    ("name", "make", "size", "enough"),
    [
        ("shortage", fuses, 12, 24),
        ("shortage", counted_fuses, 12, 24),
        ("shortage", capped_fuses, 12, 24),
        ("shortage", desks, 12, 12),
        ("shortage", returns, 12, 12),
        ("bad luck", form, 30, 30),
    ],
)
def test_one_short_is_refuted_and_just_enough_is_not(name, make, size, enough):
    assert alone(name, make(size, enough - 1)) is Status.REFUTED
    assert alone(name, make(size, enough)) is Status.FAILED


def test_a_queue_that_may_overflow_is_refuted_however_long_it_is():
    assert alone("attrition", hotline(3, 40)) is Status.REFUTED
    assert alone("attrition", hotline(2, 4)) is Status.FAILED
    assert rg.solve(hotline(2, 4)).guarantee == "strong-cyclic"


def test_attrition_agrees_with_brute_force():
    refuted = 0
    for seed in seeds(150):
        task = (random_supply_task if seed % 5 == 0 else random_task)(seed)
        parsed, oracle = rg.parse_pddl(task.domain, task.problem), Oracle(task)
        for unfair in ((), random_unfair(seed, task)):
            if alone("attrition", parsed, unfair=unfair) is Status.REFUTED:
                assert not oracle.solvable("strong-cyclic", unfair), (seed, unfair)
                refuted += 1
    assert refuted > 10


def test_counting_and_leaving_objects_out_agree_with_brute_force():
    verdicts = Counter()
    for seed in seeds(45):
        task = random_supply_task(seed)
        parsed, oracle = rg.parse_pddl(task.domain, task.problem), Oracle(task)
        for unfair in ((), random_unfair(seed, task)):
            wrong = Status.REFUTED if oracle.solvable("strong-cyclic", unfair) else Status.SOLVED
            for name in ("shortage", "bad luck", "few objects"):
                status = alone(name, parsed, unfair=unfair)
                assert status is not wrong, (seed, name, unfair)
                verdicts[name, status] += 1
    assert verdicts["shortage", Status.REFUTED] > 10
    assert verdicts["bad luck", Status.REFUTED] and verdicts["few objects", Status.SOLVED]


def test_counting_two_pools_as_one_agrees_with_brute_force():
    refuted = 0
    for seed in seeds(60):
        task = random_task_with_two_pools(seed)
        if alone("shortage", rg.parse_pddl(task.domain, task.problem)) is Status.REFUTED:
            assert not Oracle(task).solvable(), seed
            refuted += 1
    assert refuted > 5


def test_a_plan_for_one_of_a_fleet_serves_the_whole_fleet():
    domain = """(define (domain fleet) (:types van parcel)
      (:predicates (ready ?v - van) (loaded ?p - parcel ?v - van) (sent ?p - parcel))
      (:action load :parameters (?v - van ?p - parcel) :precondition (ready ?v)
        :effect (and (not (ready ?v)) (loaded ?p ?v)))
      (:action drive :parameters (?v - van ?p - parcel) :precondition (loaded ?p ?v)
        :effect (oneof (and) (and (ready ?v) (sent ?p) (not (loaded ?p ?v))))))"""
    objects = f"{each('v{n}', 8)} - van {each('p{n}', 6)} - parcel"
    fleet = problem(domain, objects, each("(ready v{n})", 8), "(forall (?p - parcel) (sent ?p))")
    assert alone("few objects", fleet) is Status.SOLVED


def test_explain_names_what_runs_out_and_how_much_is_needed():
    why = rg.explain(fuses(6, 11))
    assert why.kind == "shortage"
    assert why.summary == "(spare ...) runs out: the goal may need 12, and the start has only 11."
    assert "may need 5, and the start has only 4" in rg.explain(desks(5, 4)).summary


def test_explain_names_both_of_two_pools():
    assert "only 11: 6 from (cash) and 5 from (stocked ...)" in rg.explain(returns(12, 11)).summary


def test_explain_blames_the_stock_and_not_the_flag_that_passes_it_on():
    domain = """(define (domain taps) (:types hole tap)
      (:predicates (spare ?t - tap) (fitted) (tapped ?h - hole))
      (:action fit :parameters (?t - tap) :precondition (and (spare ?t) (not (fitted)))
        :effect (and (not (spare ?t)) (fitted)))
      (:action cut :parameters (?h - hole) :precondition (fitted)
        :effect (and (tapped ?h) (oneof (and) (not (fitted))))))"""
    objects = f"{each('h{n}', 8)} - hole {each('t{n}', 7)} - tap"
    task = problem(domain, objects, each("(spare t{n})", 7), "(forall (?h - hole) (tapped ?h))")
    assert rg.explain(task).facts == ("(spare ...)",)


def test_explain_says_how_many_levels_are_lacking():
    domain = """(define (domain crawl) (:types place level)
      (:predicates (at ?p - place) (road ?p ?q - place) (charge ?l - level) (below ?l ?m - level))
      (:action go :parameters (?p ?q - place ?l ?m - level)
        :precondition (and (at ?p) (road ?p ?q) (charge ?m) (below ?l ?m))
        :effect (oneof (and) (and (not (at ?p)) (at ?q) (not (charge ?m)) (charge ?l)))))"""
    roads = " ".join(f"(road p{n} p{n + 1})" for n in range(8))
    levels = " ".join(f"(below l{n} l{n + 1})" for n in range(5))
    objects = f"{each('p{n}', 9)} - place {each('l{n}', 6)} - level"
    task = problem(domain, objects, f"{roads} {levels} (at p0) (charge l5)", "(at p8)")
    assert rg.explain(task).summary.startswith(
        "(charge ...) runs out: there would be a plan with 3 more levels"
    )


TROLLEY = """(define (domain trolley) (:types cell)
  (:predicates (at ?c - cell) (adj ?a ?b - cell) (busy ?c - cell) (socket ?c - cell) (full) (got))
  (:action move :parameters (?a ?b - cell) :precondition (and (at ?a) (adj ?a ?b) (not (busy ?b)))
    :effect (and (not (at ?a)) (at ?b) (busy ?b) (not (busy ?a))))
  (:action grab :precondition (and (at far) (full)) :effect (and (not (full)) (oneof (got) (and))))
  (:action charge :parameters (?c - cell) :precondition (and (at ?c) (socket ?c))
    :effect (full)))"""


@pytest.mark.parametrize(
    ("left_out", "slip"),
    [
        ("(socket home)", "The action charge can never apply: it needs (socket ?c)"),
        ("(not (busy ?a))", "and no action deletes (busy ...)"),
    ],
)
def test_explain_names_a_slip_whose_mending_gives_a_plan(left_out, slip):
    domain = TROLLEY.replace("(:predicates", "(:constants far - cell) (:predicates")
    init = "(at home) (busy home) (full) (socket home) (adj home far) (adj far home)"
    parts = domain, "home - cell", init, "(and (got) (at home))"
    assert rg.explain(problem(*parts)).kind == "has a plan"
    assert slip in rg.explain(problem(*(part.replace(left_out, "") for part in parts))).summary


def test_explain_names_the_one_object_that_lacks_a_fact():
    assert rg.explain(form(6, 5)).summary.startswith(
        "Every field but f5 has a fact (has-prompt ...)"
    )
