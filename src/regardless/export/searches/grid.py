"""A grid, shaded by the order in which a search expanded its cells."""

from collections.abc import Iterable, Sequence

from regardless.errors import BadProblem
from regardless.plan.svg import Picture

Cell = tuple[int, int]

_RAMP = [(253, 231, 37), (94, 201, 98), (33, 145, 140), (59, 82, 139), (110, 60, 150)]
_WIDTH = 480
_LEGEND_HEIGHT = 26


def draw_grid(rows: Sequence[str], order: Iterable[Cell], path: Iterable[Cell] = ()) -> Picture:
    """Draw `rows`, in which "#" is a wall and "~" a swamp. A cell is a pair (row, column).

    The cells of `order` go from yellow to purple, and `path` is a line over them.

    >>> draw_grid(["..", "#~"], order=[(0, 0), (0, 1)], path=[(0, 0), (0, 1), (1, 1)])[:4]
    '<svg'
    """
    ranks = list(dict.fromkeys(_checked(order, rows)))
    points = _checked(path, rows)
    columns = max(map(len, rows), default=0)
    size = max(2, min(32, _WIDTH // max(columns, len(rows), 1)))
    width, height = max(columns * size, 240), len(rows) * size

    def squares(cells: Iterable[Cell], fill: str) -> str:
        outline = "".join(f"M{x * size} {y * size}h{size}v{size}h-{size}z" for y, x in cells)
        return f'<path d="{outline}" fill="{fill}" shape-rendering="crispEdges"/>'

    def marked(mark: str) -> list[Cell]:
        return [(y, x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == mark]

    shades: dict[str, list[Cell]] = {}
    for rank, cell in enumerate(ranks):
        shades.setdefault(_colour(rank / max(len(ranks) - 1, 1)), []).append(cell)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
        f'height="{height + _LEGEND_HEIGHT}" viewBox="0 0 {width} {height + _LEGEND_HEIGHT}" '
        'font-family="Helvetica,sans-serif" font-size="11">',
        '<pattern id="swamp" width="6" height="6" patternUnits="userSpaceOnUse">'
        '<path d="M0 6L6 0" stroke="#000" stroke-opacity="0.55"/></pattern>',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<rect width="{columns * size}" height="{height}" fill="#eceef1"/>',
        *(squares(cells, fill) for fill, cells in shades.items()),
        squares(marked("~"), "url(#swamp)"),
        squares(marked("#"), "#22262c"),
    ]
    if points:
        centres = [((x + 0.5) * size, (y + 0.5) * size) for y, x in points]
        line = " ".join(f"{x:g},{y:g}" for x, y in centres)
        for colour, share in [("#111", 4), ("#fff", 8)]:
            parts.append(
                f'<polyline points="{line}" fill="none" stroke="{colour}" '
                f'stroke-width="{size / share:g}" stroke-linejoin="round"/>'
            )
        for (x, y), fill in [(centres[0], "#fff"), (centres[-1], "#dc2626")]:
            parts.append(
                f'<circle cx="{x}" cy="{y}" r="{size / 3:g}" fill="{fill}" stroke="#111"/>'
            )
    parts.append(f'<text x="2" y="{height + 17}">first</text>')
    for place in range(20):
        box = f'x="{28 + 4 * place}" y="{height + 8}" width="4" height="10"'
        parts.append(f'<rect {box} fill="{_colour(place / 19)}"/>')
    parts.append(f'<text x="114" y="{height + 17}">last of {len(ranks):,} expanded</text></svg>')
    return Picture("\n".join(parts) + "\n")


def _checked(cells: Iterable[Cell], rows: Sequence[str]) -> list[Cell]:
    checked = []
    for cell in cells:
        match cell:
            case (int(y), int(x)) if 0 <= y < len(rows) and 0 <= x < len(rows[y]):
                checked.append((y, x))
            case _:
                raise BadProblem(f"{cell!r} is not the (row, column) of a cell of the grid")
    return checked


def _colour(share: float) -> str:
    place = min(int(share * (len(_RAMP) - 1)), len(_RAMP) - 2)
    blend = share * (len(_RAMP) - 1) - place
    channels = zip(_RAMP[place], _RAMP[place + 1], strict=True)
    return "#" + "".join(f"{round(low + (high - low) * blend):02x}" for low, high in channels)
