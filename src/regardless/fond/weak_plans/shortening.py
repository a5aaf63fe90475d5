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
    MOST_WEIGHED,
    SHORTENING_ESTIMATES,
    SHORTENING_WORK,
)
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves, without_loops
from regardless.task.bits import all_hold, changes
from regardless.task.outcomes import Outcome, outcome_count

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
        path = without_loops(end.path())
        is_wide = any(self.dead_ends.is_wide(node.action) for node in path[1:])
        if is_wide or len(path) > LONGEST_SHORTENED:
            return path[-1]
        rest = [self.move_to(node) for node in path[1:]]
        node = path[0]
        budget = self.dynamics.budget
        patience = SHORTENING_WORK + SHORTENING_ESTIMATES * self.dead_ends.relaxation.graph.size()
        deadline = budget.work + patience
        while rest:
            state = self.dynamics.state(node.state)
            kept = self._replay(state, rest[1:]) if budget.work < deadline else None
            if kept is None or self._is_dearer(state, kept, rest):
                kept = self._without_mishap(state, rest) if budget.work < deadline else None
            if kept is None:
                node = self.take(node, rest.pop(0))
            else:
                rest, deadline = kept, budget.work + patience
        shorter = without_loops(node.path())
        return shorter[-1] if self.moves.allows_path(shorter) else path[-1]

    def _is_dearer(self, state: vec[i64], fewer: list[Move], rest: list[Move]) -> bool:
        """What looks like a detour may better the odds or the cost of a later action."""
        has_conditions = self.dead_ends.relaxation.graph.has_conditional_effects()
        return has_conditions and self._cost(state, fewer) > self._cost(state, rest)

    def _cost(self, state: vec[i64], rest: list[Move]) -> float:
        """As if each other outcome cost only another try."""
        total = 0.0
        for move in rest:
            outcome = self.select(state, move)
            is_drawn = move.outcome != PICKED and not self.moves.is_unfair(move.action)
            total += outcome.cost() / (max(1e-9, outcome.chance()) if is_drawn else 1.0)
            state = outcome.result()[:]
        return total

    def _without_mishap(self, state: vec[i64], rest: list[Move]) -> list[Move] | None:
        """The moves without a side effect of the first that only a much later one clears up.

        Until then, no step would suit the clean outcome, and runs would retry for the mishap.
        """
        action = rest[0].action
        if len(rest) < 3 or rest[0].outcome == PICKED or self.moves.is_unfair(action):
            return None
        count = outcome_count(self.dynamics.task.actions[action].effect, state)
        if not 1 < count <= MOST_WEIGHED:
            return None
        own = {int(x) for x in changes(state, self.select(state, rest[0]).result())}
        for number in range(count):
            move = Move(action, number)
            clean = {int(x) for x in changes(state, self.select(state, move).result())}
            kept = self._replay(state, [move, *rest[1:]]) if clean and clean < own else None
            if kept is not None and 1 < len(kept) < len(rest) and kept[1] is rest[1]:
                return kept
        return None

    def with_goals_early(self, end: PathNode) -> PathNode:
        """The same path with each goal reached as early as can be, if nature has wide choices."""
        path = end.path()
        if len(path) > LONGEST_SHORTENED or not any(
            self._is_determinized(node) for node in path[1:]
        ):
            return end
        rest = [self.move_to(node) for node in path[1:]]
        node = path[0]
        while rest:
            rest = self._goal_first(self.dynamics.state(node.state), rest)
            node = self.take(node, rest.pop(0))
            if self.steps.covers(self.dynamics.state(node.state)):
                break
        sooner = without_loops(node.path())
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

    def move_to(self, node: PathNode) -> Move:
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

    def select(self, state: vec[i64], move: Move) -> Outcome:
        outcome = self._outcome
        if move.outcome == PICKED:
            outcome.only(state, move.action, self.dead_ends.picks)
        else:
            outcome.first(state, move.action)
            for _ in range(move.outcome):
                outcome.advance()
        return outcome

    def take(self, node: PathNode, move: Move) -> PathNode:
        state = self.select(self.dynamics.state(node.state), move).successor()
        return PathNode(state, node, move.action)

    def _replay(self, state: vec[i64], rest: list[Move]) -> list[Move] | None:
        """The moves that still apply, if they still arrive."""
        kept: list[Move] = []
        self.dynamics.budget.spend(8 * len(rest))
        for move in rest:
            if all_hold(state, self.dynamics.task.actions[move.action].precondition):
                if self.dead_ends.allows(state, move.action):
                    state = self.select(state, move).result()[:]
                    kept.append(move)
        return kept if self.steps.covers(state) else None
