"""The questions that the agent can put to the world, and what it must do to put each.

One observed atom may answer many questions. It may show the result of whichever action set it
last, or depend on a *setting*: atoms that the agent controls, such as where a probe is attached.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.pond.beliefs.factors import CERTAIN, Factors
from regardless.pond.task import FlatAction
from regardless.pond.tuning import MOST_READERS
from regardless.task.literals import atom_of, false_literal, is_negative, negated, true_literal

Conditions = list[list[int]]
"""A disjunction of conjunctions of literals."""

Setting = tuple[int, ...]
"""Literals over certain atoms."""


@final
class Question:
    """Whether any of the `conditions` holds. The last of the `actions` shows that on `atom`, and
    one before it puts it there. The first `needs` its precondition and a setting."""

    def __init__(
        self, atom: int, actions: list[FlatAction], setting: Setting, conditions: Conditions
    ) -> None:
        self.atom = atom
        self.actions = actions
        self.needs = vec[i64]([int(x) for x in actions[0].precondition] + list(setting))
        self.conditions = conditions
        self.shares_atom = False  # with a question for another setting, or from another action


@final
class Sensors:
    """Who observes each atom, and the `questions` that can be asked."""

    def __init__(self, actions: list[FlatAction], factors: Factors) -> None:
        self.factors = factors
        self.readers: dict[int, list[FlatAction]] = {}
        self.questions: list[Question] = []
        self._mixed: dict[int, bool] = {}
        for action in actions:
            for atom in action.observes:
                self.readers.setdefault(atom, []).append(action)
        setters = self._setters(actions)
        for atom, readers in self.readers.items():
            true, false = true_literal(atom), false_literal(atom)
            passive = [reader for reader in readers if reader not in setters.get(true, {})]
            # Either value tells the same, but perhaps only one comes apart by settings.
            shown = max((true, false), key=lambda literal: len(self._unfolded([[literal]])))
            self._add(atom, [[reader] for reader in passive], [[shown]], has_rivals=False)
            for own in (setters.get(true, {}), setters.get(false, {})):
                for setter, conditions in own.items():
                    pairs = [[setter, reader] for reader in passive[:MOST_READERS]]
                    ways = [[setter]] if atom in setter.observes else pairs
                    self._add(atom, ways, conditions, has_rivals=len(own) > 1)

    def _setters(self, actions: list[FlatAction]) -> dict[int, dict[FlatAction, Conditions]]:
        """For observed literals, who sets them, and under what hidden conditions."""
        setters: dict[int, dict[FlatAction, Conditions]] = {}
        for action in actions if self.readers else []:
            for effect in action.effects:
                read = [literal for literal in effect.literals if atom_of(literal) in self.readers]
                for literal in read if read and self.factors.hidden_in(effect.condition) else []:
                    setters.setdefault(literal, {}).setdefault(action, []).append(effect.condition)
        return setters

    def _add(
        self, atom: int, ways: list[list[FlatAction]], conditions: Conditions, *, has_rivals: bool
    ) -> None:
        """A question for whatever setting there is at the time, and one for each setting."""
        cases = self.by_setting(self._unfolded(conditions))
        for way in ways:
            self.questions.append(Question(atom, way, (), conditions))
            self.questions[-1].shares_atom = has_rivals and len(cases) == 1
            for setting, rest in cases.items() if len(cases) > 1 else []:
                if all(rest):  # or else the setting alone decides the answer
                    self.questions.append(Question(atom, way, setting, rest))
                    self.questions[-1].shares_atom = True

    def by_setting(self, conditions: Conditions) -> dict[Setting, Conditions]:
        """The conditions, grouped by what they ask of the agent, and left with the rest."""
        cases: dict[Setting, Conditions] = {}
        for condition in conditions:
            self.factors.budget.spend(10 * len(condition))
            setting = tuple(sorted([x for x in condition if self._is_controlled(x)]))
            cases.setdefault(setting, []).append([x for x in condition if x not in setting])
        return cases

    def _is_controlled(self, literal: int) -> bool:
        return self.factors.factor_of[atom_of(literal)] == CERTAIN

    def _hides_a_setting(self, literal: int) -> bool:
        """Whether it is derived from both certain and hidden atoms."""
        atom, factors = atom_of(literal), self.factors
        if atom < factors.basic_count or atom in factors.recursive:
            return False
        if atom not in self._mixed:
            self._mixed[atom] = len({each in factors.hidden for each in factors.cone(atom)}) > 1
        return self._mixed[atom]

    def _unfolded(self, conditions: Conditions) -> Conditions:
        """With rules in place of the derived literals that hide a setting. A condition with
        several such is left as it is, since they would multiply."""
        found: Conditions = []
        waiting = conditions[::-1]
        while waiting:
            condition = waiting.pop()
            self.factors.budget.spend(10 * len(condition))
            mixed = [literal for literal in condition if self._hides_a_setting(literal)]
            ways = self._ways(mixed[0]) if len(mixed) == 1 else []
            if ways:
                rest = [literal for literal in condition if literal != mixed[0]]
                waiting.extend([rest + way for way in ways[::-1]])
            else:
                found.append(condition)
        return found

    def _ways(self, literal: int) -> Conditions:
        """When a derived literal holds. Nothing, if that takes multiplying out."""
        bodies = self.factors.bodies.get(atom_of(literal), [])
        if not is_negative(literal):
            return bodies
        if len(bodies) == 1:
            return [[negated(each)] for each in bodies[0]]
        is_plain = all(len(body) == 1 for body in bodies)
        return [[negated(body[0]) for body in bodies]] if is_plain else []
