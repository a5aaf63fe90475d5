"""The transformations that every request goes through. To add one, add its line."""

from collections.abc import Callable
from importlib import import_module

from regardless.core.budget import Budget
from regardless.model.syntax import Model
from regardless.objective import Objective
from regardless.plan.model import Plan

TRANSFORMS: list[tuple[str, Callable[[Model], bool]]] = [
    ("rules", lambda model: bool(model.rules)),
    ("preferences", lambda model: bool(model.preferences)),
    ("visible_start", lambda model: bool(model.uncertain) and not model.partial),
    ("numbers", lambda model: model.has_numbers),
]
"""Modules of this package, with the models that each is for. Only those needed are imported.

Each has `transform(model, objective, budget) -> Transformed`, which leaves the model given alone.
"""


def transformed(
    model: Model, objective: Objective, budget: Budget
) -> tuple[Model, Callable[[Plan], Plan]]:
    """The model after each transformation in turn, and the way back through them all."""
    ways_back: list[Callable[[Plan], Plan]] = []
    for name, applies in TRANSFORMS:
        if applies(model):
            transform = import_module(f"regardless.transforms.{name}").transform
            model, way_back = transform(model, objective, budget)
            ways_back.append(way_back)

    def restore(plan: Plan) -> Plan:
        for way_back in reversed(ways_back):
            plan = way_back(plan)
        return plan

    return model, restore
