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
from regardless.fond.probe import probe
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

    def find(self, root: i64, expected: Step | None) -> Node | None:
        self.stranded = []
        while not (self.dead_ends.dead and self.dead_ends.check(root)):
            end = self._repair(root, expected) or self._search(root)
            if end is None or self._is_safe(end):
                return end
        return None

    def _repair(self, root: i64, expected: Step | None) -> Node | None:
        if expected is None:
            return None
        end = probe(root, self.moves, self.controller, 20_000 + self.estimate_work)
        if end is not None:
            return end
        search = self._new_search(root, [expected.when.literals[:]], False)
        search.advance(FEW_ESTIMATES * self.estimate_work)
        return search.found and shorten(search.found, self.moves, self.controller)

    def _new_search(self, root: i64, stages: list[vec[i64]], is_final: bool) -> GreedySearch:
        return GreedySearch(root, stages, is_final, self.relaxation, self.lookahead)

    def _search(self, root: i64) -> Node | None:
        if not self._agendas:
            stages = goal_stages(self.relaxation)
            self._agendas = [stages, stages[-1:]] if len(stages) > 1 else [stages]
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
