"""Work follows the size of the job: long lines, recursive rules, rounds of requests and games."""

import runpy
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from librt.vecs import vec
from mypy_extensions import i64
from random_tasks import random_task

import regardless as rg
from regardless.core.budget import Allowance, Budget
from regardless.core.strategy import Status
from regardless.engines.requests.opening import open_request
from regardless.fond.strategies.partial_states import PartialStateSearch
from regardless.grounding.grounder import ground
from regardless.objective import Objective
from regardless.solvers.pipeline import solve_within
from regardless.task.axioms import Derived
from regardless.task.bits import all_hold, assign, has, word_count
from regardless.task.states import KEPT_UNPACKED, WIDE, StateTable

GROWTH = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "growth.py"))


def solved(texts, millions):
    budget = Budget()
    with Allowance(budget, millions * 10**6):
        return solve_within(rg.parse_pddl(*texts), Objective(), budget)
    pytest.fail(f"no plan within {millions} million units of work")


def test_a_plan_over_wide_states_has_exact_figures():
    size = 64 * WIDE + 100
    plan = solved(GROWTH["line"](size), 400)
    assert plan.worst_case == plan.expected_cost == size - 1


def test_wide_states_come_back_as_they_were_stored():
    table, random = StateTable(WIDE + 1), Random(0)

    def state():
        return [random.getrandbits(62) * (random.random() < 0.1) for _ in range(WIDE + 1)]

    states = [state() for _ in range(KEPT_UNPACKED + 50)]
    assert [table.intern(vec[i64](each)) for each in states] == list(range(len(states)))
    assert [list(table.get(number)) for number in range(len(states))] == states
    table.truncate(60)
    assert table.find(vec[i64](states[59])) == 59 and table.find(vec[i64](states[60])) == -1
    other = state()
    assert list(table.get(table.intern(vec[i64](other)))) == other


def closure(task, state):
    for atom in range(task.basic_count, len(task.atoms)):
        assign(state, 2 * atom + 1)
    for stratum in task.strata:
        for _ in stratum.rules if stratum.is_recursive else [None]:
            for rule in stratum.rules:
                if all_hold(state, rule.body):
                    assign(state, 2 * rule.head)
    return list(state)


def test_derived_atoms_do_not_depend_on_the_states_before():
    texts = [GROWTH["network"](5), *((t.domain, t.problem) for t in map(random_task, range(80)))]
    tasks = [ground(rg.parse_pddl(*each).model, Budget()) for each in texts]
    tasks = [task for task in tasks if task.basic_count and len(task.strata)]
    assert len(tasks) > 10
    random = Random(0)
    for task in tasks:
        derived, state = Derived(task, Budget()), vec[i64]([0] * word_count(len(task.atoms)))
        for _ in range(40):
            for _ in range(random.choice([1, 1, 2, 8])):
                assign(state, random.randrange(2 * task.basic_count))
            derived.derive(state)
            assert list(state) == closure(task, state[:])
            for atom in range(task.basic_count, len(task.atoms)):
                if has(state, atom):
                    assert all_hold(state, derived.rules[derived.support[atom]].body)


def test_a_network_is_joined_by_a_spanning_tree():
    assert len(solved(GROWTH["network"](40), 300).steps) == 39


def test_rounds_of_requests_do_not_get_steps_for_each_history():
    assert len(solved(GROWTH["orders"](12), 600).steps) < 1500


def test_a_long_form_has_few_steps_and_short_tests():
    plan = solved(GROWTH["form"](250), 400)
    assert len(plan.steps) <= 4 * 250 + 5
    assert sum(len(branch.test) for step in plan.steps for branch in step.then) <= 8 * 250


def first_controller(texts):
    request = open_request(rg.parse_pddl(*texts), Objective(), Budget())
    search = PartialStateSearch(request.dead_ends())
    assert search.advance(10**9) is Status.SOLVED
    return search.controller


def gardener(levels):
    """Pull weeds along a path. Each move and pull takes charge, whose levels are objects."""
    uses = "(not (charge ?l)) (charge ?m)"
    domain = f"""(define (domain d) (:types bed level) (:constants b0 - bed top - level)
      (:predicates (at ?b - bed) (path ?a ?b - bed) (weeds ?b - bed) (charge ?l - level)
                   (below ?m ?l - level))
      (:action go :parameters (?a ?b - bed ?l ?m - level)
       :precondition (and (at ?a) (path ?a ?b) (charge ?l) (below ?m ?l))
       :effect (and (not (at ?a)) (at ?b) {uses}))
      (:action pull :parameters (?b - bed ?l ?m - level)
       :precondition (and (at ?b) (weeds ?b) (charge ?l) (below ?m ?l))
       :effect (and {uses} (oneof (not (weeds ?b)) (and))))
      (:action dock :parameters (?l - level) :precondition (and (at b0) (charge ?l))
       :effect (and (not (charge ?l)) (charge top))))"""
    names = [*(f"l{n}" for n in range(levels)), "top"]
    facts = ["(at b0) (charge top) (weeds b9) (weeds b12)"]
    facts += [f"(below {low} {high})" for low, high in pairwise(names)]
    facts += [f"(path b{n} b{n + 1}) (path b{n + 1} b{n})" for n in range(12)]
    objects = [*(f"b{n + 1}" for n in range(12)), "- bed", *names[:-1], "- level"]
    goal = "(and (not (weeds b9)) (not (weeds b12)) (at b0))"
    return domain, GROWTH["problem"](objects, facts, goal)


def test_a_plan_does_not_grow_with_the_number_of_levels():
    few, many = (len(first_controller(gardener(n)).frontier.reachable()) for n in (50, 200))
    assert many <= 1.2 * few


def test_a_slip_with_charge_to_spare_is_retried_on_the_spot():
    # Twenty-four moves, and two pulls that take two tries each.
    assert rg.solve(rg.parse_pddl(*gardener(200))).expected_cost <= 1.3 * 28


def game(size):
    """Whoever takes the last coin wins, and each takes one or two."""
    domain = """(define (domain d) (:predicates (lies ?c) (our-turn))
      (:action one :parameters (?c) :precondition (and (our-turn) (lies ?c))
       :effect (and (not (our-turn)) (not (lies ?c))))
      (:action two :parameters (?c ?d)
       :precondition (and (our-turn) (lies ?c) (lies ?d))
       :effect (and (not (our-turn)) (not (lies ?c)) (not (lies ?d))))
      (:action reply :parameters (?c ?d)
       :precondition (and (not (our-turn)) (lies ?c) (lies ?d) (not (= ?c ?d)))
       :effect (and (our-turn) (not (lies ?c)) (oneof (and) (not (lies ?d))))))"""
    coins = [f"c{number}" for number in range(size)]
    facts = ["(our-turn)", *(f"(lies {coin})" for coin in coins)]
    goal = "(and (not (our-turn)) (forall (?c) (not (lies ?c))))"
    return domain, GROWTH["problem"](coins, facts, goal)


def test_a_small_game_is_decided_either_way():
    assert solved(game(13), 600).worst_case == 9
    with pytest.raises(rg.NoPlan):
        solved(game(12), 600)
