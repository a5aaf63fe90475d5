import pickle

import pytest

import regardless as rg
from regardless.cli.main import main
from regardless.core.budget import Budget
from regardless.engines.requests.opening import open_request
from regardless.explanation.brief import no_plan
from regardless.objective import STRONG

DOOR = """(define (domain door)
  (:predicates (at ?p) (link ?p ?q) (door ?p ?q) (open) (key-at ?p) (has-key) (happy))
  (:action walk :parameters (?p ?q) :precondition (and (at ?p) (link ?p ?q))
    :effect (and (not (at ?p)) (at ?q)))
  (:action enter :parameters (?p ?q) :precondition (and (at ?p) (door ?p ?q) (open))
    :effect (and (not (at ?p)) (at ?q)))
  (:action take :parameters (?p) :precondition (and (at ?p) (key-at ?p)) :effect (has-key))
  (:action unlock :precondition (has-key) :effect (open)))"""


def door(facts, goal="(at lab)"):
    return rg.parse_pddl(
        DOOR,
        f"""(define (problem p) (:domain door) (:objects home hall lab)
            (:init (at home) (link home hall) (door hall lab) {facts}) (:goal {goal}))""",
    )


def chores(count, last_outcome):
    """Many harmless jobs, and one that may go wrong: 2 ** count states."""
    jobs = [f"j{n}" for n in range(count)]
    return (
        f"""(define (domain chores) (:predicates (done ?j) (lit) (burnt))
          (:action work :parameters (?j) :effect (done ?j))
          (:action light :precondition (not (burnt)) :effect (oneof (lit) {last_outcome})))""",
        f"""(define (problem p) (:domain chores) (:objects {" ".join(jobs)}) (:init)
          (:goal (and (lit) {" ".join(f"(done {job})" for job in jobs)})))""",
    )


def test_a_goal_that_no_action_sets_is_named():
    why = rg.explain(door("(key-at home)", "(and (at lab) (happy))"))
    assert why.kind == "unreachable goal" and why.facts == ("(happy)",)
    assert "no action makes it so" in why.summary


def test_a_missing_fact_is_traced_from_the_goal():
    why = rg.explain(door(""))
    assert why.facts == ("(at lab)", "(open)", "(has-key)")
    assert "(key-at ?p), but there is no such fact" in why.summary


def test_a_key_behind_its_own_door_is_a_circle():
    why = rg.explain(door("(key-at lab)"))
    assert "circle" in why.summary and "(take lab)" in why.details[-1]


def test_a_circle_of_dependencies_is_named_with_the_facts_that_make_it():
    domain = """(define (domain services) (:predicates (needs ?a ?b) (up ?a) (ready ?a))
      (:derived (ready ?a) (forall (?b) (imply (needs ?a ?b) (up ?b))))
      (:action start :parameters (?a) :precondition (ready ?a) :effect (oneof (and) (up ?a))))"""
    problem = """(define (problem p) (:domain services) (:objects web db auth cache)
      (:init (needs web db) (needs db auth) (needs auth web)) (:goal (forall (?a) (up ?a))))"""
    with pytest.raises(rg.NoPlan) as raised:
        rg.solve(rg.parse_pddl(domain, problem))
    assert str(raised.value).endswith(
        "(up web) needs (up db), which needs (up auth), which needs (up web), "
        "because of (needs web db), (needs db auth) and (needs auth web)."
    )


def test_goals_that_exclude_each_other_are_named():
    why = rg.explain(door("(key-at home)", "(and (open) (at lab) (at hall))"))
    assert set(why.facts) == {"(at lab)", "(at hall)"} and "together" in why.summary


def test_a_small_risk_is_found_in_a_huge_state_space():
    why = rg.explain(rg.parse_pddl(*chores(60, "(burnt)")))
    assert (why.kind, why.actions) == ("risky action", ("(light)",))
    assert why.facts == ("(burnt)", "(not (lit))") and why.run[-1] == "(light) -> (burnt)"
    assert "no way to the goal without it" in why.summary


@pytest.mark.parametrize("asked", [{"guarantee": "strong"}, {"unfair": ["light"]}])
def test_a_loop_is_found_in_a_huge_state_space(asked):
    why = rg.explain(rg.parse_pddl(*chores(60, "(and)")), **asked)
    assert (why.kind, why.actions) == ("loop", ("(light)",))
    assert why.run[-1].startswith("(light) -> no change; back to")


def test_the_command_exits_with_the_verdict(tmp_path, capsys):
    files = [tmp_path / "domain.pddl", tmp_path / "problem.pddl"]
    for file, content in zip(files, chores(2, "(and)"), strict=True):
        file.write_text(content)
    assert main(["explain", *map(str, files)]) == 0
    assert "There is a strong-cyclic plan" in capsys.readouterr().out
    assert main(["explain", *map(str, files), "--guarantee", "strong"]) == 3
    assert capsys.readouterr().out.startswith("No strong plan exists. Nature can hold a loop")


def test_a_python_problem_is_explained_in_its_own_values():
    table = {
        "bank": {"swim": ["far", "swept"], "stroll": ["ford"]},
        "ford": {"wade": ["far", "swept"]},
        "swept": {"float": ["sea"]},
    }
    why = rg.explain(rg.Problem.from_table(table, "bank", "far"))
    assert why.kind == "risky action" and why.run == ("swim -> state swept",)
    assert "Every way to the goal uses swim or wade" in why.summary
    assert "(swept and sea)" in why.details[0]
    assert rg.explain(rg.Problem.from_table(table, "swept", "far")).kind == "unreachable goal"
    assert rg.explain(rg.worlds.slippery_vacuum(), "strong").actions == ("Right",)


def guessing(percept):
    table = {side: {"left": [side == "l"], "right": [side == "r"], "look": [side]} for side in "lr"}
    world = rg.Problem.from_table(table, "l", is_goal=lambda state: state is True)
    return rg.partially_observable(world, percept, initial=["l", "r"])


def test_two_python_states_that_no_percept_tells_apart_are_named():
    why = rg.explain(guessing(lambda state: "dark"))
    assert why.kind == "hidden state" and why.facts == ("state l", "state r")
    assert "No sensor ever tells them apart" in why.summary
    why = rg.explain(guessing(lambda state: state is True))
    assert "left could tell" in why.summary
    assert rg.explain(guessing(lambda state: state)).kind == "has a plan"


def test_an_explanation_pickles():
    why = rg.explain(door(""))
    assert pickle.loads(pickle.dumps(why)) == why


def test_no_plan_carries_one_line_and_can_tell_the_rest():
    with pytest.raises(rg.NoPlan, match=r"\(light\) may lead to \(burnt\)") as caught:
        rg.solve(rg.parse_pddl(*chores(3, "(burnt)")))
    assert "\n" not in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).explain().facts == ("(burnt)", "(not (lit))")
    with pytest.raises(rg.NoPlan, match=r"strong-cyclic plan if \(light\) can be trusted"):
        rg.solve(rg.parse_pddl(*chores(3, "(and)")), "strong")
    with pytest.raises(rg.NoPlan) as caught:
        rg.solve(rg.worlds.slippery_vacuum(), unfair=["Right"])
    assert caught.value.explain().kind == "loop"


def test_a_limit_met_while_explaining_leaves_the_verdict():
    budget = Budget(rg.Limits(seconds=1))
    problem = rg.parse_pddl(*chores(3, "(burnt)"))
    request = open_request(problem, STRONG, budget)
    budget.started -= 2
    told = []
    budget.on_limit = told.append
    proof = no_plan(problem, request)
    assert str(proof) == "No strong plan exists." and told == [proof]
    with pytest.raises(rg.GaveUp):
        budget.poll()


@pytest.mark.parametrize(
    ("mishap", "guarantee"), [("(and)", "strong"), ("(broken)", "strong-cyclic")]
)
def test_a_preference_changes_nothing_in_why_there_is_no_plan(mishap, guarantee):
    domain = f"""(define (domain d) (:predicates (done) (tidy) (broken))
      (:action try :precondition (not (broken)) :effect (oneof (done) {mishap}))
      (:action sweep :effect (tidy)))"""
    said = []
    for goal in ("(done)", "(and (done) (preference neat (tidy)))"):
        problem = f"(define (problem p) (:domain d) (:init) (:goal {goal}))"
        with pytest.raises(rg.NoPlan) as proof:
            rg.solve(rg.parse_pddl(domain, problem), guarantee)
        said.append((str(proof.value), str(proof.value.explain())))
    assert said[0] == said[1] and "(try)" in said[0][0]
