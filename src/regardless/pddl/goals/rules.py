"""Sorts what a task asks for into a goal on the last state, and rules over the whole run."""

from typing import final

from regardless.model.syntax import Atom, Equal, Formula, Junction, Model, Rule
from regardless.model.temporal import FUTURE, Temporal, looks_ahead, operators_in, parts_of
from regardless.pddl.conditions import Conditions
from regardless.pddl.goals.preferences import Preferences
from regardless.pddl.vocabulary import DERIVED, SET


@final
class Rules:
    """Each conjunct is a rule of its own, so that messages can name the one that matters."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def read_constraints(self, conditions: Conditions, items: list[int]) -> None:
        source = conditions.source
        conditions.allows_time = True
        for at in [part for item in items for part in source.flattened(item, "and")]:
            formula = conditions.formula(at)
            if not looks_ahead(formula) and not source.is_empty(at):
                slip = "a constraint without 'always', 'at end' or the like is for the start alone"
                conditions.vocabulary.warnings.add(source, at, slip)
            if not source.is_empty(at):
                self.model.rules.append(Rule(formula, source.spelled(at)))
        conditions.allows_time = False

    def read_goal(self, preferences: Preferences, goal: int) -> None:
        conditions, source = preferences.conditions, preferences.source
        places = source.flattened(goal, "and")
        conditions.allows_time = True
        parts = [preferences.hard_goal(at) for at in places]
        conditions.allows_time = False
        if any(operators_in(preference.condition) for preference in preferences.found):
            raise source.unsupported(goal, "preferences about time")
        if not any(operators_in(part) for part in parts):
            self.model.goal = (
                Junction(every=True, parts=parts) if source.head(goal) == "and" else parts[0]
            )
            return
        if any(looks_ahead(part) for part in parts):
            for index, part in enumerate(parts):
                if _has_no_time(part, conditions):
                    raise source.error(
                        places[index],
                        "this goal mixes future operators with a condition that is given no time, "
                        "which is ambiguous. For the last state write (at end CONDITION); "
                        "for the first, move it to :constraints",
                    )
        self.add_goal([Rule(part, source.spelled(places[n])) for n, part in enumerate(parts)])

    def add_goal(self, conjuncts: list[Rule]) -> None:
        """A goal with a future operator is judged from the first state, any other at the last."""
        if any(looks_ahead(rule.formula) for rule in conjuncts):
            self.model.rules.extend(conjuncts)
            return
        plain: list[Formula] = []
        for rule in conjuncts:
            if operators_in(rule.formula):
                self.model.rules.append(Rule(Temporal("at end", [rule.formula]), rule.text))
            else:
                plain.append(rule.formula)
        self.model.goal = Junction(every=True, parts=plain)


def _has_no_time(formula: Formula, conditions: Conditions) -> bool:
    """Whether something that may change stands outside every future operator."""
    if isinstance(formula, Temporal):
        return formula.operator not in FUTURE
    if isinstance(formula, Atom):
        return bool(conditions.vocabulary.predicates[formula.predicate].uses & (SET | DERIVED))
    if isinstance(formula, (Junction, Equal)) or parts_of(formula):
        return any(_has_no_time(part, conditions) for part in parts_of(formula))
    return True
