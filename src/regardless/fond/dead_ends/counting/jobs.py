"""Splits a goal into jobs, one for each object that it is about, and shares out the actions."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.task.achievers import Setters
from regardless.task.bits import contains, holds
from regardless.task.ground_task import Action
from regardless.task.literals import atom_of, is_negative, negated, true_literal
from regardless.task.successors import Dynamics


@final
class Jobs:
    """`goals` has the literals for each job's object. Every run to the goal passes a state with all
    of them."""

    def __init__(self, dynamics: Dynamics, setters: Setters) -> None:
        self.dynamics = dynamics
        self.setters = setters
        self.task = task = dynamics.task
        self._atoms: dict[int, list[int]] = {}
        dynamics.budget.spend(100 * task.basic_count)
        for atom in range(task.basic_count):
            for thing in task.atoms[atom][1:]:
                self._atoms.setdefault(thing, []).append(atom)
        self.goals = self._split_landmark()
        self._owners: dict[int, int] = {}
        self._mentions: dict[int, int] = {}
        for action in task.actions if len(self.goals) > 1 else vec[Action]():
            dynamics.budget.spend(30 * len(action.arguments))
            for thing in action.arguments:
                self._mentions[thing] = self._mentions.get(thing, 0) + 1

    def owner(self, number: int) -> int:
        """The one job that an action is charged to, or -1: best one of which it adds an atom."""
        if number not in self._owners:
            action = self.task.actions[number]
            self.dynamics.budget.spend(100 * len(action.arguments))
            things: list[int] = [thing for thing in action.arguments if thing in self.goals]
            added = [
                self.task.atoms[atom_of(literal)][1:]
                for literal in (action.effect.literals if len(things) > 1 else vec[i64]())
                if not is_negative(literal)
            ]
            served = [thing for thing in things if any(contains(each, thing) for each in added)]
            self._owners[number] = self._most_specific(served or things)
        return self._owners[number]

    def own_literals(self, thing: int) -> list[int]:
        """The object's atoms, but for those that the actions of all the other jobs set too."""
        most, setters = 3 * self._mentions.get(thing, 0), self.setters.of
        literals: list[int] = [true_literal(atom) for atom in self._atoms.get(thing, [])]
        return [x for x in literals if len(setters(x)) + len(setters(negated(x))) <= most]

    def _split_landmark(self) -> dict[int, list[int]]:
        """A goal that is one last action, such as a report, gives way to what that action needs."""
        start = self.dynamics.state(self.dynamics.start)
        landmarks: list[list[int]] = [[int(literal) for literal in self.task.goal]]
        seen: set[int] = set()
        for landmark in landmarks:
            goals: dict[int, list[int]] = {}
            for literal in landmark:
                thing = self._most_specific(self.objects(atom_of(literal)))
                if thing >= 0:
                    goals.setdefault(thing, []).append(literal)
            if len(goals) > 1:
                return goals
            for literal in landmark:
                if literal not in seen and not holds(start, literal):
                    seen.add(literal)
                    landmarks.append(self.needs(literal))
        return {}

    def needs(self, literal: int) -> list[int]:
        """What holds together in some state before it first does, or in that very state."""
        if atom_of(literal) < self.task.basic_count or is_negative(literal):
            return common_needs(self.dynamics, list(self.setters.of(literal)))
        derived = self.dynamics.derived
        rules = derived.rules_of[atom_of(literal)]
        return [int(x) for x in derived.rules[rules[0]].body] if len(rules) == 1 else []

    def objects(self, atom: int) -> list[int]:
        """A disjunction is about the objects that all of its named atoms are about."""
        if len(self.task.atoms[atom]):
            return [int(thing) for thing in self.task.atoms[atom][1:]]
        derived = self.dynamics.derived
        common: list[int] | None = None
        for rule in derived.rules_of[atom]:
            self.dynamics.budget.spend(200)
            own = [x for each in derived.rules[rule].body for x in self.task.atoms[each >> 1][1:]]
            common = [int(x) for x in own] if common is None else [x for x in common if x in own]
        return common or []

    def _most_specific(self, things: list[int]) -> int:
        sizes = [(len(self._atoms.get(thing, [])), thing) for thing in things]
        return min(sizes)[1] if sizes else -1


def common_needs(dynamics: Dynamics, actions: list[int]) -> list[int]:
    needs: list[int] | None = None
    for number in actions:
        own = {int(x) for x in dynamics.task.actions[number].precondition}
        dynamics.budget.spend(60 * len(own))
        needs = sorted(own) if needs is None else [x for x in needs if x in own]
    return needs or []
