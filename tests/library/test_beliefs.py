import random
from itertools import product
from math import inf

import pytest
from random_graphs import Graph, outcome

import regardless as rg


def hidden_graph(seed):
    graph = Graph(seed, 6, most_outcomes=2, costs=(1,))
    random = graph.random
    for state in graph.states:
        for action in "ab":
            graph.table[state].setdefault(action, {state: 1})
    graph.senses = {s: "goal" if s in graph.goals else random.choice("xxxy") for s in graph.states}
    graph.start = frozenset([0, random.choice(graph.states), random.choice(graph.states)])
    return graph


def belief_table(graph):
    """For each belief and action, the belief that each next true state leaves."""
    table, beliefs = {}, [graph.start]
    for belief in beliefs:
        if belief not in table:
            table[belief] = {}
            for action in "abc":
                if not belief <= graph.goals and all(action in graph.table[s] for s in belief):
                    after = {t for s in belief for t in graph.table[s][action]}
                    table[belief][action] = {
                        t: frozenset(u for u in after if graph.senses[u] == graph.senses[t])
                        for t in after
                    }
                    beliefs += table[belief][action].values()
    return table


def random_play_wins(graph, unfair):
    """Whether picking at random among the safe actions reaches the goal from every true state."""
    table = belief_table(graph)
    safe = set(table)
    while True:
        pairs = [(belief, state) for belief in safe for state in belief]
        won = {pair for pair in pairs if pair[0] <= graph.goals}
        for _, (belief, state) in product(pairs, pairs):
            for action, after in table[belief].items():
                progress = all if action in unfair else any
                moves = [(after[t], t) in won for t in graph.table[state][action]]
                if safe >= set(after.values()) and progress(moves):
                    won.add((belief, state))
        kept = {belief for belief in safe if all((belief, s) in won for s in belief)}
        if kept == safe:
            return graph.start in safe
        safe = kept


def least_steps(graph):
    table = belief_table(graph)
    steps = {belief: 0 if belief <= graph.goals else inf for belief in table}
    for _, belief in product(table, table):
        for after in table[belief].values():
            steps[belief] = min(steps[belief], 1 + max(steps[b] for b in after.values()))
    return steps[graph.start]


@pytest.mark.parametrize("unfair", [(), ("a",)])
def test_partial_observation_against_brute_force(unfair):
    cyclic = gave_up = 0
    for seed in range(700):
        graph = hidden_graph(seed)
        problem = rg.partially_observable(graph.problem, graph.senses.get, initial=graph.start)
        plan = outcome(rg.strong, problem)
        assert (plan.worst_case if plan else inf) == least_steps(graph)
        try:
            plan = outcome(rg.solve, problem, unfair=unfair)
        except rg.GaveUp:
            gave_up += 1
            continue
        assert bool(plan) == random_play_wins(graph, unfair)
        cyclic += bool(plan) and plan.guarantee == "strong-cyclic"
    assert cyclic > 20 and gave_up <= (1 if unfair else 0)


def two_keys():
    return rg.partially_observable(
        rg.Problem(
            "a",
            actions=["a", "b"],
            results=lambda right, key: [right, "open"] if key == right else [right],
            goal="open",
        ),
        lambda state: state == "open",
        initial="a b".split(),
    )


def test_two_keys_are_tried_in_turn():
    plan = rg.solve(two_keys())
    assert (
        str(plan)
        == "[L1: a, if Percept = False then [b, if Percept = False then L1 else []] else []]"
    )
    with pytest.raises(rg.BadProblem, match="needs memory"):
        plan.policy  # noqa: B018


def test_verify_refuses_a_retry_loop_on_the_wrong_card():
    problem = rg.worlds.hotel_key(hidden=True)
    with pytest.raises(rg.InvalidPlan, match="wrong"):
        rg.verify(problem, {problem.initial: "Swipe"})


def test_a_plan_may_not_look_at_the_hidden_state():
    world = rg.worlds.erratic_vacuum()
    with pytest.raises(rg.InvalidPlan, match="no branch"):
        rg.verify(rg.sensorless(world), rg.strong(world))


def test_tracking_with_a_local_sensor():
    world = rg.worlds.vacuum()
    problem = rg.partially_observable(world, world.percept, initial=[1, 3])
    assert problem.predict({1, 3}, "Right") == {2, 4}
    assert problem.update({2, 4}, (1, "Dirty")) == {2}
    assert problem.track({1, 3}, "Right", (1, "Clean")) == {4}
    with pytest.raises(rg.OffPlan):
        problem.update({2, 4}, (0, "Dirty"))
    assert rg.strong(problem).worst_case == 3


def test_a_sensorless_plan_lists_its_beliefs():
    plan = rg.breadth_first(rg.worlds.sensorless_vacuum())
    assert plan.states == [set(range(1, 9)), {1, 3, 5, 7}, {5, 7}, {6, 8}, {8}]
    assert plan.policy[frozenset({5, 7})] == "Right"


def tolls(seed):
    """Three stages, each with a choice of roads whose tolls depend on a hidden kind of vehicle."""
    rng = random.Random(seed)
    toll = {key: rng.randrange(9) for key in product(range(3), range(3), "ab")}
    world = rg.Problem(
        (0, 0),
        actions=lambda state: "ab" if state[0] < 3 else "",
        result=lambda state, road: (state[0] + 1, state[1]),
        is_goal=lambda state: state[0] == 3,
        cost=lambda state, road: toll[*state, road],
    )
    return world, toll, [(0, kind) for kind in range(3)]


@pytest.mark.parametrize(
    "solver", [rg.strong, rg.ao_star, rg.uniform_cost, rg.iterative_lengthening]
)
def test_the_optimum_goes_by_what_true_runs_pay(solver):
    for seed in range(30):
        world, toll, starts = tolls(seed)
        least = min(
            max(sum(toll[at, kind, road] for at, road in enumerate(roads)) for kind in range(3))
            for roads in product("ab", repeat=3)
        )
        assert solver(rg.sensorless(world, starts)).cost == least, seed


def test_the_optimum_goes_by_true_runs_after_sensing_too():
    for seed in range(30):
        world, toll, starts = tolls(seed)
        problem = rg.partially_observable(world, lambda state: state[0] > 1 > state[1], starts)
        least = min(
            max(
                toll[0, kind, one] + toll[1, kind, two] + toll[2, kind, last[kind < 1]]
                for kind in range(3)
            )
            for one, two, *last in product("ab", repeat=4)
        )
        assert rg.strong(problem).cost == least, seed


def test_hidden_costs_are_weighed_from_another_start_too():
    # Over beliefs the two steps are charged 5 each, but no one run pays more than 6.
    costs = {(0, "on"): (5, 1), (1, "on"): (1, 5), (0, "jump"): (8, 8)}
    world = rg.Problem(
        (0, 0),
        actions=lambda at: [action for place, action in costs if place == at[0]],
        result=lambda at, action: (at[0] + (1 if action == "on" else 2), at[1]),
        cost=lambda at, action: costs[at[0], action][at[1]],
        is_goal=lambda at: at[0] == 2,
    )
    for solver in rg.strong, rg.uniform_cost:
        assert solver(rg.sensorless(world).starting_in([(0, 0), (0, 1)])).cost == 6
