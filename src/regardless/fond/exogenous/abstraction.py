"""A task in which the agent follows only the variables that it has just looked at.

A look is an unfair action that gives a variable any value that it may have by then, brings it into
view, and forgets the others. Nature's choices about a variable are listed only while it is in view.
One that has reached its goal stays known out of view; where nature may spoil such variables, it
either spoils none, or all are forgotten. So every real outcome is among the abstract ones, every
abstract one can happen or is worse than one that can, and a plan for this task is a plan for the
real one.
"""

from math import prod
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.exogenous.knowledge import NONE, Knowledge
from regardless.fond.exogenous.occasions import Occasions
from regardless.fond.exogenous.variables import Variable
from regardless.task.achievers import Setters
from regardless.task.bits import has
from regardless.task.ground_task import Action, Effect, Task
from regardless.task.successors import Dynamics

MOST_SIGHTS: Final = 64
"""The outcomes of a look at all the variables that one action asks about."""


@final
class Notes:
    """What translating an effect leaves for the action to do."""

    def __init__(self) -> None:
        # Variables at their goals that nature may spoil or spare.
        self.at_risk: list[int] = []
        # Literals that must be false, for each says that a condition may go either way.
        self.undecided: list[int] = []


@final
class Abstraction:
    """The actions of `task` are those of the real task, and then a look for each of `views`."""

    def __init__(self, dynamics: Dynamics, setters: Setters, variables: list[Variable]) -> None:
        self.real = real = dynamics.task
        self.budget = dynamics.budget
        self.variables = variables
        self.knowledge = knowledge = Knowledge(dynamics, variables)
        self.task = task = Task(real.objects, real.predicates, [*real.schemas, "look"])
        self._translated: dict[int, tuple[Effect, Notes]] = {}
        self._lapses: dict[tuple[int, bool], Effect] = {}
        self._upsets: dict[tuple[int, ...], Effect] = {}
        # The actions whose last choice is whether to spoil nothing, or to have all forgotten.
        self.upsetting: set[int] = set()
        views: dict[tuple[int, ...], None] = {(n,): None for n in range(len(variables))}
        for action in real.actions:
            task.actions = append(task.actions, self._action(action))
            views[self._asked_about(action)] = None
        self.views = [
            x for x in views if x and prod(len(variables[n].values) for n in x) <= MOST_SIGHTS
        ]
        turning_away = self._turning_away()
        self._occasions = Occasions(self.knowledge, setters)
        for view in self.views:
            task.actions = append(task.actions, self._look(view, turning_away))
        task.goal = vec[i64](knowledge.sure(real.goal))
        start = dynamics.state(dynamics.start)
        task.initial = vec[i64](
            [x for x in range(real.basic_count) if has(start, x) and x not in knowledge.variable_of]
        )
        for number, variable in enumerate(variables):
            if variable.touching:
                task.initial = append(task.initial, knowledge.untouched(number) >> 1)
            for effect in [task.actions[each].effect for each in variable.touching]:
                effect.literals = append(effect.literals, knowledge.untouched(number) ^ 1)
        task.thresholds = real.thresholds
        knowledge.finish(task)

    def _action(self, action: Action) -> Action:
        notes = Notes()
        effect = self._mixed(action.effect, [], notes)
        if notes.at_risk:
            self.upsetting.add(len(self.task.actions))
            effect.parts = append(effect.parts, self._upset(notes.at_risk))
        needs = self.knowledge.sure(action.precondition) + [x ^ 1 for x in notes.undecided]
        return Action(action.schema, action.arguments, vec[i64](needs), effect, action.observes)

    def _translate(self, effect: Effect, path: list[int], notes: Notes) -> Effect:
        """`path` has the conditions around the effect."""
        if effect.shared < 0:
            return self._translate_anew(effect, path, notes)
        if effect.shared not in self._translated:
            own = Notes()
            copy = self._shared(self._translate_anew(effect, [], own))
            if own.undecided:
                own.undecided = [self.knowledge.any_of([[x] for x in own.undecided])]
            self._translated[effect.shared] = copy, own
        copy, own = self._translated[effect.shared]
        self.budget.spend(20 * len(own.at_risk))
        notes.at_risk += own.at_risk
        notes.undecided += own.undecided
        return copy

    def _translate_anew(self, effect: Effect, path: list[int], notes: Notes) -> Effect:
        subject = self.knowledge.subject(effect)
        return (
            self._mixed(effect, path, notes) if subject < 0 else self._own(effect, subject, notes)
        )

    def _mixed(self, effect: Effect, path: list[int], notes: Notes) -> Effect:
        """An effect that is not about one variable must be known to fire, or not to."""
        self.budget.spend(500)
        knowledge = self.knowledge
        path = path + [int(literal) for literal in effect.condition]
        if knowledge.is_uncertain(effect.condition, NONE):
            notes.undecided.append(knowledge.undecided(vec[i64](path)))
        by_variable: dict[int, list[int]] = {}
        for literal in effect.literals:
            by_variable.setdefault(knowledge.variable_of.get(literal >> 1, NONE), []).append(
                literal
            )
        literals = by_variable.pop(NONE, [])
        parts = [self._translate(part, path, notes) for part in effect.parts]
        if effect.is_choice:
            parts = [_choice(parts)]
            parts[0].chances = effect.chances
        parts += [self._own(_when([], each, []), n, notes) for n, each in by_variable.items()]
        copy = _when(knowledge.sure(effect.condition), literals, parts)
        copy.cost = effect.cost
        return copy

    def _own(self, effect: Effect, number: int, notes: Notes) -> Effect:
        """An effect about one variable. If it reads another too, the result is unknown."""
        self.budget.spend(1000)
        variable, in_view = self.variables[number], self.knowledge.in_view(number)
        if self._reads_others(effect, number):
            parts = [self._lapse(number, in_view=True)]
        else:
            parts = [_when([in_view], [], [self._renamed(effect)])]
        goal = vec[i64](variable.goal)
        good = [x for x in variable.values if variable.goal and variable.allows(x, goal)]
        if not all(variable.can_stay(effect, value) for value in good):
            parts.append(self._lapse(number, in_view=False))
        elif any(variable.successors(effect, value) != {value} for value in good):
            notes.at_risk.append(number)
        if len(variable.atoms) > 1:
            # These never fire. They keep the goal in the cubes that count on its being harmless.
            parts += [_when([x ^ 1, in_view ^ 1], self._unknown(number), []) for x in variable.goal]
        return _when([], [], parts)

    def _reads_others(self, effect: Effect, number: int) -> bool:
        return self.knowledge.is_uncertain(effect.condition, number) or any(
            self._reads_others(part, number) for part in effect.parts
        )

    def _renamed(self, effect: Effect) -> Effect:
        self.budget.spend(300)
        condition = vec[i64](self.knowledge.renamed(effect.condition))
        parts = vec[Effect]([self._renamed(part) for part in effect.parts])
        copy = Effect(condition, effect.literals, parts, effect.is_choice, effect.cost)
        copy.chances = effect.chances
        return copy

    def _unknown(self, number: int) -> list[int]:
        """Its atoms stay: the relaxation would take any change for a way to set them."""
        return [self.knowledge.known(number) ^ 1, self.knowledge.in_view(number) ^ 1]

    def _lapse(self, number: int, *, in_view: bool) -> Effect:
        """Forgets the variable if it is in view, or else if it is not."""
        if (number, in_view) not in self._lapses:
            condition = self.knowledge.in_view(number) ^ int(not in_view)
            self._lapses[number, in_view] = _when([condition], self._unknown(number), [])
        return self._lapses[number, in_view]

    def _upset(self, at_risk: list[int]) -> Effect:
        key = tuple(sorted(set(at_risk)))
        if key not in self._upsets:
            lapses = [self._lapse(number, in_view=False) for number in key]
            self._upsets[key] = self._shared(_choice([_when([], [], []), _when([], [], lapses)]))
        return self._upsets[key]

    def _asked_about(self, action: Action) -> tuple[int, ...]:
        """The variables that it needs in view: not those that it only needs at their goals."""
        variable_of = self.knowledge.variable_of
        asked = [(variable_of[x >> 1], x) for x in action.precondition if x >> 1 in variable_of]
        return tuple(sorted({n for n, x in asked if x not in self.variables[n].goal}))

    def _turning_away(self) -> Effect:
        literals: list[int] = []
        parts: list[Effect] = []
        for number, variable in enumerate(self.variables):
            in_view = self.knowledge.in_view(number)
            literals += [in_view ^ 1] if variable.goal else self._unknown(number)
            parts += [_when([x ^ 1, in_view], self._unknown(number), []) for x in variable.goal]
        return self._shared(_when([], literals, parts))

    def _look(self, view: tuple[int, ...], turning_away: Effect) -> Action:
        literals: list[int] = []
        parts = [turning_away]
        for number in view:
            variable = self.variables[number]
            literals += [self.knowledge.known(number), self.knowledge.in_view(number)]
            sight, untouched = _any_of(variable, variable.values), self.knowledge.untouched(number)
            if variable.touching:
                parts.append(_when([untouched], [], [_any_of(variable, variable.untouched_values)]))
            parts.append(_when([untouched ^ 1], [], [sight]) if variable.touching else sight)
        needs = vec[i64]([x for number in view for x in self._occasions.needs(number)])
        effect = _when([], literals, parts)
        return Action(len(self.real.schemas), vec[i64](), needs, effect, vec[i64]())

    def _shared(self, effect: Effect) -> Effect:
        effect.shared = self.task.shared_count
        self.task.shared_count += 1
        return effect


def _when(condition: list[int], literals: list[int], parts: list[Effect]) -> Effect:
    flat: list[Effect] = []
    for part in parts:
        is_plain = not (part.is_choice or len(part.condition) or len(part.literals) or part.cost)
        flat += list(part.parts) if is_plain and part.shared < 0 else [part]
    return Effect(
        vec[i64](condition), vec[i64](literals), vec[Effect](flat), is_choice=False, cost=0.0
    )


def _any_of(variable: Variable, values: list[int]) -> Effect:
    return _choice([_when([], variable.literals(value), []) for value in values])


def _choice(branches: list[Effect]) -> Effect:
    return Effect(vec[i64](), vec[i64](), vec[Effect](branches), is_choice=True, cost=0.0)
