"""h_FF (Hoffmann and Nebel 2001): the size of a relaxed plan, read off h_add's best supporters.

Facts are reached in order of their additive cost (Bonet and Geffner 2001). What is not reached
cannot be reached. The relaxed plan's actions are the preferred operators, or helpful actions.

Each operator waits on just one of its preconditions, the dearest when it was last looked at, and
stays there from one exploration to the next. So one that is out of reach soon costs nothing.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from regardless.heuristics.bucket_queue import BucketQueue
from regardless.heuristics.prices import Prices
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.bits import has, holds
from regardless.task.successors import Dynamics

UNREACHED: Final = 1 << 30
HIGHEST_COST: Final = 1 << 24
"""h_add can grow exponentially, and is cut off here."""
NO_FACT: Final = 0
"""The place of the operators that need nothing. Each fact's is one more than its number."""
CAUTION: Final = 200
"""Longer than most detours."""


@final
class FFHeuristic:
    """After an exploration, `costs` has h_add for each fact, and `supporters` its operator."""

    def __init__(self, dynamics: Dynamics, graph: RelaxedTask) -> None:
        self.dynamics = dynamics
        self.graph = graph
        self.costs = vec[i64]()
        self.supporters = vec[i64]()
        # The relaxed plan: literals to achieve, each after what it needs, and the action for each.
        self.subgoals = vec[i64]()
        self.relaxed_plan = vec[i64]()
        self._marks = vec[i64]()
        self._counted = vec[i64]([0] * graph.action_count)
        self._clock: i64 = 0
        self._queue = BucketQueue()
        self._prices: Prices | None = None
        # What the add that supports each fact costs, beyond its operator.
        self._retries = vec[i64]()
        # The operators that wait on each fact, by its place, and how many do.
        self._waiting = vec[vec[i32]]([vec[i32]()])
        self._waiting_counts = vec[i64]([0])
        self._admitted: i64 = 0
        self._stack = vec[i64]()
        self._horizon: i64 = HIGHEST_COST

    def estimate(
        self,
        state: vec[i64],
        goals: vec[i64],
        prices: Prices | None = None,
        is_cautious: bool = False,
    ) -> i64:
        """The price of a relaxed plan, or UNREACHED. Without prices, each action costs 1."""
        is_reached = self.explore(state, goals, prices, is_cautious)
        return self._extract(goals) if is_reached else UNREACHED

    def explore(
        self,
        state: vec[i64],
        goals: vec[i64],
        prices: Prices | None = None,
        is_cautious: bool = False,
        is_whole: bool = False,
    ) -> bool:
        """Fill `costs` until the goals are reached, or all if `is_whole`; say whether they are.

        Caution goes a long way round the actions that have been seen to lead to dead ends.
        """
        self._prices = prices
        self._admit_new()
        self.costs = costs = vec[i64]([UNREACHED] * len(self._marks))
        queue = self._queue
        queue.clear()
        queue.push(0, NO_FACT)
        for fact in self.given(state):
            costs[fact] = 0
            if self._waiting_counts[fact + 1]:
                queue.push(0, fact + 1)
        for fact in goals:
            if holds(state, fact):
                costs[fact] = 0
        return self._propagate(goals, is_cautious=is_cautious, is_whole=is_whole)

    def explore_near(self, state: vec[i64], goals: vec[i64], prices: Prices, horizon: i64) -> bool:
        """The same, but only costs up to the horizon are final."""
        self._horizon = horizon
        try:
            return self.explore(state, goals, prices)
        finally:
            self._horizon = HIGHEST_COST

    def _propagate(self, goals: vec[i64], *, is_cautious: bool, is_whole: bool) -> bool:
        """Fire the operators that wait on each fact reached, or pass them on to a dearer need.

        Most of a search's time is spent here, so it is one function, with its arrays in locals.
        """
        graph, prices, queue, costs = self.graph, self._prices, self._queue, self.costs
        needs, first_need, need_counts = graph.needs, graph.first_need, graph.precondition_counts
        adds, first_add, is_needed = graph.adds, graph.first_add, graph.is_needed
        supporters, retries, counts = self.supporters, self._retries, self._waiting_counts
        of_operator = vec[i64]() if prices is None else prices.of_operator
        of_add = vec[i32]() if prices is None else prices.of_add
        work: i64 = 3 * len(graph.needed) + (len(costs) >> 1) + 100
        # Goals before this one are reached at a cost that no action can lower any more.
        settled: i64 = 0
        horizon = self._horizon
        while True:
            place = queue.pop()
            fact, cost = place - 1, queue.cost if place >= 0 else i64(HIGHEST_COST)
            while cost and settled < len(goals) and costs[goals[settled]] <= cost + 1:
                settled += 1
            if place < 0 or cost > horizon or (cost and settled == len(goals) and not is_whole):
                break
            if cost and cost != costs[fact]:
                continue
            waiting = self._waiting[place]
            kept: i64 = 0
            work += 10
            for position in range(counts[place]):
                operator = i64(waiting[position])
                first, count = i64(first_need[operator]), i64(need_counts[operator])
                total: i64 = 0
                highest, dearest = cost, fact
                for index in range(first, first + count):
                    need = i64(needs[index])
                    price = costs[need]
                    total += price
                    if price > highest:
                        highest, dearest = price, need
                work += 8 + 2 * count
                if dearest != fact:
                    self._wait(operator, dearest)
                    continue
                waiting[kept] = i32(operator)
                kept += 1
                is_action = operator < graph.action_count
                if operator < len(of_operator):
                    total += of_operator[operator]
                elif is_action:
                    total += CAUTION if is_cautious and graph.is_guarded[operator] else i64(1)
                for index in range(i64(first_add[operator]), i64(first_add[operator + 1])):
                    added = i64(adds[index])
                    known = costs[added]
                    if known < total and known != UNREACHED:
                        continue
                    extra = i64(of_add[index]) if index < len(of_add) else i64(0)
                    price = min(total + extra, HIGHEST_COST)
                    if price < known:
                        costs[added] = price
                        if is_needed[added]:
                            queue.push(price, added + 1)
                    elif price > known or price == HIGHEST_COST:
                        continue
                    elif not is_action or operator > supporters[added]:
                        continue  # Ties go to the first action, whatever the order of waiting.
                    supporters[added], retries[added] = operator, extra
            counts[place] = kept
        self.dynamics.budget.spend(work)
        return settled == len(goals)

    def _wait(self, operator: i64, fact: i64) -> None:
        place = fact + 1
        count = self._waiting_counts[place]
        if count == len(self._waiting[place]):
            self._waiting[place] = append(self._waiting[place], i32(operator))
        else:
            self._waiting[place][count] = i32(operator)
        self._waiting_counts[place] = count + 1

    def _admit_new(self) -> None:
        """Make room for the facts and operators of nogoods learned since the last time."""
        graph = self.graph
        while len(self._marks) < len(graph.precondition_of):
            self._marks = append(self._marks, 0)
            self.supporters = append(self.supporters, 0)
            self._retries = append(self._retries, 0)
            self._waiting = append(self._waiting, vec[i32]())
            self._waiting_counts = append(self._waiting_counts, 0)
        for operator in range(self._admitted, i64(len(graph.preconditions))):
            preconditions = graph.preconditions[operator]
            self._wait(operator, preconditions[0] if len(preconditions) else i64(-1))
        self._admitted = len(graph.preconditions)

    def given(self, state: vec[i64]) -> vec[i64]:
        graph = self.graph
        given = vec[i64](capacity=len(graph.needed))
        for literal in graph.needed:
            if holds(state, literal):
                given = append(given, literal)
        if graph.supports:
            derived = self.dynamics.derived
            derived.derive(state)
            for atom in range(derived.task.basic_count, len(derived.task.atoms)):
                if has(state, atom) and derived.support[atom] in graph.supports:
                    given = append(given, graph.supports[derived.support[atom]])
        return given

    def _extract(self, goals: vec[i64]) -> i64:
        graph = self.graph
        costs = self.costs
        self._clock += 1
        self.subgoals = vec[i64]()
        self.relaxed_plan = vec[i64]()
        prices = self._prices
        length: i64 = 0
        # A fact is pushed plain to be opened, then inverted to be listed after its needs.
        size = self._push_unmet(goals, 0)
        while size:
            size -= 1
            fact = self._stack[size]
            if fact < 0:
                action = self._action_behind(self.supporters[~fact])
                if action >= 0 and ~fact < graph.literal_count:
                    self.subgoals = append(self.subgoals, ~fact)
                    self.relaxed_plan = append(self.relaxed_plan, action)
                    if self._counted[action] != self._clock:
                        self._counted[action] = self._clock
                        length += 1 if prices is None else prices.of_operator[action]
                        length += self._retries[~fact]
            elif self._marks[fact] != self._clock and costs[fact] > 0:
                self._marks[fact] = self._clock
                self._stack[size] = ~fact
                size = self._push_unmet(graph.preconditions[self.supporters[fact]], size + 1)
        self.dynamics.budget.spend(40 * len(self.subgoals))
        return min(length, HIGHEST_COST)

    def _push_unmet(self, facts: vec[i64], size: i64) -> i64:
        """Gives the new size of the stack."""
        while len(self._stack) < size + len(facts):
            self._stack = append(self._stack, 0)
        for index in range(i64(len(facts)) - 1, -1, -1):
            if self.costs[facts[index]] > 0:
                self._stack[size] = facts[index]
                size += 1
        return size

    def _action_behind(self, operator: i64) -> i64:
        graph = self.graph
        while graph.is_effect[operator]:
            operator = self.supporters[graph.preconditions[operator][0]]
        return operator if operator < graph.action_count else i64(-1)
