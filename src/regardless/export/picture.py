"""Diagrams as SVG pictures."""

import re
from collections.abc import Iterable
from html import escape

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.export.diagram import Diagram, Emphasis, plan_diagram
from regardless.export.layout import (
    ARROW_FONT,
    BOX_FONT,
    LINE_HEIGHT,
    Arrow,
    Box,
    lay_out,
    text_width,
)
from regardless.plan.model import Plan
from regardless.plan.svg import Picture

MOST_EDGES = 400
"""Past this a picture cannot be read."""

_FILLS = {"start": "#f1f1f1", "box": "#eef3fb", "goal": "#dcf3e2"}
# The looks of a line, and of its text.
_LOOKS: dict[Emphasis, tuple[str, str]] = {
    "plain": ('stroke="#44546a"', 'fill="#1b2330"'),
    "loop": ('stroke="#a84b05" stroke-dasharray="5 3"', 'fill="#a84b05"'),
    "bold": ('stroke="#111" stroke-width="2.5"', 'fill="#111" font-weight="bold"'),
    "faint": ('stroke="#a9b1bc"', 'fill="#667080"'),
}


def draw_plan(plan: Plan, problem: object = None) -> Picture:
    """A box for each step and an arrow for each branch. Loops are dashed.

    Given the plan's PDDL task, an arrow names its outcome, and not just its test.
    """
    picture = notebook_picture(plan, problem)
    if picture is None:
        raise BadProblem(
            f"a picture holds {MOST_EDGES} branches, and this plan of {len(plan.steps):,} steps "
            "has more; export it to html instead"
        )
    return Picture(picture)


def notebook_picture(plan: Plan, problem: object = None) -> str | None:
    """What `Plan._repr_svg_` gives: None, which falls back to text, if the plan is too large."""
    if len(plan.steps) > MOST_EDGES:
        return None
    diagram = plan_diagram(plan, problem, Budget())
    return str(draw(diagram)) if len(diagram.edges) <= MOST_EDGES else None


def draw(diagram: Diagram) -> Picture:
    return render(*lay_out(diagram))


def render(
    boxes: list[Box], arrows: list[Arrow], arcs: Iterable[tuple[str, Emphasis]] = ()
) -> Picture:
    parts: list[str] = []
    xs: list[float] = []
    ys: list[float] = []

    def add(tag: str, lines: list[str], x: float, y: float, font: int, emphasis: Emphasis) -> None:
        line_looks, text_looks = _LOOKS[emphasis]
        parts.append(f'<g class="{emphasis}" font-size="{font}" {text_looks}><{tag} {line_looks}/>')
        halo = ' stroke="#fff" stroke-width="3" paint-order="stroke"' if font == ARROW_FONT else ""
        for row, line in enumerate(lines):
            baseline = y + (row - (len(lines) - 1) / 2) * LINE_HEIGHT + font / 3
            parts.append(f'<text x="{x:g}" y="{baseline:.1f}"{halo}>{escape(line)}</text>')
        parts.append("</g>\n")
        xs.extend(x + side * text_width(lines, font) / 2 for side in (-1, 1))

    for _, _, emphasis, path, lines, x, y in arrows:
        add(
            f'path d="{path}" fill="none" marker-end="url(#tip)"', lines, x, y, ARROW_FONT, emphasis
        )
        numbers = list(map(float, re.findall(r"-?[\d.]+", path)))
        xs += numbers[::2]
        ys += numbers[1::2]
    for path, emphasis in arcs:
        parts.append(f'<path class="arc" d="{path}" fill="none" {_LOOKS[emphasis][0]}/>\n')
    for _, shape, emphasis, lines, x, y, width, height in boxes:
        left, top = x - width / 2, y - height / 2
        frame = f'rect x="{left:g}" y="{top:g}" width="{width}" height="{height}"'
        corner, fill = 6 if shape == "box" else height / 2, _FILLS.get(shape, "#fff")
        add(f'{frame} rx="{corner:g}" fill="{fill}"', lines, x, y, BOX_FONT, emphasis)
        xs += [left, left + width]
        ys += [top, top + height]
    left, top = round(min(xs)) - 10, round(min(ys)) - 10
    width, height = round(max(xs)) + 10 - left, round(max(ys)) + 10 - top
    size = f'width="{width}" height="{height}"'
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{left} {top} {width} {height}" '
        'font-family="Helvetica,Arial,sans-serif" text-anchor="middle">\n'
        '<marker id="tip" refX="8" refY="4" markerWidth="9" markerHeight="8" orient="auto" '
        'markerUnits="userSpaceOnUse"><path d="M0 0L9 4L0 8z" fill="#44546a"/></marker>\n'
        f'<rect x="{left}" y="{top}" {size} fill="#fff"/>\n{"".join(parts)}</svg>\n'
    )
