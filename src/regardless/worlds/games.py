"""A game, in which the opponent's replies are the outcomes of a move.

An opponent is not luck, and may give the worst reply every time: ask for a "strong" plan.
"""

from typing import Literal

from regardless.errors import BadProblem
from regardless.worlds.boards import DrawnProblem, Picture, Square, board

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class TicTacToe(DrawnProblem[str, int]):
    """A state is the board with X to move, and the outcomes of a move are O's replies."""

    def __init__(self, initial: str, *, may_draw: bool) -> None:
        self.initial = initial
        self.may_draw = may_draw

    def actions(self, marks: str) -> list[int]:
        is_over = _has_won(marks, "X") or _has_won(marks, "O")
        return [] if is_over else [square for square, mark in enumerate(marks) if mark == "."]

    def results(self, marks: str, square: int) -> list[str]:
        played = _marked(marks, square, "X")
        return [_marked(played, reply, "O") for reply in self.actions(played)] or [played]

    def is_goal(self, marks: str) -> bool:
        is_drawn = "." not in marks and not _has_won(marks, "O")
        return _has_won(marks, "X") or (self.may_draw and is_drawn)

    def draw(self, marks: str) -> Picture:
        """The board, as SVG."""
        return board(Square(divmod(at, 3), mark.strip(".")) for at, mark in enumerate(marks))


def _marked(marks: str, square: int, mark: str) -> str:
    return marks[:square] + mark + marks[square + 1 :]


def _has_won(marks: str, mark: str) -> bool:
    return any(marks[a] == marks[b] == marks[c] == mark for a, b, c in LINES)


def tic_tac_toe(marks: str = ".........", aim: Literal["win", "draw"] = "draw") -> TicTacToe:
    """X is to move, and to win, or at least to draw. A state lists squares 0 to 8, by rows."""
    if aim not in ("win", "draw"):
        raise BadProblem(f"aim must be 'win' or 'draw', not {aim!r}")
    if not isinstance(marks, str) or len(marks) != 9 or set(marks) - set("XO."):
        raise BadProblem(f"a board is nine of 'X', 'O' and '.', not {marks!r}")
    return TicTacToe(marks, may_draw=aim == "draw")
