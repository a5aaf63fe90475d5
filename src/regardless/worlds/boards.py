"""Pictures of states that are laid out in squares, or on a map."""

from collections.abc import Iterable
from typing import NamedTuple

from regardless.plan.model import Action, State
from regardless.plan.svg import Picture
from regardless.problems.python import Problem

__all__ = ["DrawnProblem", "Picture", "Square", "board", "network"]

LARGEST_SQUARE = 56
WIDEST_BOARD = 504
_TOKEN = "#bcd3f5"
_LINE = 'stroke="#44546a" stroke-width="0.03"'
_SPECKS = [(0.2, 0.85), (0.35, 0.78), (0.5, 0.88), (0.65, 0.8), (0.8, 0.86)]


class DrawnProblem(Problem[State, Action]):
    """A notebook shows it as the picture of its start."""

    def draw(self, state: State, /) -> Picture:
        raise NotImplementedError

    def _repr_svg_(self) -> str:
        return self.draw(self.initial)


class Square(NamedTuple):
    """`cell` is (row, column). The label of a token is drawn on a disc."""

    cell: tuple[int, int]
    label: str = ""
    is_token: bool = False
    is_dirty: bool = False


def board(squares: Iterable[Square]) -> Picture:
    """A cell that is left out is a wall."""
    listed = list(squares)
    rows, columns = (1 + max(square.cell[axis] for square in listed) for axis in (0, 1))
    side = min(LARGEST_SQUARE, WIDEST_BOARD / max(rows, columns))
    parts = [_opening(columns, rows, side, "#22262c")]
    for (y, x), label, is_token, is_dirty in listed:
        floor = "#efe3cf" if is_dirty else "#fff"
        parts.append(f'<rect x="{x}" y="{y}" width="1" height="1" fill="{floor}" {_LINE}/>')
        for right, down in _SPECKS if is_dirty else ():
            parts.append(f'<circle cx="{x + right:g}" cy="{y + down:g}" r="0.05" fill="#7a5a2b"/>')
        if label:
            parts.append(
                _disc(x + 0.5, y + 0.45, label, f'fill="{_TOKEN if is_token else "none"}"')
            )
    return Picture("\n".join(parts) + "\n</svg>\n")


def network(
    places: dict[str, tuple[int, int]], roads: dict[tuple[str, str], int], here: str
) -> Picture:
    """Each place is at its (x, y), and each road shows its length."""
    width, height = (1 + max(point[axis] for point in places.values()) for axis in (0, 1))
    parts = [_opening(width, height, LARGEST_SQUARE, "#fff"), '<g transform="translate(0.5 0.5)">']
    for (one, other), length in roads.items():
        (x, y), (to_x, to_y) = places[one], places[other]
        parts.append(f'<path d="M{x} {y}L{to_x} {to_y}" {_LINE}/>')
        parts.append(_disc((x + to_x) / 2, (y + to_y) / 2, str(length), 'fill="#fff"'))
    for name, (x, y) in places.items():
        parts.append(_disc(x, y, name, f'fill="{_TOKEN if name == here else "#fff"}" {_LINE}'))
    return Picture("\n".join(parts) + "\n</g></svg>\n")


def _opening(width: int, height: int, side: float, background: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * side:g}" '
        f'height="{height * side:g}" viewBox="0 0 {width} {height}" font-size="0.36" '
        'font-family="Helvetica,Arial,sans-serif" text-anchor="middle">'
        f'<rect width="{width}" height="{height}" fill="{background}"/>'
    )


def _disc(x: float, y: float, label: str, looks: str) -> str:
    disc = f'<circle cx="{x:g}" cy="{y:g}" r="0.28" {looks}/>'
    return f'{disc}<text x="{x:g}" y="{y + 0.13:g}">{label}</text>'
