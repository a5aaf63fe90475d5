"""Refutation by projection: a state is dead if a small part of the task has no plan from it."""

from collections.abc import Callable
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.dead_ends.projection import Projection
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.weak_plans.greedy import SearchStyle, Visit
from regardless.task.successors import Dynamics

Decide = Callable[[DeadEnds, int], Status]
"""Works on a task for about as long as is given."""


def projections(dead_ends: DeadEnds, seeds: vec[i64], granted: vec[i64]) -> list[Projection]:
    """Narrow and wide parts of the task around these literals."""
    dynamics, setters = dead_ends.dynamics, dead_ends.setters
    return [
        Projection(dynamics, setters).keep_with_needs(seeds, each, with_touched_goals=is_wide)
        for each in (granted, None)
        for is_wide in (False, True)
    ]


@final
class ProjectionRefuter(Strategy):
    """`stuck` has the states at which the leader's searches make no headway."""

    def __init__(
        self, dead_ends: DeadEnds, stuck: dict[SearchStyle, Visit], decide: Decide, work: i64
    ) -> None:
        self.dead_ends = dead_ends
        self.stuck = stuck
        self.decide = decide
        self._work = work
        self._turns: i64 = 0
        self._vain_turns: i64 = 0
        self._solvable: set[tuple[int, frozenset[int]]] = set()
        self._tried = self._solvable.copy()
        self._status = Status.UNDECIDED

    def advance(self, work: i64) -> Status:
        """Try around what some search is stuck on. Failing that, go through the goals."""
        dynamics, stuck = self.dead_ends.dynamics, list(self.stuck.values())
        if len(dynamics.task.goal) == 0:
            return Status.FAILED
        goal = dynamics.task.goal
        turn, position = divmod(self._turns, len(stuck) + 1)
        self._turns += 1
        self._tried = set()
        if position < len(stuck):
            node, seeds = stuck[position].node, stuck[position].subgoals
            granted = dynamics.state(node.state)
            roots = [dynamics.start, node.path()[0].state]
        else:
            # From both ends, since goals of one kind tend to be listed together.
            seeds = vec[i64]([goal[(turn // 2 if turn & 1 else -1 - turn // 2) % len(goal)]])
            granted = dynamics.state(dynamics.start)
            roots = [dynamics.start]
        small = [x for x in projections(self.dead_ends, seeds, granted) if not x.is_too_large()]
        self._vain_turns = 0 if small else self._vain_turns + 1
        for projection in sorted(small, key=_size):
            for root in roots:
                self._try(projection, root)
        return self._status

    def priority(self) -> float:
        """Where everything hangs together, no part is small, however often that is tried."""
        return 1.0 / float(1 + self._vain_turns)

    def _try(self, projection: Projection, root: i64) -> None:
        dynamics = self.dead_ends.dynamics
        key = (int(root), frozenset([int(atom) for atom in projection.atoms]))
        if key in self._solvable or key in self._tried or self.dead_ends.is_dead(root):
            return
        self._tried.add(key)
        part = Dynamics(projection.task(dynamics.state(root), dynamics.task.goal), dynamics.budget)
        status = self.decide(DeadEnds(part, self.dead_ends.unfair), self._work)
        if status is Status.REFUTED:
            self.dead_ends.learn_from_atoms(root, projection.atoms)
            self._status = status if root == dynamics.start else self._status
        elif status is Status.SOLVED:
            self._solvable.add(key)
        else:
            self._work += self._work // 2


def _size(projection: Projection) -> int:
    return len(projection.atoms)
