"""Leads a state to a hub: the one step that the plan has for an action that opens much new work.

Where each round ends in a new request, every round leaves the world a little different, and the
plan would need steps for each history. If the world is put into the same state whenever the action
is taken, its outcomes are planned once (as in Gerevini, Patrizi and Saetti 2011).
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import Step
from regardless.fond.tuning import FEW_ESTIMATES, HUB_TURNS
from regardless.fond.weak_plans.greedy import GreedySearch, PathSearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.fond.weak_plans.width import WidthSearch, WidthSearches
from regardless.heuristics.ff import UNREACHED
from regardless.heuristics.goal_agenda import goal_stages
from regardless.task.literals import is_negative

IN_STAGES: Final = 0
ALL_AT_ONCE: Final = 1
BY_WIDTH: Final = 2
KIND_COUNT: Final = 3
"""The kinds of search that take turns."""


@final
class HubPaths:
    def __init__(self, lookahead: Lookahead, by_width: WidthSearches) -> None:
        self.by_width = by_width
        self.lookahead = lookahead
        self.hubs = lookahead.steps.hubs
        self.found_count: i64 = 0
        self.failed_count: i64 = 0
        self._stages: dict[Step, list[vec[i64]]] = {}
        self._winner: i64 = IN_STAGES

    def is_hub(self, step: Step) -> bool:
        """Its outcomes begin new rounds, so nothing near it is worth going back to."""
        return self.hubs.get(step.action) is step

    def find(self, root: i64) -> PathNode | None:
        """A path to the first hub whose action is in the relaxed plan, if one is soon found."""
        hub = self._hub_ahead(root) if self.hubs else None
        if hub is None:
            return None
        searches: dict[int, PathSearch] = {}
        turn = FEW_ESTIMATES * self.lookahead.graph.size()
        kind = self._winner
        for _ in range(HUB_TURNS):
            if kind not in searches:
                searches[kind] = self._search(PathNode(root, None, -1), hub, kind)
            search = searches[kind]
            best = search.best
            search.advance(turn)
            if search.found is not None:
                self._winner = kind
                self.found_count += i64(self._leads_to(search.found.state, hub))
                return search.found
            if search.has_ended():
                break
            if search.best is best:
                kind = (kind + 1) % KIND_COUNT
        self.failed_count += 1
        return None

    def _leads_to(self, state: i64, hub: Step) -> bool:
        step = self.lookahead.steps.match(state)
        while step is not None and step is not hub:
            step = next((link.target for link in step.links if link.is_progress), None)
        return step is hub

    def _hub_ahead(self, root: i64) -> Step | None:
        relaxation, dynamics = self.lookahead.relaxation, self.lookahead.dynamics
        if relaxation.estimate(dynamics.state(root), dynamics.task.goal) != UNREACHED:
            for action in relaxation.relaxed_plan:
                hub = self.hubs.get(action)
                if hub is not None and not hub.is_retracted:
                    return hub
        return None

    def _search(self, root: PathNode, hub: Step, kind: i64) -> PathSearch:
        whole = hub.when.literals[:]
        if kind == BY_WIDTH:
            return WidthSearch(root, whole, self.by_width, is_hasty=False)
        if kind == ALL_AT_ONCE:
            return GreedySearch(root, SearchStyle([whole], is_final=False), self.lookahead)
        if hub not in self._stages:
            true = vec[i64]([literal for literal in whole if not is_negative(literal)])
            self._stages[hub] = goal_stages(self.lookahead.relaxation, true)
        style = SearchStyle([*self._stages[hub][:-1], whole], is_final=False)
        return GreedySearch(root, style, self.lookahead)
