"""Finds objects that can trade places, and gives one form to all the states that differ only so.

Two objects can if swapping them in every atom leaves the goal and the set of actions as they are.
The start plays no part: it is the worth of states that is kept. Objects that share an atom with
one of their kind, or that a rule reads, are left alone.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.tuning import SYMMETRY_WORK
from regardless.task.bits import assign, bit, has, lowest_bit
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, true_literal
from regardless.task.successors import Dynamics

Form = tuple[object, ...]
Swap = dict[int, int]


@final
class Interchangeable:
    """Each row has the atoms of one of the `things`, in matching order."""

    def __init__(self, things: list[int], rows: list[list[int]], width: i64) -> None:
        self.things = things
        self.rows = rows
        self.places = {atom: (n, k) for n, row in enumerate(rows) for k, atom in enumerate(row)}
        self.atoms = vec[i64]([0] * width)
        for atom in self.places:
            assign(self.atoms, true_literal(atom))

    def sort(self, state: vec[i64]) -> i64:
        """Permute the objects in place, and return the work done."""
        values: dict[int, list[int]] = {}
        work: i64 = 200 + 3 * len(state)
        for index in range(len(state)):
            word = state[index] & self.atoms[index]
            state[index] &= ~word
            while word:
                position = lowest_bit(word)
                word ^= bit(position)
                row, column = self.places[64 * index + position]
                values.setdefault(row, []).append(column)
                work += 150
        for row, columns in enumerate(sorted([sorted(each) for each in values.values()])):
            for column in columns:
                assign(state, 2 * self.rows[row][column])
        return work


@final
class Symmetry:
    """`with_odds`, objects must be alike in the chances of their outcomes too."""

    def __init__(self, dynamics: Dynamics, unfair: list[bool], *, with_odds: bool = False) -> None:
        self.with_odds = with_odds
        self.dynamics = dynamics
        self.unfair = unfair
        self.kinds: list[Interchangeable] = []
        task = dynamics.task
        self._deadline = dynamics.budget.work + SYMMETRY_WORK
        self._keys = [tuple([int(x) for x in task.atoms[atom]]) for atom in range(task.basic_count)]
        self._numbers = {key: atom for atom, key in enumerate(self._keys)}
        self._atoms_of: dict[int, list[int]] = {}
        # The actions that mention each atom. Shared effect n is filed once, as ~n, with its users.
        self._actions_on: dict[int, set[int]] = {}
        # A number for each distinct form of a shared effect, and each one's with or without swap.
        self._shared_forms: dict[Form, int] = {}
        self._plain: dict[int, int] = {}
        self._swapped: dict[int, int] = {}
        self._read = {atom_of(literal) for rule in dynamics.derived.rules for literal in rule.body}
        for atom, key in enumerate(self._keys):
            dynamics.budget.spend(300)
            for thing in dict.fromkeys(key[1:]):
                self._atoms_of.setdefault(thing, []).append(atom)
        alike: dict[tuple[int, ...], list[int]] = {}
        for thing, atoms in self._atoms_of.items():
            alike.setdefault(tuple(sorted([self._keys[a][0] for a in atoms])), []).append(thing)
        for things in alike.values():
            while len(things) > 1 and dynamics.budget.work < self._deadline:
                things = self._split_off_kind(things)

    def canonical(self, state: vec[i64]) -> vec[i64]:
        form = state[:]
        for kind in self.kinds:
            self.dynamics.budget.spend(kind.sort(form))
        return form

    def distinct(self, state: vec[i64], actions: list[int]) -> list[int]:
        """One of the actions that differ only in objects that the state cannot tell apart."""
        twins_before: dict[int, int] = {}
        for kind in self.kinds:
            counts: dict[tuple[bool, ...], int] = {}
            self.dynamics.budget.spend(len(kind.rows) * 60 + 10 * len(kind.places))
            for thing, row in zip(kind.things, kind.rows, strict=True):
                values = tuple([has(state, atom) for atom in row])
                twins_before[thing] = counts[values] = counts.get(values, -1) + 1
        kept: list[int] = []
        for number in actions:
            things = [x for x in self.dynamics.task.actions[number].arguments if x in twins_before]
            if all(twins_before[thing] < len(things) for thing in things):
                kept.append(number)
        return kept

    def _split_off_kind(self, things: list[int]) -> list[int]:
        """Record the kind of the first object, and return the objects that are not of it."""
        atoms = self._atoms_of[things[0]]
        rows, others = [atoms], []
        taken = set(atoms)
        for thing in things[1:]:
            row = self._counterparts(things[0], thing)
            if row and taken.isdisjoint(row) and self._is_automorphism(atoms, row):
                rows.append(row)
                taken.update(row)
            else:
                others.append(thing)
        if len(rows) > 1:
            members = [thing for thing in things if thing not in others]
            self.kinds.append(Interchangeable(members, rows, self.dynamics.width))
        return others

    def _counterparts(self, first: int, other: int) -> list[int]:
        """The first object's atoms with the other in its place; none unless all of those exist."""
        row: list[int] = []
        for atom in self._atoms_of[first]:
            self.dynamics.budget.spend(150)
            key = self._keys[atom]
            image = key[:1] + tuple([other if thing == first else thing for thing in key[1:]])
            if other in key[1:] or image not in self._numbers:
                return []
            row.append(self._numbers[image])
        return row

    def _is_automorphism(self, atoms: list[int], images: list[int]) -> bool:
        task = self.dynamics.task
        swap = dict(zip(atoms + images, images + atoms, strict=True))
        if not self._read.isdisjoint(swap) or _form(task.goal, swap) != _form(task.goal, {}):
            return False
        if not self._actions_on:
            for number in range(len(task.actions)):
                self._file(number, task.actions[number].precondition, task.actions[number].effect)
        actions, self._swapped = self._users(list(swap)), {}
        forms: set[Form] = set()
        for number in actions:
            if self.dynamics.budget.work > self._deadline:
                return False
            forms.add(self._action_form(number, {}))
        is_in_time = self.dynamics.budget.work <= self._deadline
        return is_in_time and all(self._action_form(n, swap) in forms for n in sorted(actions))

    def _users(self, atoms: list[int]) -> set[int]:
        found: set[int] = set()
        while atoms:
            fresh = self._actions_on.get(atoms.pop(), set()) - found
            found |= fresh
            atoms += [user for user in fresh if user < 0]
        return {user for user in found if user >= 0}

    def _file(self, action: int, condition: vec[i64], effect: Effect) -> None:
        if self.dynamics.budget.work > self._deadline:
            return
        self.dynamics.budget.spend(50 + 60 * (len(condition) + len(effect.literals)))
        for literals in (condition, effect.literals):
            for literal in literals:
                self._actions_on.setdefault(atom_of(literal), set()).add(action)
        for part in effect.parts:
            if part.shared < 0:
                self._file(action, part.condition, part)
                continue
            if ~part.shared not in self._actions_on:
                self._file(~part.shared, part.condition, part)
            self._actions_on.setdefault(~part.shared, set()).add(action)

    def _action_form(self, number: int, swap: Swap) -> Form:
        action = self.dynamics.task.actions[number]
        self.dynamics.budget.spend(60 * len(action.precondition))
        preconditions = _form(action.precondition, swap)
        return self.unfair[action.schema], preconditions, self._effect_form(action.effect, swap)

    def _effect_form(self, effect: Effect, swap: Swap) -> Form:
        """Equal parts are counted, for each costs and chooses by itself."""
        self.dynamics.budget.spend(600 + 60 * (len(effect.condition) + len(effect.literals)))
        parts: dict[Form, int] = {}
        for index in range(len(effect.parts)):
            part = effect.parts[index]
            form = self._effect_form(part, swap) if part.shared < 0 else self._shared(part, swap)
            if self.with_odds and effect.is_choice:
                form = form, effect.chance(index)
            parts[form] = parts.get(form, 0) + 1
        own = _form(effect.condition, swap), _form(effect.literals, swap)
        return own, effect.is_choice, effect.cost, frozenset(parts.items())

    def _shared(self, effect: Effect, swap: Swap) -> Form:
        known = self._swapped if swap else self._plain
        if effect.shared not in known:
            form = self._effect_form(effect, swap)
            known[effect.shared] = self._shared_forms.setdefault(form, len(self._shared_forms))
        return (known[effect.shared],)


def _form(literals: vec[i64], swap: Swap) -> frozenset[int]:
    return frozenset([2 * swap.get(atom_of(x), atom_of(x)) + (x & 1) for x in literals])
