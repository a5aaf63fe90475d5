"""Finds a path from a state to the controller, by the cheapest means that works."""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.agenda import goal_stages
from regardless.fond.controller import Controller, Step
from regardless.fond.lookahead import Lookahead
from regardless.fond.moves import Moves, Node
from regardless.fond.planner import PathSource
from regardless.fond.probe import price_of, probe
from regardless.fond.search import GreedySearch
from regardless.fond.shortening import shorten

FEW_ESTIMATES: Final = 20
"""How much a search gets in one turn, in relaxed explorations of the whole task."""


@final
class Pathfinder(PathSource):
    def __init__(self, moves: Moves, controller: Controller, pause: Callable[[], object]) -> None:
        super().__init__()
        self.moves = moves
        self.controller = controller
        self.pause = pause
        self.dead_ends = moves.dead_ends
        self.relaxation = moves.dead_ends.relaxation
        self.lookahead = Lookahead(moves, controller, self.relaxation.graph)
        self.estimate_work: i64 = 2000 + 6 * len(self.relaxation.graph.needs)
        self._agendas: list[list[vec[i64]]] = []

    def find(self, root: i64, landings: list[Step]) -> Node | None:
        self.stranded = []
        while not (self.dead_ends.dead and self.dead_ends.check(root)):
            end = self._repair(root, landings) or self._search(root)
            if end is None or self._is_safe(end):
                return end
        return None

    def _repair(self, root: i64, landings: list[Step]) -> Node | None:
        if not landings:
            return None
        best = probe(root, self.moves, self.controller, 50_000 + self.estimate_work)
        best_price, loose = (1 << 30, 1) if best is None else self._price(best)
        for step in landings:
            if loose == 0:
                break
            search = self._new_search(root, [step.when.literals[:]], False)
            search.advance(FEW_ESTIMATES * self.estimate_work)
            if search.found is not None:
                end = shorten(search.found, self.moves, self.controller)
                price, loose = self._price(end)
                if price < best_price:
                    best, best_price = end, price
        return best

    def _price(self, end: Node) -> tuple[int, int]:
        return price_of(end, self.moves, self.controller)

    def _new_search(self, root: i64, stages: list[vec[i64]], is_final: bool) -> GreedySearch:
        return GreedySearch(root, stages, is_final, self.relaxation, self.lookahead)

    def _search(self, root: i64) -> Node | None:
        if not self._agendas:
            stages = goal_stages(self.relaxation)
            self._agendas = [stages, stages[-1:]] if len(stages) > 1 else [stages]
            goal = stages[-1]
            if len(goal) > len(stages):
                self._agendas.append([goal[: count + 1] for count in range(len(goal))])
        searches: list[GreedySearch] = []
        turn = FEW_ESTIMATES * self.estimate_work
        while True:
            for position, stages in enumerate(self._agendas):
                if position == len(searches):
                    searches.append(self._new_search(root, stages, True))
                search = searches[position]
                search.advance(turn if position else 3 * turn)
                if search.found is not None:
                    return shorten(search.found, self.moves, self.controller)
                if search.is_exhausted():
                    self.stranded = list(search.scores)
                    return None
                self.pause()

    def _is_safe(self, end: Node) -> bool:
        """Once the task has shown a dead end, look for others beside a path before using it."""
        if not self.dead_ends.dead:
            return True
        is_safe = True
        dynamics = self.moves.dynamics
        for node in end.path()[1:]:
            assert node.parent is not None
            for state in self.moves.outcomes(node.parent.state, node.action):
                if state != node.state and state != node.parent.state:
                    if not self.controller.covers(dynamics.state(state)):
                        self.dead_ends.check(state)
            if not self.moves.outcomes(node.parent.state, node.action):
                is_safe = False
            self.pause()
        return is_safe
