from fractions import Fraction
from itertools import product

import pytest
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.model import ContingentProblem, SensingAction
from unified_planning.plans import ContingentPlan, SequentialPlan
from unified_planning.plans.contingent_plan import visit_tree
from unified_planning.shortcuts import (
    Always,
    AtMostOnce,
    Equals,
    Exists,
    Fluent,
    Iff,
    InstantaneousAction,
    IntType,
    MinimizeActionCosts,
    Not,
    Object,
    OneshotPlanner,
    PlanValidator,
    Problem,
    RealType,
    Sometime,
    SometimeAfter,
    SometimeBefore,
    UserType,
    Variable,
)

from regardless.integrations.unified_planning import register

register()
Place = UserType("place")


def solve(problem, timeout=None, **params):
    with OneshotPlanner(name="regardless", params=params) as planner:
        return planner.solve(problem, timeout=timeout)


def is_valid(problem, plan):
    with PlanValidator(name="sequential_plan_validator") as validator:
        return bool(validator.validate(problem, plan))


def roads(*lengths):
    """Names that PDDL could not spell, and roads that exist where they have a length."""
    problem = Problem("roads")
    places = {name: Object(name, Place) for name in ["a", "A", "the (end)"]}
    problem.add_objects(places.values())
    at = problem.add_fluent("is at", p=Place, default_initial_value=False)
    length = problem.add_fluent("length", IntType(), x=Place, y=Place)
    go = InstantaneousAction("and", x=Place, y=Place)
    go.add_precondition(at(go.x) & Not(Equals(go.x, go.y)))
    go.add_effect(at(go.x), False)
    go.add_effect(at(go.y), True)
    problem.add_action(go)
    problem.set_initial_value(at(places["a"]), True)
    for source, target, value in lengths:
        problem.set_initial_value(length(places[source], places[target]), value)
    problem.add_goal(at(places["the (end)"]))
    problem.add_quality_metric(MinimizeActionCosts({go: length(go.x, go.y) + 1}))
    return problem


ROADS = [("a", "the (end)", 9), ("a", "A", 2), ("A", "the (end)", 3)]


def test_a_classical_problem_at_least_cost():
    result = solve(roads(*ROADS), optimal=True)
    assert result.status == Status.SOLVED_OPTIMALLY
    assert list(map(str, result.plan.actions)) == ["and(a, A)", "and(A, the (end))"]


def test_the_library_picks_the_engine_by_kind():
    problem = roads(*ROADS)
    with OneshotPlanner(problem_kind=problem.kind, optimality_guarantee="SOLVED_OPTIMALLY") as one:
        assert len(one.solve(problem).plan.actions) == 2


def test_no_plan_is_a_proof():
    result = solve(roads(("a", "A", 2)))
    assert (result.status, result.plan) == (Status.UNSOLVABLE_PROVEN, None)


def test_quantifiers_subtypes_defaults_and_assignments():
    problem, Room = Problem("lights"), UserType("room", Place)
    problem.add_objects([Object("yard", Place), hall := Object("hall", Room)])
    lit = problem.add_fluent("lit", p=Place, default_initial_value=True)
    armed = problem.add_fluent("armed", default_initial_value=False)
    each, room = Variable("each", Place), Variable("room", Room)
    flip = InstantaneousAction("flip", p=Place)
    flip.add_precondition(Iff(armed, lit(hall)))
    flip.add_effect(lit(flip.p), Not(lit(flip.p)))
    arm = InstantaneousAction("arm")
    arm.add_effect(armed, True, Exists(lit(room), room))
    reset = InstantaneousAction("reset")
    reset.add_precondition(Not(lit(hall)))
    reset.add_effect(lit(each), False, forall=[each])
    problem.add_actions([flip, arm, reset])
    problem.add_goal(Not(Exists(lit(each), each)))
    result = solve(problem)
    assert result.status == Status.SOLVED_SATISFICING
    assert is_valid(problem, result.plan)


def faults(size, sensing, exactly_one=False):
    """A part may be repaired blindly, or else only when it is known to be broken."""
    problem = ContingentProblem("faults")
    parts = [Object(f"part{number}", Place) for number in range(size)]
    problem.add_objects(parts)
    broken = problem.add_fluent("broken", p=Place)
    repair = InstantaneousAction("repair", p=Place)
    repair.add_effect(broken(repair.p), False)
    if sensing:
        repair.add_precondition(broken(repair.p))
        look = SensingAction("look", p=Place)
        look.add_observed_fluent(broken(look.p))
        problem.add_action(look)
    problem.add_action(repair)
    if exactly_one:
        problem.add_oneof_initial_constraint(list(map(broken, parts)))
    for part in parts:
        problem.add_unknown_initial_constraint(broken(part))
        problem.add_goal(Not(broken(part)))
    return problem


def test_a_conformant_problem_gets_a_sequence():
    plan = solve(faults(3, sensing=False)).plan
    assert isinstance(plan, SequentialPlan)
    assert sorted(map(str, plan.actions)) == [f"repair(part{number})" for number in range(3)]


@pytest.mark.parametrize("exactly_one", [False, True])
def test_a_contingent_plan_works_in_every_world(exactly_one):
    problem = faults(3, sensing=True, exactly_one=exactly_one)
    plan, truth = solve(problem).plan, problem.environment.expression_manager.Bool
    assert isinstance(plan, ContingentPlan)
    for values in product([False, True], repeat=3):
        if exactly_one and sum(values) != 1:
            continue
        world = dict(zip(map(problem.fluent("broken"), problem.all_objects), values, strict=True))
        nodes = [plan.root_node]
        while nodes:
            (node,) = nodes
            atom = problem.fluent("broken")(*node.action_instance.actual_parameters)
            seen = {atom: truth(world[atom])}
            if node.action_instance.action.name == "repair":
                assert world[atom]
                world[atom], seen = False, {}
            nodes = [child for observation, child in node.children if observation == seen]
        assert not any(world.values())


def test_shared_parts_stay_shared():
    plan = solve(faults(30, sensing=True)).plan
    assert len(list(visit_tree(plan.root_node))) == 60
    assert "look(part29)" in str(plan)
    assert {plan: True}[plan]


def jugs(wanted):
    """Only the types say what fits. The small jug has no value until it is first filled."""
    problem = Problem("jugs")
    big = problem.add_fluent("big", IntType(0, 8), default_initial_value=0)
    small = problem.add_fluent("small", RealType())
    fill, pour, spill = (InstantaneousAction(name) for name in ("fill", "pour", "spill"))
    fill.add_effect(small, Fraction(2, 3))
    pour.add_precondition(small * 3 >= 2)
    pour.add_decrease_effect(small, Fraction(1, 3))
    pour.add_increase_effect(big, 6)
    spill.add_decrease_effect(big, 4)
    problem.add_actions([fill, pour, spill])
    problem.add_goal(Equals(big, wanted))
    return problem


def test_numbers_stay_within_their_types():
    plan = solve(problem := jugs(8), optimal=True).plan
    assert len(plan.actions) == 5
    assert is_valid(problem, plan)
    assert solve(jugs(7)).status == solve(jugs(12)).status == Status.UNSOLVABLE_PROVEN


def test_a_time_limit():
    assert solve(faults(300, sensing=True), timeout=1e-6).status == Status.TIMEOUT


@pytest.mark.filterwarnings("ignore:We cannot establish")
def test_unsupported_problems_are_named():
    problem = Problem("count")
    home = problem.add_object("home", Place)
    place = problem.add_fluent(Fluent("where", Place), default_initial_value=home)
    problem.add_goal(Equals(place, home))
    result = solve(problem)
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "OBJECT_FLUENTS" in result.log_messages[0].message


def test_an_action_cannot_read_a_fluent_that_has_no_value():
    problem = Problem("vague")
    ready = problem.add_fluent("ready")
    done = problem.add_fluent("done", default_initial_value=False)
    finish, prepare = InstantaneousAction("finish"), InstantaneousAction("prepare")
    finish.add_precondition(Not(ready))
    finish.add_effect(done, True)
    prepare.add_effect(ready, False)
    problem.add_action(finish)
    problem.add_goal(done)
    assert solve(problem).status == Status.UNSOLVABLE_PROVEN
    problem.add_action(prepare)
    assert list(map(str, solve(problem).plan.actions)) == ["prepare", "finish"]


def test_a_cost_may_be_any_arithmetic():
    problem = roads(*ROADS)
    go, length = problem.action("and"), problem.fluent("length")
    problem.clear_quality_metrics()
    problem.add_quality_metric(MinimizeActionCosts({go: 2 * (10 - length(go.x, go.y)) / 4}))
    assert list(map(str, solve(problem, optimal=True).plan.actions)) == ["and(a, the (end))"]


def test_a_type_that_only_a_quantifier_uses():
    problem = roads(*ROADS)
    ghost = Variable("ghost", UserType("ghost", UserType("spirit")))
    problem.add_goal(Not(Exists(Equals(ghost, ghost), ghost)))
    assert solve(problem).status == Status.SOLVED_SATISFICING


@pytest.mark.parametrize("known, value", [(0, True), (1, False)])
def test_a_hidden_fluent_keeps_a_value_that_was_set(known, value):
    problem = faults(2, sensing=False, exactly_one=True)
    broken, parts = problem.fluent("broken"), problem.all_objects
    repair = problem.action("repair")
    repair.add_precondition(broken(repair.p))
    assert solve(problem).status == Status.UNSOLVABLE_PROVEN
    problem.set_initial_value(broken(parts[known]), value)
    assert list(map(str, solve(problem).plan.actions)) == ["repair(part0)"]


def test_the_time_limit_holds_while_defaults_are_written_out():
    problem = Problem("wide")
    problem.add_objects([Object(f"p{number}", Place) for number in range(300)])
    problem.add_fluent("free", a=Place, b=Place, c=Place, d=Place, default_initial_value=True)
    result = solve(problem, timeout=0.05)
    assert result.status == Status.TIMEOUT
    assert "reading" in result.log_messages[0].message


def test_a_default_does_not_reveal_a_hidden_fluent():
    problem = ContingentProblem("door")
    locked = problem.add_fluent("locked", default_initial_value=False)
    problem.add_unknown_initial_constraint(locked)
    problem.add_goal(Not(locked))
    assert solve(problem).status == Status.UNSOLVABLE_PROVEN
    assert problem.initial_values
    result = solve(problem)
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "whether the hidden locked is known" in result.log_messages[0].message


def test_a_hidden_fluent_may_be_set_to_its_default():
    problem = ContingentProblem("door")
    problem.add_fluent("inside", default_initial_value=False)
    locked = problem.add_fluent("locked", default_initial_value=False)
    problem.add_unknown_initial_constraint(locked)
    problem.set_initial_value(locked, False)
    problem.add_goal(Not(locked))
    assert solve(problem).status == Status.SOLVED_SATISFICING


@pytest.mark.parametrize(
    ("rule", "stops"),
    [
        (lambda at: Always(Not(at["A"])), ["the (end)"]),
        (lambda at: Sometime(at["A"]), ["A", "the (end)"]),
        (lambda at: SometimeBefore(at["the (end)"], at["A"]), ["A", "the (end)"]),
        (lambda at: Sometime(at["A"]) & SometimeAfter(at["A"], at["a"]), ["A", "a", "the (end)"]),
        (lambda at: Sometime(at["A"]) & SometimeAfter(at["A"], at["a"]) & AtMostOnce(at["a"]), []),
    ],
)
def test_trajectory_constraints(rule, stops):
    end = "the (end)"
    problem = roads(("a", "A", 1), ("A", "a", 1), ("A", end, 1), ("a", end, 2))
    at = {place.name: problem.fluent("is at")(place) for place in problem.all_objects}
    whole = rule(at).simplify()
    for part in whole.args if whole.is_and() else [whole]:
        problem.add_trajectory_constraint(part)
    result = solve(problem, optimal=True)
    if stops:
        assert [step.actual_parameters[1].object().name for step in result.plan.actions] == stops
    else:
        assert result.status == Status.UNSOLVABLE_PROVEN
