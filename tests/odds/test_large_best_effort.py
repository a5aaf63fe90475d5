"""Best effort over partial states, which large tasks get in place of the search for the optimum."""

import pytest
from odds_oracle import plan_figures, table_of
from oracle import Oracle
from random_tasks import random_task
from seeds import seeds

import regardless as rg
from regardless.engines import best_effort, decide
from regardless.engines.drivers import guarantee_first
from regardless.plan.text import summary_line


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(best_effort, "EXACT_WORK", 0)


@pytest.fixture
def as_if_slow(monkeypatch):
    """The first search for a guarantee meets a dead end, and is cut off."""
    first_result, calls = decide.first_result, []

    def cut_off(request):
        calls.append(request.objective.guarantee)
        if len(calls) == 1:
            request.dead_ends().declare(request.dynamics.start)
            request.budget.spend(guarantee_first.FIRST_TRY)
        return first_result(request)

    monkeypatch.setattr(decide, "first_result", cut_off)
    return calls


def crates(count, actions=""):
    """Lifting a crate may ruin it, rarely if it was strapped first."""
    objects = " ".join(f"c{n}" for n in range(count))
    return rg.parse_pddl(
        f"""(define (domain crates) (:predicates (up ?c) (ruined ?c) (strapped ?c) (marked ?c))
          (:action heave :parameters (?c) :precondition (and (not (up ?c)) (not (ruined ?c)))
            :effect (probabilistic 0.7 (up ?c) 0.3 (ruined ?c)))
          (:action strap :parameters (?c) :effect (and (strapped ?c) (oneof (marked ?c) (and))))
          (:action wipe :parameters (?c) :precondition (marked ?c) :effect (not (strapped ?c)))
          (:action hoist :parameters (?c)
            :precondition (and (strapped ?c) (not (up ?c)) (not (ruined ?c)))
            :effect (probabilistic 0.99 (up ?c) 0.01 (ruined ?c))) {actions})""",
        f"""(define (problem p) (:domain crates) (:objects {objects})
          (:init) (:goal (forall (?c) (up ?c))))""",
    )


def test_random_tasks_get_true_figures_or_a_true_verdict(as_if_large):
    kinds = set()
    for seed in seeds(300):
        task = random_task(seed)
        oracle = Oracle(task)
        if len(oracle.graph) > 150:
            continue
        problem = rg.parse_pddl(task.domain, task.problem)
        try:
            best = rg.solve(problem, "best-effort", optimal=True)
        except rg.NoPlan:
            kinds.add("lost")
            with pytest.raises(rg.NoPlan):
                rg.solve(problem, "best-effort")
            continue
        plan = rg.solve(problem, "best-effort")
        kinds.add(plan.guarantee)
        assert (plan.guarantee == "best-effort") == (best.guarantee == "best-effort"), seed
        chance, _ = plan_figures(oracle, table_of(oracle), plan)
        assert plan.probability == pytest.approx(chance), seed
        assert 0 < chance <= best.probability + 1e-9, seed
    assert {"lost", "best-effort"} < kinds


def test_the_smaller_risk_is_taken_every_time_and_giving_up_names_its_cause(as_if_large):
    plan = rg.solve(crates(25), "best-effort")
    assert plan.probability == pytest.approx(0.99**25) and len(plan.steps) == 50
    assert "if not (up c7) and (ruined c7): give up" in str(plan)


def test_improve_goes_on_from_a_hasty_plan_to_the_highest_chance(as_if_large, monkeypatch):
    monkeypatch.setattr(best_effort, "TURN", 1)
    monkeypatch.setattr(best_effort, "PATIENCE", -1)
    monkeypatch.setattr(best_effort, "RECHOOSING_WORK", 0)
    assert rg.solve(crates(3), "best-effort").stats.strategy == "hasty best effort"
    assert rg.solve(crates(3), "best-effort", improve=60).probability == pytest.approx(0.99**3)


def test_a_risk_that_is_run_again_and_again_is_rechosen(as_if_large, monkeypatch):
    monkeypatch.setattr(best_effort, "TURN", 1)
    monkeypatch.setattr(best_effort, "PATIENCE", -1)
    problem = rg.parse_pddl(
        """(define (domain fishing) (:predicates (weeds) (fish) (line))
          (:action cast :precondition (and (line) (not (weeds)))
            :effect (probabilistic 0.01 (fish) 0.99 (weeds)))
          (:action yank :precondition (weeds)
            :effect (and (not (weeds)) (probabilistic 0.1 (not (line)))))
          (:action tease :precondition (weeds)
            :effect (probabilistic 0.499 (not (weeds)) 0.001 (not (line)))))""",
        "(define (problem p) (:domain fishing) (:init (line)) (:goal (fish)))",
    )
    best = rg.solve(problem, "best-effort", optimal=True).probability
    assert rg.solve(problem, "best-effort").probability == pytest.approx(best)
    monkeypatch.setattr(best_effort, "RECHOOSING_WORK", 0)
    assert rg.solve(problem, "best-effort").probability < best / 2


def test_choices_that_change_nothing_leave_the_odds_as_they_are():
    problem = rg.parse_pddl(
        """(define (domain lamps) (:constants l0 l1 l2 l3 l4 l5 l6 l7) (:predicates (lit ?l) (used))
          (:action flash :precondition (not (used))
            :effect (and (used) (not (lit l0)) (forall (?l) (probabilistic 0.5 (lit ?l)))))
          (:action match :precondition (not (used))
            :effect (and (used) (probabilistic 0.3 (lit l7)))))""",
        """(define (problem p) (:domain lamps) (:goal (forall (?l) (lit ?l)))
          (:init (lit l0) (lit l1) (lit l2) (lit l3) (lit l4) (lit l5) (lit l6)))""",
    )
    assert rg.solve(problem, "best-effort", optimal=True).probability == pytest.approx(0.3)


def test_a_guarantee_that_is_slow_to_find_still_wins(as_if_slow):
    careful = "(:action winch :parameters (?c) :precondition (marked ?c) :effect (up ?c))"
    assert rg.solve(crates(3, careful), "best-effort").guarantee == "strong-cyclic"


def test_a_chance_is_secured_before_a_slow_proof(as_if_slow):
    assert "stopped before" not in summary_line(rg.solve(crates(3), "best-effort"))
    assert as_if_slow == ["strong-cyclic", "best-effort", "strong-cyclic"]


def test_a_limit_keeps_the_chance_and_says_what_is_open(as_if_slow, monkeypatch):
    first_result = decide.first_result

    def undecided(request):
        if len(as_if_slow) == 2:
            raise request.budget.give_up("seconds", "the time limit")
        return first_result(request)

    monkeypatch.setattr(decide, "first_result", undecided)
    plan = rg.solve(crates(3), "best-effort")
    assert plan.probability == pytest.approx(0.99**3) and plan.is_guarantee_open
    assert "stopped before a guaranteed plan was found or ruled out" in summary_line(plan)
