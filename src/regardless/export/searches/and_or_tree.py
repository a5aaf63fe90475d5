"""The book's AND-OR tree (figure 4.10), in which an arc joins the outcomes of an action."""

from math import hypot
from typing import Any

from regardless.errors import BadProblem
from regardless.export.diagram import Emphasis, Node, label_lines
from regardless.export.layout import ARROW_FONT, Arrow, Box, sized, text_width
from regardless.export.picture import MOST_EDGES, render
from regardless.plan.svg import Picture
from regardless.plan.wording import show

Choices = dict[int, list[tuple[Any, list[int]]]]
"""For each state that was expanded: its actions, each with its outcomes."""

GAP = 10
ROW_GAP = 44
ARC_RADIUS = 20


class Tree:
    """`used` holds the pairs of a state and a choice that the plan takes, if there is a plan."""

    def __init__(
        self,
        labels: list[str],
        goals: set[int],
        choices: Choices,
        used: set[tuple[int, int]] | None,
    ) -> None:
        self.labels = labels
        self.goals = goals
        self.choices = choices
        self.used = used
        self.boxes: list[Box] = []
        self.children: list[list[int]] = []
        self.captions: list[list[str]] = []
        self.rows: list[int] = []

    def draw(self, depth: int) -> Picture:
        self._grow(depth)
        self._place()
        arrows, arcs = [], []
        for parent, children in enumerate(self.children):
            arrows += [self._arrow(parent, child) for child in children]
            if self.boxes[parent].shape == "junction":
                arcs.append((self._arc(parent), self.boxes[parent].emphasis))
        return render(self.boxes, arrows, arcs)

    def _grow(self, depth: int) -> None:
        first: Emphasis = "plain" if self.used is None else "bold"
        root = self._add_state(None, 0, (), first, 0)
        pending: list[tuple[int, tuple[int, ...]]] = [(root, (0,))]
        for parent, path in pending:
            state, row = path[-1], self.rows[parent]
            if len(path) > depth or state in path[:-1]:
                continue
            for choice, (action, outcomes) in enumerate(self.choices.get(state, ())):
                emphasis = self.boxes[parent].emphasis
                if self.used is not None and (state, choice) not in self.used:
                    emphasis = "faint"
                source, first_box = parent, len(self.boxes)
                if len(outcomes) > 1:
                    source = self._add(parent, Node("", "", "junction", emphasis), row + 1)
                for outcome in outcomes:
                    child = self._add_state(source, outcome, path, emphasis, row + 2)
                    pending.append((child, (*path, outcome)))
                self.captions[first_box] = label_lines(show(action))

    def _add_state(
        self, parent: int | None, state: int, path: tuple[int, ...], emphasis: Emphasis, row: int
    ) -> int:
        label = f"↺ {self.labels[state]}" if state in path else self.labels[state]
        return self._add(
            parent, Node("", label, "goal" if state in self.goals else "box", emphasis), row
        )

    def _add(self, parent: int | None, node: Node, row: int) -> int:
        if len(self.boxes) > MOST_EDGES:
            raise BadProblem(f"a picture holds {MOST_EDGES} arrows: choose a smaller depth")
        if parent is not None:
            self.children[parent].append(len(self.boxes))
        self.boxes.append(sized(node))
        self.children.append([])
        self.captions.append([])
        self.rows.append(row)
        return len(self.boxes) - 1

    def _place(self) -> None:
        """Each subtree gets a band of its own, with its root in the middle."""
        boxes, pitch = self.boxes, ROW_GAP + max(box.height for box in self.boxes) / 2
        widths = [0.0] * len(boxes)
        for at in reversed(range(len(boxes))):
            own = max(boxes[at].width, 1.5 * text_width(self.captions[at], ARROW_FONT)) + GAP
            widths[at] = max(own, sum(widths[child] for child in self.children[at]))
        for at, children in enumerate(self.children):
            left = boxes[at].x - sum(widths[child] for child in children) / 2
            for child in children:
                x, y = left + widths[child] / 2, self.rows[child] * pitch
                boxes[child] = boxes[child]._replace(x=x, y=y)
                left += widths[child]

    def _arrow(self, parent: int, child: int) -> Arrow:
        above, below = self.boxes[parent], self.boxes[child]
        top = above.y + (0 if above.shape == "junction" else above.height / 2)
        bottom = below.y - below.height / 2
        path = f"M{above.x:.1f} {top:.1f}L{below.x:.1f} {bottom:.1f}"
        x, y = (above.x + 2 * below.x) / 3, (top + 2 * bottom) / 3
        return Arrow(parent, child, below.emphasis, path, self.captions[child], x, y)

    def _arc(self, junction: int) -> str:
        centre, children = self.boxes[junction], self.children[junction]
        ends = []
        for box in self.boxes[children[0]], self.boxes[children[-1]]:
            right, down = box.x - centre.x, box.y - box.height / 2 - centre.y
            scale = ARC_RADIUS / hypot(right, down)
            ends.append(f"{centre.x + right * scale:.1f} {centre.y + down * scale:.1f}")
        return f"M{ends[0]}A{ARC_RADIUS} {ARC_RADIUS} 0 0 0 {ends[1]}"
