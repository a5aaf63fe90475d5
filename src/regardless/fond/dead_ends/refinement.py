"""Grows a projection around one goal by what its plans overlook (Rovner, Sievers and Helmert 2019).

An action also keeps what its dropped preconditions rule out among the kept atoms (Haslum, Bonet and
Geffner 2005). So an agent that is busy with this goal cannot act for another, though no atom of
that other is kept. The small task thus covers the states that can be reached, and no others.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.projection import Projection
from regardless.fond.dead_ends.store import DeadEnds
from regardless.task.bits import holds
from regardless.task.ground_task import Action, Effect, Task
from regardless.task.literals import atom_of, is_negative, negated

Form = tuple[object, ...]


@final
class Refinement:
    """`met` has the goals that hold at the start. To be home again may be the hard part."""

    def __init__(self, dead_ends: DeadEnds, goal: int, met: list[int]) -> None:
        self.dead_ends = dead_ends
        self.dynamics = dynamics = dead_ends.dynamics
        self.projection = Projection(dynamics, dead_ends.setters)
        self._start = dynamics.state(dynamics.start)
        self._goal = vec[i64](sorted([goal, *met]))
        # For each action of the last small task, all the real ones that it stands for.
        self._copies: list[list[int]] = []
        self._supports: dict[int, vec[i64]] = {}
        self._keep([goal])

    def kept_goals(self) -> list[int]:
        return [x for x in self._goal if self.projection.is_kept[atom_of(x)]]

    def task(self) -> Task:
        """Actions that the projection cannot tell apart become one."""
        dynamics, projection = self.dynamics, self.projection
        task = projection.task(self._start, self._with_conjuncts(self._goal))
        dynamics.budget.spend(4 * len(dynamics.task.actions) + 200 * len(task.atoms))
        copies: dict[Form, list[int]] = {}
        actions: list[Action] = []
        for place, number in enumerate(projection.origins()):
            action, implied = task.actions[place], self._implied_needs(number)
            if implied is None:
                continue
            implied += self._with_conjuncts(dynamics.task.actions[number].precondition)
            needs = sorted(set(projection.only_kept(vec[i64](implied))))
            form = self.dead_ends.unfair[action.schema], tuple(needs), self._form(action.effect)
            if form not in copies:
                action.precondition = vec[i64](needs)
                actions.append(action)
            copies.setdefault(form, []).append(number)
        self._copies = list(copies.values())
        return task.with_actions(vec[Action](actions))

    def refine(self, used: list[int]) -> bool:
        """Keep what may stop a plan with these actions from working. False if nothing can."""
        task = self.dynamics.task
        actions = [task.actions[min(self._copies[place], key=self._doubts)] for place in used]
        needs = [x for action in actions for x in self._dropped(action.precondition)]
        needs += self._dropped(self._goal)
        made = {int(x) for action in actions for x in action.effect.all_literals(vec[i64]())}
        self.dynamics.budget.spend(60 * (len(made) + len(needs)))
        flaws = [x for x in needs if negated(x) in made or not holds(self._start, x)]
        flaws = flaws or self._rules_at_stake(needs)
        # The planner can mostly see to the others, and each atom kept may double the states.
        self._keep([literal for literal in flaws if self._is_up_to_nature(literal)] or flaws)
        return bool(flaws)

    def _with_conjuncts(self, literals: vec[i64]) -> vec[i64]:
        """A conjunction, such as that of all the task's rules, may be kept in part."""
        derived, found = self.dynamics.derived, [int(literal) for literal in literals]
        seen = set(found)
        for literal in found:
            if atom_of(literal) >= self.dynamics.task.basic_count and not is_negative(literal):
                rules = derived.rules_of[atom_of(literal)]
                for part in derived.rules[rules[0]].body if len(rules) == 1 else vec[i64]():
                    if part not in seen:
                        seen.add(part)
                        found.append(part)
        self.dynamics.budget.spend(30 * len(found))
        return vec[i64](found)

    def _rules_at_stake(self, needs: list[int]) -> list[int]:
        """Of the derived needs and their conjuncts, the least one that a kept atom bears on."""
        task, is_kept = self.dynamics.task, self.projection.is_kept
        derived = vec[i64]([x for x in sorted(set(needs)) if atom_of(x) >= task.basic_count])
        sizes: list[tuple[int, int]] = []
        for literal in self._dropped(self._with_conjuncts(derived)):
            if literal not in self._supports:
                support = Projection(self.dynamics, self.dead_ends.setters)
                self._supports[literal] = support.keep_only(vec[i64]([literal])).atoms
            atoms = self._supports[literal]
            if any(is_kept[atom] for atom in atoms):
                sizes.append((len([atom for atom in atoms if not is_kept[atom]]), literal))
        return [min(sizes)[1]] if sizes else []

    def _is_up_to_nature(self, literal: int) -> bool:
        for each in (literal, negated(literal)):
            for number in self.dead_ends.setters.of(each):
                self.dynamics.budget.spend(100)
                if _may_choose(self.dynamics.task.actions[number].effect, each):
                    return True
        return False

    def _keep(self, literals: list[int]) -> None:
        """With an atom come those of its predicate that turn into it: all places of a van."""
        task = self.dynamics.task
        atoms = list(dict.fromkeys([int(atom_of(literal)) for literal in literals]))
        seen = set(atoms)
        for atom in atoms:
            for number in self.dead_ends.setters.of(2 * atom):
                action = task.actions[number]
                self.dynamics.budget.spend(20 + 10 * len(action.precondition))
                for need in action.precondition:
                    other = atom_of(need)
                    if need & 1 or other >= task.basic_count or other in seen:
                        continue
                    if task.atoms[other][0] == task.atoms[atom][0] and action.effect.sets(need + 1):
                        seen.add(other)
                        atoms.append(other)
        self.projection.keep_only(vec[i64]([2 * atom for atom in atoms]))

    def _dropped(self, literals: vec[i64]) -> list[int]:
        return [x for x in literals if not self.projection.is_kept[atom_of(x)]]

    def _doubts(self, number: int) -> tuple[int, int]:
        self.dynamics.budget.spend(200)
        needs = self._dropped(self.dynamics.task.actions[number].precondition)
        return len([literal for literal in needs if not holds(self._start, literal)]), len(needs)

    def _implied_needs(self, number: int) -> list[int] | None:
        """The kept literals that only the dropped preconditions imply. None if it never applies."""
        needs, mutexes = self.dynamics.task.actions[number].precondition, self.dead_ends.mutexes()
        atoms, is_kept = self.projection.atoms, self.projection.is_kept
        self.dynamics.budget.spend(600 + 2 * mutexes.width * len(needs) + 6 * len(atoms))
        possible = mutexes.compatible_with(needs)
        if not mutexes.allows_all(possible, needs):
            return None
        visible = mutexes.compatible_with(vec[i64]([x for x in needs if is_kept[atom_of(x)]]))
        implied: list[int] = []
        for atom in atoms:
            for literal in range(2 * atom, 2 * atom + 2):
                if not mutexes.allows(possible, literal) and mutexes.allows(visible, literal):
                    if implied and implied[-1] == literal:
                        return None
                    implied.append(negated(literal))
        return implied

    def _form(self, effect: Effect) -> Form:
        if effect.shared >= 0:
            return (effect.shared,)
        self.dynamics.budget.spend(300)
        parts = tuple([self._form(part) for part in effect.parts])
        return tuple(effect.condition), tuple(effect.literals), effect.is_choice, parts


def _may_choose(effect: Effect, literal: int) -> bool:
    if effect.is_choice:
        return effect.sets(literal)
    return any(_may_choose(part, literal) for part in effect.parts)
