"""Finds a path from a state to the controller, by the cheapest means that works."""

from math import inf
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import ANY_DEPTH, Step, Steps
from regardless.fond.tuning import (
    FEW_ESTIMATES,
    LOCAL_REPAIR_WORK,
    LONGEST_RETRY,
    NEAREST_FIRST_WORK,
    REPEATED_PART,
    SHORTCUT_SHARE,
    SHORTCUT_TRIALS,
    SHORTCUT_WORK,
    TOLERATED_SETBACK,
    TOUR_GAIN,
    TOUR_STAGES,
    VAIN_SEARCHES,
    WIDTH_AFTER,
    WIDTH_DELAY,
    WIDTH_ESTIMATES,
    WIDTH_SHARE,
)
from regardless.fond.weak_plans.greedy import GreedySearch, PathSearch, SearchStyle, Visit
from regardless.fond.weak_plans.hubs import HubPaths
from regardless.fond.weak_plans.imitation import adapt, imitate
from regardless.fond.weak_plans.local_repair import repair_locally, undo
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.nearest_first import start_search
from regardless.fond.weak_plans.postponing import with_forks_late
from regardless.fond.weak_plans.pricing import Pricing
from regardless.fond.weak_plans.refills import Refills
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.fond.weak_plans.shortening import Shortening
from regardless.fond.weak_plans.source import PathSource
from regardless.fond.weak_plans.thrift import Thrift
from regardless.fond.weak_plans.width import WidthSearches
from regardless.heuristics.goal_agenda import goal_stages
from regardless.heuristics.goal_cases import disjunctions
from regardless.task.bits import holds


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
        self.shortening = Shortening(moves, steps)
        self.pricing = Pricing(moves, steps, self.prices)
        self.refills = Refills(self.lookahead)
        self.by_width = WidthSearches(moves, steps)
        self.hub_paths = HubPaths(self.lookahead, self.by_width)
        self.estimate_work: i64 = self.relaxation.graph.size()
        # For each style, the best state of its last search that made no headway in a turn.
        self.stuck: dict[SearchStyle, Visit] = {}
        # The work done on the search in hand, if it is for a mishap and not for the start.
        self.stall: i64 = 0
        # Past this stall, the state is given up as if it were dead.
        self.patience: i64 = 1 << 60
        self.postpones_forks = False
        # The last path from each root.
        self.paths: dict[int, PathNode] = {}
        # In a large task: the last mishap with no local repair, by what it lacks for the next step.
        self._precedents: dict[tuple[int, ...], int] = {}
        self._searches: dict[SearchStyle, PathSearch] = {}
        self._styles: list[SearchStyle] = []
        self._whose_turn: i64 = 0
        self._shortcut_trials: i64 = SHORTCUT_TRIALS
        self._shortcut_work: i64 = 0
        self._work_on_root: i64 = 0
        self._work_on_search: i64 = 0
        self._vain_searches: i64 = 0
        is_certain = not self.dead_ends.picks and not self.relaxation.graph.has_chances()
        delay = max(WIDTH_DELAY * WIDTH_AFTER, WIDTH_ESTIMATES * self.estimate_work)
        self._width_after: i64 = WIDTH_AFTER if is_certain else delay
        self._has_cases = bool(disjunctions(moves.dynamics))

    def find(self, root: i64, nearby: list[Step], deadline: i64) -> PathNode | None:
        self.exhausted, self.is_suspended = [], False
        parent = nearby[-1].state if nearby else root
        end: PathNode | None = None
        while end is None and not (self.dead_ends.dead and self.dead_ends.check(root, parent)):
            if not self._searches:
                self._whose_turn = self._work_on_search = 0
                self.by_width.reset()
                end = self._resume(root) or self._rejoin(root, nearby)
            end = end or self._search(root, deadline)
            if self.is_suspended:
                return None
            if end is None:
                break
            if self._is_safe(end):
                self.paths[root] = end
            else:
                end, self._searches = None, {}
        self._searches, self.stall = {}, 0
        return end

    def shortcut(self, root: i64, nearby: list[Step]) -> PathNode | None:
        if not nearby or self._shortcut_trials <= 0 or self.dead_ends.is_dead(root):
            return None
        budget = self.moves.dynamics.budget
        if self.steps.hubs or self._shortcut_work > SHORTCUT_WORK + budget.work // SHORTCUT_SHARE:
            return None
        known, source = self.steps.match(root), nearby[-1]
        if known is None or known.depth <= source.depth + TOLERATED_SETBACK:
            return None
        self.steps.ceiling, began = source.depth, budget.work
        end = self._repair(root, nearby)
        self.steps.ceiling = ANY_DEPTH
        self._shortcut_work += budget.work - began
        joined = None if end is None else self.steps.match(end.state)
        if end is not None and joined is not None and self._is_safe(end):
            if joined.depth + len(end.path()) < known.depth:
                self._shortcut_trials += SHORTCUT_TRIALS
                return end
        self._shortcut_trials -= 1
        return None

    def _resume(self, root: i64) -> PathNode | None:
        """A path that was cut at its end may need just a step or two more."""
        end = self.paths.pop(root, None)
        if end is None or not self.moves.allows_path(end.path()):
            return None
        if not self.steps.covers(self.moves.dynamics.state(end.state)):
            end = repair_locally(end, self.pricing, LOCAL_REPAIR_WORK + self.estimate_work)
        return end and self._polish(end)[0]

    def _rejoin(self, root: i64, nearby: list[Step]) -> PathNode | None:
        if not nearby:
            return None
        end = undo(root, nearby[-1].state, self.pricing)
        if end is None and not self.hub_paths.is_hub(nearby[-1]):
            end = self._repair(root, nearby)
        if end is None:
            end = self.hub_paths.find(root) or adapt(root, nearby[0], self.moves, self.steps)
            return end and self._polish(end)[0]
        return end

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
                end, loose = self._polish(search.found)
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
        return end and self.shortening.without_detours(end)

    def _polish(self, end: PathNode) -> tuple[PathNode, float]:
        end = self.shortening.without_detours(end)
        if self.postpones_forks:
            end = with_forks_late(end, self.shortening)
        return self.pricing.cheapen(self.shortening.with_goals_early(end))

    def _search_for(self, root: i64, step: Step) -> PathSearch:
        style = SearchStyle([step.when.literals[:]], is_final=False, is_priced=True)
        return start_search(PathNode(root, None, -1), style, self.lookahead)

    def _list_styles(self) -> list[SearchStyle]:
        stages = goal_stages(self.relaxation, self.moves.dynamics.task.goal)
        goal = stages[-1]
        styles = [SearchStyle(stages, is_final=True, is_priced=True)]
        if self._has_cases or len(stages) <= min(TOUR_STAGES, len(goal) - 2):
            is_affordable = len(goal) * self.estimate_work < NEAREST_FIRST_WORK
            nearest_first = SearchStyle(stages, is_final=True, is_priced=True, is_leg=True)
            styles.insert(0 if is_affordable or self._has_cases else 1, nearest_first)
        styles.append(SearchStyle(stages, is_final=True, is_lazy=True))
        if len(stages) > 1 or not self.prices.are_uniform:
            styles.append(SearchStyle([goal], is_final=True))
        if len(goal) > len(stages):
            one_by_one = [goal[: count + 1] for count in range(len(goal))]
            styles.append(SearchStyle(one_by_one, is_final=True, is_lazy=True))
        styles.append(SearchStyle(stages, is_final=True, is_priced=True, presses_on=True))
        return [*styles, SearchStyle(stages, is_final=True, is_cautious=True)]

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
                    return self._polish(found)[0]
            if root == self.moves.dynamics.start:
                self._work_on_root += budget.work - began
            if search.found is not None:
                styles.insert(0, styles.pop(position))
                end = self._polish(search.found)[0]
                return self._cheapest(end) if root == self.moves.dynamics.start else end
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

    def _cheapest(self, end: PathNode) -> PathNode:
        if not self._is_safe(end):
            return end
        end = self._toured(end)
        if any(self._is_unfair_fork(each) for each in end.path()[1:]):
            from regardless.fond.weak_plans.trips import Trips

            shorter = Trips(self.shortening).fewer(end)
            return shorter if shorter is not end and self._is_safe(shorter) else end
        if self.lookahead.is_eager or self._is_forced(end.path()):
            return end
        thrift = Thrift(end, self._styles[0], self.lookahead, self._work_on_root)
        self._work_on_root = 0
        thrift.improve(self._styles, self._finish)
        if thrift.style in self._styles:
            self._styles.insert(0, self._styles.pop(self._styles.index(thrift.style)))
        return thrift.end

    def _toured(self, end: PathNode) -> PathNode:
        """The agenda's stages may send a path round the same places once for each."""
        stages, path = self._styles[0].stages, end.path()
        actions = {node.action for node in path}
        if len(stages) == 1 or len(path) - len(actions) < len(path) // REPEATED_PART:
            return end
        start = self.moves.dynamics.state(path[0].state)
        unmet = vec[i64]([literal for literal in stages[-1] if not holds(start, literal)])
        style = SearchStyle([unmet, stages[-1]], is_final=True, is_priced=True, is_leg=True)
        search = start_search(path[0], style, self.lookahead)
        search.advance(
            min(NEAREST_FIRST_WORK, FEW_ESTIMATES * len(stages[-1]) * self.estimate_work)
        )
        tour = search.found and self._finish(search.found, style)
        if tour is None or self.pricing.of_path(tour) > TOUR_GAIN * self.pricing.of_path(end):
            return end
        return tour

    def _is_forced(self, path: list[PathNode]) -> bool:
        """Whether no state on it offers a choice. Among many actions, that is not worth asking."""
        dynamics = self.moves.dynamics
        return len(dynamics.task.actions) <= 4 * len(path) and all(
            len(dynamics.applicable(dynamics.state(node.state))) <= 1 for node in path
        )

    def _is_unfair_fork(self, node: PathNode) -> bool:
        """Past one, the cost of a path says little of the plan's worst case."""
        assert node.parent is not None
        moves = self.moves
        return (
            moves.is_unfair(node.action) and len(moves.outcomes(node.parent.state, node.action)) > 1
        )

    def _finish(self, end: PathNode, style: SearchStyle) -> PathNode | None:
        """Shortening would take the precautions out of a wary path."""
        end = end if style.is_wary else self._polish(end)[0]
        return end if self._is_safe(end) else None

    def _is_safe(self, end: PathNode) -> bool:
        """Once the task has shown a dead end, look for others beside a path before using it."""
        if not self.dead_ends.dead:
            return True
        is_safe = True
        dynamics = self.moves.dynamics
        for node in end.path()[1:]:
            assert node.parent is not None
            for state in self.moves.outcomes(node.parent.state, node.action):
                if state != node.state and state != node.parent.state:
                    if not self.steps.covers(dynamics.state(state)):
                        self.dead_ends.check(state, node.parent.state)
            if not self.moves.outcomes(node.parent.state, node.action):
                is_safe = False
        return is_safe
