"""Where each box and arrow of a diagram goes.

Graphviz lays out a small diagram. It is given sizes and no text, so the result does not depend on
the machine's fonts. A large plan would take it minutes, and give arrows too long to follow. That
becomes a tree, in linear time: each step hangs from its shortest way in, and any other way in ends
at a small tag that names it.
"""

import json
from importlib import import_module
from typing import NamedTuple

from regardless.export.diagram import Diagram, Edge, Emphasis, label_lines

LINE_HEIGHT = 14
BOX_FONT = 12
ARROW_FONT = 10


class Box(NamedTuple):
    """`x` and `y` are its centre. A tag, of shape "loop" or "jump", has the name of its step."""

    name: str
    shape: str
    lines: list[str]
    x: float
    y: float
    width: float
    height: float


class Arrow(NamedTuple):
    """`source` and `target` are indexes of boxes, and `x` and `y` the centre of the label."""

    source: int
    target: int
    emphasis: Emphasis
    path: str
    lines: list[str]
    x: float
    y: float


def graph_layout(diagram: Diagram) -> tuple[list[Box], list[Arrow]]:
    """A box for each node and an arrow for each edge, in the diagram's order."""
    # Loaded on use, and by name: mypyc checks this module in a build that lacks the library.
    AGraph = import_module("pygraphviz").AGraph
    boxes = [_sized(name, shape, label) for name, label, shape, _ in diagram.nodes]
    labels = [label_lines(edge.label) for edge in diagram.edges]
    # The limits cut short the search for a tidier layout, which on a tangle goes on for long.
    source = ["digraph { nodesep=0.35 ranksep=0.25 nslimit=4 mclimit=0.5 edge [arrowsize=0.7]"]
    for box in boxes:
        size = f"width={box.width / 72:.3f} height={box.height / 72:.3f}"
        source.append(f'{box.name} [label="" shape=box fixedsize=true {size}]')
    for number, (edge, lines) in enumerate(zip(diagram.edges, labels, strict=True)):
        size = f'width="{text_width(lines, ARROW_FONT) + 8}" height="{LINE_HEIGHT * len(lines)}"'
        label = f'label=<<table border="0"><tr><td {size}></td></tr></table>>' if lines else ""
        source.append(f"{edge.source} -> {edge.target} [id={number} {label}]")
    drawn = json.loads(AGraph(string="\n".join(source) + "}").draw(format="json0", prog="dot"))
    places = {node["name"]: _point(node["pos"]) for node in drawn["objects"]}
    routes = {int(route["id"]): route for route in drawn.get("edges", ())}
    index = {box.name: place for place, box in enumerate(boxes)}
    arrows = []
    for number, edge in enumerate(diagram.edges):
        tip, first, *curve = (f"{x:g} {y:g}" for x, y in map(_point, routes[number]["pos"].split()))
        path = f"M{first}C{' '.join(curve)}L{tip}"
        x, y = _point(routes[number]["lp"]) if labels[number] else places[edge.source]
        ends = index[edge.source], index[edge.target]
        arrows.append(Arrow(*ends, edge.emphasis, path, labels[number], x, y))
    return [box._replace(x=places[box.name][0], y=places[box.name][1]) for box in boxes], arrows


def _point(text: str) -> tuple[float, float]:
    x, y = text.split(",")[-2:]
    return round(float(x), 1), -round(float(y), 1)


def tree_layout(diagram: Diagram) -> tuple[list[Box], list[Arrow]]:
    """For the diagram of a plan."""
    nodes = {node.name: node for node in diagram.nodes}
    leaving: dict[str, list[Edge]] = {}
    for edge in diagram.edges:
        leaving.setdefault(edge.source, []).append(edge)
    boxes = [_sized("start", "start", "start")]
    children: list[list[tuple[int, list[str]]]] = [[]]
    placed = set()
    for parent, box in enumerate(boxes):
        for _, target, label, emphasis in (
            leaving[box.name] if box.shape in ("start", "box") else ()
        ):
            node = nodes[target]
            children[parent].append((len(boxes), label_lines(label)))
            children.append([])
            if emphasis == "loop":
                boxes.append(_sized(target, "loop", f"↺ {node.label}"))
            elif target in placed and node.shape == "box":
                boxes.append(_sized(target, "jump", f"→ {node.label}"))
            else:
                placed.add(target)
                boxes.append(_sized(target, node.shape, node.label))
    labels = [text_width(lines, ARROW_FONT) for family in children for _, lines in family]
    column = max(*labels, *(box.width for box in boxes)) + 16
    columns = [1] * len(boxes)
    for parent in reversed(range(len(boxes))):
        columns[parent] = sum(columns[child] for child, _ in children[parent]) or 1
    arrows = []
    for parent, box in enumerate(boxes):
        x, bottom = box.x, box.y + box.height / 2
        # Narrow subtrees go first, so that a step's ways out stay near it.
        for child, lines in sorted(children[parent], key=lambda pair: columns[pair[0]]):
            top = bottom + 32 + LINE_HEIGHT * len(lines)
            boxes[child] = boxes[child]._replace(x=x, y=top + boxes[child].height / 2)
            path = f"M{box.x:.0f} {bottom:.0f}v10H{x:.0f}V{top:.0f}"
            emphasis = "loop" if boxes[child].shape == "loop" else "plain"
            arrows.append(Arrow(parent, child, emphasis, path, lines, x, (bottom + top) / 2 + 1))
            x += column * columns[child]
    return boxes, arrows


def text_width(lines: list[str], font_size: int) -> int:
    """A little more than Helvetica needs."""
    return round(font_size * max((sum(map(_letter_width, line)) for line in lines), default=0))


def _letter_width(letter: str) -> float:
    if letter in " fijlrt()[]{},.-'":
        return 0.35
    if letter in "mwMW@%" or letter >= "\u1100":
        return 1.0
    return 0.75 if letter.isupper() else 0.59


def _sized(name: str, shape: str, label: str) -> Box:
    if shape == "junction":
        return Box(name, shape, [], 0, 0, 9, 9)
    lines = label_lines(label)
    width, height = text_width(lines, BOX_FONT) + 24, LINE_HEIGHT * max(len(lines), 1) + 12
    return Box(name, shape, lines, 0, 0, width, height)
