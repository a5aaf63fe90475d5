"""Guesses how much a move will add to the plan: to what a run costs, and to its size.

Each outcome that is not planned for needs a path of its own, unless a step covers it already.
An outcome that falls back towards the start tends to need more, and to tie steps into large loops.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import Steps
from regardless.fond.tuning import MANY_ACTIONS, OPEN_OUTCOME_PRICE, SETBACK_PRICE
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.heuristics.ff import UNREACHED
from regardless.heuristics.prices import UNIT, Prices
from regardless.task.bits import all_hold, changes, contains, holds
from regardless.task.literals import negated


@final
class Pricing:
    def __init__(self, moves: SafeMoves, steps: Steps, prices: Prices) -> None:
        self.prices = prices
        self.moves = moves
        self.dynamics = moves.dynamics
        self.steps = steps
        self._remoteness = vec[i64]()
        self._actions_at_start: i64 = -1
        self._priced_move: dict[int, float] = {}
        self._outcome_prices: dict[int, int] = {}
        self._first_planned = 0
        self._others_price = 0.0

    def has_many_actions(self) -> bool:
        """Too many to price in each state. One answer for the task keeps its paths alike."""
        if self._actions_at_start < 0:
            start = self.dynamics.state(self.dynamics.start)
            self._actions_at_start = len(self.dynamics.applicable(start))
        return self._actions_at_start > MANY_ACTIONS

    def of_outcome(self, node: PathNode, outcome: i64) -> i64:
        """The price of an outcome of a move from the node, if the path goes on from another."""
        if node.passes(outcome):
            return 0
        price = 0 if self.steps.covers(self.dynamics.state(outcome)) else OPEN_OUTCOME_PRICE
        return price + (SETBACK_PRICE if self._is_setback(node.state, outcome) else 0)

    def of_move(
        self, node: PathNode, action: i64, chances: dict[int, float], planned: i64
    ) -> float:
        """In steps, beyond that of the cheapest action. `chances` has just come from `moves`."""
        price = float(self.prices.whole(self.moves.cost))
        if len(chances) == 1:
            return max(0.0, price / UNIT - 1.0)
        is_fair, chance = not self.moves.is_unfair(action), chances.get(planned, 1.0)
        size = self._of_others(node, chances, planned, is_fair) / (chance if is_fair else 1.0)
        if is_fair and self.prices.are_stated:
            price *= 1.0 + chances.get(node.state, 0.0) / chance
        return max(0.0, (price + float(self.prices.setback(action))) / UNIT - 1.0) + size

    def _of_others(
        self, node: PathNode, chances: dict[int, float], planned: int, is_fair: bool
    ) -> float:
        """A move is priced for each outcome that might be planned, so the first sum is kept."""
        if chances is not self._priced_move:
            self._priced_move, self._first_planned, self._others_price = chances, planned, 0.0
            self._outcome_prices = {}
            for each in chances:
                if each != planned:
                    self._others_price += self._share(node, each, is_fair)
        if planned == self._first_planned:
            return self._others_price
        rest = self._others_price - self._share(node, planned, is_fair)
        return max(0.0, rest) + self._share(node, self._first_planned, is_fair)

    def _share(self, node: PathNode, outcome: int, is_fair: bool) -> float:
        if outcome not in self._outcome_prices:
            self._outcome_prices[outcome] = self.of_outcome(node, outcome)
        weight = self._priced_move.get(outcome, 0.0)
        return (weight if is_fair else float(weight > 0.0)) * float(self._outcome_prices[outcome])

    def _is_setback(self, before: i64, after: i64) -> bool:
        if len(self._remoteness) == 0:
            relaxation = self.moves.dead_ends.relaxation
            start = self.dynamics.state(self.dynamics.start)
            relaxation.explore(start, self.dynamics.task.goal)
            self._remoteness = relaxation.costs[:]
            for literal in relaxation.graph.tested:
                if holds(start, literal):
                    self._remoteness[literal] = 0
        lost: i64 = 0
        gained: i64 = 0
        for literal in changes(self.dynamics.state(before), self.dynamics.state(after)):
            if self._remoteness[literal] < UNREACHED:
                gained = max(gained, self._remoteness[literal])
            if self._remoteness[negated(literal)] < UNREACHED:
                lost = max(lost, self._remoteness[negated(literal)])
        return gained < lost

    def cheapen(self, end: PathNode) -> tuple[PathNode, float]:
        """The same states by the cheapest actions, and the price of what that path leaves open."""
        path = end.path()
        node = path[0]
        total = 0.0
        for following in path[1:]:
            planned, best = following.state, following.action
            lowest = self.of_move(node, best, self.moves.chances(node.state, best), planned)
            for action in self._rivals(node.state, planned) if lowest else vec[i64]():
                outcomes = self.moves.chances(node.state, action)
                if planned in outcomes:
                    price = self.of_move(node, action, outcomes, planned)
                    if price < lowest:
                        best, lowest = action, price
            total += lowest
            node = PathNode(planned, node, best)
        return node, total

    def without_stopovers(self, path: list[PathNode], first: int = 0) -> list[PathNode]:
        """From `first` on, with one action wherever that does for two alike, and costs no more."""
        actions, result = self.dynamics.task.actions, path[: first + 1]
        for node in path[first + 1 :]:
            action, last = node.action, result[-1]
            if last.parent is not None and actions[last.action].schema == actions[action].schema:
                direct = self._direct(last.parent.state, last, node)
                if direct >= 0:
                    action = direct
                    result.pop()
            result.append(PathNode(node.state, result[-1], action))
        return result

    def _direct(self, before: i64, stopover: PathNode, end: PathNode) -> i64:
        """An action of the same schema that leads straight to the end, or -1."""
        actions, price = self.dynamics.task.actions, self.prices.of_operator
        own = actions[end.action]
        if not any(contains(actions[stopover.action].arguments, x) for x in own.arguments):
            return -1
        for rival in self._rivals(before, end.state):
            is_fair_price = price[rival] <= price[stopover.action] + price[end.action]
            if is_fair_price and actions[rival].schema == own.schema:
                if end.state in self.moves.followed(before, rival):
                    return rival
        return -1

    def _rivals(self, before: i64, after: i64) -> vec[i64]:
        """The first few applicable actions that may make the rarest of these changes."""
        state = self.dynamics.state(before)
        actions = self.dynamics.task.actions
        fewest = vec[i64]()
        for literal in changes(state, self.dynamics.state(after)):
            setters = self.moves.dead_ends.setters.of(literal)
            if len(fewest) == 0 or 0 < len(setters) < len(fewest):
                fewest = setters
        self.dynamics.budget.spend(5 * len(fewest))
        rivals = vec[i64]()
        for number in fewest:
            if len(rivals) < MANY_ACTIONS and all_hold(state, actions[number].precondition):
                rivals = append(rivals, number)
        return rivals
