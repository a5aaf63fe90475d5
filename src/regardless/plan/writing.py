"""Writes a plan file: a finite-state controller as JSON, with one step on each line."""

from __future__ import annotations

import json
import os
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any

from regardless.errors import BadProblem
from regardless.files import replace_file
from regardless.plan.conditions import is_literal
from regardless.plan.steps import GIVE_UP, Branch
from regardless.plan.values import encode

if TYPE_CHECKING:
    from regardless.plan.model import Plan

FLAGS = {
    "odds_assumed": False,
    "odds_estimated": False,
    "stops_at_goal": True,
    "bounds_exact": True,
}
"""Each is written only where it differs from this."""


def format_of(plan: Plan) -> int:
    """The earliest format that holds the plan, so that as many readers as possible open it."""
    if plan.memory or plan.guarantee == "best-effort":
        return 2
    return 1 if plan.tests != "literals" or all(map(is_literal, conditions_of(plan))) else 2


def conditions_of(plan: Plan) -> list[str]:
    """Each entry of an `if` or a `when` in a PDDL plan, once."""
    tests = [branch.test for branch in plan.entry]
    for step in plan.steps:
        tests += [step.when or (), *(branch.test for branch in step.then)]
    return list(dict.fromkeys(chain.from_iterable(tests)))


def plan_to_json(plan: Plan) -> str:
    """The text of the plan's file. Equal plans give equal bytes."""
    is_pddl = plan.tests == "literals"

    def values(items: tuple[Any, ...]) -> Any:
        return items if is_pddl else [encode(item) for item in items]

    def branches(then: tuple[Branch, ...]) -> list[dict[str, Any]]:
        return [
            {"if": values(test), "goto": "give-up" if to == GIVE_UP else to} for test, to in then
        ]

    head: dict[str, Any] = {"format": format_of(plan), "guarantee": plan.guarantee}
    head["unfair"] = values(plan.unfair)
    if not is_pddl:
        head["tests"] = plan.tests
    for name, bound in ("worst_case", plan.worst_case), ("cost", plan.cost):
        head[name] = None if bound == inf else bound
    head["trusted"] = values(plan.trusted)
    for name in "probability", "expected_cost":
        if getattr(plan, name) is not None:
            head[name] = getattr(plan, name)
    if plan.preferences:
        head["preferences"] = plan.preferences
    for name, default in FLAGS.items():
        if getattr(plan, name) != default:
            head[name] = not default
    lines = [json.dumps(head)[:-1] + ","]
    if plan.memory:
        lines.append(f' "memory": {json.dumps([atom._asdict() for atom in plan.memory])},')
    if plan.stop_when:
        lines.append(f' "stop_when": {json.dumps(plan.stop_when)},')
    task = dict(plan.task)
    if "goal" in task and all(map(is_literal, plan.task["goal"])) and not task.get("rules"):
        lines.append(f' "goal": {json.dumps(task.pop("goal"))},')  # where every reader looks
    lines.append(f' "start": {json.dumps(branches(plan.entry))},')
    steps = []
    beliefs = _encoded_beliefs(plan)
    for number, step in enumerate(plan.steps):
        fields = {"do": encode(step.action)}
        if beliefs:
            fields["belief"] = beliefs[number]
        if step.when is not None:
            fields["when"] = values(step.when)
        fields["then"] = branches(step.then)
        steps.append("\n  " + json.dumps(fields))
    text = "\n".join(lines) + '\n "steps": [' + ",".join(steps) + "]"
    parts = [f"\n  {json.dumps(name)}: {json.dumps(part)}" for name, part in task.items()]
    return text + (',\n "task": {' + ",".join(parts) + "}" if parts else "") + "}\n"


def _encoded_beliefs(plan: Plan) -> list[Any]:
    """None of them if a file cannot hold the states: a run needs only the percepts."""
    try:
        return [encode(belief)["set"] for belief in plan.beliefs or ()]
    except BadProblem:
        return []


def save_plan(plan: Plan, path: str | os.PathLike[str]) -> None:
    """Write the plan's file. An older file there is replaced whole, or not at all."""
    replace_file(path, plan_to_json(plan))
