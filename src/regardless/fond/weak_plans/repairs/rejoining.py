"""Tries each way to mend a mishap, the cheapest first."""

from math import inf
from typing import final

from mypy_extensions import i64

from regardless.fond.controller.nodes import ANY_DEPTH, Step
from regardless.fond.tuning import (
    FEW_ESTIMATES,
    LOCAL_REPAIR_WORK,
    LONGEST_RETRY,
    SHORTCUT_SHARE,
    SHORTCUT_TRIALS,
    SHORTCUT_WORK,
    TOLERATED_SETBACK,
    VAIN_SEARCHES,
)
from regardless.fond.weak_plans.greedy import PathSearch, SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.nearest_first import start_search
from regardless.fond.weak_plans.polish import Polish
from regardless.fond.weak_plans.repairs.hubs import HubPaths
from regardless.fond.weak_plans.repairs.imitation import adapt, imitate
from regardless.fond.weak_plans.repairs.local import repair_locally, undo
from regardless.fond.weak_plans.repairs.refills import Refills
from regardless.fond.weak_plans.safe_moves import PathNode


@final
class Rejoining:
    """`nearby` is the step after the planned outcome, and then the step that had the mishap."""

    def __init__(self, lookahead: Lookahead, polish: Polish, hub_paths: HubPaths) -> None:
        self.lookahead = lookahead
        self.moves = lookahead.moves
        self.steps = lookahead.steps
        self.polish = polish
        self.pricing = polish.pricing
        self.hub_paths = hub_paths
        self.refills = Refills(lookahead)
        self.estimate_work: i64 = lookahead.graph.size()
        # In a large task: the last mishap with no local repair, by what it lacks for the next step.
        self._precedents: dict[tuple[int, ...], int] = {}
        self._shortcut_trials: i64 = SHORTCUT_TRIALS
        self._shortcut_work: i64 = 0
        self._vain_searches: i64 = 0

    def find(self, root: i64, nearby: list[Step]) -> PathNode | None:
        if not nearby:
            return None
        end = undo(root, nearby[-1].state, self.pricing)
        if end is None and not self.hub_paths.is_hub(nearby[-1]):
            end = self._repair(root, nearby)
        if end is None:
            node = PathNode(root, None, -1)
            end = self.hub_paths.find(root) or adapt(node, nearby[0], self.moves, self.steps)
            return end and self.polish.of(end)[0]
        return end

    def without_refill(self, end: PathNode, planned: Step) -> PathNode:
        """If the path uses a little of a stock and then fetches more, go on with what is left."""
        node = self.refills.put_off_at(end.path(), planned)
        onward = node and adapt(node, planned, self.moves, self.steps, ANY_DEPTH)
        return end if onward is None else self.polish.of(onward)[0]

    def shortcut(self, root: i64, nearby: list[Step]) -> PathNode | None:
        if not nearby or root == nearby[-1].state or self.moves.dead_ends.is_dead(root):
            return None
        budget = self.moves.dynamics.budget
        if self.steps.hubs or self._shortcut_work > SHORTCUT_WORK + budget.work // SHORTCUT_SHARE:
            return None
        known, source, began = self.steps.match(root), nearby[-1], budget.work
        if known is None or known.depth < source.depth:
            return None
        end = None
        if self.lookahead.prices.are_stated:
            from regardless.fond.weak_plans.repairs.remedies import remedy

            end = remedy(root, source, known, self.lookahead)
        if end is None or not self.polish.is_safe(end):
            end = self._shorter(root, nearby, known)
        self._shortcut_work += budget.work - began
        return end

    def _shorter(self, root: i64, nearby: list[Step], known: Step) -> PathNode | None:
        source = nearby[-1]
        if self._shortcut_trials <= 0 or known.depth <= source.depth + TOLERATED_SETBACK:
            return None
        self.steps.ceiling = source.depth
        end = self._repair(root, nearby)
        self.steps.ceiling = ANY_DEPTH
        joined = None if end is None else self.steps.match(end.state)
        if end is not None and joined is not None and self.polish.is_safe(end):
            if joined.depth + len(end.path()) < known.depth:
                self._shortcut_trials += SHORTCUT_TRIALS
                return end
        self._shortcut_trials -= 1
        return None

    def _repair(self, root: i64, nearby: list[Step]) -> PathNode | None:
        lacks: tuple[int, ...] = ()
        if self.estimate_work > LOCAL_REPAIR_WORK:
            lacks = tuple(sorted(nearby[0].when.unmet_in(self.moves.dynamics.state(root))))
        more = i64(0) if lacks in self._precedents else self.estimate_work
        best = repair_locally(PathNode(root, None, -1), self.pricing, LOCAL_REPAIR_WORK + more)
        best_price = loose = inf
        is_long = best is None or len(best.path()) > LONGEST_RETRY + 1
        if is_long and (level := self.refills.lacking_level(root, nearby[-1])) >= 0:
            # The nearest way back into the plan would refill at once, and waste the difference.
            refill = self.refills.of_level(root, nearby[-1], level)
            return self._straight(refill) or self._imitate(root, nearby[0], lacks)
        if best is not None:
            best, loose = self.pricing.cheapen(best)
            best_price = len(best.path()) + loose
        elif (copy := self._imitate(root, nearby[0], lacks)) is not None:
            return copy
        elif (refill := self._straight(self.refills.of_numbers(root, nearby[-1]))) is not None:
            return refill
        if best is not None and loose >= 2.0:
            self._vain_searches += 1
            if self._vain_searches % (1 + self._vain_searches // VAIN_SEARCHES) != 0:
                return best
        for step in nearby:
            if loose < 2.0:
                break
            search = self._search_for(root, step)
            search.advance(FEW_ESTIMATES * self.estimate_work)
            if search.found is not None:
                end, loose = self.polish.of(search.found)
                if len(end.path()) + loose < best_price:
                    best, best_price = end, len(end.path()) + loose
                    self._vain_searches = 0
        return best

    def _imitate(self, root: i64, planned: Step, lacks: tuple[int, ...]) -> PathNode | None:
        """Repeat the way from the last such mishap, or else that from the planned outcome."""
        precedent = self._precedents.pop(lacks, -1)
        model = None if precedent < 0 else self.steps.match(precedent)
        copy = model and imitate(root, model, self.moves, self.steps, differences=2)
        if lacks and (copy is not None or precedent < 0):
            self._precedents[lacks] = root
        return copy or imitate(root, planned, self.moves, self.steps, differences=1)

    def _straight(self, end: PathNode | None) -> PathNode | None:
        return end and self.polish.shortening.without_detours(end)

    def _search_for(self, root: i64, step: Step) -> PathSearch:
        style = SearchStyle([step.when.literals[:]], is_final=False, is_priced=True)
        return start_search(PathNode(root, None, -1), style, self.lookahead)
