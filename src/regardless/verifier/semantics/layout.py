"""For a partly hidden task: the atoms that a plan's steps read, and their order in the diagrams.

Sets of atoms are bit masks.
"""

from typing import final

from regardless.bdd.order import ordered_groups
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Change, Condition, GroundAction


def mask_of(atoms: list[int]) -> int:
    mask = 0
    for atom in atoms:
        mask |= 1 << atom
    return mask


def atoms_in(mask: int) -> list[int]:
    atoms: list[int] = []
    while mask:
        atoms.append(mask.bit_length() - 1)
        mask ^= 1 << atoms[-1]
    return atoms


def mentioned(condition: Condition) -> list[int]:
    atoms = [literal >> 1 for literal in condition.literals]
    for part in condition.parts:
        atoms.extend(mentioned(part))
    return atoms


@final
class Layout:
    """`actions` are in the order in which a run may meet them."""

    def __init__(self, instance: Instance, actions: list[GroundAction]) -> None:
        self.instance = instance
        model = instance.model
        self.uncertain = [instance.atom(atom, {}) for atom in model.uncertain]
        formulas = [[formula] for formula in model.constraints] + model.exactly_one
        # At the start, exactly one condition of each list holds.
        self.groups = [[instance.condition(f, {}, value=True) for f in group] for group in formulas]
        self._below: dict[int, list[int]] = {}
        self._lists = [[a for each in group for a in self.sources(each)] for group in self.groups]
        self._links: list[list[int]] = []
        self._flows: dict[int, list[list[int]]] = {}
        self._doubtful = list(self.uncertain)
        self.goal_reads = mask_of(self._required(instance.goal))
        self.reads: dict[GroundAction, int] = {}  # before the effect
        self.shows: dict[GroundAction, int] = {}  # after it
        self.overwrites: dict[GroundAction, int] = {}
        for action in actions:
            if action not in self.reads:
                read = self._required(action.precondition)
                self._walk(action.effect, [], is_chosen=False, read=read)
                self.reads[action] = mask_of(read)
                seen = Condition(
                    every=True, literals=[2 * atom for atom in action.observes], parts=[]
                )
                self.shows[action] = mask_of(self._required(seen))
                self.overwrites[action] = mask_of([x >> 1 for x in action.effect.literals])
        self.slots = {atom: slot for slot, atom in enumerate(self._order(actions))}

    def sources(self, condition: Condition) -> list[int]:
        """The basic atoms that decide a condition."""
        strata = self.instance.strata
        atoms: list[int] = []
        for atom in mentioned(condition):
            below = [atom] if strata[atom] < 0 else self.below(atom)
            atoms.extend([each for each in below if strata[each] < 0])
        return atoms

    def below(self, derived: int) -> list[int]:
        """A derived atom and all that its rule reads, however indirectly."""
        if derived not in self._below:
            found, seen = [derived], {derived}
            for atom in found:
                self.instance.budget.spend(20)
                if self._has_rule(atom):
                    for other in mentioned(self.instance.rule(atom)):
                        if other not in seen:
                            seen.add(other)
                            found.append(other)
            self._below[derived] = found
        return self._below[derived]

    def _has_rule(self, atom: int) -> bool:
        """A comparison has one only where the values of its fluents have been listed."""
        instance = self.instance
        if atom in instance.quantities.comparisons:
            return atom in instance.rules
        return instance.strata[atom] >= 0

    def _required(self, condition: Condition) -> list[int]:
        """Its sources. Those of one disjunction or derived atom are linked."""
        parts = [condition]
        if condition.every:
            derived = [x for x in condition.literals if self.instance.strata[x >> 1] >= 0]
            parts = condition.parts + [
                Condition(every=True, literals=[literal], parts=[]) for literal in derived
            ]
        self._links.extend([self.sources(part) for part in parts])
        return self.sources(condition)

    def _walk(self, node: Change, causes: list[int], is_chosen: bool, read: list[int]) -> list[int]:
        """Note what an effect reads and links, and return the atoms that it sets."""
        self.instance.budget.spend(100)
        quantities = self.instance.quantities
        updates = [quantities.updates[-1 - number] for number in node.updates]
        own = self.sources(node.condition)
        own += [atom for atoms in quantities.involved(updates) for atom in atoms]
        read.extend(own)
        causes = causes + own
        targets = [literal >> 1 for literal in node.literals]
        targets += [
            a for update in updates for a in quantities.atoms_of.get(update.fluent.text, [])
        ]
        if causes and targets:
            self._links.append(causes + targets)
            for atom in causes:
                self._flows.setdefault(atom, []).append(targets)
        if is_chosen:
            self._doubtful.extend(targets)
        for part in node.parts:
            targets = targets + self._walk(part, causes, is_chosen or node.choice >= 0, read)
        if node.choice >= 0:
            self._links.append(targets)
        return targets if is_chosen else []

    def _order(self, actions: list[GroundAction]) -> list[int]:
        doubtful = dict.fromkeys(self._doubtful)
        # An atom that is set one way, and linked to a doubtful one, may differ for good with it.
        sets = {literal for action in actions for literal in action.set_literals()}
        for link in [link for link in self._links if any(atom in doubtful for atom in link)]:
            marks = [atom for atom in link if (2 * atom in sets) != (2 * atom + 1 in sets)]
            doubtful.update(dict.fromkeys(marks))
        waiting = list(doubtful)
        while waiting:
            for targets in self._flows.get(waiting.pop(), []):
                waiting.extend([atom for atom in targets if atom not in doubtful])
                doubtful.update(dict.fromkeys(targets))
        lists = [[atom for atom in link if atom in doubtful] for link in self._lists]
        links = [[atom for atom in link if atom in doubtful] for link in self._links]
        groups = ordered_groups(sorted(doubtful), lists, links, self.instance.budget)
        # Any other atom differs only between branches, so it goes by the one last looked at.
        followers: dict[int, list[int]] = {-1: []}
        placed = set(doubtful)
        last = -1
        for action in actions:
            last = ([last] + [atom for atom in action.observes if atom in doubtful])[-1]
            for literal in action.set_literals():
                if literal >> 1 not in placed:
                    placed.add(literal >> 1)
                    followers.setdefault(last, []).append(literal >> 1)
        order = followers[-1]
        for group in groups:
            for atom in group:
                order += [atom] + followers.get(atom, [])
        return order
