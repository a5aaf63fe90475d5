"""What a family of tasks is, and the pieces that its problems are made of."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

# The first size of each is small enough for brute force.
OBJECT_COUNTS = (4, 10, 30, 75, 150)
GRID_WIDTHS = (3, 5, 9, 15, 21)

Link = tuple[str, str]


class Problem(NamedTuple):
    objects: dict[str, Sequence[str]]  # by type
    facts: list[str]
    goal: str


class Family(NamedTuple):
    """`build(size, solvable)` makes a problem. The two of one size differ in a few facts."""

    name: str
    domain: str
    build: Callable[[int, bool], Problem]
    sizes: Sequence[int] = OBJECT_COUNTS
    # Every plan of the solvable tasks has to retry something, so none is strong.
    needs_retries: bool = False

    def domain_text(self) -> str:
        derived = " :derived-predicates" if ":derived" in self.domain else ""
        requirements = f"(:requirements :adl :non-deterministic{derived})"
        return f"(define (domain {self.name})\n  {requirements}{self.domain})\n"

    def problem_text(self, size: int, solvable: bool) -> str:
        problem = self.build(size, solvable)
        objects = [f"{' '.join(names)} - {kind}" for kind, names in problem.objects.items()]
        indent = "\n    "
        return (
            f"(define (problem {self.name}-{size})\n  (:domain {self.name})\n"
            f"  (:objects {indent.join(objects)})\n"
            f"  (:init {indent.join(problem.facts)})\n"
            f"  (:goal {problem.goal}))\n"
        )


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(1, count + 1)]


def facts(predicate: str, arguments: Iterable[str | tuple[str, ...]]) -> list[str]:
    return [f"({predicate} {a if isinstance(a, str) else ' '.join(a)})" for a in arguments]


def all_of(conditions: Iterable[str]) -> str:
    return f"(and {' '.join(conditions)})"


def both_ways(links: Iterable[Link]) -> list[Link]:
    return [link for a, b in links for link in ((a, b), (b, a))]


def middle(names: Sequence[str]) -> str:
    return names[len(names) // 2]


def shuffled(names: Sequence[str]) -> list[str]:
    return Random(len(names)).sample(names, len(names))


class Grid:
    """A square of cells. Links lead right or down, and the first and last cells are corners."""

    def __init__(self, width: int) -> None:
        self.rows = [numbered(f"c{row}-", width) for row in range(1, width + 1)]
        self.cells = [cell for row in self.rows for cell in row]
        self.across = [link for row in self.rows for link in zip(row, row[1:], strict=False)]
        self.down = list(zip(self.cells, self.cells[width:], strict=False))
        self.links = self.across + self.down

    def winding_path(self) -> list[Link]:
        """From the first cell to the end of the last row, along every other row of an odd grid."""
        path: list[str] = []
        for number, row in enumerate(self.rows):
            ordered = row if number % 4 in (0, 1) else row[::-1]
            path += ordered[-1:] if number % 2 else ordered
        return list(zip(path, path[1:], strict=False))

    def spanning_tree(self) -> list[Link]:
        """A random maze with exactly one way between any two cells (Kruskal's algorithm)."""
        region = {cell: cell for cell in self.cells}
        tree = []
        for a, b in Random(len(self.cells)).sample(self.links, len(self.links)):
            kept, merged = region[a], region[b]
            if kept != merged:
                tree.append((a, b))
                region = {cell: kept if name == merged else name for cell, name in region.items()}
        return tree
