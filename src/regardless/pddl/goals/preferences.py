"""Takes the preferences out of a goal, and gives each the weight that the metric has for it."""

from typing import final

from regardless.model.syntax import Formula, Junction, Preference, Quantified, Variable
from regardless.pddl.conditions import Conditions
from regardless.pddl.messages import suggestion
from regardless.pddl.metric import Metric


@final
class Preferences:
    def __init__(self, conditions: Conditions) -> None:
        self.conditions = conditions
        self.source = conditions.source
        self.found: list[Preference] = []

    def hard_goal(self, at: int, depth: int = 0) -> Formula:
        """What is left without the preferences, which may stand within `and` and `forall`."""
        source, conditions = self.source, self.conditions
        if not source.is_list(at) or "preference" not in source.tokens[at : source.after[at]]:
            return conditions.formula(at, depth)
        keyword = conditions.keyword(at, depth, "a condition")
        if keyword == "and":
            parts = [self.hard_goal(part, depth + 1) for part in source.flattened(at, "and")]
            return Junction(every=True, parts=parts)
        if keyword == "forall":
            left, right = source.exactly(at, 2, "(forall (VARIABLES) CONDITION)")
            outer, first = conditions.scope, len(self.found)
            variables: list[Variable] = conditions.bind(source.items(left))
            body = self.hard_goal(right, depth + 1)
            conditions.scope = outer
            for preference in self.found[first:]:
                preference.variables = variables + preference.variables
            return Quantified(every=True, variables=variables, body=body)
        if keyword != "preference":
            return conditions.formula(at, depth)
        arguments, name = source.arguments(at), f"preference {len(self.found) + 1}"
        if len(arguments) != 1:
            label = source.exactly(at, 2, "(preference NAME CONDITION)")[0]
            name = source.word(label, "a name for the preference")
        self.found.append(Preference(name, [], conditions.formula(arguments[-1], depth + 1), None))
        return Junction(every=True, parts=[])

    def weighed(self, metric: Metric) -> list[Preference]:
        names = [preference.name for preference in self.found]
        for name, (_, at) in metric.penalties.items():
            if name not in names:
                hint = suggestion(name, names)
                raise self.source.error(at, f"the goal has no preference '{name}'{hint}")
        for preference in self.found:
            if preference.name in metric.penalties:
                preference.weight = float(metric.penalties[preference.name][0])
        return self.found
