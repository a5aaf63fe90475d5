"""The preferences of a task, one for each binding, as they are judged where a run stops."""

from typing import final

from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Condition
from regardless.verifier.semantics.world import State, World


@final
class SoftGoals:
    def __init__(self, instance: Instance) -> None:
        self.conditions: dict[str, list[Condition]] = {}
        self.weights: dict[str, float] = {}
        for preference in instance.model.preferences:
            self.weights[preference.name] = preference.weight or 0.0
            own = self.conditions.setdefault(preference.name, [])
            for binding in instance.binder.extend({}, preference.variables, []):
                own.append(instance.condition(preference.condition, binding, value=True))

    def all_conditions(self) -> list[Condition]:
        return [each for conditions in self.conditions.values() for each in conditions]

    def missed(self, world: World, state: State) -> dict[str, int]:
        """How many of each name are not met."""
        return {
            name: sum([not world.holds(each, state) for each in conditions])
            for name, conditions in self.conditions.items()
        }

    def penalty(self, missed: dict[str, int]) -> float:
        return sum([self.weights[name] * count for name, count in missed.items()], 0.0)

    def most_penalty(self) -> float:
        return self.penalty({name: len(each) for name, each in self.conditions.items()})

    def share_met(self, name: str, missed: dict[str, int]) -> float:
        return 1.0 - missed[name] / max(1, len(self.conditions[name]))
