"""What a path is expected to cost once its mishaps are counted, by h_FF from each of them.

This is the one-step look at the other outcomes that makes a determinization heed risk (Yoon, Fern
and Givan 2007). What it finds goes into the prices, so that the next search avoids the gambles.
"""

from typing import final

from mypy_extensions import i64

from regardless.fond.tuning import MOST_WEIGHED, RISKY
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.heuristics.ff import UNREACHED
from regardless.heuristics.prices import HIGHEST_PRICE


@final
class Risks:
    """After `price`, `total` is the path's, and `plain` what it would be without setbacks."""

    def __init__(self, lookahead: Lookahead) -> None:
        self.moves = lookahead.moves
        self.relaxation = lookahead.relaxation
        self.prices = lookahead.prices
        self.total = self.plain = 0.0
        self._surprise = 0.0

    def is_risky(self) -> bool:
        return self.total > RISKY * self.plain

    def is_surprised(self) -> bool:
        """Whether the prices have changed enough for another search to find another path."""
        return self._surprise > self.total / 10

    def price(self, end: PathNode, work: i64) -> float:
        """If the work allowed does not cover every move, those that it does are spread out."""
        path, moves = end.path()[1:], self.moves
        stride = 1 + 2 * len(path) * self.relaxation.graph.size() // work
        setbacks: dict[int, float] = {}
        self.total = self.plain = self._surprise = 0.0
        forks = 0
        for node in path:
            assert node.parent is not None
            chances = moves.chances(node.parent.state, node.action)
            is_unfair = moves.is_unfair(node.action)
            one_try = float(self.prices.whole(moves.cost))
            plain = one_try if is_unfair else one_try / chances.get(node.state, 1.0)
            known = setback = float(self.prices.setback(node.action))
            if any(state != node.state and state != node.parent.state for state in chances):
                if forks % stride == 0 and len(chances) <= MOST_WEIGHED:
                    setback = max(0.0, self._to_get_through(node, one_try, chances) - plain)
                    setbacks[node.action] = setback
                    self._surprise += max(0.0, setback - known) * float(stride)
                forks += 1
            self.plain += plain
            self.total += plain + setback
        if setbacks:
            self.prices.learn(setbacks)
        return self.total

    def _to_get_through(self, node: PathNode, one_try: float, chances: dict[int, float]) -> float:
        assert node.parent is not None
        before, planned = node.parent.state, self.estimate(node.state)
        losses = {
            state: max(0.0, self.estimate(state) - planned)
            for state in chances
            if state != before and state != node.state
        }
        if self.moves.is_unfair(node.action):
            return one_try + max(losses.values())
        expected = one_try + sum([chances[state] * loss for state, loss in losses.items()])
        return expected / max(1e-9, 1.0 - chances.get(before, 0.0))

    def estimate(self, state: i64) -> float:
        dynamics = self.moves.dynamics
        estimate = self.relaxation.estimate(dynamics.state(state), dynamics.task.goal, self.prices)
        return float(HIGHEST_PRICE if estimate == UNREACHED else estimate)
