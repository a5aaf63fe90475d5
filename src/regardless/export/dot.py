"""The diagram of a plan in Graphviz's language."""

from regardless.export.diagram import Diagram, Emphasis, Shape, label_lines

_HEADER = """digraph plan {
  graph [nodesep=0.35, ranksep=0.3, pad=0.15, bgcolor=white]
  node [shape=box, style="rounded,filled", fillcolor="#eef3fb", color="#44546a", height=0.35,
        margin="0.15,0.05", fontname=Helvetica, fontsize=12]
  edge [color="#44546a", arrowsize=0.7, fontname=Helvetica, fontsize=10]"""

_SHAPES: dict[Shape, str] = {
    "box": "",
    "start": ', shape=oval, fillcolor="#f1f1f1"',
    "goal": ', peripheries=2, fillcolor="#dcf3e2"',
}
_EMPHASES: dict[Emphasis, str] = {
    "plain": "",
    "loop": ', style=dashed, color="#b45309", fontcolor="#b45309"',
}
# Graphviz reads backslash codes and HTML entities, even in a quoted label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def dot_text(diagram: Diagram) -> str:
    lines = [_HEADER]
    for name, label, shape, _ in diagram.nodes:
        lines.append(f"  {name} [label={_quoted(label)}{_SHAPES[shape]}]")
    for source, target, label, emphasis in diagram.edges:
        looks = f"label={_quoted(label, ' ')}{_EMPHASES[emphasis]}"
        lines.append(f"  {source} -> {target} [{looks}]")
    return "\n".join(lines) + "\n}\n"


def _quoted(label: str, margin: str = "") -> str:
    lines = [margin + line.translate(_ESCAPES) + margin for line in label_lines(label)]
    return '"' + "\\n".join(lines) + '"'
