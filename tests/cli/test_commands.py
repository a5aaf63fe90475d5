import json
import os

import pytest


def test_solve_then_check(cli):
    code, out, err = cli("solve gate in -o plan.json")
    assert (code, err) == (0, "")
    assert "swipe" in out
    assert out.splitlines()[-1].startswith("Verified strong-cyclic plan")
    assert cli("check gate in plan.json")[0] == 0


def test_check_shows_a_failing_run(cli, folder):
    cli("solve gate in -o plan.json")
    plan = folder / "plan.json"
    plan.write_text(plan.read_text().replace("strong-cyclic", "strong"))
    code, out, _ = cli("check gate in plan.json")
    assert code == 3
    assert out.startswith("The plan fails")
    assert "(swipe)" in out


@pytest.mark.parametrize(
    "option", ["--guarantee strong", "--unfair SWIPE", "--observability partial"]
)
def test_no_plan(cli, folder, option):
    (folder / "plan.json").write_text("older")
    code, out, err = cli(f"solve gate in -o plan.json {option}")
    assert (code, err) == (3, "")
    assert "no " in out.lower()
    assert (folder / "plan.json").read_text() == "older"


@pytest.mark.parametrize(
    ("line", "code", "fields"),
    [
        ("gate in", 0, {"verdict": "plan", "worst_case": None, "steps": 2}),
        ("gate in --guarantee strong", 3, {"verdict": "none"}),
        ("counter count --time-limit 0.1", 4, {"verdict": "gave-up", "limit": "seconds"}),
    ],
)
def test_json(cli, line, code, fields):
    found, out, _ = cli(f"solve {line} --json")
    result = json.loads(out)
    assert found == code
    assert fields.items() <= result.items()
    assert result["stats"]["seconds"] > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "COMMAND"),
        ("slove gate in", "invalid choice"),
        ("solve gate", "this is only a domain"),
        ("check gate in.pddl", "PLAN is missing"),
        ("solve gate out", "cannot read out"),
        ("solve in gate", "in:1:10: expected a domain"),
        ("solve gate in --unfair swip", "did you mean 'swipe'?"),
        ("solve gate in --time-limit nan", "positive number"),
        ("solve gate in --memory-limit -5", "positive number"),
        ("solve gate in -o none/plan.json", "folder does not exist"),
        ("solve gate in -o .", "it is a folder"),
        ("solve gate in -o in", "one of the inputs"),
        ("check gate in gate", "not a plan file"),
    ],
)
def test_bad_input(cli, line, message):
    code, out, err = cli(line)
    assert (code, out) == (2, "")
    assert message in err
    assert "Traceback" not in err


@pytest.mark.parametrize(
    "line", ["gate in", "gate in --guarantee strong", "counter count --memory-limit 60"]
)
def test_warnings_go_to_standard_error_and_into_the_json(cli, folder, line):
    problem = folder / line.split()[1]
    text = problem.read_text().replace("(:domain gate)", "")
    problem.write_text(text.replace("(:init", "(:domain other) (:init"))
    _, out, err = cli(f"solve {line} --json")
    (warning,) = json.loads(out)["warnings"]
    assert err == f"warning: {warning}\n"
    assert warning.startswith(f"{problem.name}:")
    assert {"probability", "expected_cost"} <= json.loads(out).keys()


def test_the_plan_does_not_depend_on_the_hash_seed(cli, folder):
    for seed in "12":
        cli(f"solve gate in -o {seed}", env=os.environ | {"PYTHONHASHSEED": seed})
    assert (folder / "1").read_bytes() == (folder / "2").read_bytes()


def test_a_terminal_that_cannot_show_a_name(cli, folder):
    text = (folder / "gate").read_text().replace("walk", "fl\xe2ner")
    (folder / "gate").write_text(text, encoding="utf-8")
    code, out, _ = cli("solve gate in", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert code == 0
    assert "fl\\xe2ner" in out


def test_a_dash_is_the_standard_stream(cli, folder):
    code, out, err = cli("solve gate in -o -")
    assert (code, json.loads(out)["guarantee"]) == (0, "strong-cyclic")
    assert err.startswith("Verified")
    (folder / "piped").write_text(out)
    for line, start in (
        ("check gate in -", "Verified"),
        ("export gate in - --to dot -o -", "digraph"),
    ):
        with open(folder / "piped") as piped:
            assert cli(line, stdin=piped)[1].startswith(start)
    code, out, err = cli("solve gate in -o - --json")
    assert (code, out) == (2, "")
    assert "standard output holds the report" in err
    assert not (folder / "-").exists()


def test_help_lists_the_commands_and_nothing_else_under_them(cli):
    code, out, _ = cli("--help")
    assert code == 0
    assert out.partition("commands:")[2].split()[:2] == ["COMMAND", "solve"]
