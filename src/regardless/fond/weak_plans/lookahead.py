"""Follows a relaxed plan for real, as far as it goes (Vidal 2004): many steps for one estimate."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import Steps
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.heuristics.ff import FFHeuristic
from regardless.heuristics.prices import Prices
from regardless.task.bits import all_hold, changes, holds
from regardless.task.ground_task import Effect
from regardless.task.literals import negated


@final
class Lookahead:
    """It also holds what all searches for one controller share: moves, heuristic and prices."""

    def __init__(
        self, moves: SafeMoves, steps: Steps, relaxation: FFHeuristic, prices: Prices
    ) -> None:
        self.relaxation = relaxation
        self.prices = prices
        self.moves = moves
        self.dynamics = moves.dynamics
        self.actions = moves.dynamics.task.actions
        self.steps = steps
        self.graph = graph = relaxation.graph
        # Whether to use it even where a search could afford to go step by step.
        self.is_eager = False
        # Set if a relaxation that is not the planner's own has led to a dead end.
        self.has_gone_astray = False
        # For each literal, how many goals and actions still to come need it.
        self._needed = vec[i64]([0] * graph.literal_count)
        self._subgoals = vec[i64]()
        self._relaxed_plan = vec[i64]()
        self._first: i64 = 0

    def price(self, node: PathNode) -> float:
        """Of the move to the node, with the tries that change nothing."""
        assert node.parent is not None
        idle = self.moves.chances(node.parent.state, node.action).get(node.parent.state, 0.0)
        return float(self.prices.whole(self.moves.cost)) / max(1e-9, 1.0 - idle)

    def note_dead_end(self, node: PathNode, goals: vec[i64]) -> None:
        """The last exploration, from this node, did not reach one of these goals of the task."""
        dead_ends, parent = self.moves.dead_ends, (node.parent or node).state
        if self.relaxation is dead_ends.relaxation:
            dead_ends.learn_from_exploration(node.state, parent, goals)
        else:
            self.has_gone_astray = True

    def follow(
        self, node: PathNode, subgoals: vec[i64], relaxed_plan: vec[i64], goals: vec[i64]
    ) -> PathNode:
        """Achieve each subgoal by its action, or by another if that no longer applies."""
        self._subgoals = subgoals
        self._relaxed_plan = relaxed_plan[:]
        self._first = 0
        self._count(goals, 1)
        for action in relaxed_plan:
            self._count(self.actions[action].precondition, 1)
        while True:
            following = self._step(node)
            if following is None:
                break
            node = following
            if self.steps.covers(self.dynamics.state(node.state)):
                break
        self._count(goals, -1)
        for position in range(len(relaxed_plan)):
            self._drop(position)
        return node

    def _count(self, literals: vec[i64], change: i64) -> None:
        for literal in literals:
            self._needed[literal] += change

    def _drop(self, position: i64) -> None:
        if self._relaxed_plan[position] >= 0:
            self._count(self.actions[self._relaxed_plan[position]].precondition, -1)
            self._relaxed_plan[position] = -1

    def _step(self, node: PathNode) -> PathNode | None:
        """Take the first action that spoils nothing still needed, or failing that the first."""
        state = self.dynamics.state(node.state)
        relaxed_plan = self._relaxed_plan
        while self._first < len(relaxed_plan) and relaxed_plan[self._first] < 0:
            self._first += 1
        spoilers: list[int] = []
        for position in range(self._first, len(relaxed_plan)):
            self.dynamics.budget.spend(6)
            if relaxed_plan[position] < 0:
                continue
            action = self.actions[relaxed_plan[position]]
            if holds(state, self._subgoals[position]):
                self._drop(position)
            elif all_hold(state, action.precondition):
                self._count(action.precondition, -1)
                spoils = self._spoils(action.effect, state)
                self._count(action.precondition, 1)
                if spoils:
                    spoilers.append(position)
                elif (following := self._try(node, position, relaxed_plan[position])) is not None:
                    return following
        for position in spoilers:
            if (following := self._try(node, position, relaxed_plan[position])) is not None:
                return following
        return self._substitute(node, state)

    def _spoils(self, effect: Effect, state: vec[i64]) -> bool:
        for literal in effect.literals:
            if self._needed[negated(literal)] > 0 and not holds(state, literal):
                return True
        for part in effect.parts:
            if all_hold(state, part.condition) and self._spoils(part, state):
                return True
        return False

    def _substitute(self, node: PathNode, state: vec[i64]) -> PathNode | None:
        for position in range(self._first, len(self._relaxed_plan)):
            if self._relaxed_plan[position] >= 0 and self._needed[self._subgoals[position]] > 0:
                achievers = self.graph.achievers(self._subgoals[position])
                self.dynamics.budget.spend(4 * len(achievers))
                for action in achievers:
                    if action >= len(self.actions):
                        break
                    if all_hold(state, self.actions[action].precondition):
                        following = self._try(node, position, action)
                        if following is not None:
                            return following
                return None
        return None

    def _try(self, node: PathNode, position: i64, action: i64) -> PathNode | None:
        """Of the outcomes that achieve the subgoal, take the one with the fewest side effects."""
        before = self.dynamics.state(node.state)
        best: PathNode | None = None
        fewest: i64 = 0
        for state in self.moves.followed(node.state, action):
            after = self.dynamics.state(state)
            if holds(after, self._subgoals[position]):
                count = len(changes(before, after))
                if best is None or count < fewest:
                    best, fewest = PathNode(state, node, action), count
        if best is not None:
            self._drop(position)
        return best
