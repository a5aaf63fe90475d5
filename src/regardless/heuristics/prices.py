"""What actions are expected to cost, in whole numbers for h_add.

An effect that comes with chance p costs 1/p tries (Keyder and Geffner 2008). On top of that comes
what an action's other outcomes set a run back by, which a planner learns as it meets them.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.ground_task import Effect, Task

UNIT: Final = 2
"""The price of the cheapest action. A free one costs 1, so that no search wanders among them."""
WIDEST_RATIO: Final = 16.0
"""A cost this far below the median counts as free: finer prices would only slow the queue."""
HIGHEST_PRICE: Final = 1 << 18


@final
class PlainPrices:
    """What one try of each action costs, by the task alone. It never changes."""

    def __init__(self, task: Task) -> None:
        self.task = task
        costs = vec[float]([expected_cost(action.effect) for action in task.actions])
        stride = 1 + len(costs) // 1000
        paid = sorted([costs[at] for at in range(0, len(costs), stride) if costs[at] > 0.0])
        self.scale = UNIT / max(paid[0], paid[len(paid) // 2] / WIDEST_RATIO) if paid else 1.0
        self.of_action = vec[i64]([_whole(cost * self.scale) for cost in costs])
        self.are_uniform = True
        for price in self.of_action:
            self.are_uniform = self.are_uniform and price == self.of_action[0]
        # Whether the task itself tells actions apart, by their costs or their odds.
        self.are_stated = not self.are_uniform or any(_has_odds(x.effect) for x in task.actions)


@final
class Prices:
    """`of_operator` has one price for each action, and `of_add` what each add costs besides."""

    def __init__(self, plain: PlainPrices, graph: RelaxedTask) -> None:
        self.task, self.scale, self._plain = plain.task, plain.scale, plain.of_action
        self.are_uniform, self.are_stated = plain.are_uniform, plain.are_stated
        self._graph = graph
        self.of_operator = vec[i64]()
        self.of_add = vec[i32]()
        # What each action that has been tried sets a run back by.
        self._setbacks: dict[int, float] = {}
        self.reset()

    def reset(self) -> None:
        """Only what the task states. Even odds are a guess, and h_FF guides better without."""
        self.of_operator, self.of_add, self._setbacks = self._plain[:], vec[i32](), {}
        if self.are_stated:
            self.count_retries()

    def count_retries(self) -> bool:
        """Says whether that changes any price."""
        if len(self.of_add):
            return False
        graph, is_changed = self._graph, False
        self.of_add = vec[i32]([0] * len(graph.adds))
        for operator in range(i64(len(graph.owners))):
            owner = i64(graph.owners[operator])
            price = float(self._plain[owner]) if owner >= 0 else float(UNIT)
            for index in range(i64(graph.first_add[operator]), i64(graph.first_add[operator + 1])):
                if graph.add_chances[index] < 0.999:
                    retries = price / max(graph.add_chances[index], 1e-9) - price
                    self.of_add[index] = i32(int(min(retries + 0.5, float(HIGHEST_PRICE))))
                    is_changed = True
        return is_changed

    def whole(self, cost: float) -> i64:
        return _whole(cost * self.scale)

    def setback(self, action: i64) -> i64:
        return self.of_operator[action] - self._plain[action]

    def learn(self, setbacks: dict[int, float]) -> None:
        """An action that has not been tried is taken to be like the tried ones of its schema."""
        self._setbacks.update(setbacks)
        actions = self.task.actions
        by_schema: dict[int, list[float]] = {}
        for action, setback in self._setbacks.items():
            by_schema.setdefault(actions[action].schema, []).append(setback)
        usual = vec[float]([0.0] * len(self.task.schemas))
        for schema, known in by_schema.items():
            usual[schema] = sum(known) / len(known)
        for number in range(i64(len(actions))):
            self._set(number, usual[actions[number].schema])
        for action, setback in self._setbacks.items():
            self._set(action, setback)

    def _set(self, action: i64, setback: float) -> None:
        self.of_operator[action] = self._plain[action] + int(min(setback, float(HIGHEST_PRICE)))


def _whole(price: float) -> i64:
    return max(1, int(min(price + 0.5, float(HIGHEST_PRICE))))


def _has_odds(effect: Effect) -> bool:
    if len(effect.chances):
        return True
    for part in effect.parts:
        if effect.shared < 0 and _has_odds(part):
            return True
    return False


def expected_cost(effect: Effect) -> float:
    """Of one try, if every condition holds."""
    cost = effect.cost
    if effect.shared < 0:
        for index in range(len(effect.parts)):
            share = effect.chance(index) if effect.is_choice else 1.0
            cost += share * expected_cost(effect.parts[index])
    return cost
