"""Small worlds that tell the path searches apart."""

from collections.abc import Iterable, Iterator

from regardless.problems.callbacks import require_count
from regardless.problems.python import Problem
from regardless.worlds.boards import DrawnProblem, Picture, network
from regardless.worlds.grids import MOVES, Cell, Grid, distance

ROADS = "AB 7, AC 9, AF 14, BC 10, BD 15, CD 11, CF 2, DE 6, EF 9, EG 5, FH 12, GH 3"
TOWNS = {
    "A": (0, 2),
    "B": (1, 0),
    "C": (2, 2),
    "D": (4, 0),
    "E": (5, 2),
    "F": (3, 4),
    "G": (7, 2),
    "H": (6, 4),
}
"""Where each is drawn."""

SWAMP = """
    .....................
    .....................
    ....S....~~~~........
    .......~~~~~~~.......
    ......~~~~~~~~~......
    ......~~~~~~~~~......
    ......~~~~~~~~~......
    .......~~~~~~~.......
    ........~~~~~........
    ..........#..........
    ..........#....G.....
"""


class RoadMap(DrawnProblem[str, str]):
    """A state is a town, and an action the town to drive to."""

    def __init__(self, start: str, goal: str) -> None:
        self.roads = {(road[0], road[1]): int(road[2:]) for road in ROADS.split(", ")}
        ways = sorted((self.roads | {(b, a): km for (a, b), km in self.roads.items()}).items())
        graph = {town: {b: km for (a, b), km in ways if a == town} for town in TOWNS}
        vars(self).update(vars(Problem.from_graph(graph, start, goal)))

    def draw(self, town: str) -> Picture:
        """The map as SVG, with the traveller in this town."""
        return network(TOWNS, self.roads, town)


def road_map(start: str = "A", goal: str = "G") -> RoadMap:
    """Towns A to H, joined by two-way roads. Neighbours come in alphabetical order."""
    return RoadMap(start, goal)


class SwampGrid(DrawnProblem[Cell, str]):
    """A state is a cell, (row, column), and an action a direction."""

    def __init__(self, rows: str | Iterable[str]) -> None:
        self.grid = Grid(rows, "SG~")
        self.rows = self.grid.rows
        self.initial = self.grid.find("S")
        self.goal = self.grid.find("G")

    def successors(self, cell: Cell) -> Iterator[tuple[str, Cell, int]]:
        for move in MOVES:
            if to := self.grid.step(cell, move):
                yield move, to, 6 if self.grid.marks[to] == "~" else 1

    def heuristic(self, cell: Cell) -> int:
        return distance(cell, self.goal)

    def draw(self, cell: Cell) -> Picture:
        """The map as SVG, with the traveller in this cell."""
        return self.grid.draw({self.goal: "G", cell: "S"})


def swamp_grid(rows: str | Iterable[str] = SWAMP) -> SwampGrid:
    """From "S" to "G", round the walls "#". A move costs 1, or 6 if it is into a swamp "~"."""
    return SwampGrid(rows)


class UniformTree(Problem[int, int]):
    """Nodes are numbered breadth-first from 0. The goal is the last one at its depth."""

    def __init__(self, branching: int, depth: int) -> None:
        self.branching = require_count(branching, "branching", least=1)
        self.initial = 0
        self.goal = sum(branching**level for level in range(1, require_count(depth, "depth") + 1))

    def actions(self, node: int) -> range:
        return range(self.branching)

    def result(self, node: int, action: int) -> int:
        return node * self.branching + action + 1


def uniform_tree(branching: int = 10, depth: int = 5) -> UniformTree:
    """An endless tree, numbered level by level, whose goal is the last node at `depth`."""
    return UniformTree(branching, depth)
