"""The strategies that decide a fully observable task, and their shares of the work.

The planner over partial states leads, and is complete by itself. To add a strategy, add its row.
Most tasks end before any rival starts, so each is imported only then.
"""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import Scheduler, Share, Status, Strategy
from regardless.fond.controller.controller import Controller
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.strategies.base import Planning
from regardless.fond.strategies.partial_states import (
    PartialStateSearch,
    avoiding_stalls,
    stocking_up,
    with_disjunctions,
    with_eager_lookahead,
    with_hubs,
    with_precautions,
    with_side_cases,
    without_retries,
)
from regardless.fond.strategies.worth import burden, cost_of, gambles
from regardless.fond.tuning import (
    ACTION_HEAD_START,
    DEAR,
    FAIR_TRIAL,
    GOAL_HEAD_START,
    HEAD_START,
    LAST_CHANCE,
    MANY_NOGOODS,
    MINOR,
    MORE_CARE,
    TURN,
)

Variant = Callable[[PartialStateSearch], PartialStateSearch | None]


@final
class Portfolio:
    """One task and guarantee, given by `dead_ends`, under the scheduler."""

    def __init__(
        self, dead_ends: DeadEnds, shares: list[Share] | None = None, turn: i64 = TURN
    ) -> None:
        self.dead_ends = dead_ends
        self.budget = dead_ends.dynamics.budget
        self._variants: dict[str, PartialStateSearch | None] = {}
        self.leader = PartialStateSearch(dead_ends)
        size = dead_ends.relaxation.graph.size()
        self.leader.head_start = turn + HEAD_START * size * turn // TURN
        if shares is None:  # A part of a task has only a short time for all its strategies.
            goals = len(dead_ends.dynamics.task.goal)
            self.leader.head_start += GOAL_HEAD_START * goals * size * turn // TURN
            self.leader.action_credit = ACTION_HEAD_START * size * turn // TURN
        self.scheduler = Scheduler(SHARES if shares is None else shares, self, self.budget, turn)

    def solve(self) -> Controller | None:
        """A plan, or None as a proof that there is none."""
        scheduler, status = self.scheduler, Status.UNDECIDED
        while status is Status.UNDECIDED and self.leader.status is not Status.FAILED:
            status = scheduler.advance(scheduler.turn)
        if scheduler.winner is None:
            raise self.dead_ends.refusal or self.budget.give_up("strategies", "the last strategy")
        self.budget.strategy = scheduler.winner.share.name
        winner = scheduler.winner.strategy
        if status is Status.REFUTED:
            return None
        assert isinstance(winner, Planning)
        return self._best(winner.plan())

    def once(self, name: str, make: Variant) -> PartialStateSearch | None:
        """A variant that the task either calls for or never will."""
        if name not in self._variants:
            self._variants[name] = make(self.leader)
        return self._variants[name]

    def _best(self, first: Controller) -> Controller:
        """Spend a little more on the planner and its variants, in case one does better."""
        spent, rivals = self.scheduler.spent, self.scheduler.running
        searches = [x.strategy for x in rivals if isinstance(x.strategy, PartialStateSearch)]
        if first is self.leader.controller and not searches:
            variants = _disjunctions(self), _side_cases(self), _no_retries(self)
            searches = [each for each in variants if each]
        if spent < TURN and len(first.steps.all) > 1:
            searches.append(with_eager_lookahead(self.leader))
        careful = _precautions(self)
        if careful is not None and careful.status is Status.UNDECIDED and careful not in searches:
            searches.append(careful)
        plans = [first]
        winner = self.scheduler.winner
        heeds_costs = winner is None or isinstance(winner.strategy, PartialStateSearch)
        dearness = 1.0 if heeds_costs else self._dearness(first)
        for search in searches:
            # A variant with a smaller plan mostly takes less work than the winner did.
            work = min(spent, TURN) + spent // 16
            if search is self.leader:
                work = LAST_CHANCE + spent // 4
            elif dearness > DEAR and len(plans) == 1:
                work = int(LAST_CHANCE * min(dearness, DEAR * DEAR)) + spent // 4
            elif search is careful:
                is_dear = search.finder.prices.are_stated and self._dearness(first) > DEAR * DEAR
                work = (TURN + 2 * spent) * (MORE_CARE if is_dear else 1)
            if search.advance(min(work, FAIR_TRIAL)) is Status.SOLVED:
                plans.append(search.controller)
        return self._steadied(first if len(plans) == 1 else min(plans, key=self._burden))

    def _burden(self, plan: Controller) -> float:
        return burden(plan, is_strong=all(self.dead_ends.unfair))

    def _dearness(self, plan: Controller) -> float:
        """Its cost over the relaxed plan's."""
        finder = self.leader.finder
        dynamics, prices = self.dead_ends.dynamics, finder.prices
        hoped = finder.relaxation.estimate(
            dynamics.state(dynamics.start), dynamics.task.goal, prices
        )
        cost = cost_of(plan, set(), is_strong=all(self.dead_ends.unfair))
        return cost * prices.scale / float(max(1, hoped))

    def _steadied(self, plan: Controller) -> Controller:
        """If it counts on runs of luck, seek one that need not: briefly, unless that gets going."""
        if schemas := gambles(plan):
            search, spent = without_retries(self.leader, schemas), self.scheduler.spent
            search.advance(TURN + spent // 4)
            if search.status is Status.UNDECIDED and search.controller.steps.living_count > 1:
                search.advance(TURN + 2 * spent)
            if search.status is Status.SOLVED:
                return min([plan, search.controller], key=self._burden)
        return plan


def _leader(portfolio: Portfolio) -> Strategy:
    return portfolio.leader


def _last_step(portfolio: Portfolio) -> Strategy:
    from regardless.fond.dead_ends.last_step import LastStepRefuter

    return LastStepRefuter(portfolio.dead_ends)


def _explicit(portfolio: Portfolio) -> Strategy:
    from regardless.fond.strategies.explicit import ExplicitSearch

    return ExplicitSearch(portfolio.dead_ends)


def _projections(portfolio: Portfolio) -> Strategy:
    from regardless.fond.strategies.projection_refuter import ProjectionRefuter

    stuck = portfolio.leader.finder.stuck
    return ProjectionRefuter(portfolio.dead_ends, stuck, _decide_part, portfolio.scheduler.turn)


def _decide_part(dead_ends: DeadEnds, work: int) -> Status:
    return part_search(dead_ends).advance(work)


def _one_goal(portfolio: Portfolio) -> Strategy:
    from regardless.fond.strategies.one_goal import OneGoalRefuter

    return OneGoalRefuter(portfolio.dead_ends, part_search, portfolio.scheduler.turn)


def _each_alone(portfolio: Portfolio) -> Strategy:
    from regardless.fond.strategies.one_goal import EachAloneRefuter

    return EachAloneRefuter(portfolio.dead_ends, part_search)


def part_search(dead_ends: DeadEnds) -> Scheduler:
    return Portfolio(dead_ends, PROJECTION_SHARES).scheduler


def _shortage(portfolio: Portfolio) -> Strategy:
    from regardless.fond.dead_ends.counting.shortage import ShortageRefuter

    return ShortageRefuter(portfolio.dead_ends)


def _bad_luck(portfolio: Portfolio) -> Strategy:
    from regardless.fond.dead_ends.bad_luck import BadLuckRefuter

    return BadLuckRefuter(portfolio.dead_ends)


def _attrition(portfolio: Portfolio) -> Strategy:
    from regardless.fond.dead_ends.attrition import AttritionRefuter

    return AttritionRefuter(portfolio.dead_ends)


def _few_objects(portfolio: Portfolio) -> Strategy:
    from regardless.fond.strategies.few_objects import FewObjectsSearch

    return FewObjectsSearch(portfolio.dead_ends)


def _side_cases(portfolio: Portfolio) -> PartialStateSearch | None:
    return with_side_cases(portfolio.leader) if portfolio.leader.is_bloated() else None


def _disjunctions(portfolio: Portfolio) -> PartialStateSearch | None:
    is_bloated = portfolio.leader.is_bloated()
    return portfolio.once("disjunctions", with_disjunctions) if is_bloated else None


def _precautions(portfolio: Portfolio) -> PartialStateSearch | None:
    return portfolio.once("precautions", with_precautions)


def _stocking_up(portfolio: Portfolio) -> Strategy | None:
    dead_ends = portfolio.dead_ends
    is_swamped = dead_ends.nogood_count > MANY_NOGOODS * len(dead_ends.dynamics.task.actions)
    return portfolio.once("stocking up", stocking_up) if is_swamped else None


def _retries_bloat(portfolio: Portfolio) -> bool:
    return portfolio.leader.is_bloated() and not all(portfolio.dead_ends.unfair)


def _no_retries(portfolio: Portfolio) -> PartialStateSearch | None:
    schemas = set(range(len(portfolio.dead_ends.unfair)))
    return without_retries(portfolio.leader, schemas) if _retries_bloat(portfolio) else None


def _hubs(portfolio: Portfolio) -> Strategy | None:
    return with_hubs(portfolio.leader) if _retries_bloat(portfolio) else None


def _depth_first(portfolio: Portfolio) -> Strategy:
    from regardless.fond.strategies.depth_first import DepthFirstSearch

    return DepthFirstSearch(portfolio.dead_ends)


def _avoiding_stalls(portfolio: Portfolio) -> Strategy | None:
    return avoiding_stalls(portfolio.leader) if portfolio.leader.is_stalled() else None


SHARES: Final = [
    Share("partial states", _leader),
    Share("last step", _last_step, after=1),
    # Blind search fills memory fast: its limit is some hundreds of megabytes.
    Share("explicit search", _explicit, MINOR, after=1, most=100),
    Share("projections", _projections, MINOR, after=1),
    Share("one goal", _one_goal, after=20),
    Share("shortage", _shortage, after=30),
    Share("bad luck", _bad_luck, MINOR, after=40),
    Share("attrition", _attrition, MINOR, after=40),
    Share("few objects", _few_objects, after=60),
    Share("disjunctions", _disjunctions, after=1),
    Share("side cases", _side_cases, after=1),
    Share("precautions", _precautions, after=1),
    Share("stocking up", _stocking_up, after=4),
    Share("no retries", _no_retries, after=1),
    Share("hubs", _hubs, after=20),
    Share("depth first", _depth_first, after=4, most=2000),
    Share("avoiding stalls", _avoiding_stalls, after=1),
]

PROJECTION_SHARES: Final = [
    Share("partial states", _leader),
    Share("last step", _last_step, after=1),
    Share("explicit search", _explicit, after=1, most=100),
    Share("side cases", _side_cases, after=1),
    Share("each alone", _each_alone, after=1),
]
"""A projection has few states, so there blind search keeps pace with the leader."""
