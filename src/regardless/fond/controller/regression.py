"""Finds the few basic literals of a state on which some fact about it, or its successor, rests.

Every answer holds in the state at hand, and implies the fact in any other state. So disjunctions
and conditional effects never branch: the state picks the case (Muise, McIlraith and Belle 2014).
Only the `disjunctions`, if any are given, stay whole until an action may change them.
"""

from collections import deque
from typing import TYPE_CHECKING, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.task.bits import bit, contains, has, holds, packed, unpacked
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, is_negative, negated
from regardless.task.outcomes import (
    Outcome,
)
from regardless.task.states import KEPT_UNPACKED
from regardless.task.successors import Dynamics

if TYPE_CHECKING:
    from regardless.fond.controller.disjunctions import Disjunctions


@final
class PartialState:
    """Literals that hold in `state`, and the same as a bit set of their atoms."""

    def __init__(self, state: vec[i64]) -> None:
        self.literals = vec[i64]()
        self._state = state
        self._atoms = vec[i64]([0] * len(state))
        # While it is packed: where it waits, and the number of its state.
        self._shelf: Shelf | None = None
        self._number: i64 = -1

    @property
    def state(self) -> vec[i64]:
        if self._shelf is not None:
            self._unpack(self._shelf)
        return self._state

    @property
    def atoms(self) -> vec[i64]:
        if self._shelf is not None:
            self._unpack(self._shelf)
        return self._atoms

    def pack(self, shelf: "Shelf", number: i64) -> None:
        self._shelf, self._number = shelf, number
        self._state, self._atoms = vec[i64](), packed(self._atoms, shelf.blank)

    def _unpack(self, shelf: "Shelf") -> None:
        self._shelf = None
        self._state = shelf.dynamics.state(self._number)
        self._atoms = unpacked(self._atoms, shelf.blank)
        shelf.note_use(self, self._number)

    def refutes(self, literal: i64) -> bool:
        return has(self.atoms, atom_of(literal)) and not holds(self.state, literal)

    def unmet_in(self, state: vec[i64]) -> vec[i64]:
        return vec[i64]([literal for literal in self.literals if not holds(state, literal)])

    def refutes_any(self, literals: vec[i64]) -> bool:
        for literal in literals:
            if self.refutes(literal):
                return True
        return False


@final
class Shelf:
    """Where states are wide, only the cubes in recent use keep their bit sets at full width."""

    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        self.blank = dynamics.empty_state()
        self._in_use: deque[tuple[PartialState, int]] = deque()

    def note_use(self, cube: PartialState, state: i64) -> None:
        self._in_use.append((cube, state))
        if len(self._in_use) > KEPT_UNPACKED:
            oldest, its_state = self._in_use.popleft()
            oldest.pack(self, its_state)


@final
class Regression:
    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        self.basic_count = dynamics.task.basic_count
        # Whether a cube must also keep an action from costing more than it does in its state.
        self.keeps_costs = False
        self.disjunctions: Disjunctions | None = None
        literal_count: i64 = 2 * len(dynamics.task.atoms)
        self._wanted = vec[i64]([0] * literal_count)
        self._sources = vec[i64]([-1] * literal_count)
        self._counts = vec[i64]([0] * literal_count)
        self._clock: i64 = 0
        self._shelf = Shelf(dynamics)

    def empty_cube(self, state: i64) -> PartialState:
        """One that is to be kept for long."""
        cube = PartialState(self.dynamics.state(state))
        if self.dynamics.states.is_wide:
            self._shelf.note_use(cube, state)
        return cube

    def include(self, cube: PartialState, literal: i64) -> None:
        """Make the cube imply a literal that holds in its state."""
        atom = atom_of(literal)
        if has(cube.atoms, atom):
            return
        cube.atoms[atom >> 6] |= bit(atom)
        if self._stays_whole(literal):
            cube.literals = append(cube.literals, literal)
        else:
            self._justify(cube, literal)

    def _stays_whole(self, literal: i64) -> bool:
        if atom_of(literal) < self.basic_count:
            return True
        return self.disjunctions is not None and self.disjunctions.includes(literal)

    def include_all(self, cube: PartialState, literals: vec[i64]) -> None:
        for literal in literals:
            self.include(cube, literal)

    def _justify(self, cube: PartialState, derived_literal: i64) -> None:
        """A true atom rests on its proof; a false one on a broken link in each of its rules."""
        derived = self.dynamics.derived
        derived.derive(cube.state)
        waiting: list[int] = [derived_literal]
        while waiting:
            literal: i64 = waiting.pop()
            if is_negative(literal):
                rules = derived.rules_of[atom_of(literal)]
                reasons = vec[i64](
                    [self._broken_literal(cube, derived.rules[n].body) for n in rules]
                )
            else:
                reasons = derived.rules[derived.support[atom_of(literal)]].body
            derived.budget.spend(10 * len(reasons))
            for reason in reasons:
                atom = atom_of(reason)
                if not self._stays_whole(reason) and not has(cube.atoms, atom):
                    cube.atoms[atom >> 6] |= bit(atom)
                    waiting.append(reason)
                else:
                    self.include(cube, reason)

    def _broken_literal(self, cube: PartialState, condition: vec[i64]) -> i64:
        """The negation of a false literal of the condition; if possible, one in the cube."""
        choice: i64 = -1
        for literal in condition:
            if not holds(cube.state, literal):
                if has(cube.atoms, atom_of(literal)):
                    return negated(literal)
                if choice < 0:
                    choice = negated(literal)
        return choice

    def regress(
        self,
        cube: PartialState,
        outcome: Outcome,
        literals: vec[i64],
        variant: i64 = 0,
        may_idle: bool = False,
    ) -> i64:
        """Make the cube imply that `literals` hold after the outcome.

        That outcome starts from the cube's state, and the literals, a cube's, do hold after it.
        Where several effects set a literal, `variant` picks one. Returns how many variants differ.
        With `may_idle`, it is enough that the outcome otherwise equals one with an idle branch.
        """
        if self.disjunctions is not None:
            literals = self._carry_over(self.disjunctions, cube, outcome, literals)
        self._clock += 1
        clock = self._clock
        wanted = self._wanted
        sources = self._sources
        counts = self._counts
        for literal in literals:
            wanted[literal] = clock
            sources[literal] = -1
            counts[literal] = 0
        variants: i64 = 1
        for position in range(outcome.fired_count):
            effect = outcome.fired[position]
            for literal in effect.literals:
                if wanted[literal] != clock or counts[literal] < 0:
                    continue
                if _is_sure(outcome, position):
                    sources[literal] = position
                    counts[literal] = -1
                    continue
                if counts[literal] <= variant:
                    sources[literal] = position
                counts[literal] += 1
                variants = max(variants, counts[literal])
        for literal in literals:
            source = sources[literal]
            if source < 0 or _is_better_kept(outcome, cube, literal, source):
                self.include(cube, literal)
                continue
            if not is_negative(literal):
                wanted[literal] = 0  # an add wins, so nothing threatens it
            while source >= 0:
                condition = outcome.fired[source].condition
                if len(condition) and not (may_idle and _is_optional(outcome, source)):
                    self.include_all(cube, condition)
                source = outcome.enclosing[source]
        skipped = outcome.skipped()
        for effect in skipped:
            if self._threatens(effect):
                self.include(cube, self._broken_literal(cube, effect.condition))
        outcome.budget.spend(20 + 6 * len(literals) + 10 * (len(skipped) + outcome.fired_count))
        return variants

    def _carry_over(
        self, disjunctions: "Disjunctions", cube: PartialState, outcome: Outcome, literals: vec[i64]
    ) -> vec[i64]:
        """Give the cube each disjunction that lasts. Each other leaves the literals of a case."""
        after: PartialState | None = None
        basic = vec[i64](capacity=len(literals))
        waiting = literals[:]
        done: i64 = 0
        while done < len(waiting):
            literal = waiting[done]
            done += 1
            if atom_of(literal) < self.basic_count:
                basic = append(basic, literal)
            elif holds(cube.state, literal) and not disjunctions.may_undo(outcome.action, literal):
                self.include(cube, literal)
            else:
                after = after or PartialState(outcome.result()[:])
                known = len(after.literals)
                self._justify(after, literal)
                for reason in after.literals[known:]:
                    waiting = append(waiting, reason)
        return basic

    def _threatens(self, effect: Effect) -> bool:
        if self.keeps_costs and effect.cost > 0.0:
            return True
        for literal in effect.literals:
            if self._wanted[negated(literal)] == self._clock:
                return True
        for part in effect.parts:
            if self._threatens(part):
                return True
        return False


def is_forced(outcome: Outcome, literal: i64) -> bool:
    """Whether the outcome sets the literal under no condition."""
    for position in range(outcome.fired_count):
        if contains(outcome.fired[position].literals, literal) and _is_sure(outcome, position):
            return True
    return False


def _is_optional(outcome: Outcome, position: i64) -> bool:
    """Whether a fired effect is all that its branch does, in a choice with an idle branch."""
    position = outcome.enclosing[position]
    while position >= 0:
        outer = outcome.fired[position]
        if outer.is_choice:
            return any(part.is_idle() for part in outer.parts)
        if len(outer.parts) > 1 or len(outer.literals) or outer.cost != 0.0:
            break
        position = outcome.enclosing[position]
    return False


def _is_sure(outcome: Outcome, position: i64) -> bool:
    while position >= 0 and len(outcome.fired[position].condition) == 0:
        position = outcome.enclosing[position]
    return position < 0


def _is_better_kept(outcome: Outcome, cube: PartialState, literal: i64, source: i64) -> bool:
    """Whether a literal that a conditional effect sets held before, and nothing undoes it."""
    if _is_sure(outcome, source) or not holds(cube.state, literal):
        return False
    for position in range(outcome.fired_count):
        if contains(outcome.fired[position].literals, negated(literal)):
            return False
    return True
