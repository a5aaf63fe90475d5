"""Estimates the distance to a set of literals by a plan that ignores deletes.

Facts are reached in order of their additive cost (Bonet and Geffner 2001), and the cheapest
achievers give a relaxed plan (Hoffmann and Nebel 2001). What is not reached cannot be reached.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.buckets import Buckets
from regardless.fond.graph import COUNT_BITS, COUNT_MASK
from regardless.fond.pessimism import pessimistic_graph
from regardless.ground.bits import has, holds
from regardless.ground.dynamics import Dynamics

UNREACHED: Final = 1 << 30
HIGHEST_COST: Final = 1 << 18
CAUTION: Final = 200


@final
class Relaxation:
    def __init__(self, dynamics: Dynamics, unfair: list[bool]) -> None:
        self.dynamics = dynamics
        self.graph = graph = pessimistic_graph(dynamics, unfair)
        self.costs = vec[i64]()
        self.supporters = vec[i64]()
        self.counters = vec[i64]()
        # The relaxed plan: literals to achieve, each after what it needs, and the action for each.
        self.wishes = vec[i64]()
        self.means = vec[i64]()
        self._marks = vec[i64]()
        self._counted = vec[i64]([0] * graph.action_count)
        self._clock: i64 = 0
        self._queue = Buckets()
        operators = range(len(graph.needs))
        self.unconditional = vec[i64]([op for op in operators if len(graph.needs[op]) == 0])

    def estimate(self, state: vec[i64], goals: vec[i64], is_cautious: bool = False) -> i64:
        """The number of actions in a relaxed plan, or UNREACHED."""
        return self._extract(goals) if self.explore(state, goals, is_cautious) else UNREACHED

    def explore(self, state: vec[i64], goals: vec[i64], is_cautious: bool = False) -> bool:
        """Fill `costs` until the goals are reached, and say whether they all are.

        Caution goes a long way round the actions that have been seen to lead to dead ends.
        """
        graph = self.graph
        while len(self._marks) < len(graph.users):
            self._marks = append(self._marks, 0)
            self.supporters = append(self.supporters, 0)
        self.costs = costs = vec[i64]([UNREACHED] * len(graph.users))
        given = self.given(state)
        for fact in given:
            costs[fact] = 0
        for fact in goals:
            if holds(state, fact):
                costs[fact] = 0
        self.counters = counters = graph.counters[:]
        if is_cautious:
            for action in graph.guarded:
                counters[action] += CAUTION << COUNT_BITS
        queue = self._queue
        queue.clear()
        for operator in self.unconditional:
            if counters[operator] & COUNT_MASK == 0:
                self._fire(operator, counters[operator] >> COUNT_BITS)
        work: i64 = 3 * len(graph.tested) + (len(counters) >> 1) + 100
        for fact in given:
            work += self._spread(fact, 0)
        # Goals before this one are reached at a cost that no action can lower any more.
        settled: i64 = 0
        while True:
            fact = queue.pop()
            cost = queue.cost if fact >= 0 else HIGHEST_COST
            while settled < len(goals) and costs[goals[settled]] <= cost + 1:
                settled += 1
            if fact < 0 or settled == len(goals):
                break
            if cost == costs[fact]:
                work += self._spread(fact, cost)
        self.dynamics.budget.spend(work)
        return settled == len(goals)

    def _spread(self, fact: i64, cost: i64) -> i64:
        counters = self.counters
        users = self.graph.users[fact]
        step = (cost << COUNT_BITS) - 1
        work = 10 + 2 * len(users)
        for user in users:
            operator = i64(user)
            counter = counters[operator] + step
            counters[operator] = counter
            if counter & COUNT_MASK == 0:
                self._fire(operator, counter >> COUNT_BITS)
                work += 6
        return work

    def given(self, state: vec[i64]) -> vec[i64]:
        graph = self.graph
        given = vec[i64](capacity=len(graph.tested))
        for literal in graph.tested:
            if holds(state, literal):
                given = append(given, literal)
        if graph.supports:
            derived = self.dynamics.derived
            derived.derive(state)
            for atom in range(derived.task.basic_count, len(derived.task.atoms)):
                if has(state, atom) and derived.support[atom] in graph.supports:
                    given = append(given, graph.supports[derived.support[atom]])
        return given

    def _fire(self, operator: i64, cost: i64) -> None:
        graph = self.graph
        if cost > HIGHEST_COST:
            cost = HIGHEST_COST
        for index in range(i64(graph.first_add[operator]), i64(graph.first_add[operator + 1])):
            fact = i64(graph.adds[index])
            if cost < self.costs[fact]:
                self.costs[fact] = cost
                self.supporters[fact] = operator
                self._queue.push(cost, fact)

    def _extract(self, goals: vec[i64]) -> i64:
        graph = self.graph
        costs = self.costs
        self._clock += 1
        self.wishes = vec[i64]()
        self.means = vec[i64]()
        length: i64 = 0
        # A fact is pushed plain to be opened, then inverted to be listed after its needs.
        stack: list[int] = []
        self._push_needs(goals, stack)
        while stack:
            fact: i64 = stack.pop()
            if fact < 0:
                action = self._action_behind(self.supporters[~fact])
                if action >= 0 and ~fact < graph.literal_count:
                    self.wishes = append(self.wishes, ~fact)
                    self.means = append(self.means, action)
                    if self._counted[action] != self._clock:
                        self._counted[action] = self._clock
                        length += 1
            elif self._marks[fact] != self._clock and costs[fact] > 0:
                self._marks[fact] = self._clock
                stack.append(~fact)
                self._push_needs(graph.needs[self.supporters[fact]], stack)
        self.dynamics.budget.spend(40 * len(self.wishes))
        return length

    def _push_needs(self, needs: vec[i64], stack: list[int]) -> None:
        for index in range(len(needs) - 1, -1, -1):
            if self.costs[needs[index]] > 0:
                stack.append(needs[index])

    def _action_behind(self, operator: i64) -> i64:
        graph = self.graph
        while graph.is_effect[operator]:
            operator = self.supporters[graph.needs[operator][0]]
        return operator if operator < graph.action_count else -1
