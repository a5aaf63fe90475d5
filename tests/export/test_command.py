import json

import pytest
from export_cases import example, example_files

import regardless as rg
from regardless.cli.main import main
from regardless.export.formats import FORMATS
from regardless.plan.file import plan_to_json


def export(tmp_path, name, *options, text=None):
    (tmp_path / "plan.json").write_text(text or plan_to_json(example(name)[1]))
    return main(["export", *example_files(name), str(tmp_path / "plan.json"), *options])


@pytest.mark.parametrize("to", FORMATS)
def test_the_command_writes_what_the_function_returns(to, tmp_path, capfd):
    expected = rg.export_plan(*example("robot"), to)
    assert export(tmp_path, "robot", "--to", to) == 0
    assert capfd.readouterr() == (expected, "")
    assert export(tmp_path, "robot", "--to", to, "-o", str(tmp_path / "out")) == 0
    assert (tmp_path / "out").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize("to", FORMATS)
def test_a_plan_without_steps(to):
    problem = rg.parse_pddl(
        "(define (domain d) (:predicates (a)) (:action go :effect (not (a))))",
        "(define (problem p) (:domain d) (:init (a)) (:goal (a)))",
    )
    assert "goal" in rg.export_plan(problem, rg.solve(problem), to).lower()


@pytest.mark.parametrize("to", FORMATS)
def test_only_policies_need_full_observation(to, tmp_path, capsys):
    is_policy = to in ("prp", "pr2")
    assert export(tmp_path, "diagnosis", "--to", to) == (2 if is_policy else 0)
    out, error = capsys.readouterr()
    assert "partly hidden" in error if is_policy else "(remove-cover)" in out


def spoilt_robot(**fields):
    return json.dumps(json.loads(plan_to_json(example("robot")[1])) | fields)


@pytest.mark.parametrize(
    "text, code, message",
    [
        (lambda: spoilt_robot()[:90], 2, "damaged"),
        (lambda: spoilt_robot(format=2), 2, "format 2"),
        (lambda: plan_to_json(example("rollout")[1]), 2, "another task"),
        (lambda: spoilt_robot(start=[{"if": [], "goto": None}]), 3, "fails"),
    ],
)
def test_a_bad_plan_is_not_exported(text, code, message, tmp_path, capsys):
    out = tmp_path / "out"
    out.write_text("kept")
    assert export(tmp_path, "robot", "--to", "dot", "-o", str(out), text=text()) == code
    assert message in "".join(capsys.readouterr())
    assert out.read_text() == "kept"


def test_wrong_arguments():
    problem, plan = example("robot")
    with pytest.raises(rg.BadProblem, match="choose from html"):
        rg.export_plan(problem, plan, "png")
    with pytest.raises(rg.BadProblem, match="a problem and then its plan"):
        rg.export_plan(plan, problem, "dot")
    with pytest.raises(rg.BadProblem, match="another task"):
        rg.export_plan(example("rollout")[0], plan, "html")


@pytest.mark.parametrize("to", FORMATS)
def test_awkward_names_in_pddl(to):
    name = "<b>'\"\\n&"
    problem = rg.parse_pddl(
        "(define (domain d) (:predicates (at ?p)) (:action go :parameters (?p) :effect (at ?p)))",
        f"(define (problem {name}) (:domain d) (:objects {name}) (:init) (:goal (at {name})))",
    )
    text = rg.export_plan(problem, rg.solve(problem), to)
    spelling = {
        "html": r"(go \u003cb>'\"\\n&)",
        "svg": r"(go &lt;b&gt;&#x27;&quot;\n&amp;)",
        "dot": r"(go <b>'\"\\n&amp;)",
        "mermaid": "(go #60;b#62;#39;#34;#92;n#38;)",
        "python": repr(f"(go {name})"),
        "behavior-tree": r"(go &lt;b&gt;'&quot;\n&amp;)",
        "prp": f"Execute: go {name} /",
        "pr2": json.dumps(f"go {name}"),
    }
    assert spelling[to] in text
    assert to != "html" or "<b>" not in text
