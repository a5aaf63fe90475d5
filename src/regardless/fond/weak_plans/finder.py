"""Finds a path from a state to the controller, by the cheapest means that works."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import Step, Steps
from regardless.fond.tuning import (
    FAR_APART,
    FEW_ESTIMATES,
    LOCAL_REPAIR_WORK,
    NEAREST_FIRST_WORK,
    TOUR_STAGES,
    WIDTH_AFTER,
    WIDTH_DELAY,
    WIDTH_ESTIMATES,
    WIDTH_SHARE,
)
from regardless.fond.weak_plans.first_path.rivals import Rivals
from regardless.fond.weak_plans.greedy import GreedySearch, PathSearch, SearchStyle, Visit
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.nearest_first import start_search
from regardless.fond.weak_plans.polish import Polish
from regardless.fond.weak_plans.repairs.hubs import HubPaths
from regardless.fond.weak_plans.repairs.local import repair_locally
from regardless.fond.weak_plans.repairs.rejoining import Rejoining
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.fond.weak_plans.source import PathSource
from regardless.fond.weak_plans.width import WidthSearches
from regardless.heuristics.goal_agenda import goal_stages
from regardless.heuristics.goal_cases import disjunctions


@final
class WeakPlanFinder(PathSource):
    """Tries an old path, then a local repair, then greedy searches in several styles."""

    def __init__(self, moves: SafeMoves, steps: Steps) -> None:
        super().__init__()
        self.moves = moves
        self.steps = steps
        self.dead_ends = moves.dead_ends
        self.relaxation = moves.dead_ends.relaxation
        self.prices = self.dead_ends.new_prices()
        self.lookahead = Lookahead(moves, steps, self.relaxation, self.prices)
        self.polish = Polish(self.lookahead)
        self.by_width = WidthSearches(moves, steps)
        self.hub_paths = HubPaths(self.lookahead, self.by_width)
        self.rejoining = Rejoining(self.lookahead, self.polish, self.hub_paths)
        self.rivals = Rivals(self.lookahead, self.polish)
        self.estimate_work: i64 = self.relaxation.graph.size()
        # For each style, the best state of its last search that made no headway in a turn.
        self.stuck: dict[SearchStyle, Visit] = {}
        # The work done on the search in hand, if it is for a mishap and not for the start.
        self.stall: i64 = 0
        # Past this stall, the state is given up as if it were dead.
        self.patience: i64 = 1 << 60
        # The last path from each root.
        self.paths: dict[int, PathNode] = {}
        self._searches: dict[SearchStyle, PathSearch] = {}
        self._styles: list[SearchStyle] = []
        self._whose_turn: i64 = 0
        self._work_on_search: i64 = 0
        is_certain = not self.dead_ends.picks and not self.relaxation.graph.has_chances()
        delay = max(WIDTH_DELAY * WIDTH_AFTER, WIDTH_ESTIMATES * self.estimate_work)
        self._width_after: i64 = WIDTH_AFTER if is_certain else delay
        self._has_cases = bool(disjunctions(moves.dynamics))

    def find(self, root: i64, nearby: list[Step], deadline: i64) -> PathNode | None:
        self.exhausted, self.is_suspended = [], False
        parent = nearby[-1].state if nearby else root
        end: PathNode | None = None
        may_put_off = bool(nearby)
        while end is None and not (self.dead_ends.dead and self.dead_ends.check(root, parent)):
            if not self._searches:
                self._whose_turn = self._work_on_search = 0
                self.by_width.reset()
                end = self._resume(root) or self.rejoining.find(root, nearby)
            end = end or self._search(root, deadline)
            if self.is_suspended:
                return None
            if end is None:
                break
            if may_put_off:
                end, may_put_off = self.rejoining.without_refill(end, nearby[0]), False
            if self.polish.is_safe(end):
                self.paths[root] = end
            else:
                end, self._searches = None, {}
        self._searches, self.stall = {}, 0
        return end

    def shortcut(self, root: i64, nearby: list[Step]) -> PathNode | None:
        return self.rejoining.shortcut(root, nearby)

    def _resume(self, root: i64) -> PathNode | None:
        """A path that was cut at its end may need just a step or two more."""
        end = self.paths.pop(root, None)
        if end is None or not self.moves.allows_path(end.path()):
            return None
        if not self.steps.covers(self.moves.dynamics.state(end.state)):
            end = repair_locally(end, self.polish.pricing, LOCAL_REPAIR_WORK + self.estimate_work)
        return end and self.polish.of(end)[0]

    def _list_styles(self) -> list[SearchStyle]:
        stages = goal_stages(self.relaxation, self.moves.dynamics.task.goal)
        goal = stages[-1]
        styles = [SearchStyle(stages, is_final=True, is_priced=True)]
        if self._has_cases or len(stages) <= min(TOUR_STAGES, len(goal) - 2):
            is_cheap = len(goal) * self.estimate_work < NEAREST_FIRST_WORK
            is_first = is_cheap or self._has_cases or self._is_spread_out(goal)
            nearest_first = SearchStyle(stages, is_final=True, is_priced=True, is_leg=True)
            styles.insert(0 if is_first else 1, nearest_first)
        styles.append(SearchStyle(stages, is_final=True, is_lazy=True))
        if len(stages) > 1 or not self.prices.are_uniform:
            styles.append(SearchStyle([goal], is_final=True))
        if len(goal) > len(stages):
            one_by_one = [goal[: count + 1] for count in range(len(goal))]
            styles.append(SearchStyle(one_by_one, is_final=True, is_lazy=True))
        styles.append(SearchStyle(stages, is_final=True, is_priced=True, presses_on=True))
        return [*styles, SearchStyle(stages, is_final=True, is_cautious=True)]

    def _is_spread_out(self, goal: vec[i64]) -> bool:
        dynamics, relaxation = self.moves.dynamics, self.relaxation
        is_reached = relaxation.explore(dynamics.state(dynamics.start), goal)
        return is_reached and sum([relaxation.costs[x] for x in goal]) > FAR_APART * len(goal)

    def _search(self, root: i64, deadline: i64) -> PathNode | None:
        """Styles race for one path. The last winner goes first, and any keeps on while it gains."""
        self._styles = styles = self._styles or self._list_styles()
        budget = self.moves.dynamics.budget
        while not self.dead_ends.is_dead(root):
            if self.stall > self.patience:
                self.dead_ends.presume(root)
                break
            position = self._whose_turn
            style = styles[position]
            if not self._suits(style, root):
                self._whose_turn = (position + 1) % len(styles)
                continue
            if style not in self._searches:
                self._searches[style] = start_search(
                    PathNode(root, None, -1), style, self.lookahead
                )
            search = self._searches[style]
            best, began = search.best, budget.work
            search.advance((1 if position else 2) * FEW_ESTIMATES * self.estimate_work)
            self._work_on_search += budget.work - began
            if search.found is None and self._work_on_search > self._width_after:
                found = self.by_width.race(root, self._width_work(budget.work - began))
                if found is not None:
                    self._width_after = WIDTH_AFTER
                    return self.polish.of(found)[0]
            if root == self.moves.dynamics.start:
                self.rivals.spent += budget.work - began
            if search.found is not None:
                styles.insert(0, styles.pop(position))
                end = self.polish.of(search.found)[0]
                is_first = root == self.moves.dynamics.start
                return self.rivals.cheapest(end, styles) if is_first else end
            if isinstance(search, GreedySearch) and search.has_ended():
                self.exhausted = list(search.scores)
                break
            if search.best is best:
                if best is not None:
                    self.stuck[style] = best
                self._whose_turn = (position + 1) % len(styles)
                if root != self.moves.dynamics.start:
                    self.stall += budget.work - began
            if budget.work > deadline:
                self.is_suspended = True
                break
        return None

    def _width_work(self, greedy_work: i64) -> i64:
        """Width search does not plan precautions, so among mishaps it must first prove itself."""
        is_doubtful = self._width_after > WIDTH_AFTER and bool(self.dead_ends.nogoods)
        return greedy_work // WIDTH_SHARE if is_doubtful else greedy_work * WIDTH_SHARE

    def _suits(self, style: SearchStyle, root: i64) -> bool:
        if style.is_leg:
            # A tour is dear to plan, and after a mishap the plan's own order will do.
            return self._has_cases or (
                root == self.moves.dynamics.start and style is self._styles[0]
            )
        return not style.is_cautious or bool(self.dead_ends.nogoods)
