"""Reads the reason for a dead end off the exploration that failed to reach the goal.

A cut is a set of unreached facts that has a goal, and that every operator must already have a
member of to add one. No state in which all of its literals are false can reach that goal.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.mutexes import Mutexes
from regardless.fond.relaxation import UNREACHED, Relaxation
from regardless.ground.bits import holds


@final
class Cut:
    def __init__(self, relaxation: Relaxation, mutexes: Mutexes, state: vec[i64]) -> None:
        self.graph = relaxation.graph
        self.costs = relaxation.costs
        self.mutexes = mutexes
        self.budget = relaxation.dynamics.budget
        self.basic_literals: i64 = 2 * relaxation.dynamics.task.basic_count
        self.company = mutexes.beside(vec[i64]([x for x in self.graph.tested if holds(state, x)]))
        self.is_member = vec[bool]()
        self.members = vec[i64]()

    def around(self, goal: i64) -> vec[i64]:
        """Basic literals, true in the state, that keep this unreached goal out of reach."""
        self.is_member = vec[bool]([False] * len(self.costs))
        self.members = vec[i64]()
        self._add(goal)
        # An operator that lacks several facts waits: one of them may be forced into the cut.
        undecided = vec[i64]()
        done: i64 = 0
        decided: i64 = 0
        while True:
            if done < len(self.members):
                achievers = self.graph.achievers(self.members[done])
                done += 1
                self.budget.spend(10 + 8 * len(achievers))
                for operator in achievers:
                    if not self._block(operator, False):
                        undecided = append(undecided, operator)
            elif decided < len(undecided):
                self._block(undecided[decided], True)
                decided += 1
            else:
                return vec[i64]([fact ^ 1 for fact in self.members if fact < self.basic_literals])

    def _add(self, fact: i64) -> None:
        self.is_member[fact] = True
        self.members = append(self.members, fact)

    def _block(self, operator: i64, may_choose: bool) -> bool:
        best: i64 = -1
        has_rival = False
        for fact in self.graph.needs[operator]:
            if self.is_member[fact]:
                return True
            if self.costs[fact] == UNREACHED:
                has_rival = best >= 0
                if best < 0 or (may_choose and self._merit(fact) > self._merit(best)):
                    best = fact
        if has_rival and not may_choose:
            return False
        self._add(best)
        return True

    def _merit(self, fact: i64) -> float:
        """A good member blocks many operators, brings in few, and goes without saying."""
        achievers = float(len(self.graph.achievers(fact)))
        if fact >= self.graph.literal_count:
            return 1e9 if achievers == 0 else 1.0 / achievers
        merit = float(len(self.graph.users[fact])) / (1.0 + achievers)
        return merit if self.mutexes.allows(self.company, fact) else 4.0 * merit
