"""Cuts a task down to the atoms around a trouble spot.

Preconditions on other atoms are dropped, which only helps the planner, while everything that
decides what happens to the kept atoms stays. So where the small task has no plan, neither has the
large one, whatever the other atoms are.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.tuning import PROJECTION_WORK
from regardless.task.achievers import Setters
from regardless.task.bits import contains, has, holds
from regardless.task.ground_task import Action, Effect, Rule, Stratum, Task
from regardless.task.literals import atom_of, false_literal, negated, true_literal
from regardless.task.successors import Dynamics


@final
class Projection:
    """Keeps no atom until one of the `keep_` methods is called. Effects get these `costs`."""

    def __init__(
        self, dynamics: Dynamics, setters: Setters, costs: dict[Effect, float] | None = None
    ) -> None:
        self.dynamics = dynamics
        self.setters = setters
        task = dynamics.task
        self.is_kept = vec[bool]([False] * len(task.atoms))
        self.atoms = vec[i64]()
        # Whether each action may set a kept atom. Those make up the small task, in their order.
        self.is_involved = vec[bool]([False] * len(task.actions))
        self._costs = costs or {}
        self._work_left = PROJECTION_WORK + dynamics.budget.work // 32
        self._closed_count: i64 = 0
        self._rivals: set[int] = set()
        self._numbers: dict[int, int] = {}
        self._copies: dict[int, Effect] = {}
        self._touches: dict[tuple[int, int], bool] = {}

    def keep_with_needs(
        self, seeds: vec[i64], granted: vec[i64] | None, *, with_touched_goals: bool
    ) -> "Projection":
        """Keep these literals, what their actions need, and perhaps the goals that those touch.

        Needs that are met in `granted`, and that the actions leave alone, are taken for granted.
        """
        self._rivals = {atom_of(x) for x in self.dynamics.task.goal if with_touched_goals}
        self._close(seeds, granted, with_needs=True)
        return self

    def keep_only(self, seeds: vec[i64]) -> "Projection":
        """Keep these literals, and no more than what decides their fate."""
        self._close(seeds, None, with_needs=False)
        return self

    def _close(self, seeds: vec[i64], granted: vec[i64] | None, *, with_needs: bool) -> None:
        task, derived = self.dynamics.task, self.dynamics.derived
        for literal in seeds:
            self._keep(atom_of(literal))
        while self._closed_count < len(self.atoms) and not self.is_too_large():
            atom = self.atoms[self._closed_count]
            self._closed_count += 1
            if atom >= task.basic_count:
                for rule in derived.rules_of[atom]:
                    for literal in derived.rules[rule].body:
                        self._keep(atom_of(literal))
            for sign in range(2):
                for number in self.setters.of(2 * atom + sign):
                    self._keep_conditions(task.actions[number].effect, atom)
                    if with_needs and not self.is_involved[number]:
                        self._keep_needs(task.actions[number], granted)
                    self.is_involved[number] = True

    def is_too_large(self) -> bool:
        """If so, it is no easier than the task, and has been left unfinished."""
        return self._work_left < 0 or len(self.atoms) == len(self.is_kept)

    def origins(self) -> list[int]:
        """For each action of the small task, its number in the large one."""
        return [number for number in range(len(self.is_involved)) if self.is_involved[number]]

    def _keep(self, atom: i64) -> None:
        if not self.is_kept[atom]:
            self.is_kept[atom] = True
            self.atoms = append(self.atoms, atom)

    def _keep_needs(self, action: Action, granted: vec[i64] | None) -> None:
        if self._rivals:
            self._keep_rivals(action.effect)
        for x in action.precondition:
            if granted is None or not holds(granted, x) or action.effect.sets(negated(x)):
                self._keep(atom_of(x))

    def _keep_rivals(self, effect: Effect) -> None:
        for literal in effect.literals:
            if atom_of(literal) in self._rivals:
                self._keep(atom_of(literal))
        for part in effect.parts:
            self._keep_rivals(part)

    def _keep_conditions(self, effect: Effect, atom: i64) -> bool:
        if effect.shared >= 0 and (effect.shared, atom) in self._touches:
            return self._touches[effect.shared, atom]
        work: i64 = 30 + 2 * len(effect.literals)
        self._work_left -= work
        self.dynamics.budget.spend(work)
        touches = contains(effect.literals, true_literal(atom)) or contains(
            effect.literals, false_literal(atom)
        )
        touches = touches or effect in self._costs
        for part in effect.parts:
            touches = self._keep_conditions(part, atom) or touches
        if touches:
            for literal in effect.condition:
                self._keep(atom_of(literal))
        if effect.shared >= 0:
            self._touches[effect.shared, atom] = touches
        return touches

    def task(self, start: vec[i64], goal: vec[i64]) -> Task:
        whole = self.dynamics.task
        task = Task(whole.objects, whole.predicates, whole.schemas)
        atoms = sorted(self.atoms)
        self._numbers = {atom: number for number, atom in enumerate(atoms)}
        self._copies = {}
        basic = [atom for atom in atoms if atom < whole.basic_count]
        task.atoms = vec[vec[i64]]([whole.atoms[atom] for atom in atoms])
        task.basic_count = len(basic)
        task.shared_count = whole.shared_count
        task.goal = self.only_kept(goal)
        task.initial = vec[i64]([self._numbers[atom] for atom in basic if has(start, atom)])
        for stratum in whole.strata:
            rules = vec[Rule](
                [self._rule(rule) for rule in stratum.rules if self.is_kept[rule.head]]
            )
            task.strata = append(task.strata, Stratum(rules, stratum.is_recursive))
        for number in range(len(whole.actions)):
            if self.is_involved[number]:
                old = whole.actions[number]
                preconditions = self.only_kept(old.precondition)
                action = Action(
                    old.schema, old.arguments, preconditions, self._copy(old.effect), old.observes
                )
                task.actions = append(task.actions, action)
        return task

    def only_kept(self, literals: vec[i64]) -> vec[i64]:
        """As they are numbered in the last `task`."""
        numbers = self._numbers
        return vec[i64](
            [2 * numbers[atom_of(x)] + (x & 1) for x in literals if self.is_kept[atom_of(x)]]
        )

    def _rule(self, rule: Rule) -> Rule:
        return Rule(self._numbers[rule.head], self.only_kept(rule.body))

    def _copy(self, effect: Effect) -> Effect:
        if effect.shared in self._copies:
            return self._copies[effect.shared]
        self.dynamics.budget.spend(300)
        parts = [self._copy(part) for part in effect.parts]
        active = [part for part in parts if not part.is_idle()]
        is_choice = effect.is_choice and len(active) > 0
        literals = self.only_kept(effect.literals)
        condition = self.only_kept(effect.condition)
        inner = vec[Effect](parts if is_choice else active)
        copy = Effect(condition, literals, inner, is_choice, self._costs.get(effect, 0.0))
        if effect.shared >= 0:
            copy.shared = effect.shared
            self._copies[effect.shared] = copy
        return copy
