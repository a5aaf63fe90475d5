"""Sliding puzzles. A state lists the tiles row by row, with 0 for the blank."""

from collections.abc import Iterable, Iterator
from math import isqrt

from regardless.errors import BadProblem
from regardless.problems.callbacks import require_count
from regardless.worlds.boards import DrawnProblem, Picture, Square, board
from regardless.worlds.grids import MOVES, Grid, distance

Tiles = tuple[int, ...]


class SlidingPuzzle(DrawnProblem[Tiles, str]):
    """A state is the tiles row by row, with 0 for the blank, which an action moves."""

    def __init__(self, tiles: Tiles, goal: Tiles, width: int) -> None:
        self.initial = tiles
        self.goal = goal
        self.width = width
        grid = Grid(["." * width] * (len(tiles) // width), "")
        cells = list(grid.marks)
        self._moves = [
            [(move, cells.index(to)) for move in MOVES if (to := grid.step(cell, move))]
            for cell in cells
        ]
        self._distances = [
            [distance(cell, cells[goal.index(tile)]) if tile else 0 for tile in range(len(cells))]
            for cell in cells
        ]

    def successors(self, tiles: Tiles) -> Iterator[tuple[str, Tiles]]:
        blank = tiles.index(0)
        for move, place in self._moves[blank]:
            moved = list(tiles)
            moved[blank], moved[place] = tiles[place], 0
            yield move, tuple(moved)

    def heuristic(self, tiles: Tiles) -> int:
        """The Manhattan distance of every tile from its place, added up. Never too high."""
        return sum(map(list.__getitem__, self._distances, tiles))

    def draw(self, tiles: Tiles) -> Picture:
        """The board, as SVG."""
        return board(
            Square(divmod(at, self.width), str(tile or "")) for at, tile in enumerate(tiles)
        )


def sliding_puzzle(
    tiles: Iterable[int] = (8, 6, 7, 2, 5, 4, 3, 0, 1),
    goal: Iterable[int] | None = None,
    width: int | None = None,
) -> SlidingPuzzle:
    """Actions move the blank. Unless told, the board is square and the goal is 1, 2, ..., 0."""
    start = tuple(tiles)
    end = (*range(1, len(start)), 0) if goal is None else tuple(goal)
    for layout in (start, end):
        if len(layout) != len(start) or set(layout) != set(range(max(1, len(start)))):
            raise BadProblem(f"{layout} must hold each number from 0 to {len(start) - 1} once")
    side = isqrt(len(start)) if width is None else require_count(width, "width", least=1)
    if len(start) % side or (width is None and side * side != len(start)):
        raise BadProblem(
            f"{len(start)} tiles do not fill the board: give a width that divides them"
        )
    return SlidingPuzzle(start, end, side)
