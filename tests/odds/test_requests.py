"""What users see of odds: figures, their wording, best effort and bettering."""

import json
import signal
import subprocess
import sys

import pytest

import regardless as rg
from regardless.plan.model import GIVE_UP, Branch, Plan, Step
from regardless.plan.text import summary_line


def texts(actions, goal="(done)", init="", atoms="(done) (a) (b) (c)", objects=""):
    return (
        f"(define (domain d) (:predicates {atoms}) {actions})",
        f"(define (problem p) (:domain d) (:objects {objects}) (:init {init}) (:goal {goal}))",
    )


def task(*parts, **more):
    return rg.parse_pddl(*texts(*parts, **more))


def line(count):
    """The objects and facts of a row of places."""
    links = " ".join(f"(next p{n} p{n + 1})" for n in range(count))
    return {
        "objects": " ".join(f"p{n}" for n in range(count + 1)),
        "init": f"(at p0) (first p0) {links}",
        "goal": f"(at p{count})",
        "atoms": "(at ?p) (first ?p) (next ?p ?q) (roped)",
    }


GAMBLE = """(:action gamble :parameters (?p ?q ?f)
  :precondition (and (at ?p) (next ?p ?q) (first ?f))
  :effect (and (not (at ?p)) (oneof (at ?q) (at ?f))))"""
CLIMB = """(:action rope :effect (roped))
  (:action climb :parameters (?p ?q) :precondition (and (at ?p) (next ?p ?q) (roped))
    :effect (and (not (at ?p)) (at ?q) (not (roped))))"""
LEAP = """(:action leap :precondition (not (a)) :effect (probabilistic 0.999 (done) 0.001 (a)))
  (:action hop :precondition (not (a)) :effect (probabilistic 0.5 (done) 0.5 (a)))"""


def test_the_better_gripper_is_retried_and_the_loop_says_for_what():
    grippers = """(:action poor :effect (probabilistic 0.05 (done)))
      (:action sound :effect (probabilistic 0.8 (done)))"""
    plan = rg.solve(task(grippers))
    assert summary_line(plan, timed=False) == (
        "Verified strong-cyclic plan: retries (sound) until (done); expected cost 1.25; 1 step"
    )


def test_merged_branches_keep_their_odds():
    idle = """(:action try :effect (oneof (a) (b) (and) (done)))
      (:action luck :effect (oneof (done) (c) (c)))"""
    plan = rg.solve(task(idle), minimize="expected")
    assert (plan.trusted, plan.expected_cost, plan.odds_assumed) == (("(luck)",), 3, True)


def test_a_chain_of_gambles_has_its_exact_figure_and_is_avoided_where_it_can_be():
    assert rg.solve(task(GAMBLE, **line(36))).expected_cost == 2**37 - 2
    assert rg.solve(task(GAMBLE + CLIMB, **line(30))).expected_cost <= 1.05 * 60


def test_a_slippery_field_is_crossed_at_the_least_expected_cost():
    def results(cell, move):
        ways = [move, move * 1j, move * -1j]
        return [
            to if 0 <= (to := cell + way).real < 8 and 0 <= to.imag < 8 else cell for way in ways
        ]

    def actions(cell):
        return [] if cell in (3 + 2j, 5 + 3j, 3 + 4j, 1 + 5j, 2 + 5j, 4 + 6j) else [1, 1j, -1, -1j]

    field = rg.Problem(0j, actions=actions, results=results, goal=7 + 7j)
    least = rg.solve(field, minimize="expected").expected_cost
    assert rg.solve(field).expected_cost <= 1.02 * least < rg.solve(field, improve=0).expected_cost


def test_a_strong_request_lowers_the_worst_case():
    roads = rg.Problem.from_graph({"a": {"d": 9, "b": 1}, "b": {"c": 1}, "c": {"d": 1}}, "a", "d")
    assert rg.solve(roads, "strong").cost == 3


def test_starts_count_by_their_odds_and_hidden_ones_as_even():
    fix = """(:action prepare :effect (b))
      (:action mend :precondition (and (a) (b)) :effect (not (a)))"""
    drawn = rg.solve(task(fix, "(not (a))", "(probabilistic 0.25 (a))"))
    assert (drawn.expected_cost, drawn.odds_assumed) == (0.5, False)
    hidden = task(fix + "(:action look :observe (a))", "(not (a))", "(unknown (a))")
    plan = rg.solve(hidden)
    assert (plan.expected_cost, plan.odds_assumed) == (2, True)
    for request in ({"guarantee": "best-effort"}, {"minimize": "expected"}):
        with pytest.raises(rg.BadProblem, match="needs full observation"):
            rg.solve(hidden, **request)


def test_runs_too_many_to_list_give_a_marked_estimate_that_repeats():
    coins = [f"c{n}" for n in range(30)]
    toss = """(:action toss :effect (and (a) (forall (?c) (oneof (up ?c) (and)))))
      (:action count :precondition (a)
        :effect (and (done) (forall (?c) (when (up ?c) (increase (total-cost) 1)))))"""
    domain, problem = texts(toss, atoms="(a) (done) (up ?c)", objects=" ".join(coins))
    game = rg.parse_pddl(domain, problem[:-1] + "(:metric minimize (total-cost)))")
    steps = [
        Step("(count)", ("(a)",), (Branch((), None),)),
        Step("(toss)", (), (Branch((), 0),)),
    ]
    plan = rg.verify(game, Plan((Branch((), 1),), steps, "literals"))
    assert plan.odds_estimated and plan.expected_cost == pytest.approx(15, abs=0.2)
    assert "expected cost about 15 at even odds, by sampled runs" in summary_line(plan)


def test_a_branch_of_the_goal_that_no_run_ends_in_is_named():
    plan = rg.solve(task("(:action quit :effect (oneof (a) (b)))", "(or (a) (b) (and (c) (done)))"))
    assert plan.unreached == ("(and (c) (done))",)
    assert "no run ends with (and (c) (done))" in summary_line(plan)


def test_no_plan_points_to_best_effort_whose_file_checks(tmp_path):
    with pytest.raises(rg.NoPlan, match="best-effort"):
        rg.solve(task(LEAP))
    rg.solve(task(LEAP), "best-effort").save(tmp_path / "plan.json")
    plan = rg.verify(task(LEAP), rg.load_plan(tmp_path / "plan.json"))
    assert (plan.guarantee, plan.probability, plan.expected_cost) == ("best-effort", 0.999, None)
    with pytest.raises(rg.InvalidPlan, match="not strong-cyclic"):
        rg.verify(task(LEAP), plan, "strong-cyclic")
    with pytest.raises(rg.NoPlan, match="no run at all") as proof:
        rg.solve(task(LEAP, init="(a)"), "best-effort")
    assert "best-effort" not in str(proof.value)


def test_giving_up_too_soon_fails_verification():
    plan = rg.solve(task(LEAP), "best-effort")
    with pytest.raises(rg.InvalidPlan, match=r"gives up, but \(heal\) \(leap\) may still"):
        rg.verify(task(LEAP + "(:action heal :effect (not (a)))"), plan)
    table = {0: {"go": [1, 2]}, 1: {"go": [2, 3]}}
    problem = rg.Problem.from_table(table, 0, 2)
    assert (
        GIVE_UP
        in dict(rg.verify(problem, {0: "go", 1: "go"}, "best-effort").steps[0].then).values()
    )
    with pytest.raises(rg.InvalidPlan, match="gives up, but a run may still reach 2"):
        rg.verify(problem, {0: "go"}, "best-effort")


def test_a_policy_that_would_loop_among_lost_states_fails_verification():
    problem = task(LEAP + "(:action sink :effect (and (a) (b)))")

    def plan(*when):
        sink = Step("(sink)", when, (Branch(("(a)",), GIVE_UP),))
        return Plan((Branch((), 0),), [sink], "literals", guarantee="best-effort")

    assert rg.verify(problem, plan("(not (a))", "(not (done))")).probability == 0
    with pytest.raises(rg.InvalidPlan, match=r"by `when`: the plan can get into a loop"):
        rg.verify(problem, plan("(not (done))"))


def test_a_plan_that_gives_up_only_as_a_policy_has_no_guarantee():
    problem = task(LEAP + "(:action walk :precondition (not (a)) :effect (done))")
    then = (Branch(("(done)",), None), Branch((), GIVE_UP))
    steps = [Step("(leap)", ("(not (a))",), then), Step("(walk)", ("(not (a))",), then)]
    plan = Plan((Branch((), 1),), steps, "literals", guarantee="best-effort")
    assert rg.verify(problem, plan).guarantee == "best-effort"


@pytest.mark.parametrize(
    ("odds", "fault"),
    [
        ({1: 0.5, 0: 0.4}, "add up to 0.9"),
        ({1: 1.5, 0: -0.5}, "no chance"),
        ({1: "x"}, "no chance"),
    ],
)
def test_chances_that_are_none_are_refused(odds, fault):
    with pytest.raises(rg.BadProblem, match=fault):
        rg.solve(rg.Problem.from_table({0: {"go": odds}}, 0, 1))


def test_an_outcome_of_chance_0_is_none():
    assert rg.solve(rg.Problem.from_table({0: {"go": {1: 1, 2: 0}}}, 0, 1)).guarantee == "strong"


def test_a_limit_or_ctrl_c_while_bettering_keeps_the_plan():
    def wander(stop_at):
        def results(state, action):
            if state > stop_at:
                raise KeyboardInterrupt
            return [state + 1] if action == "on" else {-1: 1e-9, state: 1 - 1e-9}

        return rg.Problem(0, actions=["try", "on"], results=results, goal=-1)

    assert rg.solve(wander(1e9), improve=60, limits=rg.Limits(states=2000)).policy == {0: "try"}
    assert rg.solve(wander(2000), improve=60).policy == {0: "try"}
    assert rg.solve(wander(1e9), improve=0.05).policy == {0: "try"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal and signals")
def test_ctrl_c_under_improve_prints_the_best_plan(tmp_path):
    import os
    import pty

    flips = """(:action flip :parameters (?x) :effect (oneof (up ?x) (not (up ?x))))
      (:action cash :precondition (forall (?x) (up ?x)) :effect (done))"""
    objects = " ".join(f"x{n}" for n in range(40))
    files = [tmp_path / "d.pddl", tmp_path / "p.pddl"]
    for file, text in zip(
        files, texts(flips, atoms="(up ?x) (done)", objects=objects), strict=True
    ):
        file.write_text(text)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "regardless", "solve", *files, "--improve", "200", "--json"]

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job inherits it ignored.

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, preexec_fn=heed_ctrl_c
    ) as process:
        os.close(terminal)
        while b"improving on expected cost 81" not in os.read(screen, 1000):
            pass
        process.send_signal(signal.SIGINT)
        assert json.loads(process.stdout.read())["expected_cost"] == 81
    os.close(screen)
    assert process.returncode == 0
