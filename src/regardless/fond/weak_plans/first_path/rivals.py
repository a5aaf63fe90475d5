"""Sets the rivals that suit it against the first path found, and keeps the cheapest."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.tuning import (
    FEW_ESTIMATES,
    NEAREST_FIRST_WORK,
    OVERPRICED,
    REPEATED_PART,
    TOUR_GAIN,
)
from regardless.fond.weak_plans.first_path.set_ups import bulk_actions, paying_set_ups
from regardless.fond.weak_plans.first_path.thrift import Thrift
from regardless.fond.weak_plans.greedy import SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.nearest_first import start_search
from regardless.fond.weak_plans.polish import Polish
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.task.bits import holds


@final
class Rivals:
    def __init__(self, lookahead: Lookahead, polish: Polish) -> None:
        self.lookahead = lookahead
        self.moves = lookahead.moves
        self.polish = polish
        self.estimate_work: i64 = lookahead.graph.size()
        # The work on paths from the start that has not yet earned rivals a share.
        self.spent: i64 = 0
        self._set_ups: list[int] | None = None

    def cheapest(self, end: PathNode, styles: list[SearchStyle]) -> PathNode:
        """The first of `styles` has found the path, and the one that does best takes its place."""
        if not self.polish.is_safe(end):
            return end
        stages = styles[0].stages
        end = self._in_bulk(self._set_up(self._toured(end, stages), stages), stages)
        if any(map(self._is_unfair_fork, end.path()[1:])) and not self._is_overpriced(end):
            from regardless.fond.weak_plans.first_path.trips import Trips

            shorter = Trips(self.polish).fewer(end)
            return shorter if shorter is not end and self.polish.is_safe(shorter) else end
        if self.lookahead.is_eager or self._is_forced(end.path()):
            return end
        thrift = Thrift(end, styles[0], self.lookahead, self.spent)
        self.spent = 0
        thrift.improve(styles, self.polish)
        if thrift.style in styles:
            styles.insert(0, styles.pop(styles.index(thrift.style)))
        return thrift.end

    def _toured(self, end: PathNode, stages: list[vec[i64]]) -> PathNode:
        """The agenda's stages may send a path round the same places once for each."""
        path = end.path()
        actions = {node.action for node in path}
        if len(stages) == 1 or len(path) - len(actions) < len(path) // REPEATED_PART:
            return end
        start = self.moves.dynamics.state(path[0].state)
        unmet = vec[i64]([literal for literal in stages[-1] if not holds(start, literal)])
        style = SearchStyle([unmet, stages[-1]], is_final=True, is_priced=True, is_leg=True)
        return self._cheaper(end, style, len(stages[-1]), TOUR_GAIN)

    def _set_up(self, end: PathNode, stages: list[vec[i64]]) -> PathNode:
        """Set-ups are sought once: later paths from the start differ by a dead end, not a tool."""
        if self._set_ups is None:
            self._set_ups = paying_set_ups(end, self.lookahead)
        if not self._set_ups:
            return end
        style = SearchStyle([vec[i64](self._set_ups), *stages], is_final=True, is_priced=True)
        return self._cheaper(end, style, len(end.path()), 1.0)

    def _in_bulk(self, end: PathNode, stages: list[vec[i64]]) -> PathNode:
        """For one search, the goals that an action reaches together share its price."""
        prices = self.lookahead.prices
        counts = {} if prices.are_uniform else bulk_actions(end, self.lookahead)
        if not counts:
            return end
        whole = prices.of_operator[:]
        for action, count in counts.items():
            prices.of_operator[action] = max(1, whole[action] // count)
        style = SearchStyle(stages, is_final=True, is_priced=True)
        end = self._cheaper(end, style, len(end.path()), 1.0)
        prices.of_operator = whole
        return end

    def _cheaper(self, end: PathNode, style: SearchStyle, jobs: int, share: float) -> PathNode:
        """A path in this style, if one is soon found that costs no more than that share."""
        search = start_search(end.path()[0], style, self.lookahead)
        search.advance(min(NEAREST_FIRST_WORK, FEW_ESTIMATES * jobs * self.estimate_work))
        other = search.found and self.polish.finished(search.found, style)
        return end if other is None or self._price(other) > share * self._price(end) else other

    def _is_forced(self, path: list[PathNode]) -> bool:
        """Whether no state on it offers a choice. Among many actions, that is not worth asking."""
        dynamics = self.moves.dynamics
        return len(dynamics.task.actions) <= 4 * len(path) and all(
            len(dynamics.applicable(dynamics.state(node.state))) <= 1 for node in path
        )

    def _is_unfair_fork(self, node: PathNode) -> bool:
        """Past one, the cost of a path says little of the plan's."""
        assert node.parent is not None
        moves = self.moves
        return (
            moves.is_unfair(node.action) and len(moves.outcomes(node.parent.state, node.action)) > 1
        )

    def _is_overpriced(self, end: PathNode) -> bool:
        """Whether a single move costs far more than the whole relaxed plan."""
        lookahead, dynamics = self.lookahead, self.moves.dynamics
        if not lookahead.prices.are_stated:
            return False
        start, goal = dynamics.state(dynamics.start), dynamics.task.goal
        hoped = float(lookahead.relaxation.estimate(start, goal, lookahead.prices))
        return max([lookahead.price(node) for node in end.path()[1:]]) > OVERPRICED * hoped

    def _price(self, end: PathNode) -> float:
        return sum([self.lookahead.price(node) for node in end.path()[1:]], 0.0)
