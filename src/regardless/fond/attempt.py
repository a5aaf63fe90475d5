"""One run of the planner over partial states, with its own controller."""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller import Controller
from regardless.fond.deadends import DeadEnds
from regardless.fond.moves import Moves
from regardless.fond.pathfinder import Pathfinder
from regardless.fond.planner import Planner
from regardless.ground.bits import assign

SLACK: Final = 16


@final
class Attempt:
    """`pause` is called now and then, and may raise to end the attempt."""

    def __init__(self, dead_ends: DeadEnds, unfair: vec[bool], pause: Callable[[], object]) -> None:
        self.dynamics = dynamics = dead_ends.dynamics
        self.controller = Controller(dynamics, dead_ends.regression)
        moves = Moves(dynamics, dead_ends, unfair)
        self.pathfinder = Pathfinder(moves, self.controller, pause)
        self.planner = Planner(moves, self.controller, self.pathfinder)

    def size(self) -> i64:
        return len(self.controller.reachable())

    def is_bloated(self) -> bool:
        """Whether actions recur in many steps, as when each subset of mishaps has its own."""
        steps = self.controller.living()
        return 2 * len(steps) > 3 * len({step.action for step in steps}) + SLACK

    def contested_atoms(self) -> vec[i64]:
        """All atoms of each predicate that two steps with one action need opposite values of."""
        task = self.dynamics.task
        needed: dict[int, set[int]] = {}
        predicates: set[int] = set()
        for step in self.controller.living():
            self.dynamics.budget.spend(20 * len(step.when.literals))
            literals = needed.setdefault(step.action, set())
            for literal in step.when.literals:
                literals.add(literal)
                if literal ^ 1 in literals:
                    predicates.add(task.atoms[literal >> 1][0])
        atoms = vec[i64]([0] * len(self.dynamics.scratch))
        for atom in range(task.basic_count):
            if task.atoms[atom][0] in predicates:
                assign(atoms, 2 * atom)
        return atoms
