"""Where each box and arrow of a diagram goes.

Graphviz lays out a small diagram. It is given sizes and no text, so the result does not depend on
the machine's fonts. A large tangle would take it minutes, and give arrows too long to follow. That
becomes a tree, in linear time: each node hangs from its shortest way in, and any other way in ends
at a small tag that names it. So does every diagram if Graphviz, which is optional, is missing.
"""

import json
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from regardless.export.diagram import Diagram, Emphasis, Node, Shape, label_lines

MOST_CROSSED = 600
LINE_HEIGHT = 14
BOX_FONT = 12
ARROW_FONT = 10


class Box(NamedTuple):
    """`x` and `y` are its centre. A tag has the name of the node that it stands for."""

    name: str
    shape: Shape
    emphasis: Emphasis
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


def lay_out(diagram: Diagram) -> tuple[list[Box], list[Arrow]]:
    """The first node goes on top, and arrows to later nodes point down. Arrows keep their order."""
    index = {node.name: place for place, node in enumerate(diagram.nodes)}
    ends = [(index[edge.source], index[edge.target]) for edge in diagram.edges]
    rows = [0] * len(index)
    for upper, lower in sorted(map(sorted, ends)):
        rows[lower] = max(rows[lower], rows[upper] + (upper != lower))
    # Graphviz's time grows steeply with the number of rows that arrows cross.
    crossed = sum(max(1, abs(rows[source] - rows[target])) for source, target in ends)
    if crossed <= MOST_CROSSED and has_graphviz():
        return _as_graph(diagram, ends)
    return _as_tree(diagram, ends)


def has_graphviz() -> bool:
    return find_spec("pygraphviz") is not None


def _as_graph(diagram: Diagram, ends: list[tuple[int, int]]) -> tuple[list[Box], list[Arrow]]:
    AGraph = import_module("pygraphviz").AGraph  # It has no types.
    boxes = list(map(sized, diagram.nodes))
    labels = [label_lines(edge.label) for edge in diagram.edges]
    # The limits cut short the search for a tidier layout.
    text = ["digraph { nodesep=0.35 ranksep=0.3 nslimit=4 mclimit=0.5 edge [dir=none]"]
    for place, box in enumerate(boxes):
        size = f"width={box.width / 72:.3f} height={box.height / 72:.3f}"
        text.append(f'{place} [label="" shape=box fixedsize=true {size}]')
    for number, (pair, lines) in enumerate(zip(ends, labels, strict=True)):
        size = f'width="{text_width(lines, ARROW_FONT) + 8}" height="{LINE_HEIGHT * len(lines)}"'
        label = f'label=<<table border="0"><tr><td {size}></td></tr></table>>' if lines else ""
        text.append(f"{min(pair)} -> {max(pair)} [id={number} {label}]")
    drawn = json.loads(AGraph(string="\n".join(text) + "}").draw(format="json0", prog="dot"))
    for node in drawn["objects"]:
        place, (x, y) = int(node["name"]), _point(node["pos"])
        boxes[place] = boxes[place]._replace(x=x, y=y)
    arrows = []
    for route in sorted(drawn.get("edges", ()), key=lambda route: int(route["id"])):
        number = int(route["id"])
        source, target = ends[number]
        points = [f"{x:g} {y:g}" for x, y in map(_point, route["pos"].split())]
        first, *curve = points if source <= target else points[::-1]
        x, y = _point(route["lp"]) if labels[number] else (boxes[source].x, boxes[source].y)
        path, emphasis = f"M{first}C{' '.join(curve)}", diagram.edges[number].emphasis
        arrows.append(Arrow(source, target, emphasis, path, labels[number], x, y))
    return boxes, arrows


def _point(text: str) -> tuple[float, float]:
    x, y = text.split(",")
    return round(float(x), 1), -round(float(y), 1)


def _as_tree(diagram: Diagram, ends: list[tuple[int, int]]) -> tuple[list[Box], list[Arrow]]:
    leaving: dict[str, list[tuple[int, Node]]] = {}
    for number, (_, target) in enumerate(ends):
        leaving.setdefault(diagram.edges[number].source, []).append((number, diagram.nodes[target]))
    boxes = [sized(diagram.nodes[0])]
    children: list[list[tuple[int, int]]] = [[]]
    placed = {boxes[0].name}
    for parent, box in enumerate(boxes):
        for number, node in () if box.shape == "tag" else leaving.get(box.name, ()):
            edge = diagram.edges[number]
            children[parent].append((len(boxes), number))
            children.append([])
            if edge.emphasis == "loop":
                node = Node(node.name, f"↺ {node.label}", "tag", "loop")
            elif node.name in placed and node.shape != "goal":
                node = Node(node.name, f"→ {node.label}", "tag", edge.emphasis)
            else:
                placed.add(node.name)
            boxes.append(sized(node))
    labels = {edge.label: label_lines(edge.label) for edge in diagram.edges}
    widths = [text_width(lines, ARROW_FONT) for lines in labels.values()]
    column = max(*widths, *(box.width for box in boxes)) + 16
    columns = [1] * len(boxes)
    for parent in reversed(range(len(boxes))):
        columns[parent] = sum(columns[child] for child, _ in children[parent]) or 1
    arrows = {}
    for parent, box in enumerate(boxes):
        x, bottom = box.x, box.y + box.height / 2
        # Narrow subtrees go first, so that a step's ways out stay near it.
        for child, number in sorted(children[parent], key=lambda pair: columns[pair[0]]):
            edge = diagram.edges[number]
            lines = labels[edge.label]
            top = bottom + 32 + LINE_HEIGHT * len(lines)
            boxes[child] = boxes[child]._replace(x=x, y=top + boxes[child].height / 2)
            left, right, bend = round(box.x), round(x), round(bottom + 10)
            path = f"M{left} {round(bottom)}L{left} {bend}L{right} {bend}L{right} {round(top)}"
            arrows[number] = Arrow(parent, child, edge.emphasis, path, lines, x, (bottom + top) / 2)
            x += column * columns[child]
    return boxes, [arrows[number] for number in sorted(arrows)]


def text_width(lines: list[str], font_size: int) -> int:
    """A little more than Helvetica needs."""
    return round(font_size * max((sum(map(_letter_width, line)) for line in lines), default=0))


@cache
def _letter_width(letter: str) -> float:
    if letter in " fijlrt()[]{},.-'":
        return 0.35
    if letter in "mwMW@%" or letter >= "\u1100":
        return 1.0
    return 0.75 if letter.isupper() else 0.59


def sized(node: Node) -> Box:
    lines = label_lines(node.label)
    width, height = text_width(lines, BOX_FONT) + 24, LINE_HEIGHT * max(len(lines), 1) + 12
    if node.shape == "junction":
        width = height = 10
    return Box(node.name, node.shape, node.emphasis, lines, 0, 0, width, height)
