"""A plan as PR2's controller, which the dialogue tools plan4dial and hovor read."""

import json
from collections.abc import Iterable
from typing import Any

from regardless.export.controller import Controller, Outcome
from regardless.export.prp import call_syntax, distances_to_goal
from regardless.plan.conditions import is_literal
from regardless.plan.model import Plan
from regardless.plan.wording import split_literal
from regardless.verifier.semantics.instance import Instance


def pr2_text(instance: Instance, plan: Plan) -> str:
    controller = Controller(instance, plan)
    distances = distances_to_goal([[to for _, to in node.successors] for node in controller.nodes])
    goal = instance.goal.literals if instance.goal.every else []
    states = {"s0": _fluents(map(instance.literal_name, goal))}
    nodes = {"0": _node("---", "s0", 0, expected=False, successors=[])}
    edges = []
    for index, (step, _, successors) in enumerate(controller.nodes):
        instance.budget.spend(500 * len(successors))
        action = plan.steps[step].action[1:-1]
        state = f"s{step + 1}"
        states[state] = _fluents(filter(is_literal, plan.steps[step].when or ()))
        targets = [target for _, target in successors]
        nearest = min(targets, key=lambda target: 0 if target is None else distances[target])
        listed = [
            {"outcome_label": _label(action, outcome, place), "successor_id": _id(target)}
            for place, (outcome, target) in enumerate(successors)
        ]
        nodes[_id(index)] = _node(action, state, distances[index], _id(nearest), listed)
        edges += [[_id(index), ">", _id(target)] for target in targets]
    parts = {"nodes": nodes, "edges": edges, "states": states}
    return json.dumps({"init": _id(controller.start), "goal": "0", **parts}, indent=1) + "\n"


def _id(node: int | None) -> str:
    return "0" if node is None else str(node + 1)


def _node(
    action: str, state: str, distance: int, expected: str | bool, successors: list[dict[str, str]]
) -> dict[str, Any]:
    return {
        "action": action,
        "state": state,
        "distance": distance,
        "expected_successor": expected,
        "is_relevant": int(not successors),
        "is_goal": int(not successors),
        "is_sc": 1,
        "successors": successors,
    }


def _label(action: str, outcome: Outcome, place: int) -> str:
    if not outcome.picks:
        return action
    tag = str(place + 1)
    if any(choice.labels for choice, _ in outcome.picks):
        tag = "__".join(
            f"{choice.name}-EQ-{choice.labels[pick]}" if choice.labels else str(pick + 1)
            for choice, pick in outcome.picks
        )
    name, *arguments = action.split(" ")
    return " ".join([f"{name}_DETDUP_{tag}", *arguments])


def _fluents(literals: Iterable[str]) -> list[str]:
    return [
        f"{'Atom' if value else 'NegatedAtom'} {call_syntax(atom)}"
        for atom, value in map(split_literal, literals)
    ]
