"""The task of doing the jobs one at a time, whose states are few enough to be solved exactly.

In each state only the actions of the first unfinished job are open, and what no later job reads is
forgotten. So the states grow with the number of jobs, and not with their subsets. What the jobs
share stays in view, so a calibration or a backup is weighed against all that is still to do.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.optimal.class_space import ClassSpace
from regardless.fond.optimal.job_stages import Stage
from regardless.task.bits import all_hold, assign
from regardless.task.interner import Interner
from regardless.task.literals import atom_of, negated, true_literal


@final
class JobSpace(ClassSpace):
    """`furthest` is the number of the last stage that has been met."""

    def __init__(self, dead_ends: DeadEnds, stages: list[Stage]) -> None:
        super().__init__(dead_ends)
        self.stages = stages
        self.furthest = 0
        self._earliest = self._setbacks()
        self._masks = self._remembered()
        # While a state is expanded: how many stages are sure to be finished in its successors.
        self._finished = 0
        self._keys = Interner()
        self._stage_numbers: dict[int, int] = {}
        self.stand_in(self.start)

    def applicable(self, state: i64) -> list[int]:
        words, actions = self.dynamics.state(state), self.dynamics.task.actions
        numbers = self.stages[self._stage_numbers[state]].actions
        self.budget.spend(10 * len(numbers))
        return sorted([n for n in numbers if all_hold(words, actions[n].precondition)])

    def generate(self, state: i64) -> None:
        self._finished = self._earliest[self._stage_numbers[state]]
        super().generate(state)
        self._finished = 0

    def class_of(self, state: i64) -> i64:
        words, number = self.dynamics.state(state), self._finished
        while number + 1 < len(self.stages) and all_hold(words, self.stages[number].goal):
            number += 1
        self.budget.spend(100 + 4 * (number - self._finished) + 4 * len(words))
        self._stage_numbers[state], self.furthest = number, max(self.furthest, number)
        key = self._masks[number][:]
        for index in range(len(key)):
            key[index] &= words[index]
        return self._keys.intern(key, len(key))

    def _remembered(self) -> list[vec[i64]]:
        """For each stage, the goals and the atoms of every stage that can still come."""
        mask = self.dynamics.empty_state()
        for stage in self.stages:
            for literal in stage.goal:
                assign(mask, true_literal(atom_of(literal)))
        masks: list[vec[i64]] = []
        for stage in reversed(self.stages):
            self.budget.spend(10 * len(stage.atoms) + len(mask))
            for atom in stage.atoms:
                assign(mask, true_literal(atom))
            masks.append(mask[:])
        masks.reverse()
        for number, earliest in enumerate(self._earliest):
            masks[number] = masks[earliest]
        return masks

    def _setbacks(self) -> list[int]:
        """For each stage, the first whose goal its own actions or later ones may undo."""
        undone: dict[int, int] = {}
        for number in range(len(self.stages) - 1, -1, -1):
            for literal in self.stages[number].supports:
                setters = self.dead_ends.setters.of(negated(literal))
                self.budget.spend(20 * len(setters))
                for action in setters:
                    undone[action] = number
        earliest, first = [0] * len(self.stages), len(self.stages)
        for number in range(len(self.stages) - 1, -1, -1):
            own = [undone[action] for action in self.stages[number].actions if action in undone]
            earliest[number] = first = min([first, number, *own])
        return earliest
