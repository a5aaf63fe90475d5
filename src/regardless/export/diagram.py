"""A plan as labelled boxes and arrows: what the page, the pictures, dot and Mermaid all draw."""

import re
import textwrap
from typing import Literal, NamedTuple

from regardless.core.budget import Budget
from regardless.export.labels import arm_labels, instance_for
from regardless.plan.flow import Flow
from regardless.plan.model import GIVE_UP, Plan
from regardless.plan.wording import memory_lines, show
from regardless.verifier.semantics.instance import Instance

LINE_WIDTH = 32
MOST_LINES = 5

Shape = Literal["start", "box", "goal", "junction", "tag"]
Emphasis = Literal["plain", "loop", "bold", "faint"]

# Neither XML nor Graphviz can carry these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Node(NamedTuple):
    name: str
    label: str
    shape: Shape = "box"
    emphasis: Emphasis = "plain"


class Edge(NamedTuple):
    source: str
    target: str
    label: str = ""
    emphasis: Emphasis = "plain"


class Diagram(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def node_name(step: int | None) -> str:
    return {None: "goal", GIVE_UP: "give_up"}.get(step, f"s{step}")


def plan_diagram(plan: Plan, problem: object, budget: Budget) -> Diagram:
    return flow_diagram(plan, Flow(plan), instance_for(problem, plan, budget), budget)


def flow_diagram(plan: Plan, flow: Flow, instance: Instance | None, budget: Budget) -> Diagram:
    """Nodes come in reading order, and every edge leads to a later one unless it is a loop."""
    nodes = [Node("start", "; ".join(["start", *memory_lines(plan)]), "start")]
    edges = [
        Edge("start", node_name(arm.goto), label)
        for arm, label in zip(flow.entry, arm_labels(plan, None, flow.entry, instance), strict=True)
    ]
    for step in flow.order:
        budget.spend(1000)
        nodes.append(Node(node_name(step), show(plan.steps[step].action)))
        arms = flow.forks[step]
        labels = arm_labels(plan, plan.steps[step], arms, instance)
        for arm, label in zip(arms, labels, strict=True):
            emphasis: Emphasis = "loop" if flow.closes_loop(step, arm.goto) else "plain"
            edges.append(Edge(node_name(step), node_name(arm.goto), label, emphasis))
    if any(edge.target == node_name(GIVE_UP) for edge in edges):
        nodes.append(Node(node_name(GIVE_UP), "give up", "start"))
    return Diagram([*nodes, Node("goal", "goal", "goal")], edges)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def label_lines(label: str) -> list[str]:
    """A label cut to fit a drawing. Lines break between atoms rather than inside them."""
    limit = 4 * LINE_WIDTH
    kept = printable(label[: limit * MOST_LINES])
    if len(kept) <= LINE_WIDTH:
        return kept.splitlines()
    glued = re.sub(r"(not )?\([^()]*\)", lambda atom: atom[0].replace(" ", "\0"), kept)
    wrap = textwrap.TextWrapper(LINE_WIDTH, break_long_words=False, break_on_hyphens=False).wrap
    lines = [line for paragraph in glued.splitlines() for line in wrap(paragraph) or [""]]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = ["…"]
    return [line[:limit].replace("\0", " ") + "…" * (len(line) > limit) for line in lines]
