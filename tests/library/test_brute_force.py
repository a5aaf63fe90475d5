"""Every solver against brute force, on seeded random graphs."""

from itertools import product
from math import inf

import pytest
from random_graphs import Graph, outcome

import regardless as rg

SIZES = [(9, 1000), (60, 60)]


def graphs(**options):
    return (Graph(seed, size, **options) for size, count in SIZES for seed in range(count))


def test_strong_solvers():
    solved = 0
    for graph in graphs():
        problem, best = graph.problem, graph.values()[0]
        heuristic = graph.admissible()
        optimal = [
            outcome(rg.strong, problem),
            outcome(rg.ao_star, problem),
            outcome(rg.ao_star, problem, heuristic),
        ]
        assert [plan.cost if plan else inf for plan in optimal] == [best] * 3
        for plan in (
            outcome(rg.and_or, problem),
            outcome(rg.solve, problem, "strong"),
            outcome(rg.solve, problem, "strong", heuristic=lambda s: s * 7 % 5),
        ):
            assert bool(plan) == (best < inf)
            if plan:
                assert plan.guarantee == "strong"
                assert 0 in graph.retrying_wins("abc", graph.only(plan.policy))
        solved += best < inf
    assert 300 < solved < 800


def test_winning_sets_give_every_rank():
    for graph in graphs():
        try:
            found = rg.winning_sets(graph.problem, graph.states)
        except rg.NoPlan as proof:
            found = proof
        ranks = graph.values(by_cost=False)
        assert found.ranks | dict.fromkeys(found.losing, inf) == ranks
        assert getattr(found, "worst_case", inf) == ranks[0]
        for state, action in found.policy.items():
            assert max(ranks[to] for to in graph.table[state][action]) == ranks[state] - 1


@pytest.mark.parametrize("unfair", [(), ("a",), ("a", "b")])
def test_strong_cyclic(unfair):
    cyclic = 0
    for graph in graphs():
        for heuristic in (None, lambda s: s * 7 % 5):
            plan = outcome(rg.strong_cyclic, graph.problem, unfair, heuristic=heuristic)
            assert bool(plan) == (0 in graph.retrying_wins(unfair))
            if plan:
                assert 0 in graph.retrying_wins(unfair, graph.only(plan.policy))
                is_bounded = 0 in graph.retrying_wins("abc", graph.only(plan.policy))
                assert (plan.guarantee == "strong") == is_bounded == (not plan.trusted)
                assert not set(plan.trusted) & set(unfair)
                cyclic += not is_bounded
    assert cyclic > 30


def test_optimal_prefers_any_plan_without_loops():
    for graph in graphs():
        plan = outcome(rg.solve, graph.problem, optimal=True)
        assert bool(plan) == (0 in graph.retrying_wins())
        assert not plan or plan.cost == graph.values()[0]


def test_verify_judges_random_policies():
    for seed in range(2000):
        graph = Graph(seed, 6)
        policy = {s: graph.random.choice(list(row)) for s, row in graph.table.items() if row}
        for unfair, guarantee in (((), None), (("a",), None), (tuple("abc"), "strong")):
            graph.table, table = graph.only(policy), graph.table
            holds = 0 in graph.retrying_wins(unfair)
            graph.table = {s: graph.table.get(s, {}) for s in graph.states}
            bounds = graph.values()[0], graph.values(by_cost=False)[0]
            graph.table = table
            try:
                plan = rg.verify(graph.problem, policy, guarantee=guarantee, unfair=unfair)
            except rg.InvalidPlan as fault:
                assert not holds and fault.run[0].startswith("in state 0")
            else:
                assert holds and (plan.cost, plan.worst_case) == bounds
                again = rg.verify(graph.problem, plan)
                assert again == plan and (again.cost, again.worst_case) == bounds


def test_path_searches():
    for seed in range(800):
        graph = Graph(seed, 12, most_outcomes=1)
        problem, heuristic = graph.problem, graph.admissible()
        cheapest, shortest = graph.values()[0], graph.values(by_cost=False)[0]

        def predecessors(state, table=graph.table):
            return [(a, s) for s in table for a in table[s] if state in table[s][a]]

        parts = {name: getattr(problem, name) for name in ("actions", "results", "cost")}
        with_goals = rg.Problem(0, goals=graph.goals, **parts)
        for plan in (
            outcome(rg.uniform_cost, problem),
            outcome(rg.astar, problem, heuristic),
            outcome(rg.bidirectional, with_goals, predecessors=predecessors),
            *(outcome(rg.ida_star, problem, heuristic, table=size) for size in (0, 4, 99)),
            *(outcome(rg.iterative_lengthening, problem, table=size) for size in (0, 4, 99)),
        ):
            assert (plan.cost if plan else inf) == cheapest
        for plan in (
            outcome(rg.breadth_first, problem),
            outcome(rg.breadth_first, problem, early_goal_test=False),
            *(outcome(rg.iterative_deepening, problem, table=size) for size in (0, 4, 99)),
        ):
            assert (plan.worst_case if plan else inf) == shortest
        for plan in (
            outcome(rg.depth_first, problem),
            outcome(rg.depth_first, problem, tree=True),
            outcome(rg.depth_limited, problem, 12),
            outcome(rg.greedy, problem, heuristic),
        ):
            assert bool(plan) == (shortest < inf)
            if plan:
                steps = zip(plan.states, plan.actions, plan.states[1:], strict=False)
                assert plan.cost == sum(graph.table[s][a][t] for s, a, t in steps)
                assert plan.states[0] == 0 and plan.states[-1] in graph.goals


def test_depth_limits_and_backtracking():
    for seed, depth in product(range(500), range(4)):
        graph = Graph(seed, 8, most_outcomes=1)
        shortest = graph.values(by_cost=False)[0]

        def backtracking(_, depth, graph=graph):
            path = [0]
            try:
                return rg.backtracking(
                    path,
                    actions=lambda path: graph.table[path[-1]],
                    do=lambda path, action: path.extend(graph.table[path[-1]][action]),
                    undo=lambda path, action: path.pop(),
                    is_goal=lambda path: path[-1] in graph.goals,
                    key=lambda path: path[-1],
                    depth=depth,
                )
            finally:
                assert path == [0]

        for solver in (rg.depth_limited, backtracking):
            try:
                plan = solver(graph.problem, depth)
                assert shortest <= rg.verify(graph.problem, plan).worst_case <= depth
            except rg.NoPlan:
                assert shortest == inf
            except rg.GaveUp as stop:
                assert shortest > depth and stop.limit == "depth"


def test_bidirectional_misled_about_the_way_back_never_gives_a_wrong_answer():
    answers = set()
    for seed in range(600):
        graph = Graph(seed, 8, most_outcomes=1)
        cheapest, names = graph.values()[0], ("actions", "results", "cost")
        parts = {name: getattr(graph.problem, name) for name in names[: 2 + seed % 2]}
        problem = rg.Problem(0, is_goal=graph.goals.__contains__, **parts)
        invented = {s: [("back", graph.random.choice(list(graph.states)), 0)] for s in graph.states}
        ways = {"reversible": True}, {"predecessors": invented.get}, {"predecessors": lambda s: []}
        for goal, way in product(graph.goals, ways):
            try:
                plan = rg.bidirectional(problem, goal=goal, **way)
            except rg.NoPlan:
                assert cheapest == inf
                answers.add("none")
            except rg.BadProblem as fault:
                assert "reversible" in str(fault)
                answers.add("refused")
            else:
                assert rg.verify(problem, plan).cost == plan.cost
                answers.add("plan")
    assert answers == {"none", "refused", "plan"}


def test_bidirectional_finds_a_goal_that_has_no_way_back():
    roads = {"s": "ab", "a": "c", "b": "", "c": "t", "t": ""}
    problem = rg.Problem("s", actions=roads.get, result=lambda _, town: town, goal="t")
    assert rg.bidirectional(problem, reversible=True).states == list("sact")


def test_bidirectional_when_the_way_back_costs_something_else():
    for seed in range(300):
        random = Graph(seed).random
        roads = {town: {} for town in range(10)}
        for _ in range(14):
            one, other = random.sample(range(10), 2)
            roads[one][other], roads[other][one] = random.randint(0, 9), random.randint(0, 9)
        problem = rg.Problem(0, successors=rg.Problem.from_graph(roads, 0, 9).successors, goal=9)
        plans = (
            outcome(rg.bidirectional, problem, reversible=True),
            outcome(rg.uniform_cost, problem),
        )
        assert len({plan and plan.cost for plan in plans}) == 1
