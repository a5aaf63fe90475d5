"""The Python library beside plain loops and other libraries, on the same callbacks.

    python benchmarks/library.py              # everything, in about two minutes
    python benchmarks/library.py paths        # or: scaling
    python benchmarks/library.py --one "8-puzzle, A*" regardless

Times are CPU seconds, verification included: the least of several runs, each in a new process.
A peer that is not installed is left out: `pip install networkx simpleai aima3`, the last
of which is the release of aima-python on PyPI.
"""

import argparse
import heapq
import json
import resource
import subprocess
import sys
from collections import deque
from importlib import import_module
from itertools import count
from random import Random
from time import process_time
from typing import Any, NamedTuple

import regardless as rg

PEER_CAP = 5
RUNS = 5
GRID_SIDE = 500


class Task(NamedTuple):
    initial: Any
    goal: Any
    successors: Any  # yields (action, state, cost)
    heuristic: Any


def puzzle():
    steps = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1)}
    cells = [divmod(place, 3) for place in range(9)]
    moves = [
        [
            (name, 3 * (r + dr) + c + dc)
            for name, (dr, dc) in steps.items()
            if (r + dr, c + dc) in cells
        ]
        for r, c in cells
    ]
    away = [[0] + [abs(r - gr) + abs(c - gc) for gr, gc in cells[:8]] for r, c in cells]

    def successors(tiles):
        blank = tiles.index(0)
        for name, place in moves[blank]:
            moved = list(tiles)
            moved[blank], moved[place] = moved[place], 0
            yield name, tuple(moved), 1

    def manhattan(tiles):
        return sum([row[tile] for row, tile in zip(away, tiles)])  # noqa: B905

    return Task((8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0), successors, manhattan)


def grid():
    random, last = Random(1), GRID_SIDE - 1
    costs = [[random.choice((1, 1, 1, 6)) for _ in range(GRID_SIDE)] for _ in range(GRID_SIDE)]

    def successors(cell):
        row, column = cell
        if row > 0:
            yield "Up", (row - 1, column), costs[row - 1][column]
        if row < last:
            yield "Down", (row + 1, column), costs[row + 1][column]
        if column > 0:
            yield "Left", (row, column - 1), costs[row][column - 1]
        if column < last:
            yield "Right", (row, column + 1), costs[row][column + 1]

    return Task((0, 0), (last, last), successors, lambda cell: 2 * last - cell[0] - cell[1])


CASES = {
    "8-puzzle, breadth-first": (puzzle, "breadth"),
    "8-puzzle, uniform-cost": (puzzle, "cheapest"),
    "8-puzzle, bidirectional": (puzzle, "both"),
    "8-puzzle, A*": (puzzle, "astar"),
    "grid, uniform-cost": (grid, "cheapest"),
    "grid, A*": (grid, "astar"),
}

# Each contender takes a task and a kind of search, and returns the call to time, or None if it has
# no such search. The call returns the cost of its path.


def ours(task, kind):
    problem = rg.Problem(task.initial, successors=task.successors, goal=task.goal)
    return {
        "breadth": lambda: rg.breadth_first(problem).cost,
        "cheapest": lambda: rg.uniform_cost(problem).cost,
        "both": lambda: rg.bidirectional(problem, reversible=True).cost,
        "astar": lambda: rg.astar(problem, task.heuristic).cost,
    }[kind]


def actions_to(state, parents):
    actions = []
    while parents[state] is not None:
        state, action = parents[state]
        actions.append(action)
    return actions[::-1]


def plain_breadth_first(initial, goal, successors):
    parents, frontier = {initial: None}, deque([initial])
    while frontier:
        state = frontier.popleft()
        for action, after, _ in successors(state):
            if after not in parents:
                parents[after] = (state, action)
                if after == goal:
                    return len(actions_to(after, parents))
                frontier.append(after)


def plain_best_first(initial, goal, successors, heuristic):
    parents, costs, ticket = {initial: None}, {initial: 0}, count()
    frontier = [(0, next(ticket), 0, initial)]
    while frontier:
        _, _, so_far, state = heapq.heappop(frontier)
        if so_far > costs[state]:
            continue
        if state == goal:
            actions_to(state, parents)
            return so_far
        for action, after, step in successors(state):
            cost = so_far + step
            known = costs.get(after)
            if known is None or cost < known:
                costs[after], parents[after] = cost, (state, action)
                priority = cost + heuristic(after) if heuristic else cost
                heapq.heappush(frontier, (priority, next(ticket), cost, after))


def plain(task, kind):
    return {
        "breadth": lambda: plain_breadth_first(*task[:3]),
        "cheapest": lambda: plain_best_first(*task[:3], None),
        "astar": lambda: plain_best_first(*task),
    }.get(kind)


def networkx(task, kind):
    """Includes building the graph, which it cannot do without."""
    nx = import_module("networkx")

    def run():
        graph, states, ends = nx.DiGraph(), [task.initial], (task.initial, task.goal)
        graph.add_node(task.initial)
        for state in states:
            for _, after, cost in task.successors(state):
                if after not in graph:
                    states.append(after)
                graph.add_edge(state, after, weight=cost)
        if kind == "breadth":
            return nx.single_source_shortest_path_length(graph, task.initial)[task.goal]
        if kind == "both":
            return len(nx.bidirectional_shortest_path(graph, *ends)) - 1
        if kind == "cheapest":
            return nx.dijkstra_path_length(graph, *ends)
        return nx.astar_path_length(graph, *ends, lambda state, goal: task.heuristic(state))

    return run


def aima(task, kind):
    search = import_module("aima3.search")

    class Problem(search.Problem):
        def actions(self, state):
            return task.successors(state)

        def result(self, state, move):
            return move[1]

        def path_cost(self, so_far, state, move, after):
            return so_far + move[2]

        def h(self, node):
            return task.heuristic(node.state)

    solver = {
        "breadth": search.breadth_first_search,
        "cheapest": search.uniform_cost_search,
        "astar": search.astar_search,
    }.get(kind)
    return solver and (lambda: solver(Problem(task.initial, task.goal)).path_cost)


def simpleai(task, kind):
    search = import_module("simpleai.search")

    class Problem(search.SearchProblem):
        def actions(self, state):
            return task.successors(state)

        def result(self, state, move):
            return move[1]

        def cost(self, state, move, after):
            return move[2]

        def is_goal(self, state):
            return state == task.goal

        def heuristic(self, state):
            return task.heuristic(state)

    solvers = {"breadth": search.breadth_first, "cheapest": search.uniform_cost}
    solver = (solvers | {"astar": search.astar}).get(kind)
    return solver and (lambda: solver(Problem(task.initial), graph_search=True).cost)


CONTENDERS = {"regardless": ours, "plain": plain} | {
    peer.__name__: peer for peer in (networkx, aima, simpleai)
}


def ladder(size, slips):
    """Every state is in the plan. A climb gains one rung or two, or if it `slips` maybe none."""

    def results(rung, action):
        if action == "down":
            return [max(rung - 1, 0)]
        return [rung, rung + 1] if slips else [rung + 1, min(rung + 2, size)]

    return rg.Problem(0, actions=["down", "climb"], results=results, goal=size)


def traps(size):
    """No plan, and each state is lost only once the one before it is: the fixpoint's hard case."""

    def results(state, action):
        if action == "pace":
            return [state ^ 1]
        return [size, state - 2] if state > 1 else [state]

    return rg.Problem(size - 2, actions=["pace", "risk"], results=results, goal=size)


SCALING = {
    "strong, ladder": lambda size: rg.strong(ladder(size, False)),
    "strong_cyclic, slippery ladder": lambda size: rg.strong_cyclic(ladder(size, True)),
    "strong_cyclic, traps": lambda size: rg.strong_cyclic(traps(size)),
    "and_or, ladder": lambda size: rg.and_or(ladder(size, False)),
}


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def measure_one(case, subject):
    rg.strong(ladder(2, False))  # so that no import is timed
    if case in SCALING:
        before, began = peak_bytes(), process_time()
        try:
            stats = SCALING[case](int(subject)).stats
        except rg.NoPlan as proof:
            stats = proof.stats
        return {
            "seconds": process_time() - began,
            "bytes": (peak_bytes() - before) / stats.generated,
        }
    make, kind = CASES[case]
    try:
        call = CONTENDERS[subject](make(), kind)
    except ImportError:
        return "absent"
    if call is None:
        return "none"
    began = process_time()
    cost = call()
    return {"seconds": process_time() - began, "cost": cost}


def measure(case, subject, runs=1, cap=60):
    command = [sys.executable, __file__, "--one", case, str(subject)]
    try:
        found = [json.loads(subprocess.check_output(command, timeout=cap)) for _ in range(runs)]
    except subprocess.TimeoutExpired:
        return f"> {cap}"
    return found[0] if isinstance(found[0], str) else min(found, key=lambda run: run["seconds"])


def report_paths():
    print(f"| Search | {' | '.join(CONTENDERS)} | plain / regardless |")
    print("|---" * (len(CONTENDERS) + 2) + "|")
    for case in CASES:
        row = [measure(case, name, RUNS) for name in ("regardless", "plain")]
        row += [measure(case, "networkx")] + [
            measure(case, name, 1, PEER_CAP) for name in ("aima", "simpleai")
        ]
        assert len({cell["cost"] for cell in row if isinstance(cell, dict)}) == 1, row
        cells = [f"{cell['seconds']:.3f}" if isinstance(cell, dict) else cell for cell in row]
        ratio = f"{row[1]['seconds'] / row[0]['seconds']:.2f}" if isinstance(row[1], dict) else ""
        print(f"| {case} | {' | '.join(cells)} | {ratio} |", flush=True)


def report_scaling():
    print("| Solver | 100,000 states | 1,000,000 states | Ratio | Peak bytes a transition |")
    print("|---" * 5 + "|")
    for case in SCALING:
        small, large = measure(case, 100_000, 3), measure(case, 1_000_000)
        times = f"{small['seconds']:.2f} | {large['seconds']:.2f}"
        ratio = large["seconds"] / small["seconds"]
        print(f"| {case} | {times} | {ratio:.1f} | {large['bytes']:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=["paths", "scaling"])
    parser.add_argument("--one", nargs=2, metavar=("CASE", "CONTENDER_OR_SIZE"))
    arguments = parser.parse_args()
    if arguments.one:
        print(json.dumps(measure_one(*arguments.one)))
    else:
        for part, report in (("paths", report_paths), ("scaling", report_scaling)):
            if arguments.part in (None, part):
                report()
                print()
