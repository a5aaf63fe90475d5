"""The atoms that can still change the course or the cost of a run, at each step of a plan.

This is a compiler's live-variable analysis. The plan is proved, so preconditions do not count. Runs
that differ only in other atoms are merged, and a plan whose steps fix the odds has one node a step.
Sets of atoms are the bits of an integer.
"""

from typing import Final, final

from regardless.verifier.controller import STOP, Controller, Fork
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Change, Condition, GroundAction
from regardless.verifier.semantics.world import State

EVERY_ATOM: Final = -1
LAST_BIT: Final = 4096
"""The atoms from here on share one bit, or a long plan's sets would grow with its square."""


@final
class Footprint:
    """What an effect reads and writes. Its shared parts have footprints of their own."""

    def __init__(self, instance: Instance, effect: Change, shared: "list[Footprint]") -> None:
        self.instance = instance
        self.effect = effect
        self.shared = shared
        self.overwritten = _atoms([x for x in effect.literals if x >> 1 < LAST_BIT])
        # For each part: what it and the parts within may write, and whether they cost anything.
        self.writes: dict[Change, int] = {}
        self.costly: set[Change] = set()
        self.reads: dict[Change, int] = {}
        self._visit(effect)
        self.size: int = len(self.reads) + sum([each.size for each in shared])
        self._read_for: dict[int, int] = {}

    def matters(self, part: Change, live: int) -> bool:
        writes = self.writes.get(part)
        if writes is None:
            return any(part in each.writes and each.matters(part, live) for each in self.shared)
        return writes & live != 0 or part in self.costly

    def regress(self, live: int) -> int:
        """The atoms that are live before the effect, given those that are live after it."""
        before = live & ~self.overwritten | self._read(live)
        for each in self.shared:
            before |= each._read(live)
        return before

    def _read(self, live: int) -> int:
        """The atoms that decide what its own parts cost, and do to the live ones."""
        self.instance.budget.spend(50)
        if not self.reads:
            return 0
        live &= self.writes[self.effect]
        if live not in self._read_for:
            self.instance.budget.spend(50 * len(self.reads))
            read = 0
            for part, reads in self.reads.items():
                if self.matters(part, live):
                    read |= reads
            self._read_for[live] = read
        return self._read_for[live]

    def _visit(self, node: Change) -> None:
        self.instance.budget.spend(200 + 50 * len(node.literals))
        writes = EVERY_ATOM if node.updates else _atoms(node.literals)
        for part in node.parts:
            if part.parent is not None:
                self._visit(part)
                writes |= self.writes[part]
        self.writes[node] = writes
        if node.cost != 0.0 or any(part in self.costly for part in node.parts):
            self.costly.add(node)
        if node.condition.literals or node.condition.parts:
            self.reads[node] = atoms_read(self.instance, [node.condition])


@final
class Liveness:
    """`at_stop` are the conditions that are asked about where a run reaches the goal."""

    def __init__(self, controller: Controller, at_stop: list[Condition]) -> None:
        instance = controller.instance
        known: dict[Change, Footprint] = {}
        self.footprints = [_footprint(instance, action, known) for action in controller.actions]
        self.before = dict.fromkeys(range(len(controller.forks)), 0)
        self.before[STOP] = atoms_read(instance, at_stop)
        self.after = [_tested(instance, fork) for fork in controller.forks]
        self._propagate(controller)
        self.at_start = self._join(controller.entry, _tested(instance, controller.entry))

    def project(self, state: State, step: int) -> State:
        """The state with every atom that is not live at the step put back as it first was."""
        live = self.before.get(step, 0)
        return frozenset([atom for atom in state if is_live(live, atom)])

    def _join(self, fork: Fork, live: int) -> int:
        for target in fork.targets:
            live |= self.before.get(target, 0)
        return live

    def _propagate(self, controller: Controller) -> None:
        sources: dict[int, list[int]] = {}
        for step, fork in enumerate(controller.forks):
            for target in fork.targets:
                sources.setdefault(target, []).append(step)
        stale = set(range(len(controller.forks)))
        while stale:
            for step in range(min(stale), len(controller.forks)):
                if step in stale:
                    stale.remove(step)
                    self.after[step] = self._join(controller.forks[step], self.after[step])
                    before = self.footprints[step].regress(self.after[step])
                    if before != self.before[step]:
                        self.before[step] = before
                        stale.update(sources.get(step, []))


def _footprint(
    instance: Instance, action: GroundAction, known: dict[Change, Footprint]
) -> Footprint:
    if action.effect not in known:
        shared = [_footprint(instance, part, known) for part in action.shared]
        known[action.effect] = Footprint(instance, action.effect, shared)
    return known[action.effect]


def is_live(live: int, atom: int) -> bool:
    return live >> min(atom, LAST_BIT) & 1 == 1


def atoms_read(instance: Instance, conditions: list[Condition]) -> int:
    """A derived atom is taken to read them all."""
    atoms = 0
    for condition in conditions:
        if any(instance.strata[literal >> 1] >= 0 for literal in condition.literals):
            return EVERY_ATOM
        atoms |= _atoms(condition.literals) | atoms_read(instance, condition.parts)
    return atoms


def _tested(instance: Instance, fork: Fork) -> int:
    """Some branch is sure to be taken, so the last test decides nothing."""
    return atoms_read(instance, fork.tests[:-1])


def _atoms(literals: list[int]) -> int:
    atoms = 0
    for literal in literals:
        atoms |= 1 << min(literal >> 1, LAST_BIT)
    return atoms
