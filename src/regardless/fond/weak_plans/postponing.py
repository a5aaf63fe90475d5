"""Reorders a path so that each action with several outcomes comes just before it is needed.

A path that asks every question first, and then acts on the answers, needs a step for each
combination of them. Two actions may change places if neither sets what the other reads or sets.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.graphs import post_order
from regardless.fond.weak_plans.safe_moves import PathNode, without_loops
from regardless.fond.weak_plans.shortening import Shortening
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of
from regardless.task.successors import Dynamics


@final
class Footprint:
    """The basic atoms that an action reads and sets, in any state."""

    def __init__(self, dynamics: Dynamics, action: int) -> None:
        self.dynamics = dynamics
        self.reads: set[int] = set()
        self.sets: set[int] = set()
        self.forks = False
        self._read(dynamics.task.actions[action].precondition)
        self._note(dynamics.task.actions[action].effect)

    def _read(self, condition: vec[i64]) -> None:
        derived, waiting = self.dynamics.derived, [int(atom_of(x)) for x in condition]
        while waiting:
            self.dynamics.budget.spend(40)
            atom = waiting.pop()
            if atom not in self.reads:
                self.reads.add(atom)
                if atom >= self.dynamics.task.basic_count:
                    bodies = [derived.rules[rule].body for rule in derived.rules_of[atom]]
                    waiting += [atom_of(literal) for body in bodies for literal in body]

    def _note(self, effect: Effect) -> None:
        self.dynamics.budget.spend(100 + 40 * len(effect.literals))
        self._read(effect.condition)
        self.sets.update([atom_of(literal) for literal in effect.literals])
        self.forks = self.forks or effect.is_choice
        for part in effect.parts:
            self._note(part)


def with_forks_late(end: PathNode, shortening: Shortening) -> PathNode:
    path = end.path()
    if any(shortening.dead_ends.is_wide(node.action) for node in path[1:]):
        return end
    footprints = [Footprint(shortening.dynamics, node.action) for node in path[1:]]
    earlier = _predecessors(footprints)
    needed = {place for places in earlier for place in places}
    due = [n for n, each in enumerate(footprints) if not (each.forks and n in needed)]
    order = post_order(due, earlier.__getitem__)
    if order == list(range(len(footprints))):
        return end
    node = path[0]
    for move in [shortening.move_to(path[place + 1]) for place in order]:
        node = shortening.take(node, move)
    later = without_loops(node.path())
    return later[-1] if node.state == end.state and shortening.moves.allows_path(later) else end


def _predecessors(footprints: list[Footprint]) -> list[list[int]]:
    """For each place, those that must stay before it."""
    setter: dict[int, int] = {}
    readers: dict[int, list[int]] = {}
    earlier: list[list[int]] = []
    for place, footprint in enumerate(footprints):
        before = {setter[atom] for atom in footprint.reads | footprint.sets if atom in setter}
        for atom in footprint.sets:
            before.update(readers.pop(atom, []))
            setter[atom] = place
        for atom in footprint.reads - footprint.sets:
            readers.setdefault(atom, []).append(place)
        earlier.append(sorted(before))
    return earlier
