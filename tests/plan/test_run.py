import pickle
from random import Random

import pytest
from oracle import Oracle, text
from random_tasks import random_task

import regardless as rg
from regardless.plan.file import plan_from_json

DOMAIN = """(define (domain hall) (:predicates (at ?p) (next ?p ?q) (lit))
  (:action walk :parameters (?p ?q) :precondition (and (at ?p) (next ?p ?q))
    :effect (oneof (and (not (at ?p)) (at ?q)) (and))))"""
PROBLEM = """(define (problem p) (:domain hall) (:objects a b c d)
  (:init (at a) (next a b) (next b c)) (:goal (at c)))"""


@pytest.fixture
def plan():
    return plan_from_json(rg.solve(rg.parse_pddl(DOMAIN, PROBLEM)).to_json())


def test_a_loaded_plan_follows_its_branches(plan):
    run, actions = plan.start(), []
    for place in "abbc":
        actions.append(run.action)
        run.observe({f"(at {place})"})
    assert actions == ["(walk a b)", "(walk a b)", "(walk b c)", "(walk b c)"]
    assert run.done and run.action is None
    with pytest.raises(rg.OffPlan, match="done"):
        run.observe({"(at c)"})


def test_a_run_rejoins_from_any_covered_state(plan):
    run = plan.start({"(at b)"})
    assert run.action == "(walk b c)"
    run.observe({"(at a)"})
    assert run.action == "(walk a b)"
    run.observe({"(at c)"})
    assert run.done and plan.start({"(at c)"}).done


def test_a_state_that_is_not_covered_is_refused_and_changes_nothing(plan):
    run = plan.start({"(at b)"})
    with pytest.raises(rg.OffPlan, match=r"after \(walk b c\).*\(at d\)"):
        run.observe({"(at d)"})
    assert run.action == "(walk b c)"
    with pytest.raises(rg.OffPlan):
        plan.start(set())


@pytest.mark.parametrize(
    "atoms",
    [["( AT  b )"], {("at", "b")}, {"(at b)": True, "(at c)": False}, {"(at b)", "(not (at c))"}],
)
def test_atoms_may_be_spelled_in_several_ways(plan, atoms):
    assert plan.start(atoms).action == "(walk b c)"


@pytest.mark.parametrize("atoms", ["(at b)", {"at b"}, None, [3]])
def test_other_observations_are_bad_input(plan, atoms):
    with pytest.raises(rg.BadProblem, match="true atoms"):
        plan.start().observe(atoms)


def test_a_plan_that_has_run_still_pickles(plan):
    plan.start({"(at b)"})
    assert pickle.loads(pickle.dumps(plan)).start({"(at b)"}).action == "(walk b c)"


def test_from_any_reachable_state_a_run_is_refused_or_ends_at_a_goal():
    ended = 0
    for seed in range(120):
        task, rng = random_task(seed), Random(seed)
        oracle = Oracle(task)
        if not oracle.solvable():
            continue
        plan = plan_from_json(rg.solve(rg.parse_pddl(task.domain, task.problem)).to_json())
        for state in list(oracle.graph)[:20]:
            try:
                run = plan.start(set(map(text, state)))
            except rg.OffPlan:
                assert state != task.initial and not oracle.is_goal(state), seed
                continue
            assert run.done == oracle.is_goal(state), seed
            while not run.done:
                state = rng.choice(list(oracle.outcomes(run.action, state)))
                run.observe(set(map(text, state)))
            assert oracle.is_goal(state), seed
            ended += 1
    assert ended > 200


def test_a_python_plan_observes_states():
    plan = rg.strong(rg.worlds.erratic_vacuum())
    run = plan.start()
    with pytest.raises(rg.OffPlan):
        run.observe(6)
    run.observe(5)
    assert run.action == "Right"
    assert plan.start(6).action == "Suck" and plan.start(7).done
    with pytest.raises(rg.OffPlan):
        plan.start(2)


def test_under_hidden_state_a_plan_observes_percepts_or_nothing():
    line = rg.Problem(0, actions=[-1, 1], result=lambda n, d: max(-1, min(1, n + d)), goal=0)
    run = rg.solve(rg.sensorless(line, initial=[-1, 0, 1])).start()
    for _ in range(3):
        run.observe()
    assert run.done
    plan = rg.strong(rg.partially_observable(line, lambda n: n == 0, initial=[0, 1]))
    with pytest.raises(rg.OffPlan):
        plan.start().observe("neither")
