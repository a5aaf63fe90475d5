"""Vacuum worlds: a row of squares, each clean or dirty, and a robot that must clean them all.

States are numbered as in Russell and Norvig's figure 4.9, and likewise for a longer row. With two
squares, odd states have the robot on the left; both squares are dirty in 1 and 2, the left one in
3 and 4, the right one in 5 and 6. With `noop`, the robot may also do nothing.
"""

from collections.abc import Iterable

from regardless.errors import BadProblem
from regardless.problems.beliefs import BeliefProblem, sensorless
from regardless.problems.callbacks import require_count
from regardless.worlds.boards import DrawnProblem, Picture, Square, board


class Vacuum(DrawnProblem[int, str]):
    """A row of squares. A state is a number: with two squares, the book's 1 to 8."""

    def __init__(
        self, squares: int, initial: int, *, erratic: bool, slippery: bool, noop: bool = False
    ) -> None:
        self.squares = require_count(squares, "squares", least=1)
        self.erratic = erratic
        self.slippery = slippery
        self.noop = noop
        self.states = range(1, (squares << squares) + 1)
        if initial not in self.states:
            raise BadProblem(f"the states are 1 to {self.states[-1]}, and {initial!r} is not one")
        self.initial = initial

    def state(self, position: int, dirty: Iterable[int]) -> int:
        """The number of a state. Squares count from 0, on the left."""
        clean = (1 << self.squares) - 1 - sum(self._bit(square) for square in set(dirty))
        return 1 + self.squares * clean + position

    def describe(self, state: int) -> tuple[int, list[int]]:
        """The robot's square, and the dirty squares."""
        clean, position = divmod(state - 1, self.squares)
        return position, [at for at in range(self.squares) if not clean & self._bit(at)]

    def percept(self, state: int) -> tuple[int, str]:
        """What a robot with a local sensor knows: its square, and "Dirty" or "Clean"."""
        position, dirty = self.describe(state)
        return position, "Dirty" if position in dirty else "Clean"

    def actions(self, state: int) -> list[str]:
        return ["Suck", "Left", "Right", "NoOp"] if self.noop else ["Suck", "Left", "Right"]

    def is_goal(self, state: int) -> bool:
        return state > self.states[-1] - self.squares

    def results(self, state: int, action: str) -> set[int]:
        clean, position = divmod(state - 1, self.squares)
        if action != "Suck":
            to = min(
                max(position + {"Left": -1, "Right": 1, "NoOp": 0}[action], 0), self.squares - 1
            )
            return {state + to - position} | ({state} if self.slippery else set())
        here = self._bit(position)
        outcomes = {clean | here}
        if self.erratic and clean & here:
            outcomes.add(clean & ~here)
        elif self.erratic:
            beside = [at for at in (position - 1, position + 1) if 0 <= at < self.squares]
            outcomes.update(clean | here | self._bit(at) for at in beside)
        return {1 + self.squares * outcome + position for outcome in outcomes}

    def draw(self, state: int) -> Picture:
        """The squares, with their dirt and the robot, as SVG."""
        position, dirty = self.describe(state)
        squares = [Square((0, at), is_dirty=at in dirty) for at in range(self.squares)]
        squares[position] = squares[position]._replace(label="R", is_token=True)
        return board(squares)

    def _bit(self, square: int) -> int:
        return 1 << (self.squares - 1 - square)


def vacuum(squares: int = 2, initial: int = 1, *, noop: bool = False) -> Vacuum:
    """Every action does what it says. In state 1 all is dirty, and the robot is on the left."""
    return Vacuum(squares, initial, erratic=False, slippery=False, noop=noop)


def erratic_vacuum(squares: int = 2, initial: int = 1, *, noop: bool = False) -> Vacuum:
    """Suck on dirt may clean a square next to it too. Suck on a clean square may soil it."""
    return Vacuum(squares, initial, erratic=True, slippery=False, noop=noop)


def slippery_vacuum(squares: int = 2, initial: int = 1, *, noop: bool = False) -> Vacuum:
    """A move may fail, and leave the robot where it was."""
    return Vacuum(squares, initial, erratic=False, slippery=True, noop=noop)


def sensorless_vacuum(squares: int = 2, erratic: bool = False) -> BeliefProblem:
    """The robot senses nothing, and may start in any state."""
    world = Vacuum(squares, 1, erratic=erratic, slippery=False)
    return sensorless(world, initial=world.states)
