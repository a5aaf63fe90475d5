"""Finds the exogenous variables: the many small things that nature changes independently.

A variable is a few atoms that choices set together, such as the colours of one light. A value is a
bit for each of those atoms. The listed values include the first, and no action leads out of them.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.task.achievers import Setters
from regardless.task.bits import has
from regardless.task.ground_task import Action, Effect, Task
from regardless.task.literals import atom_of, is_negative
from regardless.task.successors import Dynamics

FEWEST_ALIKE: Final = 4
"""Fewer variables of one predicate have few enough outcomes, and are better planned for exactly."""
MOST_VALUES: Final = 32
"""For one variable, and as many atoms. Each value may need a step of its own."""
MOST_COUPLED: Final = 5
"""The atoms of variables that become one. So few cannot have too many values."""

Change = tuple[int, int]
"""The bits that an outcome adds, and those that it deletes."""


@final
class Variable:
    def __init__(self, atoms: list[int], dynamics: Dynamics) -> None:
        self.atoms = atoms
        self.budget = dynamics.budget
        self._bits = {atom: 1 << place for place, atom in enumerate(atoms)}
        self.goal = [int(x) for x in dynamics.task.goal if atom_of(x) in self._bits]
        self.values = [self.value_in(dynamics.state(dynamics.start))]
        # The values that it keeps to until an action that asks about it leads out of them, and
        # those actions: a parcel is on its way or has come, until it is fetched.
        self.untouched_values = self.values
        self.touching: list[int] = []
        self._shared: dict[tuple[int, int], set[Change]] = {}

    def value_in(self, state: vec[i64]) -> int:
        return sum([bit for atom, bit in self._bits.items() if has(state, atom)])

    def literals(self, value: int) -> list[int]:
        return [2 * atom + (0 if value & bit else 1) for atom, bit in self._bits.items()]

    def allows(self, value: int, literals: vec[i64]) -> bool:
        """Whether the literals may hold, for all that the value tells."""
        for literal in literals:
            bit = self._bits.get(atom_of(literal), 0)
            if bit and bool(value & bit) == is_negative(literal):
                return False
        return True

    def successors(self, effect: Effect, value: int) -> set[int]:
        """Whatever the other atoms are."""
        return {value & ~deleted | added for added, deleted in self._changes(effect, value)}

    def can_stay(self, effect: Effect, value: int) -> bool:
        """Whether nature can always pick so that the effect sets nothing to another value."""
        if not self.allows(value, effect.condition):
            return True
        stays = [self.can_stay(part, value) for part in effect.parts]
        return self.allows(value, effect.literals) and (
            any(stays) if effect.is_choice else all(stays)
        )

    def list_values(self, task: Task, setters: Setters) -> bool:
        """False if there are too many."""
        if len(self.atoms) == 1:
            self.values = self.untouched_values = [1, 0]
            return True
        literals = [2 * atom + sign for atom in self.atoms for sign in range(2)]
        numbers = sorted({int(number) for x in literals for number in setters.of(x)})
        asking = [n for n in numbers if self._is_asked_about(task.actions[n].precondition)]
        if not self._close(task, sorted(set(numbers).difference(asking))):
            return False
        self.untouched_values = untouched = self.values[:]
        for number in asking:
            if any(self._after(task.actions[number], x).difference(untouched) for x in untouched):
                self.touching.append(number)
        return not self.touching or self._close(task, numbers)

    def _is_asked_about(self, condition: vec[i64]) -> bool:
        return any(atom_of(literal) in self._bits for literal in condition)

    def _close(self, task: Task, numbers: list[int]) -> bool:
        for value in self.values:
            for number in numbers:
                found = self._after(task.actions[number], value)
                self.values += sorted(found.difference(self.values))
            if len(self.values) > MOST_VALUES:
                return False
        return True

    def _after(self, action: Action, value: int) -> set[int]:
        applies = self.allows(value, action.precondition)
        return self.successors(action.effect, value) if applies else set()

    def _changes(self, effect: Effect, value: int) -> set[Change]:
        if effect.shared >= 0 and (effect.shared, value) in self._shared:
            return self._shared[effect.shared, value]
        self.budget.spend(200)
        if not self.allows(value, effect.condition):
            return {(0, 0)}
        own = [0, 0]
        for literal in effect.literals:
            own[literal & 1] |= self._bits.get(atom_of(literal), 0)
        changes = {(own[0], own[1])}
        options = [self._changes(part, value) for part in effect.parts]
        for inner in [{x for each in options for x in each}] if effect.is_choice else options:
            self.budget.spend(100 * len(changes) * len(inner))
            changes = {(one[0] | two[0], one[1] | two[1]) for one in changes for two in inner}
        if any(atom_of(literal) not in self._bits for literal in effect.condition):
            changes.add((0, 0))
        if effect.shared >= 0:
            self._shared[effect.shared, value] = changes
        return changes


def exogenous_variables(dynamics: Dynamics, setters: Setters) -> list[Variable]:
    task = dynamics.task
    groups = Groups(dynamics)
    for action in task.actions:
        if len(action.effect.parts):
            groups.note_side_choices(action.effect, action.precondition)
    for action in task.actions if groups.members else task.actions[:0]:
        groups.note_later_stages(action.effect)
        groups.note_couplings(action.effect, [])
    families: dict[int, list[list[int]]] = {}
    for atom in sorted(groups.members):
        atoms = groups.members[atom]
        if atom == atoms[0] and len(atoms) <= MOST_VALUES:
            predicates = {int(task.atoms[each][0]) for each in atoms}
            if predicates.isdisjoint(task.thresholds):
                families.setdefault(min(predicates), []).append(sorted(atoms))
    variables = [
        Variable(atoms, dynamics)
        for family in families.values()
        if len(family) >= FEWEST_ALIKE
        for atoms in family
    ]
    return [variable for variable in variables if variable.list_values(task, setters)]


@final
class Groups:
    """`members` has, for each atom of a variable, the one list of all its atoms."""

    def __init__(self, dynamics: Dynamics) -> None:
        self.task = dynamics.task
        self.budget = dynamics.budget
        self.members: dict[int, list[int]] = {}
        self._choice_counts: dict[int, int] = {}
        self._noted: set[int] = set()
        self._coupled: set[int] = set()

    def note_side_choices(self, effect: Effect, precondition: vec[i64]) -> None:
        """Among several choices of an action, those about atoms that it does not ask for."""
        if self._choice_count(effect) > 1:
            self._note_choices(effect, {atom_of(literal) for literal in precondition})

    def note_later_stages(self, effect: Effect) -> None:
        """An effect that ends one status of a thing, and starts another, adds that status."""
        if effect.shared >= 0:
            return
        self.budget.spend(30 + 30 * len(effect.literals))
        for literal in effect.literals:
            atom = atom_of(literal)
            if is_negative(literal) and atom in self.members and len(self.task.atoms[atom]) > 1:
                things = self.task.atoms[atom][1:]
                others = effect.all_literals(vec[i64]())
                self._join([x >> 1 for x in others if self.task.atoms[x >> 1][1:] == things])
        for part in effect.parts:
            self.note_later_stages(part)

    def note_couplings(self, effect: Effect, read: list[int]) -> None:
        """Where one variable of a thing decides how another of its own changes, they are one."""
        if effect.shared >= 0:
            if effect.shared in self._coupled:
                return
            self._coupled.add(effect.shared)
        self.budget.spend(30 + 10 * len(effect.literals) * len(read))
        members, names = self.members, self.task.atoms
        if len(effect.condition):
            read = read + [atom_of(x) for x in effect.condition if atom_of(x) in members]
        for cause in read:
            for atom in [atom_of(x) for x in effect.literals if atom_of(x) in members]:
                is_small = len(members[cause]) + len(members[atom]) <= MOST_COUPLED
                if is_small and len(names[atom]) > 1 and names[atom][1:] == names[cause][1:]:
                    self._join([cause, atom])
        for part in effect.parts:
            self.note_couplings(part, read)

    def _choice_count(self, effect: Effect) -> int:
        if effect.shared >= 0 and effect.shared in self._choice_counts:
            return self._choice_counts[effect.shared]
        self.budget.spend(10)
        count = 0
        for part in effect.parts:
            inner = self._choice_count(part) if len(part.parts) else 0
            count = max(count, inner) if effect.is_choice else count + inner
        count = max(count, 1) if effect.is_choice else count
        if effect.shared >= 0:
            self._choice_counts[effect.shared] = count
        return count

    def _note_choices(self, effect: Effect, asked: set[int]) -> None:
        if effect.shared >= 0:
            if effect.shared in self._noted:
                return
            self._noted.add(effect.shared)
            asked = set()
        self.budget.spend(50)
        if effect.is_choice and self._choice_count(effect) < FEWEST_ALIKE:
            atoms: list[int] = [atom_of(x) for x in effect.all_literals(vec[i64]())]
            if asked.isdisjoint(atoms):
                self._join(atoms)
        else:
            for part in effect.parts:
                self._note_choices(part, asked)

    def _join(self, atoms: list[int]) -> None:
        self.budget.spend(100 * len(atoms))
        lists = [self.members.setdefault(atom, [atom]) for atom in atoms]
        largest = max(lists, key=len, default=[])
        for atom in atoms:
            own = self.members[atom]
            if own is not largest:
                largest += own
                for each in own:
                    self.members[each] = largest
