"""Runs in states that the task does not foresee, in the library and in the Python export."""

from decimal import Decimal
from itertools import product
from random import Random

import pytest
from export_cases import example
from oracle import Oracle, text
from random_rules import Task
from random_tasks import random_task

import regardless as rg
from regardless.core.budget import Budget
from regardless.export.python import python_text
from regardless.plan.file import plan_from_json
from regardless.plan.model import GIVE_UP, Branch, Memory, Step

BRAKE = rg.parse_pddl(
    """(define (domain d) (:predicates (unlocked) (brake-ok) (moved))
      (:action service :effect (and (unlocked) (brake-ok)))
      (:action cut-brake :effect (not (brake-ok)))
      (:action drive :precondition (and (unlocked) (brake-ok)) :effect (moved)))""",
    "(define (problem p) (:domain d) (:init) (:goal (moved)))",
)
ROOMS = rg.parse_pddl(
    """(define (domain d) (:types robot desk room)
      (:predicates (at ?x - object ?p - room) (door ?p ?q - room) (flooded ?p - room))
      (:action go :parameters (?r - robot ?p ?q - room)
        :precondition (and (at ?r ?p) (door ?p ?q) (not (flooded ?q)))
        :effect (and (not (at ?r ?p)) (at ?r ?q))))""",
    """(define (problem p) (:domain d) (:objects r - robot desk - desk a b c d e pit - room)
      (:init (at r a) (at desk c) (door a b) (door b c) (door a d) (door d e) (door e c)
        (door b a) (door a pit))
      (:goal (exists (?p - room) (and (at r ?p) (at desk ?p)))))""",
)


def in_library(plan):
    return plan_from_json(plan.to_json()).start, rg.OffPlan, rg.BadProblem


def in_export(plan):
    names = {}
    exec(python_text(plan, Budget()), names)
    return names["start"], names["OffPlan"], names["BadProblem"]


@pytest.fixture(params=[in_library, in_export])
def runner(request):
    return request.param


def test_an_atom_that_mirrors_another_is_checked_too(runner):
    start, off_plan, _ = runner(rg.solve(BRAKE))
    run = start()
    run.observe({"(unlocked)"})
    assert run.action == "(service)"
    with pytest.raises(off_plan, match=r"expected \(brake-ok\) for \(drive\)"):
        run.observe({"(unlocked)"})  # so the service does not mend it
    run.observe({"(unlocked)", "(brake-ok)"})
    assert run.action == "(drive)"


def test_from_any_state_every_action_applies_and_done_is_a_goal(runner):
    commands = ends = 0
    for seed in range(60):
        task, rng = random_task(seed), Random(seed)
        oracle = Oracle(task)
        if not oracle.solvable():
            continue
        start, off_plan, _ = runner(rg.solve(rg.parse_pddl(task.domain, task.problem)))
        derived = {name for stratum in task.strata for name, _, _ in stratum}
        atoms = [
            (name, *objects)
            for name, arity in task.predicates.items()
            for objects in product(task.types["object"], repeat=arity)
            if name not in derived
        ]
        for _ in range(15):
            run, state = None, rng.choice(list(oracle.graph))
            for _ in range(6):
                state ^= frozenset(rng.sample(atoms, min(len(atoms), rng.choice([0, 1, 3]))))
                seen = {text(atom): atom in state for atom in atoms}
                try:
                    run = start(seen) if run is None else run.observe(seen) or run
                except off_plan:
                    assert not oracle.is_goal(state), seed
                    break
                assert run.done == oracle.is_goal(state), seed
                if run.done:
                    ends += 1
                    break
                action, binding = oracle.actions[run.action]
                assert oracle.holds(action.precondition, oracle.closure(state), binding), seed
                state = rng.choice(sorted(oracle.outcomes(run.action, state), key=sorted))
                commands += 1
    assert commands > 200 and ends > 50


def test_a_static_fact_holds_until_it_is_said_not_to(runner):
    start, off_plan, _ = runner(rg.solve(ROOMS))
    assert start({"(at r b)"}).action == "(go r b c)"
    assert start({"(at r c)"}).done
    with pytest.raises(off_plan, match=r"expected \(door b c\) for \(go r b c\)"):
        start({"(at r b)": True, "(door b c)": False})
    with pytest.raises(off_plan, match=r"expected \(not \(flooded c\)\)"):
        start({"(at r b)", "(flooded c)"})
    run = start({"(at r a)", "(not (door b c))"})
    with pytest.raises(off_plan):
        run.observe({"(at r b)"})
    run.observe({"(at r b)", "(door b c)"})
    assert run.action == "(go r b c)"


@pytest.mark.parametrize(
    ("atom", "words"),
    [
        ("(dor a b)", "no predicate 'dor'; did you mean 'door'"),
        ("(at r pitt)", "no object 'pitt'; did you mean 'pit'"),
        ("(at r)", "'at' with 2 arguments"),
        ("(not (at r a))", "two values"),
    ],
)
def test_a_name_that_the_task_lacks_is_refused(runner, atom, words):
    start, _, bad_problem = runner(rg.solve(ROOMS))
    with pytest.raises(bad_problem, match=words):
        start(["(at r a)", atom])


def test_a_step_takes_only_what_it_observes(runner):
    start, _, bad_problem = runner(example("diagnosis")[1])
    run = start()
    while "measure" not in run.action:
        run.observe()
    part = run.action.split()[1][:-1]
    other = "motor" if part != "motor" else "fuse"
    with pytest.raises(bad_problem, match=rf"observes only \(broken {part}\)"):
        run.observe({f"(broken {other})"})
    with pytest.raises(bad_problem, match="did you mean 'broken'"):
        run.observe({f"(brokn {part})"})


def test_a_plan_without_when_still_checks_each_state(runner):
    steps = [Step("(drive)", None, (Branch((), None),)), Step("(service)", None, (Branch((), 0),))]
    start, off_plan, _ = runner(rg.verify(BRAKE, rg.Plan((Branch((), 1),), steps, "literals")))
    run = start()
    with pytest.raises(off_plan, match="brake-ok"):
        run.observe({"(unlocked)"})
    run.observe({"(unlocked)", "(brake-ok)"})
    with pytest.raises(off_plan, match=r"\(moved\) for the goal"):
        run.observe({"(unlocked)"})


def test_a_deep_goal_is_no_trouble(runner):
    goal = "(g)"
    for _ in range(99):
        goal = f"(or (q) (and (not (p)) {goal}))"
    problem = rg.parse_pddl(
        "(define (domain d) (:predicates (g) (p) (q)) (:action a :effect (g)))",
        f"(define (problem p) (:domain d) (:init) (:goal {goal}))",
    )
    run = runner(rg.solve(problem))[0]()
    run.observe({"(g)"})
    assert run.done


def test_numbers_are_compared_exactly(runner):
    enough = "(>= (fuel) (+ 0.1 (/ 0.4 2)))"
    steps = [Step("(fill)", (), (Branch((enough,), None), Branch((), 0)))]
    start, _, bad_problem = runner(rg.Plan((Branch((), 0),), steps, "literals"))
    for seen in {"(fuel)": 0.3}, {"(fuel)": Decimal("0.3")}, {"(= (fuel) 0.3)"}:
        run = start()
        run.observe({"(fuel)": 0.29})
        assert not run.done
        run.observe(seen)
        assert run.done
    with pytest.raises(bad_problem, match=r"no value for \(fuel\)"):
        start().observe(set())


def test_rejoining_respects_memory(runner):
    steps = [
        Step("(go home)", ("(visited)",), (Branch((), None),)),
        Step("(go shop)", ("(not (visited))",), (Branch((), 0),)),
    ]
    memory = (Memory("(visited)", "(or (visited) (at shop))"),)
    plan = rg.Plan((Branch((), 1),), steps, "literals", memory=memory, stops_at_goal=False)
    plan.task, plan.stop_when = {"goal": ["(at home)"]}, ("(visited)",)
    run, actions = runner(plan)[0]({"(at home)"}), []
    for place in "home", "shop", "park", "home":
        actions.append(run.action)
        run.observe({f"(at {place})"})
    assert actions == ["(go shop)", "(go shop)", "(go home)", "(go home)"] and run.done
    with pytest.raises(rg.BadProblem, match="needs memory"):
        _ = plan.policy


def test_giving_up_is_not_being_done(runner):
    steps = [Step("(leap)", ("(alive)",), (Branch(("(across)",), None), Branch((), GIVE_UP)))]
    start, off_plan, _ = runner(
        rg.Plan((Branch((), 0),), steps, "literals", guarantee="best-effort")
    )
    run = start()
    run.observe(set())
    assert run.gave_up and not run.done
    with pytest.raises(off_plan, match="given up"):
        _ = run.action


def test_the_policy_checks_preconditions():
    assert rg.solve(BRAKE).policy[{"(unlocked)"}] == "(service)"


def test_with_its_problem_a_run_goes_round_a_closed_door_before_it_gets_there():
    told = []
    run = rg.solve(ROOMS).start(problem=ROOMS, on_replan=lambda why, plan: told.append(str(why)))
    assert run.action == "(go r a b)"
    run.observe({"(at r a)": True, "(door b c)": False})
    actions = []
    while not run.done:
        actions.append(run.action)
        run.observe({f"(at r {run.action[-2]})"})
    assert actions == ["(go r a d)", "(go r d e)", "(go r e c)"]
    assert run.replans == 1 and "(door b c)" in told[0]


def test_a_plan_is_kept_only_if_it_still_holds():
    run = rg.solve(ROOMS).start({"(at r a)": True, "(door d e)": False}, problem=ROOMS)
    assert (run.action, run.replans) == ("(go r a b)", 0)
    lamps = rg.parse_pddl(
        """(define (domain d) (:predicates (mains) (lit) (spare))
          (:action switch :effect (when (mains) (lit))) (:action unpack :effect (spare))
          (:action strike :precondition (spare) :effect (lit)))""",
        "(define (problem p) (:domain d) (:init (mains)) (:goal (lit)))",
    )
    run = rg.solve(lamps).start(problem=lamps)
    assert run.action == "(switch)"
    run.observe({"(mains)": False})  # it still applies, and would do nothing for ever
    assert run.action == "(unpack)"


def test_planning_again_may_prove_a_dead_end_or_meet_a_limit():
    plan = rg.solve(ROOMS)
    run = plan.start(problem=ROOMS)
    with pytest.raises(rg.DeadEnd, match="No strong-cyclic plan exists"):
        run.observe({"(at r pit)"})
    run.observe({"(at r pit)", "(door pit c)"})
    assert run.action == "(go r pit c)"
    with pytest.raises(rg.GaveUp):
        plan.start({"(at r d)"}, problem=ROOMS, limits=rg.Limits(seconds=0))
    with pytest.raises(rg.BadProblem, match="needs problem="):
        plan.start(limits=rg.Limits(seconds=1))


def test_with_its_problem_a_run_is_refused_only_where_no_plan_exists():
    replans = 0
    for seed in range(40):
        task, rng = random_task(seed), Random(seed)
        oracle = Oracle(task)
        if not oracle.solvable():
            continue
        problem = rg.parse_pddl(task.domain, task.problem)
        plan = rg.solve(problem)
        for state in rng.sample(list(oracle.graph), min(4, len(oracle.graph))):
            there = Oracle(type(task)(**vars(task) | {"initial": state}))
            try:
                run = plan.start(set(map(text, state)), problem=problem)
            except rg.DeadEnd:
                assert not there.solvable(), seed
                continue
            while not run.done:
                state = rng.choice(sorted(oracle.outcomes(run.action, state), key=sorted))
                run.observe(set(map(text, state)))
            assert oracle.is_goal(state), seed
            replans += run.replans
    assert replans > 0


def test_a_run_that_plans_again_remembers_how_far_the_rules_are_met():
    """The whole history, surprises included, keeps the rules, or else it could not have."""
    resumed = 0
    for seed in range(60):
        task = Task(rng := Random(seed))
        task.actions["(reset)"] = {}, [dict.fromkeys("abc", False)]
        task.actions["(set)"] = {}, [dict.fromkeys("bc", True)]
        task.rules[1:] = [("sometime", ("and", ("b",), ("sometime", ("not", ("c",)))))]
        problem, history = rg.parse_pddl(*task.pddl()), [task.start]
        if not task.wins(history, 3):
            continue
        run = rg.solve(problem, "strong").start(problem=problem, guarantee="strong")
        while not run.done:
            state = rng.choice(task.results(history[-1], run.action))
            if len(history) < 4:
                state ^= {rng.choice("abc")}
            history.append(state)
            try:
                run.observe({f"({atom})" for atom in state})
            except rg.DeadEnd:
                assert not task.wins(history, 3), seed
                break
            except rg.OffPlan as surprise:
                assert "no action makes it" in str(surprise), seed
                break
        assert not run.done or task.accepts(history), seed
        resumed += bool(run.problem.model.recalled)
    assert resumed > 2


def test_a_tally_need_not_be_observed_to_plan_again():
    problem = rg.parse_pddl(
        """(define (domain d) (:predicates (full)) (:functions (level) (trips))
          (:action pour :effect (and (increase (level) 1) (increase (trips) 1)))
          (:action cap :precondition (= (level) 1) :effect (full)))""",
        "(define (problem p) (:domain d) (:init (= (level) 0) (= (trips) 0)) (:goal (full)))",
    )
    run = rg.solve(problem).start(problem=problem)
    run.observe({"(level)": -2})
    assert (run.action, run.replans, run.plan.worst_case) == ("(pour)", 1, 4)


def test_a_python_problem_is_planned_again_too():
    world = rg.worlds.erratic_vacuum()
    run = rg.strong(world).start(problem=world)
    run.observe(6)
    assert (run.action, run.replans) == ("Suck", 0)
    run.observe(3)
    assert (run.action, run.replans, run.plan.guarantee) == ("Suck", 1, "strong")


def test_with_its_problem_a_hidden_run_notices_what_the_model_rules_out():
    task = rg.Task("repair")
    fuse, pump, hums, fixed = task.predicates("fuse pump hums fixed")
    task.initially(rg.one_of(fuse & hums, pump))
    task.action("test", observes=[fuse, hums])
    task.action("mend-fuse", requires=fuse, effect=fixed)
    task.action("mend-pump", requires=pump, effect=fixed)
    task.goal(fixed)
    run = rg.solve(task).start(problem=task)
    with pytest.raises(rg.OffPlan, match=r"still possible shows .*\(hums\).* partly hidden"):
        run.observe({"(hums)"})
    run.observe({"(fuse)", "(hums)"})
    assert run.action == "(mend-fuse)"
    run.observe()
    assert run.done
