"""Finds the mishaps that can be ruled out beforehand, as a pinned stone cannot be dislodged.

No path needs such a precaution, so no relaxed plan has it. A variant of the planner takes them all.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.store import DeadEnds
from regardless.task.bits import contains
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, negated


@final
class Precautions:
    """`nogoods` has an action, and literals of which any keeps a mishap of its from doing harm."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self.task = task = dead_ends.dynamics.task
        self.nogoods: dict[tuple[int, tuple[int, ...]], None] = {}
        self._goal = {int(literal) for literal in task.goal}
        self._is_sure: dict[int, bool] = {}
        for number in range(len(task.actions)):
            self._seek(number, task.actions[number].effect, [], is_drawn=False)

    def _seek(self, action: int, effect: Effect, guards: list[int], *, is_drawn: bool) -> None:
        """`guards` are the literals that would keep this effect from firing."""
        if effect.shared >= 0:
            return
        self.dead_ends.dynamics.budget.spend(30 + 20 * len(effect.literals))
        if len(effect.condition):
            own = [int(negated(x)) for x in effect.condition if self._can_be_ensured(negated(x))]
            guards = guards + own
        if is_drawn and guards and self._does_harm(action, effect, guards):
            self.nogoods[action, tuple(guards)] = None
            return
        for part in effect.parts:
            self._seek(action, part, guards, is_drawn=is_drawn or effect.is_choice)

    def _does_harm(self, action: int, effect: Effect, guards: list[int]) -> bool:
        """Whether it reaches no goal, and undoes one, or something of use that it does not need."""
        is_needed = self.dead_ends.relaxation.graph.is_needed
        precondition = self.task.actions[action].precondition
        undone = [negated(literal) for literal in effect.literals if literal not in guards]
        is_harm = any(
            x in self._goal or (is_needed[x] and not contains(precondition, x)) for x in undone
        )
        return is_harm and not any(literal in self._goal for literal in effect.literals)

    def _can_be_ensured(self, literal: i64) -> bool:
        """Whether some action sets it whatever happens."""
        if literal not in self._is_sure:
            is_basic = atom_of(literal) < self.task.basic_count
            setters = self.dead_ends.setters.of(literal) if is_basic else vec[i64]()
            self.dead_ends.dynamics.budget.spend(10 * len(setters))
            actions = self.task.actions
            self._is_sure[literal] = any(
                contains(actions[number].effect.literals, literal) for number in setters
            )
        return self._is_sure[literal]
