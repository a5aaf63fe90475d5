"""The prp and pr2 formats."""

import json
import re

import pytest
from export_cases import example, random_cases

import regardless as rg
from regardless.core.budget import Budget
from regardless.export.controller import Controller
from regardless.plan.model import Branch, Plan, Step
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.world import START, World


def task(actions, goal, atoms="(a) (b) (c) (done)"):
    return rg.parse_pddl(
        f"(define (domain d) (:predicates {atoms}) {actions})",
        f"(define (problem p) (:domain d) (:init) (:goal {goal}))",
    )


def solved(problem, to):
    return rg.export_plan(problem, rg.solve(problem), to)


def test_prp_spelling():
    problem = task("(:action go :precondition (not (a)) :effect (oneof (a) (and)))", "(a)")
    assert solved(problem, "prp") == (
        "Mapping:\n\nPolicy:\n\n"
        "If holds: a()\nExecute: goal / SC / d=0\n\n"
        "If holds: not(a())\nExecute: go  / SC / d=1\n\n"
        "FSAP:\n"
    )


def prp_literal(text):
    negated, name, arguments = re.fullmatch(r"(not\()?([^(]+)\(([^)]*)\)\)?", text).groups()
    atom = f"({' '.join([name, *arguments.replace(',', '').split()])})"
    return f"(not {atom})" if negated else atom


def test_prp_rules_are_the_plans_policy():
    for oracle, problem, plan in random_cases():
        found = re.findall(
            r"If holds: (.*)\nExecute: (.*?) +/", rg.export_plan(problem, plan, "prp")
        )
        rules = [([prp_literal(one) for one in tests.split("/") if one], do) for tests, do in found]
        for step, state in oracle.runs(plan, as_policy=True):
            action = next(do for tests, do in rules if oracle.matches(tests, state))
            assert action == ("goal" if step is None else plan.steps[step].action[1:-1])


def test_a_disjunction_in_when_becomes_a_rule_for_each_case():
    problem = task(
        """(:action toss :effect (oneof (a) (and (b) (c))))
           (:action end :precondition (or (a) (and (b) (c))) :effect (done))""",
        "(done)",
    )
    steps = [
        Step("(end)", ("(or (a) (and (b) (c)))",), (Branch((), None),)),
        Step("(toss)", (), (Branch((), 0),)),
    ]
    plan = Plan((Branch((), 1),), steps, "literals")
    rules = re.findall(r"If holds: (.*)\nExecute: (\w+)", rg.export_plan(problem, plan, "prp"))
    assert rules == [("done()", "goal"), ("a()", "end"), ("b()/c()", "end"), ("", "toss")]
    data = json.loads(rg.export_plan(problem, plan, "pr2"))
    assert [node["action"] for node in data["nodes"].values()] == ["---", "toss", "end"]
    assert data["states"]["s1"] == []


def test_prp_refuses_a_name_that_it_would_split():
    with pytest.raises(rg.BadProblem, match=r"cannot hold \(on/off\)"):
        solved(task("(:action on/off :effect (a))", "(a)"), "prp")


def test_pr2_lists_every_labelled_outcome():
    data = json.loads(rg.export_plan(*example("dialogue"), "pr2"))
    first = data["nodes"][data["init"]]
    successors = {one["outcome_label"]: one["successor_id"] for one in first["successors"]}
    labels = [f"ask-time_DETDUP_reply-EQ-{name}" for name in ["time", "time-and-size", "unclear"]]
    assert list(successors) == labels
    actions = [data["nodes"][node]["action"] for node in successors.values()]
    assert actions == ["ask-size", "look-up-table", "ask-time"]
    assert "NegatedAtom know-time()" in data["states"][first["state"]]
    assert data["states"][data["nodes"][data["goal"]]["state"]] == ["Atom finished()"]


def test_pr2_keeps_equal_outcomes_apart():
    problem = task("(:action go :effect (and (done) (oneof (a) (a)) (oneof (b) (c))))", "(done)")
    successors = json.loads(solved(problem, "pr2"))["nodes"]["1"]["successors"]
    assert successors == [
        {"outcome_label": f"go_DETDUP_{n}", "successor_id": "0"} for n in range(1, 5)
    ]


def test_pr2_joins_the_labels_of_several_choices():
    choices = (
        "(labeled-oneof x (outcome up (a))) (labeled-oneof y (outcome on (b)) (outcome off (c)))"
    )
    problem = task(f"(:action go :effect (and (done) {choices}))", "(done)")
    successors = json.loads(solved(problem, "pr2"))["nodes"]["1"]["successors"]
    assert successors[1]["outcome_label"] == "go_DETDUP_x-EQ-up__y-EQ-off"


def test_prp_refuses_a_plan_that_is_no_policy():
    plan = Plan((Branch((), 0),), [Step("(go)", None, (Branch((), None),))], "literals")
    with pytest.raises(rg.BadProblem, match="no `when`"):
        rg.export_plan(task("(:action go :effect (a))", "(a)"), plan, "prp")


def test_pr2_remembers_what_a_later_step_tests():
    problem = task(
        """(:action toss :effect (oneof (a) (and))) (:action wait :effect (b))
           (:action heads :precondition (a) :effect (done))
           (:action tails :precondition (not (a)) :effect (done))""",
        "(done)",
    )
    stop = (Branch((), None),)
    steps = [
        Step("(heads)", ("(a)",), stop),
        Step("(tails)", ("(not (a))",), stop),
        Step("(wait)", (), (Branch(("(a)",), 0), Branch((), 1))),
        Step("(wait)", (), (Branch((), 2),)),
        Step("(toss)", (), (Branch((), 3),)),
    ]
    data = json.loads(rg.export_plan(problem, Plan((Branch((), 4),), steps, "literals"), "pr2"))
    for outcome, last in enumerate(["heads", "tails"]):
        node = data["nodes"][data["init"]]
        for pick in outcome, 0, 0:
            node = data["nodes"][node["successors"][pick]["successor_id"]]
        assert node["action"] == last


def test_outcomes_alone_lead_where_the_plan_goes():
    for _, problem, plan in random_cases():
        instance = Instance(problem.model, Budget())
        world, controller = World(instance), Controller(instance, plan)
        pairs = [(controller.start, START)]
        for node, state in pairs:
            action, _, then = plan.steps[controller.nodes[node].step]
            tests = [instance.conjunction(test) for test, _ in then]
            for outcome, target in controller.nodes[node].successors:
                after, _ = world.outcome(instance.action(action), state, dict(outcome.picks).get)
                goto = then[world.first_match(tests, after)].goto
                assert goto == (None if target is None else controller.nodes[target].step)
                if target is not None and (target, after) not in pairs:
                    pairs.append((target, after))


def test_pr2_refuses_to_multiply_out_many_choices():
    atoms = [f"(p{number})" for number in range(30)]
    choices = " ".join(f"(oneof {atom} (and))" for atom in atoms)
    problem = task(f"(:action go :effect (and (a) {choices}))", "(a)", " ".join(["(a)", *atoms]))
    plan = Plan((Branch((), 0),), [Step("(go)", (), (Branch((), None),))], "literals")
    with pytest.raises(rg.BadProblem, match=r"\(go\) has over 4,096"):
        rg.export_plan(problem, plan, "pr2")
