"""Two robots who must meet, though one of them confuses left and right."""

from collections.abc import Iterable
from typing import Literal

from regardless.errors import BadProblem
from regardless.problems.callbacks import require_count
from regardless.worlds.boards import DrawnProblem, Picture
from regardless.worlds.grids import MOVES, Cell, Grid, distance

State = tuple[Cell, Cell]
COMMANDS = ("Wait", *MOVES)


class TwoRobots(DrawnProblem[State, tuple[str, str]]):
    """A state is her cell and his, and an action a move for each."""

    def __init__(self, grid: Grid, initial: State, reliable: bool, may_bump: bool) -> None:
        self.grid = grid
        self.initial = initial
        self.reliable = reliable
        self.may_bump = may_bump

    def actions(self, state: State) -> list[tuple[str, str]]:
        hers = [move for move in COMMANDS if self.may_bump or self.grid.step(state[0], move)]
        his = [move for move in COMMANDS if self.may_bump or all(self._his_steps(state[1], move))]
        return [(her, him) for her in hers for him in his]

    def results(self, state: State, action: tuple[str, str]) -> list[State]:
        she = self.grid.step(state[0], action[0]) or state[0]
        steps = self._his_steps(state[1], action[1])
        return [(she, he) for he in dict.fromkeys(step or state[1] for step in steps)]

    def is_goal(self, state: State) -> bool:
        return state[0] == state[1]

    def heuristic(self, state: State) -> int:
        """Never too high: an action brings them two rooms closer at most."""
        return (distance(*state) + 1) // 2

    def draw(self, state: State) -> Picture:
        """The rooms as SVG, with "S" for her and "H" for him."""
        return self.grid.draw(
            dict.fromkeys(state, "SH") if state[0] == state[1] else {state[0]: "S", state[1]: "H"}
        )

    def _his_steps(self, cell: Cell, move: str) -> list[Cell | None]:
        moves = ("Left", "Right") if move in ("Left", "Right") and not self.reliable else (move,)
        return [self.grid.step(cell, move) for move in moves]


def two_robots(
    layout: int | str | Iterable[str] = 4,
    she: Cell | None = None,
    he: Cell | None = None,
    *,
    reliable: bool = False,
    walls: Literal["stay", "forbid"] = "stay",
) -> TwoRobots:
    """Both move or wait at once. Told to go left or right he may go either way, unless `reliable`.

    `layout` is the side of an open grid, where they start at the ends of the top row, or a maze of
    "." and "#" with "S" for her and "H" for him. A state is (her cell, his cell), and an action
    (her move, his move). A move into a wall leaves a robot in place; with `walls="forbid"`, a
    command that may do so is not allowed.
    """
    if walls not in ("stay", "forbid"):
        raise BadProblem(f"walls must be 'stay' or 'forbid', not {walls!r}")
    if isinstance(layout, Iterable):
        grid = Grid(layout, "SH")
        initial = (she or grid.find("S"), he or grid.find("H"))
    else:
        side = require_count(layout, "the side of the grid", least=1)
        grid = Grid(["." * side] * side, "")
        initial = (she or (0, 0), he or (0, side - 1))
    for cell in initial:
        if not isinstance(cell, tuple) or cell not in grid.marks:
            raise BadProblem(f"{cell!r} is not a room: expected (row, column), off the walls")
    return TwoRobots(grid, initial, reliable, walls == "stay")
