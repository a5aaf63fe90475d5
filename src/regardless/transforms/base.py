"""What a transformation is."""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

from regardless.model.syntax import Charge, Formula, Junction, Model, Schema, Together
from regardless.plan.model import Plan


class Transformed(NamedTuple):
    """A model that has a plan just if the old one has, and the way back for such a plan."""

    model: Model
    restore: Callable[[Plan], Plan]


def unchanged(plan: Plan) -> Plan:
    return plan


def with_costs_stated(model: Model) -> Model:
    """A copy in which only what is charged costs anything, so that a helper action may be free."""
    stated = copy(model)
    if not model.has_metric:
        stated.has_metric = True
        stated.schemas = [
            Schema(
                old.name,
                old.parameters,
                old.precondition,
                Together([Charge(1.0, None), old.effect]),
                old.observes,
            )
            for old in model.schemas
        ]
    return stated


def needing(condition: Formula, schemas: list[Schema]) -> list[Schema]:
    """The same actions, with one more precondition."""
    return [
        Schema(
            old.name,
            old.parameters,
            Junction(every=True, parts=[condition, old.precondition]),
            old.effect,
            old.observes,
        )
        for old in schemas
    ]
