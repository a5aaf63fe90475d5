"""The moves that a path may use, given what is known to be lost, and the paths made of them."""

from typing import final

from mypy_extensions import i64

from regardless.fond.dead_ends.store import DeadEnds
from regardless.task.outcomes import (
    Outcome,
)


@final
class PathNode:
    """The end of a path: `action` led here from the parent's state."""

    def __init__(self, state: i64, parent: "PathNode | None", action: i64) -> None:
        self.state = state
        self.parent = parent
        self.action = action

    def passes(self, state: i64) -> bool:
        node: PathNode | None = self
        while node is not None and node.state != state:
            node = node.parent
        return node is not None

    def path(self) -> "list[PathNode]":
        """The nodes from the root to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        nodes.reverse()
        return nodes


@final
class SafeMoves:
    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dynamics = dead_ends.dynamics
        self.dead_ends = dead_ends
        self._outcome = Outcome(self.dynamics)
        # States that wait for the present search, or lose unless one of those wins. Progress
        # through them would be circular.
        self.blocked: set[int] = set()
        # What the action that `chances` was last asked about costs: on average, or at worst.
        self.cost = 0.0

    def is_unfair(self, action: i64) -> bool:
        return self.dead_ends.unfair[self.dynamics.task.actions[action].schema]

    def outcomes(self, state: i64, action: i64) -> list[int]:
        """Where an applicable action leads, without repeats; nowhere if it is known to lose."""
        return list(self.chances(state, action))

    def chances(self, state: i64, action: i64) -> dict[int, float]:
        """The same, with the chance of each."""
        successors: dict[int, float] = {}
        self.cost = 0.0
        return successors if self._is_usable(state, action, successors) else {}

    def _is_usable(self, state: i64, action: i64, successors: dict[int, float] | None) -> bool:
        """New states are stored only if they are asked for, in `successors`."""
        dynamics = self.dynamics
        before = dynamics.state(state)
        if not self.dead_ends.admits(state, action):
            return False
        is_unfair, tolerance = self.is_unfair(action), self.dead_ends.tolerance
        self._outcome.first_telling(before, action)
        while True:
            successor = (
                self._outcome.known_successor() if successors is None else self._outcome.successor()
            )
            if self.dead_ends.is_dead(successor):
                if not self.dead_ends.tolerates(self._outcome):
                    self.dead_ends.forbid_outcome(self._outcome, successor)
                    return False
            elif is_unfair and (successor == state or successor in self.blocked):
                return False
            elif successors is not None and not (tolerance and tolerance.shuns(self._outcome)):
                chance, cost = self._outcome.chance(), self._outcome.cost()
                successors[successor] = successors.get(successor, 0.0) + max(chance, 1e-12)
                self.cost = max(self.cost, cost) if is_unfair else self.cost + chance * cost
            if not self._outcome.advance():
                return True

    def allows_path(self, path: list[PathNode]) -> bool:
        for index in range(1, len(path)):
            node = path[index]
            if node.state in self.blocked:
                return False
            if node.state not in self.outcomes(path[index - 1].state, node.action):
                return False
        return True

    def outcomes_to_estimate(self, state: i64, action: i64) -> list[int]:
        """The outcomes that are worth an estimate."""
        if not self.dead_ends.is_determinized(self.dynamics.state(state), action):
            return self.outcomes(state, action)
        is_usable = self._is_usable(state, action, None)
        return [self.dead_ends.picked_successor(state, action)] if is_usable else []

    def followed(self, state: i64, action: i64) -> list[int]:
        """The outcomes that a path may go on from: just one, if the action is unfair."""
        return self.followed_among(self.outcomes_to_estimate(state, action), state, action)

    def followed_among(self, outcomes: list[int], state: i64, action: i64) -> list[int]:
        if self.is_unfair(action) and len(outcomes) > 1:
            return [self.dead_ends.picked_successor(state, action)]
        return [each for each in outcomes if each != state and each not in self.blocked]


def without_loops(path: list[PathNode]) -> list[PathNode]:
    last = {node.state: index for index, node in enumerate(path)}
    result = [path[0]]
    index = last[path[0].state] + 1
    while index < len(path):
        result.append(PathNode(path[index].state, result[-1], path[index].action))
        index = last[path[index].state] + 1
    return result
