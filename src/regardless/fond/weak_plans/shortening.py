"""Action elimination (Nakhost and Mueller 2010): change a greedy path, and see if it still arrives.

Leaving an action out drops a detour. Reaching a goal sooner keeps nature from calling that goal's
preparations into question again and again, while the path is busy with another.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import Steps
from regardless.fond.tuning import (
    LONGEST_FINISH,
    LONGEST_SHORTENED,
    SHORTENING_ESTIMATES,
    SHORTENING_WORK,
)
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.task.bits import all_hold
from regardless.task.outcomes import Outcome

TRIP_WORK: Final = 150_000
TRIP_REWARD: Final = 4000
"""For saving a first trip; and with that, for each action of the path, to save the next."""

PICKED: Final = -1
"""In place of an outcome's number: the one that the determinization picks."""


@final
class Move:
    """An action, and the number of its outcome or PICKED."""

    def __init__(self, action: i64, outcome: i64) -> None:
        self.action = action
        self.outcome = outcome


@final
class Shortening:
    def __init__(self, moves: SafeMoves, steps: Steps) -> None:
        self.moves = moves
        self.steps = steps
        self.dynamics = moves.dynamics
        self.dead_ends = moves.dead_ends
        self._outcome = Outcome(self.dynamics)
        self._goals: dict[int, vec[i64]] = {}

    def without_detours(self, end: PathNode) -> PathNode:
        path = _without_loops(end.path())
        is_wide = any(self.dead_ends.is_wide(node.action) for node in path[1:])
        if is_wide or len(path) > LONGEST_SHORTENED:
            return path[-1]
        rest = [self._move_to(node) for node in path[1:]]
        node = path[0]
        budget = self.dynamics.budget
        patience = SHORTENING_WORK + SHORTENING_ESTIMATES * self.dead_ends.relaxation.graph.size()
        deadline = budget.work + patience
        while rest:
            state = self.dynamics.state(node.state)
            kept = self._replay(state, rest[1:]) if budget.work < deadline else None
            if kept is None:
                node = self._take(node, rest.pop(0))
            else:
                rest, deadline = kept, budget.work + patience
        shorter = _without_loops(node.path())
        return shorter[-1] if self.moves.allows_path(shorter) else path[-1]

    def with_fewer_trips(self, end: PathNode) -> PathNode:
        """Do at one visit what the path comes back for, if it can then leave out a trip."""
        path, budget = end.path(), self.dynamics.budget
        if any(self.dead_ends.is_wide(node.action) for node in path[1:]):
            return end
        deadline, place = budget.work + TRIP_WORK, 0
        moves: dict[PathNode, Move] = {}
        while place < len(path) - 2 and budget.work < deadline:
            sooner = self._done_now(path, place, moves)
            shorter = path if sooner is None else self._cut_short(sooner.path(), place)
            if len(shorter) < len(path):
                path, deadline = shorter, budget.work + TRIP_WORK + TRIP_REWARD * len(path)
            else:
                place += 1
        return path[-1] if self.moves.allows_path(path) else end

    def _done_now(
        self, path: list[PathNode], place: int, moves: dict[PathNode, Move]
    ) -> PathNode | None:
        """The path with those later actions brought to this place that spoil nothing between."""
        actions, node = self.dynamics.task.actions, path[place]
        state, later = self.dynamics.state(node.state), path[place + 1 :]
        self.dynamics.budget.spend(10 * len(later))
        # An action that the path repeats is part of its trips, and not what it makes them for.
        counts: dict[int, int] = {}
        for each in later:
            counts[each.action] = counts.get(each.action, 0) + 1
        due = [
            index
            for index, each in enumerate(later)
            if index
            and counts[each.action] == 1
            and all_hold(state, actions[each.action].precondition)
        ]
        if not due:
            return None
        moves.update({each: self._move_to(each) for each in later if each not in moves})
        rest = [moves[each] for each in later]
        for move in [rest[index] for index in due]:
            if all_hold(self.dynamics.state(node.state), actions[move.action].precondition):
                others = [other for other in rest if other is not move]
                if self._arrives(self.dynamics.state(node.state), [move, *others]):
                    node, rest = self._take(node, move), others
        if node is path[place]:
            return None
        for move in rest:
            node = self._take(node, move)
        return node

    def _arrives(self, state: vec[i64], rest: list[Move]) -> bool:
        for move in rest:
            self.dynamics.budget.spend(8)
            if not all_hold(state, self.dynamics.task.actions[move.action].precondition):
                return False
            if not self.dead_ends.allows(state, move.action):
                return False
            state = self._select(state, move).result()[:]
        return self.steps.covers(state)

    def _cut_short(self, path: list[PathNode], first: int) -> list[PathNode]:
        """Without loops, and from `first` on with one action wherever that does for two."""
        path = _without_loops(path)
        actions, result = self.dynamics.task.actions, path[: first + 1]
        for node in path[first + 1 :]:
            action, last = node.action, result[-1]
            # Two moves of a kind, such as rides, are the ones that a third may stand for.
            if last.parent is not None and actions[last.action].schema == actions[action].schema:
                before = last.parent.state
                for rival in self.dynamics.applicable(self.dynamics.state(before)):
                    if actions[rival].schema == actions[action].schema:
                        if node.state in self.moves.outcomes(before, rival):
                            action = rival
                            result.pop()
                            break
            result.append(PathNode(node.state, result[-1], action))
        return result

    def with_goals_early(self, end: PathNode) -> PathNode:
        """The same path with each goal reached as early as can be, if nature has wide choices."""
        path = end.path()
        if len(path) > LONGEST_SHORTENED or not any(
            self._is_determinized(node) for node in path[1:]
        ):
            return end
        rest = [self._move_to(node) for node in path[1:]]
        node = path[0]
        while rest:
            rest = self._goal_first(self.dynamics.state(node.state), rest)
            node = self._take(node, rest.pop(0))
            if self.steps.covers(self.dynamics.state(node.state)):
                break
        sooner = _without_loops(node.path())
        return sooner[-1] if self.moves.allows_path(sooner) else end

    def _goal_first(self, state: vec[i64], rest: list[Move]) -> list[Move]:
        task = self.dynamics.task
        self.dynamics.budget.spend(10 * len(rest))
        for last in range(len(rest)):
            if not all_hold(state, self._goals_of(rest[last].action)):
                for first in range(last, max(-1, last - LONGEST_FINISH), -1):
                    if all_hold(state, task.actions[rest[first].action].precondition):
                        changed = rest[first : last + 1] + rest[:first] + rest[last + 1 :]
                        kept = self._replay(state, changed)
                        if kept is not None and len(kept) == len(rest):
                            return kept
        return rest

    def _goals_of(self, action: i64) -> vec[i64]:
        """Those that it may reach."""
        if action not in self._goals:
            task = self.dynamics.task
            literals = set(task.actions[action].effect.all_literals(vec[i64]()))
            self._goals[action] = vec[i64]([goal for goal in task.goal if goal in literals])
        return self._goals[action]

    def _is_determinized(self, node: PathNode) -> bool:
        assert node.parent is not None
        return self.dead_ends.is_determinized(self.dynamics.state(node.parent.state), node.action)

    def _move_to(self, node: PathNode) -> Move:
        assert node.parent is not None
        before = node.parent.state
        if self._is_determinized(node):
            if self.dead_ends.picked_successor(before, node.action) == node.state:
                return Move(node.action, PICKED)
        self._outcome.first(self.dynamics.state(before), node.action)
        number = 0
        while self._outcome.successor() != node.state:
            self._outcome.advance()
            number += 1
        return Move(node.action, number)

    def _select(self, state: vec[i64], move: Move) -> Outcome:
        outcome = self._outcome
        if move.outcome == PICKED:
            outcome.only(state, move.action, self.dead_ends.picks)
        else:
            outcome.first(state, move.action)
            for _ in range(move.outcome):
                outcome.advance()
        return outcome

    def _take(self, node: PathNode, move: Move) -> PathNode:
        state = self._select(self.dynamics.state(node.state), move).successor()
        return PathNode(state, node, move.action)

    def _replay(self, state: vec[i64], rest: list[Move]) -> list[Move] | None:
        """The moves that still apply, if they still arrive."""
        kept: list[Move] = []
        self.dynamics.budget.spend(8 * len(rest))
        for move in rest:
            if all_hold(state, self.dynamics.task.actions[move.action].precondition):
                if self.dead_ends.allows(state, move.action):
                    state = self._select(state, move).result()[:]
                    kept.append(move)
        return kept if self.steps.covers(state) else None


def _without_loops(path: list[PathNode]) -> list[PathNode]:
    last = {node.state: index for index, node in enumerate(path)}
    result = [path[0]]
    index = last[path[0].state] + 1
    while index < len(path):
        result.append(PathNode(path[index].state, result[-1], path[index].action))
        index = last[path[index].state] + 1
    return result
