"""Tasks with far too many starts to list, and the ways in which a plan for one can be wrong."""

import runpy
from pathlib import Path

import pytest

import regardless as rg
from regardless.plan.model import Branch, Step
from regardless.plan.writing import plan_to_json

FAMILIES = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "partial_families.py"))
SIZE = 14
CASES = list(FAMILIES["cases"](SIZE))
STOP = (Branch((), None),)


def task(actions, init, goal, predicates="(p) (q) (r) (done)", objects=""):
    return rg.parse_pddl(
        f"(define (domain d) (:constants {objects}) (:predicates {predicates}) {actions})",
        f"(define (problem p) (:domain d) (:init {init}) (:goal {goal}))",
    )


def plan_of(*steps, **claims):
    steps = [Step(action, None, then) for action, then in steps]
    return rg.Plan((Branch((), len(steps) - 1),), steps, "literals", **claims)


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_families(case):
    _, texts, guarantee, has_plan = case
    if has_plan:
        assert len(rg.solve(rg.parse_pddl(*texts), guarantee=guarantee).steps) <= 10 * SIZE
    else:
        with pytest.raises(rg.NoPlan):
            rg.solve(rg.parse_pddl(*texts), guarantee=guarantee)


def test_the_same_task_gives_the_same_plan():
    texts = FAMILIES["doses"](8, False)
    first, second = (plan_to_json(rg.solve(rg.parse_pddl(*texts))) for _ in range(2))
    assert first == second


def test_unfair_retries_are_refuted_without_listing_starts():
    with pytest.raises(rg.NoPlan):
        rg.solve(rg.parse_pddl(*FAMILIES["cards"](30, False)), unfair=["swipe"])


def test_choices_are_not_multiplied_out():
    actions = """(:action shake :effect (and (done) (forall (?c) (oneof (up ?c) (not (up ?c))))))
      (:action set :parameters (?c) :effect (up ?c))"""
    coins = " ".join(f"c{n}" for n in range(40))
    goal = "(and (done) (forall (?c) (up ?c)))"
    problem = task(actions, "(unknown (up c0))", goal, "(up ?c) (done)", coins)
    assert rg.solve(problem).worst_case == 41


@pytest.mark.parametrize(
    "init", ["(oneof (p) (q)) (or (p)) (or (q))", "(or (p) (q)) (not (p)) (not (q))"]
)
def test_contradictory_starts_are_an_error(init):
    with pytest.raises(rg.BadProblem, match="no state satisfies"):
        rg.solve(task("(:action go :effect (done))", init, "(done)"))
    with pytest.raises(rg.BadProblem, match="no state satisfies"):
        rg.verify(task("(:action go :effect (done))", init, "(done)"), plan_of(("(go)", STOP)))


def test_a_failure_shows_one_start_and_its_run():
    problem = task("(:action go :effect (and (r) (when (p) (done))))", "(oneof (p) (q))", "(done)")
    with pytest.raises(rg.InvalidPlan) as failure:
        rg.verify(problem, plan_of(("(go)", STOP)))
    assert failure.value.run == (
        "at the start, of the uncertain atoms these are true: (q)",
        "step 0: (go) -> (r)",
        "then the plan stops, but the goal needs (done)",
    )


def test_the_wrong_card():
    swipe = "(:action swipe :effect (when (p) (oneof (done) (and))) :observe (done))"
    again = plan_of(("(swipe)", (Branch(("(done)",), None), Branch((), 0))))
    with pytest.raises(rg.InvalidPlan, match="loop with no way out"):
        rg.verify(task(swipe, "(unknown (p))", "(done)"), again)
    assert rg.solve(task(swipe, "(p)", "(done)")).trusted == ("(swipe)",)


def test_branches_test_only_what_is_observed():
    peeking = plan_of(("(go)", (Branch(("(p)",), None), Branch((), None))))
    with pytest.raises(rg.InvalidPlan, match="does not observe"):
        rg.verify(task("(:action go :effect (done))", "(unknown (p))", "(done)"), peeking)


def priced(fix):
    return rg.parse_pddl(
        f"""(define (domain d) (:predicates (p) (done)) (:functions (total-cost))
          (:action all :effect (and (done) (increase (total-cost) 10)))
          (:action look :observe (p) :effect (increase (total-cost) 1))
          (:action left :precondition (p) :effect (and (done) (increase (total-cost) 2)))
          (:action right :effect (and (when (not (p)) (done)) {fix})))""",
        """(define (problem p) (:domain d) (:init (unknown (p))) (:goal (done))
          (:metric minimize (total-cost)))""",
    )


def test_optimal_plans_go_by_cost():
    plan = rg.solve(priced("(increase (total-cost) 3)"), guarantee="strong", optimal=True)
    assert (plan.cost, plan.worst_case) == (4, 2)
    with pytest.raises(rg.BadProblem, match="depends on something hidden"):
        rg.solve(priced("(when (p) (increase (total-cost) 3))"), guarantee="strong", optimal=True)


def test_limits_stop_the_search():
    with pytest.raises(rg.GaveUp, match="states"):
        rg.solve(rg.parse_pddl(*FAMILIES["boxes"](30, False)), limits=rg.Limits(states=20))


def test_the_cost_is_that_of_the_dearest_true_run():
    task = rg.Task()
    Part = task.type("part", [f"p{n}" for n in range(20)])
    (worn, oiled), part = task.predicates("worn oiled", Part), Part.variable("part")
    task.initially(rg.one_of(worn(each) for each in Part))
    task.action("oil", part, effect=oiled(part) & rg.when(worn(part), rg.extra_cost(50)))
    task.goal(oiled(each) for each in Part)
    plan = rg.solve(task)
    assert (plan.cost, plan.worst_case, plan.bounds_exact) == (70, 20, True)


def test_a_goal_for_each_case_does_not_multiply_the_branches():
    task = rg.Task()
    Room = task.type("room", [f"r{n}" for n in range(25)])
    (locked, clean), room = task.predicates("locked clean", Room), Room.variable("room")
    task.initially(rg.maybe(locked(each)) for each in Room)
    task.action("knock", room, observes=locked(room))
    task.action("sweep", room, requires=~locked(room), effect=clean(room))
    task.goal(locked(each) | clean(each) for each in Room)
    assert len(rg.solve(task, limits=rg.Limits(states=20_000)).steps) == 50
