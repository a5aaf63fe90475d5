"""Atoms that a plan's actions never change, or always change together.

Each atom belongs to a variable, which says whether the atom differs from its value at the start.
Variable 0 is always false: its atoms are constant. All atoms begin there, and whenever an action
treats the atoms of one variable differently, they are split. When no action splits any more, the
grouping is an inductive invariant of all runs from the start (van Eijk, 2000).
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Change, Condition, GroundAction
from regardless.verifier.semantics.valuation import FALSE, TRUE, UNKNOWN, Reasons, Valuation


@final
class Place:
    """Where in an effect some literals are set, and what is known whenever they are."""

    def __init__(self, outer: "Place | None", number: int) -> None:
        self.outer = outer
        self.number = number
        self.known: dict[int, int] = {}  # variables, and choices as negative numbers

    def lookup(self, variable: int) -> int:
        place: Place | None = self
        while place is not None:
            if variable in place.known:
                return place.known[variable]
            place = place.outer
        return -1

    def excludes(self, other: "Place") -> bool:
        place: Place | None = self
        while place is not None:
            for variable, value in place.known.items():
                if other.lookup(variable) not in (-1, value):
                    return True
            place = place.outer
        return False

    def is_within(self, places: "list[Place]") -> bool:
        return self in places or (self.outer is not None and self.outer.is_within(places))


def _with_common_needs(actions: list[GroundAction]) -> list[tuple[Change, Condition]]:
    """Each effect and shared part once, with the literals that all of its actions require."""
    needs: dict[Change, list[int]] = {}
    for action in actions:
        literals = action.precondition.literals if action.precondition.every else []
        for part in (action, *action.shared):
            known = needs.get(part.effect)
            if known is None:
                needs[part.effect] = literals
            elif known:
                common = set(known)
                needs[part.effect] = [literal for literal in literals if literal in common]
    return [
        (effect, Condition(every=True, literals=literals, parts=[]))
        for effect, literals in needs.items()
    ]


@final
class Twins(Valuation):
    def __init__(self, instance: Instance, actions: list[GroundAction]) -> None:
        """The actions are best given in the order in which they tend to run."""
        super().__init__(instance, Reasons())
        effects = _with_common_needs(actions)
        uncertain = [instance.atom(atom, {}) for atom in instance.model.uncertain]
        # Atoms that get their numbers later are set by none of the actions.
        self.variables = vec[i64]([0] * len(instance.names))
        self.sizes = [len(instance.names) + 1]
        self.watchers: list[list[int]] = [[] for _ in instance.names]
        self.pending = list(range(len(effects)))
        self.is_pending = [True] * len(effects)
        self.current = 0
        self.place = Place(None, 0)
        self.place_count = 0
        self.sets: dict[int, list[Place]] = {}
        # Conditions that are alike, within one place, lead to the same place.
        self.inner: dict[tuple[int, ...], Place] = {}
        for atom in uncertain:
            self._split(0, [atom])
        done = 0
        while done < len(self.pending):
            self.current = self.pending[done]
            self.is_pending[self.current] = False
            self._refine(*effects[self.current])
            done += 1

    def variable(self, atom: i64) -> i64:
        return self.variables[atom] if atom < len(self.variables) else i64(0)

    def basic(self, atom: i64) -> i64:
        variable = self._watch(atom)
        differs = self.place.lookup(variable) if variable else 0
        if differs < 0:
            return UNKNOWN
        return TRUE if self.instance.initially[atom] != (differs == 1) else FALSE

    def _watch(self, atom: i64) -> i64:
        if atom < len(self.watchers):
            watchers = self.watchers[atom]
            if not watchers or watchers[-1] != self.current:
                watchers.append(self.current)
        return self.variable(atom)

    def _refine(self, effect: Change, precondition: Condition) -> None:
        self.sets, self.inner = {}, {}
        self.place = root = Place(None, 0)
        self.forget()
        if not self._assume(precondition, root):
            return
        self._collect(effect, root, root)
        groups: dict[tuple[int, ...], list[int]] = {}
        for atom in dict.fromkeys([literal >> 1 for literal in self.sets]):
            self.instance.budget.spend(20)
            variable = self._watch(atom)
            signature = self._signature(atom)
            if signature:
                groups.setdefault(tuple([variable] + signature), []).append(atom)
        for key, atoms in groups.items():
            if len(atoms) < self.sizes[key[0]]:
                self._split(key[0], atoms)

    def _assume(self, condition: Condition, place: Place) -> bool:
        """Record the literals that the condition requires. False if they cannot all hold."""
        self.place = place
        for literal in condition.literals if condition.every else []:
            atom = literal >> 1
            if self.instance.strata[atom] < 0:
                value = self.literal(literal)
                if value == FALSE:
                    return False
                if value == UNKNOWN:
                    differs = self.instance.initially[atom] == bool(literal & 1)
                    place.known[self.variable(atom)] = int(differs)
        return True

    def _collect(self, node: Change, place: Place, root: Place) -> None:
        for literal in node.literals:
            self.sets.setdefault(literal, []).append(place)
        for part in node.parts:
            if part.parent is None:
                continue  # A shared part sets other atoms, and is refined by itself.
            self.place = root  # so that what is cached about derived atoms stays true
            value = self.value(part.condition)
            inner = place
            if node.choice >= 0 and len(node.parts) > 1:
                inner = self._new_place(place)
                inner.known[-1 - node.choice] = part.position
            elif value == FALSE:
                continue
            elif value == UNKNOWN:
                inner = self._new_place(place)
                if part.condition.every and not part.condition.parts:
                    key = tuple([place.number] + sorted(part.condition.literals))
                    inner = self.inner.setdefault(key, inner)
                if not self._assume(part.condition, inner):
                    continue
            self._collect(part, inner, root)

    def _new_place(self, outer: Place) -> Place:
        self.place_count += 1
        return Place(outer, self.place_count)

    def _signature(self, atom: int) -> list[int]:
        """Equal for two atoms of a variable only if the action keeps them so. Empty: no change."""
        initially = int(self.instance.initially[atom])
        adds = self.sets.get(2 * atom, [])
        deletes = self.sets.get(2 * atom + 1, [])
        self.instance.budget.spend(len(adds) * len(deletes))
        deletes = [p for p in deletes if not p.is_within(adds) and self._at(p, atom) != FALSE]
        # Where an add meets a delete it wins, so opposite atoms would both end up true.
        clash = any(not add.excludes(delete) for add in adds for delete in deletes)
        if not clash:
            adds = [place for place in adds if self._at(place, atom) != TRUE]
        marks = {2 * place.number + 1 - initially for place in adds}
        marks.update([2 * place.number + initially for place in deletes])
        return sorted(marks) + ([-1 - initially] if clash else [])

    def _at(self, place: Place, atom: int) -> i64:
        self.place = place
        return self.basic(atom)

    def _split(self, variable: int, atoms: list[int]) -> None:
        self.sizes[variable] -= len(atoms)
        for atom in atoms:
            self.variables[atom] = len(self.sizes)
            for action in self.watchers[atom]:
                if not self.is_pending[action]:
                    self.is_pending[action] = True
                    self.pending.append(action)
            self.watchers[atom] = []
        self.sizes.append(len(atoms))
