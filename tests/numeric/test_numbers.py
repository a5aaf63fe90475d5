import json

import pytest

import regardless as rg
from regardless.cli.main import main

DOMAIN = """(define (domain courier) (:types place)
 (:predicates (at ?p - place) (road ?a ?b - place) (socket ?p - place) (shelf ?p - place) (holding))
 (:functions (battery) (capacity) (length ?a ?b - place))
 (:action drive :parameters (?a ?b - place)
  :precondition (and (at ?a) (>= (battery) (length ?a ?b)))
  :effect (and (not (at ?a)) (at ?b) (decrease (battery) (length ?a ?b))
               (increase (total-cost) (length ?a ?b))))
 (:action pick :parameters (?p - place) :precondition (and (at ?p) (shelf ?p) (>= (battery) 1))
  :effect (and (decrease (battery) 1) (increase (total-cost) 1) (oneof (holding) (and))))
 (:action charge :parameters (?p - place) :precondition (and (at ?p) (socket ?p))
  :effect (and (assign (battery) (capacity)) (increase (total-cost) 1))))"""


def courier(capacity):
    return f"""(define (problem p) (:domain courier) (:objects dock store - place)
     (:init (at dock) (socket dock) (shelf store) (= (length dock store) 2.5)
      (= (length store dock) 2.5) (= (battery) {capacity}) (= (capacity) {capacity}))
     (:goal (and (holding) (at dock))) (:metric minimize (total-cost)))"""


def counter(effects, goal, start="(= (x) 0)", needs="(and)", more=""):
    actions = [f"(:action a{n} :precondition {needs} :effect {e})" for n, e in enumerate(effects)]
    heading = "(define (domain d) (:predicates (p) (q)) (:functions (x) (y))"
    problem = f"(define (problem p) (:domain d) (:init {start}) (:goal {goal}))"
    return rg.parse_pddl(f"{heading} {' '.join(actions)} {more})", problem)


def test_a_plan_does_not_grow_with_the_range():
    small, large = (rg.solve(rg.parse_pddl(DOMAIN, courier(n))) for n in (30, 300))
    assert len(large.steps) <= len(small.steps) < 8
    assert any("(>= (battery) 3.5)" in step.when for step in large.steps)


def test_a_run_goes_by_the_values_that_it_sees():
    run = rg.solve(rg.parse_pddl(DOMAIN, courier(100))).start()
    run.observe({"(at store)": True, "(battery)": 97.5})
    assert run.action == "(pick store)"
    run.observe({"(at store)": True, "(battery)": 2.5})
    assert run.action == "(drive store dock)"


@pytest.mark.parametrize(
    ("needs", "start", "summary"),
    [
        ("(>= (x) 2)", 5, "(x) runs out. It starts at 5, and there is a plan from 6."),
        ("(>= (x) 9)", 4, "(x) is too low. It starts at 4, and there is a plan from 13."),
    ],
)
def test_explain_names_the_number_that_runs_out(needs, start, summary):
    trade = "(and (decrease (x) 2) (when (q) (when (>= (y) 1) (p))) (when (q) (assign (y) 1)) (q))"
    task = counter([trade], "(p)", f"(= (x) {start}) (= (y) 0)", needs)
    assert rg.explain(task).summary == summary


def test_decimals_are_exact():
    plan = rg.solve(counter(["(increase (x) 0.1)"], "(= (x) 0.3)"))
    assert len(plan.actions) == 3


def test_numbers_that_never_change_are_settled():
    domain = """(define (domain d) (:predicates (sent)) (:functions (room ?v))
     (:action send :parameters (?v) :precondition (>= (room ?v) 5) :effect (sent)))"""
    problem = """(define (problem p) (:domain d) (:objects small big)
     (:init (= (room small) 2) (= (room big) 9)) (:goal (sent)))"""
    plan = rg.solve(rg.parse_pddl(domain, problem))
    assert plan.actions == ["(send big)"]
    assert json.loads(plan.to_json())["format"] == 1


def test_a_number_without_a_bound_gives_no_false_verdict(monkeypatch):
    far = counter(
        ["(and (increase (x) 1) (increase (y) 1))"],
        "(>= (y) (+ 20 (/ (x) 2)))",
        "(= (x) 0) (= (y) 0)",
    )
    assert rg.solve(far).worst_case == 40
    with pytest.raises(rg.NoPlan):
        rg.solve(counter(["(increase (x) 1)"], "(< (x) 0)"))
    monkeypatch.setattr("regardless.engines.drivers.windows.WIDEST_MARGIN", 64)
    with pytest.raises(rg.GaveUp, match=r"\(x\)"):
        rg.solve(counter(["(increase (x) 2)", "(decrease (x) 2)"], "(= (x) 1)"))


def test_undefined_and_clashing_updates():
    with pytest.raises(rg.NoPlan):
        rg.solve(counter(["(and (p) (assign (x) (/ 1 (x))))"], "(p)"))
    with pytest.raises(rg.BadProblem, match="twice in one outcome"):
        rg.solve(counter(["(and (assign (x) 1) (increase (x) 1))"], "(> (x) 0)"))


def test_best_effort_uses_every_try():
    tries = counter(["(and (decrease (x) 1) (oneof (p) (and)))"], "(p)", "(= (x) 3)", "(> (x) 0)")
    assert rg.solve(tries, "best-effort", optimal=True).probability == 7 / 8


def test_a_hidden_state_with_known_numbers():
    look = "(:action look :precondition (>= (x) 1) :effect (decrease (x) 1) :observe (p))"
    look += "(:action other :precondition (not (p)) :effect (q))"

    def task(charge):
        start = f"(= (x) {charge}) (unknown (p))"
        return counter(["(and (q) (decrease (x) 2))"], "(q)", start, "(and (p) (>= (x) 2))", look)

    assert rg.solve(task(3)).worst_case == 2
    with pytest.raises(rg.NoPlan):
        rg.solve(task(2))
    assert "(x) runs out" in rg.explain(task(2)).summary


def test_the_builder_has_numbers():
    task = rg.Task()
    water = task.number("water")
    task.action("pour", requires=water <= 7, effect=rg.one_of(water.increase(2), water.increase(3)))
    task.goal(water >= 7)
    assert rg.solve(task, "strong", optimal=True).worst_case == 4


def test_every_command_takes_numbers(tmp_path, capsys):
    files = [str(tmp_path / name) for name in ("domain.pddl", "problem.pddl", "plan.json")]
    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "problem.pddl").write_text(courier(20))
    assert main(["solve", *files[:2], "-o", files[2]]) == main(["check", *files]) == 0
    assert main(["simulate", *files, "--runs", "20"]) == 0
    for kind in "text", "html", "dot", "mermaid", "python", "behavior-tree":
        capsys.readouterr()
        assert main(["export", *files, "--to", kind]) == 0
        assert "charge" in capsys.readouterr().out
    for kind in "prp", "pr2":
        assert main(["export", *files, "--to", kind]) == 2
        assert kind in capsys.readouterr().err.lower()
    (tmp_path / "problem.pddl").write_text(courier(5))
    assert main(["check", *files]) == 3
