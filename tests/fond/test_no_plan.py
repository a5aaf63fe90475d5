"""Proofs by counting a supply and by one hopeless goal: against brute force, and in counted work.

Each bound on work is about three times what the task takes.
"""

import importlib
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
import random_rules
from numeric_tasks import NumericOracle, TooLarge
from oracle import Oracle
from pddl_requests import request_for
from random_shortfalls import random_crew_task, random_stock_task
from random_tasks import random_unfair
from seeds import seeds

import regardless as rg
from regardless.core.budget import Allowance, Budget
from regardless.core.strategy import Status
from regardless.engines.decide import decide
from regardless.engines.drivers.windows import favourable
from regardless.engines.requests.opening import open_request
from regardless.fond.portfolio import PROJECTION_SHARES, SHARES, Portfolio
from regardless.objective import Objective


def refuter(name, request):
    """The strategy, if it proves by itself that there is no plan."""
    shares = [share for share in SHARES + PROJECTION_SHARES if share.name == name]
    scheduler = Portfolio(next(favourable(request)).dead_ends(), shares).scheduler
    return scheduler.winner.strategy if scheduler.advance(200_000_000) is Status.REFUTED else None


def requests(seed, task):
    return [("strong-cyclic", ()), ("strong", ()), ("strong-cyclic", random_unfair(seed, task))]


ANY_KIND = ["pool", "tank", "tanks", "clock"]


@pytest.mark.parametrize(
    ("kinds", "feeds", "rests_on"),
    [
        (ANY_KIND, ["box", "store", "loan"], lambda supply: supply.sources),
        (ANY_KIND, ["loan"], lambda supply: supply.sources and not supply.resource.takers),
        (["pool", "tank"], ["gate"], lambda supply: supply.resource.givers),
        (["pool", "tanks"], [], lambda supply: supply.is_part),
        (["clock goal"], [], lambda supply: supply.resource.takers),
        (["clock due"], [], lambda supply: supply.due),
        ([*ANY_KIND, "clock goal", "clock due"], ["box", "store", "loan", "gate"], bool),
    ],
    ids=["sources", "loans", "fillings", "parts", "limits", "deadlines", "mixed"],
)
def test_one_short_is_refuted_and_just_enough_never_is(kinds, feeds, rests_on):
    tight = 0
    for seed in seeds(30):
        proof = None
        with suppress(TooLarge):
            for amount in range(7):
                task = random_stock_task(seed, kinds, feeds, amount)
                guarantee, unfair = requests(seed, task)[seed % 3]
                oracle, last = NumericOracle(task), proof
                oracle.most = 300
                is_solvable = oracle.solvable(guarantee, unfair)
                problem = rg.parse_pddl(task.domain, task.problem)
                proof = refuter("shortage", request_for(problem, guarantee, unfair))
                if is_solvable:
                    assert proof is None, (seed, amount)
                    tight += bool(last and rests_on(last.shortage.supply))
                    break
    assert tight


def test_one_goal_and_one_agent_at_a_time_agree_with_brute_force():
    verdicts = Counter()
    for seed in seeds(150):
        task = random_crew_task(seed)
        problem, oracle = rg.parse_pddl(task.domain, task.problem), Oracle(task)
        for guarantee, unfair in requests(seed, task):
            is_solvable = oracle.solvable(guarantee, unfair)
            for name in ("one goal", "each alone"):
                is_refuted = refuter(name, request_for(problem, guarantee, unfair)) is not None
                assert not (is_refuted and is_solvable), (seed, name, guarantee, unfair)
                verdicts[name, "plan" if is_solvable else is_refuted] += 1
    assert min(verdicts.values()) > 20 and len(verdicts) == 6, verdicts


def test_one_goal_keeps_single_rules_and_refutes_no_task_that_has_a_plan():
    refuted = 0
    for seed in seeds(400):
        task = random_rules.Task(random.Random(seed))
        problem = rg.parse_pddl(*task.pddl())
        if refuter("one goal", request_for(problem, "strong")):
            refuted += 1
            assert not task.wins([task.start], 4), seed
    assert refuted > 3


RAFFLE = """(:action draw :effect (oneof (fit a) (fit b)))
  (:action work :parameters (?x) :precondition (fit ?x) :effect (done))"""
RELAY = """(:action rush :parameters (?x) :precondition (bold ?x) :effect (and (done) (out ?x)))
  (:action return :parameters (?x) :precondition (out ?x) :effect (and (not (out ?x)) (not (done))))
  (:action learn :parameters (?x) :precondition (and (done) (not (bold ?x))) :effect (fit ?x))
  (:action work :parameters (?x) :precondition (fit ?x) :effect (done))"""


@pytest.mark.parametrize("actions", [RAFFLE, RELAY], ids=["raffle", "relay"])
def test_agents_that_lose_alone_may_win_together(actions):
    problem = rg.parse_pddl(
        f"""(define (domain d) (:constants a b)
          (:predicates (fit ?x) (bold ?x) (out ?x) (done)) {actions})""",
        "(define (problem p) (:domain d) (:init (bold a)) (:goal (and (done) (not (out a)))))",
    )
    assert refuter("each alone", request_for(problem, "strong")) is None
    assert rg.solve(problem, "strong").steps


@pytest.fixture
def everyday(monkeypatch):
    """A family's task, perhaps with some text replaced, and its guarantee."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2])

    def make(name, size, old="", new=""):
        family = importlib.import_module(f"benchmarks.everyday.tuned.{name}")
        texts = family.make(size)
        assert old in "".join(texts)
        return rg.parse_pddl(*(text.replace(old, new) for text in texts)), family.GUARANTEE

    return make


@pytest.mark.parametrize(
    ("name", "size", "millions"),
    [
        ("pipettor", 48, 300),
        ("cold_chain", 18, 200),
        ("hot_cell", 12, 300),
        ("grants", 20, 1400),
        ("transfers", 16, 700),
        ("ready_mix", 24, 350),
        ("pylons", 24, 250),
    ],
)
def test_a_proof_takes_little_work(everyday, name, size, millions):
    problem, guarantee = everyday(name, size)
    budget, verdicts = Budget(), []
    with Allowance(budget, millions * 10**6):
        verdicts.append(decide(open_request(problem, Objective(guarantee), budget)))
    assert verdicts == [None]


@pytest.mark.parametrize(
    ("name", "size", "old", "new"),
    [
        ("pipettor", 6, "(= (spare) 5)", "(= (spare) 6)"),
        ("cold_chain", 3, "(export t2)", ""),
        ("hot_cell", 4, "s2 - slot", "s2 s3 - slot"),
        ("grants", 4, "(= (cash) 7)", "(= (cash) 8)"),
        ("transfers", 6, "(not (holds ?w ?b))", "(not (holds ?w ?b)) (not (locked ?b))"),
        ("ready_mix", 6, "85", "90"),
        ("pylons", 6, ") 15)", ") 16)"),
    ],
)
def test_the_mended_twin_has_a_plan_and_is_not_refuted(everyday, name, size, old, new):
    problem, guarantee = everyday(name, size, old, new)
    for strategy in ("shortage", "one goal"):
        assert refuter(strategy, request_for(problem, guarantee)) is None
    assert rg.solve(problem, guarantee, limits=rg.Limits(states=500_000)).steps


@pytest.mark.parametrize(
    ("name", "size", "words"),
    [
        (
            "pipettor",
            24,
            "(tips) and (spare) run out: the goal may need 48 of (tip-clean), and there is enough",
        ),
        ("hot_cell", 12, "may need 12, and there are at most 11 once it is too late to stock."),
        ("grants", 20, "(cash) runs out: the goal may need 100, and only 99 can be taken"),
        (
            "pylons",
            24,
            "(filed y12) alone cannot be guaranteed. For that goal: (charge ...) runs out",
        ),
    ],
)
def test_explain_names_what_is_short(everyday, name, size, words):
    assert words in rg.explain(*everyday(name, size)).summary


def test_a_shortage_of_one_kind_is_found_among_plenty_of_another():
    rota = """(define (domain rota) (:types shift nurse)
      (:predicates (free ?n - nurse) (certified ?n - nurse) (acute ?s - shift) (covered ?s - shift))
      (:action offer :parameters (?s - shift ?n - nurse)
        :precondition (and (free ?n) (imply (acute ?s) (certified ?n)))
        :effect (oneof (and) (and (covered ?s) (not (free ?n))))))"""
    objects = " ".join(f"s{n} - shift n{n} m{n} - nurse" for n in range(24))
    facts = [f"(free n{n}) (free m{n})" for n in range(24)]
    facts += ["(acute s11)", *(f"(acute s{n}) (certified n{n})" for n in range(11))]
    problem = f"""(define (problem p) (:domain rota) (:objects {objects}) (:init {" ".join(facts)})
      (:goal (forall (?s - shift) (covered ?s))))"""
    why = rg.explain(rg.parse_pddl(rota, problem), limits=rg.Limits(states=1_000_000))
    assert why.summary.endswith("may need 12, and the start has only 11 of those that will do.")
    assert why.details[-1] == "  Those that will do are (free n0), (free n1), (free n2) and 8 more."


def test_a_chain_of_levels_that_is_refilled_from_cans_is_counted():
    saw = """(define (domain saw) (:types tree can level) (:constants l0 l1 l2 - level)
      (:predicates (fuel ?l - level) (next ?a ?b - level) (full ?c - can) (down ?t - tree))
      (:action fill :parameters (?c - can) :precondition (and (full ?c) (fuel l0))
        :effect (and (not (full ?c)) (not (fuel l0)) (fuel l2)))
      (:action fell :parameters (?t - tree ?a ?b - level) :precondition (and (fuel ?b) (next ?a ?b))
        :effect (and (not (fuel ?b)) (fuel ?a) (down ?t))))"""
    objects = " ".join(f"s{n} t{n} - tree c{n} - can" for n in range(10))
    for level, is_short in (("l1", True), ("l2", False)):
        facts = f"(fuel {level}) (next l0 l1) (next l1 l2)"
        facts += "".join(f" (full c{n})" for n in range(9))
        problem = f"""(define (problem p) (:domain saw) (:objects {objects}) (:init {facts})
          (:goal (forall (?t - tree) (down ?t))))"""
        proof = refuter("shortage", request_for(rg.parse_pddl(saw, problem)))
        assert (proof is not None) == is_short
