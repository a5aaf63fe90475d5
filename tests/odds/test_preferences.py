from itertools import product
from math import inf
from random import Random

import pytest
from odds_oracle import GOAL, figures, random_table
from seeds import seeds

import regardless as rg
from regardless.core.budget import Budget
from regardless.engines.preferring import contest
from regardless.plan.text import summary_line
from regardless.verifier.claims import false_fields

SHOP = """(define (domain shop) (:predicates (paid) (wrapped) (torn) (card))
 (:action pay :effect (and (paid) (increase (total-cost) 1)))
 (:action write :effect (and (card) (increase (total-cost) 3)))
 (:action wrap :precondition (and (paid) (not (torn)))
  :effect (and (increase (total-cost) 2) (probabilistic 0.6 (wrapped) 0.4 (torn))))
 (:action wrap-slowly :precondition (and (paid) (not (torn)))
  :effect (and (increase (total-cost) 50) (probabilistic 0.9 (wrapped) 0.1 (torn)))))"""


def shop(wishes, penalties="0", init=""):
    goal = f"(:goal (and (paid) {wishes})) (:metric minimize (+ (total-cost) {penalties}))"
    return rg.parse_pddl(SHOP, f"(define (problem p) (:domain shop) (:init {init}) {goal})")


def test_the_chance_comes_before_the_cost():
    problem = shop("(preference gift (wrapped))")
    plan = rg.solve(problem)
    assert (plan.preferences, plan.expected_cost) == ({"gift": 0.9}, 51)
    assert "meets gift with chance 0.9" in summary_line(plan)
    run = plan.start()
    run.observe({"(paid)"})
    assert run.action == "(wrap-slowly)"


@pytest.mark.parametrize("guarantee", ["strong", "strong-cyclic", "best-effort"])
def test_improve_raises_the_chance_and_then_lowers_the_cost(guarantee, monkeypatch):
    monkeypatch.setattr(contest.Contest, "winner", lambda self: self.found)
    problem = shop("(preference gift (wrapped))")
    assert rg.solve(problem, guarantee).preferences == {"gift": 0}
    plan = rg.solve(problem, guarantee, improve=60)
    assert (plan.preferences, plan.expected_cost) == ({"gift": 0.9}, 51)


@pytest.mark.parametrize(
    ("weight", "expected", "worst"), [(1, 2, 2), (10, 7, 11), (1000, 151, 1001)]
)
def test_a_weight_is_a_cost(weight, expected, worst):
    problem = shop("(preference gift (wrapped))", f"(* {weight} (is-violated gift))")
    plan = rg.solve(problem, minimize="expected")
    assert plan.expected_cost == pytest.approx(expected) == rg.solve(problem).expected_cost
    assert rg.solve(problem, "strong", optimal=True).cost == worst
    assert max(rg.simulate(problem, plan, runs=200).costs) == plan.cost


def test_a_saved_plan_keeps_its_chances(tmp_path):
    problem = shop("(preference (card)) (preference gift (wrapped))")
    rg.solve(problem).save(tmp_path / "plan.json")
    plan = rg.load_plan(tmp_path / "plan.json")
    assert plan.preferences == {"preference 1": 1, "gift": 0.9} and not plan.stops_at_goal


@pytest.mark.parametrize(
    ("claim", "faults"),
    [
        ({"preferences": {"gift": 0.5}}, []),
        ({"preferences": {"gift": 1}}, ['gift in "preferences" is 1, but it is 0.9']),
        ({"preferences": {"bow": 0}}, ["has bow, but the task has no such preference"]),
        ({"stops_at_goal": True}, ["a run that stops there may miss a preference"]),
    ],
)
def test_a_file_may_not_promise_more_of_preferences_than_its_plan_keeps(claim, faults):
    problem = shop("(preference gift (wrapped))")
    claimed = rg.solve(problem)
    vars(claimed).update(claim)
    verified = rg.verify(problem, claimed)
    found = false_fields(problem.model, claimed, verified, Budget())
    assert len(found) == len(faults) and all(map(str.endswith, found, faults))
    assert not false_fields(problem.model, verified, verified, Budget())


def test_with_a_hidden_state_a_preference_waits_for_what_is_known():
    problem = shop("(preference gift (wrapped)) (preference kind (card))", init="(unknown (torn))")
    assert rg.solve(problem).preferences == {"gift": 0, "kind": 1}


def test_the_builder_has_preferences():
    task = rg.Task()
    rooms = task.type("room", ["hall", "den", "attic"])
    clean, (room,) = task.predicate("clean", rooms), rooms.variables("room")
    task.action("sweep", room, effect=clean(room), cost=2)
    task.prefer(clean("hall"), name="guests")
    task.prefer(clean("den"), penalty=3, name="den")
    task.prefer(clean("attic"), penalty=1, name="attic")
    plan = rg.solve(task)
    assert (plan.preferences, plan.cost) == ({"guests": 1, "den": 1, "attic": 0}, 5)


def random_task(seed):
    """A table, the states where a run may stop, those of two preferences, and it all as PDDL."""
    rng, table = Random(seed), random_table(seed)
    states = [*table, "pit", "far"]
    table = {
        state: {
            a: [(p, c, "far" if to == GOAL else to) for p, c, to in ways] for a, ways in row.items()
        }
        for state, row in table.items()
    }
    goals, first, second = (rng.sample(states, size) for size in (len(states) - 2, 1, 2))

    def among(some):
        return f"(or {' '.join(f'(in-{state})' for state in some)})"

    actions = [
        f"(:action {a}{state} :precondition (in-{state}) :effect (and (not (in-{state})) "
        "(probabilistic "
        + " ".join(f"{p!r} (and (in-{to}) (increase (total-cost) {c}))" for p, c, to in ways)
        + ")))"
        for state, row in table.items()
        for a, ways in row.items()
    ]
    domain = f"(define (domain d) (:predicates {among(states)[4:-1]}) {' '.join(actions)})"
    goal = f"{among(goals)} (preference one {among(first)}) (preference two {among(second)})"
    sections = f"(:init (in-0)) (:goal (and {goal})) (:metric minimize METRIC)"
    problem = f"(define (problem p) (:domain d) {sections})"
    return table, goals, [first, second], domain, problem


def best_figures(table, goals, wishes):
    """Of each policy that surely stops at a goal: the chance of each wish, and the cost."""
    states = [*table, "pit", "far"]
    options = [[*table.get(s, ()), *["stop"] * (s in goals)] or [None] for s in states]
    for picks in product(*options):
        policy = dict(zip(states, picks, strict=True))

        def weigh(good, policy=policy):
            def moves(state):
                if policy.get(state) == "stop":
                    return [(1, 0, GOAL)] * (state in good)
                return table.get(state, {}).get(policy.get(state), ())

            return figures(moves, 0)

        if (cost := weigh(goals)[1]) < inf:
            yield *(weigh(wish)[0] for wish in wishes), cost


def test_plans_agree_with_brute_force():
    checked = 0
    for seed in seeds(40):
        table, goals, wishes, domain, problem = random_task(seed)
        every = list(best_figures(table, goals, wishes))
        ranked = rg.parse_pddl(domain, problem.replace("METRIC", "(total-cost)"))
        if not every:
            with pytest.raises(rg.NoPlan):
                rg.solve(ranked)
            continue
        plan = rg.solve(ranked)
        best = max(every, key=lambda x: (round(x[0], 9), round(x[1], 9), -x[2]))
        assert (*plan.preferences.values(), plan.expected_cost) == pytest.approx(best, abs=1e-4), (
            seed
        )
        metric = "(+ (total-cost) (* 4 (is-violated one)) (* 30 (is-violated two)))"
        plan = rg.solve(
            rg.parse_pddl(domain, problem.replace("METRIC", metric)), minimize="expected"
        )
        least = min(cost + 4 * (1 - one) + 30 * (1 - two) for one, two, cost in every)
        assert plan.expected_cost == pytest.approx(least), seed
        checked += 1
    assert checked > 10


@pytest.mark.parametrize("size", [3, 20])
def test_a_preference_is_pursued_until_it_is_lost(size, monkeypatch):
    """Calling off is a goal at once. With 20 servers, the states are too many to list."""
    domain = """(define (domain release) (:predicates (new ?s) (failed) (off))
     (:action upgrade :parameters (?s) :precondition (and (not (failed)) (not (off)))
      :effect (probabilistic 0.9 (new ?s) 0.1 (failed)))
     (:action call-off :effect (off)))"""
    monkeypatch.setattr("regardless.engines.preferring.contest.LEAST_WORK", 1_000_000)
    every = "(forall (?s) (new ?s))"
    servers = " ".join(f"s{n}" for n in range(size))
    problem = f"""(define (problem p) (:domain release) (:objects {servers})
     (:goal (and (or (off) {every}) (preference ships {every}))))"""
    plan = rg.solve(rg.parse_pddl(domain, problem), "strong")
    assert plan.preferences["ships"] == pytest.approx(0.9**size)
    assert len(plan.steps) == plan.worst_case == size + 1
