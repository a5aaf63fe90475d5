"""Looks for a cheaper first path, since every run follows that one.

Each path is priced with its risks, and those go into the prices for the next search.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.tuning import DEAR, MOST_THRIFT, THRIFT_ROUNDS, THRIFT_WORK
from regardless.fond.weak_plans.first_path.risks import Risks
from regardless.fond.weak_plans.greedy import PathSearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.nearest_first import start_search
from regardless.fond.weak_plans.polish import Polish
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.heuristics.ff import FFHeuristic
from regardless.heuristics.goal_agenda import goal_rounds
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.bits import holds

NEAR_ENOUGH: Final = 1.15
"""A path that costs no more than this many times the relaxed plan, risks and all, is kept."""


@final
class Thrift:
    """`end` is the cheapest path so far, and `style` the one that found it."""

    def __init__(self, end: PathNode, style: SearchStyle, lookahead: Lookahead, spent: i64) -> None:
        self.end = end
        self.style = style
        self.budget = lookahead.dynamics.budget
        self.work: i64 = THRIFT_WORK + spent // (2 if lookahead.prices.are_stated else 8)
        self._began = self.budget.work
        self.lookahead = _hopeful(lookahead) or lookahead
        self._is_hopeful = self.lookahead is not lookahead
        self._is_repriced = self.lookahead.prices.count_retries()
        self.risks = Risks(self.lookahead)
        self._hoped = self.risks.estimate(end.path()[0].state)
        self._lowest = self.risks.price(end, self.work // 4)

    def improve(self, styles: list[SearchStyle], polish: Polish) -> None:
        risks = self.risks
        first, first_style = self.end, self.style
        is_new = self._is_hopeful or self._is_repriced or risks.is_surprised()
        waiting = [x for x in styles if x.is_priced and not x.presses_on]
        waiting = [x for x in waiting if is_new or x is not self.style]
        if self.lookahead.prices.are_stated and self._lowest > DEAR * self._hoped:
            self.work += int(THRIFT_WORK * min(MOST_THRIFT, self._lowest / max(1.0, self._hoped)))
            # One dear action may serve a round of all the goals, and the relaxation sees only that.
            if len(rounds := goal_rounds(self.lookahead.dynamics)) > 1:
                waiting.insert(0, SearchStyle(rounds, is_final=True, is_priced=True))
        if risks.is_risky() and not all(self.lookahead.moves.dead_ends.unfair):
            self.work += int(THRIFT_WORK * min(MOST_THRIFT, risks.total / risks.plain))
            stages = self._in_order(styles[0].stages[-1])
            waiting.insert(1, SearchStyle(stages, is_final=True, is_priced=True, is_wary=True))
        for _ in range(THRIFT_ROUNDS if self._lowest > NEAR_ENOUGH * self._hoped else 0):
            left = self._began + self.work - self.budget.work
            if not waiting or left <= 0:
                break
            style = waiting.pop(0)
            search = start_search(self.end.path()[0], style, self.lookahead)
            self._run(search, left // 2 if waiting else left)
            other = search.found and polish.finished(search.found, style)
            if other is not None:
                price = risks.price(other, self.work // 4)
                if risks.is_surprised() and not style.is_wary:
                    waiting.append(style)
                if price < self._lowest:
                    self.end, self._lowest, self.style = other, price, style
        # The path that is cheaper as it stands may be the one with fewer trips to save.
        for end, style in {self.end: self.style, first: first_style}.items():
            if self._lowest > NEAR_ENOUGH * self._hoped:
                self._save_trips(end, style, polish)
        if self.end is first or not self.lookahead.prices.are_stated:
            self.lookahead.prices.reset()

    def _in_order(self, goal: vec[i64]) -> list[vec[i64]]:
        """Stages that add the goals as the path reaches them for good, so that its tour is kept."""
        dynamics, waiting = self.lookahead.dynamics, [int(literal) for literal in goal]
        stages = [goal]
        for node in reversed(self.end.path()):
            self.budget.spend(5 * len(waiting))
            state = dynamics.state(node.state)
            held = [literal for literal in waiting if holds(state, literal)]
            if 0 < len(held) < len(waiting):
                stages.append(vec[i64](held))
            waiting = held
        return stages[::-1]

    def _save_trips(self, end: PathNode, style: SearchStyle, polish: Polish) -> None:
        from regardless.fond.weak_plans.first_path.trips import Trips

        other = Trips(polish).fewer(end)
        polished = None if other is end else polish.finished(other, style)
        if polished is not None:
            price = self.risks.price(polished, self.work // 4)
            if price < self._lowest:
                self.end, self._lowest, self.style = polished, price, style

    def _run(self, search: PathSearch, work: i64) -> None:
        """A hopeful relaxation learns nothing, so after one dead end it leads only to more."""
        dead_ends, deadline = self.lookahead.moves.dead_ends, self.budget.work + work
        while search.found is None and not search.has_ended() and self.budget.work < deadline:
            if self._is_hopeful and (dead_ends.nogoods or self.lookahead.has_gone_astray):
                break
            search.advance(1)


def _hopeful(lookahead: Lookahead) -> Lookahead | None:
    """The planner's relaxation takes every one-off try to fail, and so overlooks a cheap one."""
    dead_ends, dynamics = lookahead.moves.dead_ends, lookahead.dynamics
    if not dead_ends.picks or dead_ends.nogoods or any(dead_ends.unfair):
        return None
    graph = RelaxedTask(dynamics)
    relaxation, prices = FFHeuristic(dynamics, graph), dead_ends.new_prices(graph)
    return Lookahead(lookahead.moves, lookahead.steps, relaxation, prices)
