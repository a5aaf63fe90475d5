"""The moves that a path may use, given what is known to be lost, and the paths made of them."""

from typing import Final, final

from mypy_extensions import i64

from regardless.fond.deadends import DeadEnds
from regardless.ground.bits import changes
from regardless.ground.dynamics import Dynamics

FEW: Final = 3
"""Among more outcomes of an unfair action than this, a path takes the plainest and not the worst:
it then stays short, and the paths from the other outcomes can follow it."""


@final
class Node:
    """The end of a path: `action` led here from the parent's state."""

    def __init__(self, state: i64, parent: "Node | None", action: i64) -> None:
        self.state = state
        self.parent = parent
        self.action = action

    def passes(self, state: i64) -> bool:
        node: Node | None = self
        while node is not None and node.state != state:
            node = node.parent
        return node is not None

    def path(self) -> "list[Node]":
        """The nodes from the root to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        nodes.reverse()
        return nodes


@final
class Moves:
    def __init__(self, dynamics: Dynamics, dead_ends: DeadEnds, unfair: list[bool]) -> None:
        self.dynamics = dynamics
        self.dead_ends = dead_ends
        self._unfair = unfair
        # States that wait for the present search, or lose unless one of those wins. Progress
        # through them would be circular.
        self.blocked: set[int] = set()

    def is_unfair(self, action: i64) -> bool:
        return self._unfair[self.dynamics.task.actions[action].schema]

    def outcomes(self, state: i64, action: i64) -> list[int]:
        """Where an applicable action leads, without repeats; nowhere if it is known to lose."""
        dynamics = self.dynamics
        before = dynamics.state(state)
        if not self.dead_ends.admits(state, action):
            return []
        is_unfair = self.is_unfair(action)
        successors: dict[int, None] = {}
        dynamics.first_outcome(before, action)
        while True:
            successor = dynamics.successor()
            if self.dead_ends.is_dead(successor):
                self.dead_ends.blame(before, action, successor)
                return []
            if is_unfair and (successor == state or successor in self.blocked):
                return []
            successors[successor] = None
            if not dynamics.next_outcome():
                return list(successors)

    def leads(self, state: i64, action: i64) -> list[int]:
        """The outcomes that a path may go on from: just one, if the action is unfair."""
        return self.leads_among(self.outcomes(state, action), state, action)

    def leads_among(self, outcomes: list[int], state: i64, action: i64) -> list[int]:
        if self.is_unfair(action) and len(outcomes) > FEW:
            before = self.dynamics.state(state)
            counts = [len(changes(before, self.dynamics.state(each))) for each in outcomes]
            return [outcomes[counts.index(min(counts))]]
        if self.is_unfair(action) and len(outcomes) > 1:
            return [self.dynamics.worst_successor(state, action)]
        return [each for each in outcomes if each != state and each not in self.blocked]
