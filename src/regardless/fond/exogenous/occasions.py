"""Says when a variable is worth a look: where some condition on it applies, or is a step away.

A relaxation forgets nothing. If looks were allowed anywhere, it would plan them all for the start.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.exogenous.knowledge import Knowledge
from regardless.task.achievers import Setters
from regardless.task.ground_task import Effect
from regardless.task.literals import is_negative

Context = tuple[int, ...]
"""The literals of a condition that are always known."""


@final
class Occasions:
    def __init__(self, knowledge: Knowledge, setters: Setters) -> None:
        self.knowledge = knowledge
        self.setters = setters
        self.dynamics = knowledge.dynamics
        self._contexts: list[dict[Context, None]] = [{} for _ in knowledge.variables]
        self._needs: dict[int, list[int]] = {}
        self._entered: set[int] = set()
        self._users: dict[int, int] = {}
        for rule in self.dynamics.derived.rules:
            self._note(rule.body, ())
        for action in self.dynamics.task.actions:
            for literal in self._note(action.precondition, ()):
                self._users[literal] = self._users.get(literal, 0) + 1
            self._note_effect(action.effect, self._context(action.precondition))

    def needs(self, number: int) -> list[int]:
        """The precondition of a look at the variable."""
        if number not in self._needs:
            contexts = self._contexts[number]
            is_free = not contexts or () in contexts or self.knowledge.variables[number].goal
            self._needs[number] = [] if is_free else [self._near(contexts)]
        return self._needs[number]

    def _near(self, contexts: dict[Context, None]) -> int:
        near = dict(contexts)
        for context in contexts:
            # The atom that fewest actions set or need tells best where it is.
            atoms = [x for x in context if not is_negative(x)]
            ways = [(len(self.setters.of(x)) + self._users.get(x, 0), x) for x in atoms]
            for number in self.setters.of(min(ways)[1]) if ways else vec[i64]():
                near[self._context(self.dynamics.task.actions[number].precondition)] = None
        return self.knowledge.any_of([list(context) for context in near])

    def _context(self, literals: vec[i64]) -> Context:
        knowledge = self.knowledge
        self.dynamics.budget.spend(50 + 50 * len(literals))
        basic = [int(x) for x in literals if x >> 1 < knowledge.real_count]
        return tuple([x for x in basic if x >> 1 not in knowledge.variable_of])

    def _note(self, condition: vec[i64], around: Context) -> Context:
        context = around + self._context(condition)
        for literal in condition:
            if literal >> 1 in self.knowledge.variable_of:
                self._contexts[self.knowledge.variable_of[literal >> 1]][context] = None
        return context

    def _note_effect(self, effect: Effect, around: Context) -> None:
        """What only decides a variable's own next value is no reason to look at it."""
        if effect.shared >= 0:
            if effect.shared in self._entered:
                return
            self._entered.add(effect.shared)
            around = ()
        if self.knowledge.subject(effect) < 0:
            around = self._note(effect.condition, around)
            for part in effect.parts:
                self._note_effect(part, around)
