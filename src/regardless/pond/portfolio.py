"""Plans for a partly hidden world: the strategies, and their shares of the work."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final, final

from regardless.core.budget import Allowance, Budget
from regardless.core.graphs import post_order
from regardless.core.strategy import OneSided, Scheduler, Share, Status, Strategy
from regardless.plan.model import Plan
from regardless.pond.beliefs.store import BeliefStore
from regardless.pond.dead_ends.refuter import EasierTasks, OneWorld
from regardless.pond.heuristic.evaluator import Evaluator
from regardless.pond.heuristic.shares import lasting, set_ups
from regardless.pond.search.and_or import BeliefSearch
from regardless.pond.search.extraction import write_plan
from regardless.pond.search.greedy import Aim
from regardless.pond.search.odds import OddsSearch
from regardless.pond.search.regions import PlanNode
from regardless.pond.search.shortening import shortened
from regardless.pond.search.widening import loosened
from regardless.pond.space import cheapest, exhaustive, improved, is_cheaper
from regardless.pond.task import FlatAction, FlatTask, flatten
from regardless.pond.tuning import (
    GOAL_WORK,
    SET_UP_SHARE,
    SHORTENING_SHARE,
    SHORTENING_WORK,
    SMALL_TASK,
    TURN,
)
from regardless.task.ground_task import Task


@final
class BeliefPortfolio:
    """What the strategies for one task have in common, and the searches that they have started."""

    def __init__(self, beliefs: BeliefStore, *, cyclic: bool) -> None:
        self.may_loop = cyclic and beliefs.can_retry()
        self.evaluator = Evaluator(beliefs, may_loop=self.may_loop)
        self.has_chance = any(action.is_random for action in beliefs.actions)
        self.searches: list[BeliefSearch] = []
        self.by_odds: OddsSearch | None = None

    def solve(self, shares: list[Share], turn: int = TURN) -> PlanNode | None:
        """The first node of a plan. None is a proof that there is none."""
        budget = self.evaluator.beliefs.budget
        if Scheduler(shares, self, budget, turn).run() is Status.FAILED:
            budget.strategy = "every belief"
            return exhaustive(self.evaluator)
        return self.found()

    def found(self) -> PlanNode | None:
        found = [search.first for search in self.searches if search.first]
        return found[0] if found else self.by_odds and self.by_odds.first

    def search(self, aim: Aim, *, may_loop: bool, in_stages: bool) -> BeliefSearch:
        search = BeliefSearch(self.evaluator, aim, may_loop=may_loop, in_stages=in_stages)
        self.searches.append(search)
        return search


def _search(aim: Aim, *, in_stages: bool) -> Callable[[BeliefPortfolio], Strategy]:
    return lambda each: each.search(aim, may_loop=each.may_loop, in_stages=in_stages)


def _sense_early(portfolio: BeliefPortfolio) -> Strategy | None:
    if not portfolio.has_chance:
        return None
    return portfolio.search(Aim.SENSE_EARLY, may_loop=portfolio.may_loop, in_stages=True)


def _without_loops(portfolio: BeliefPortfolio) -> Strategy | None:
    """Once a search has failed to close a loop, see whether the task needs none."""
    if all(search.status is not Status.FAILED for search in portfolio.searches):
        return None
    return OneSided(portfolio.search(Aim.GOAL, may_loop=False, in_stages=True), Status.SOLVED)


def _forgetting(portfolio: BeliefPortfolio) -> Strategy | None:
    is_bloated = any(search.is_bloated for search in portfolio.searches)
    return _forgetful(None, portfolio) if is_bloated else None


def _looser_starts(portfolio: BeliefPortfolio) -> Strategy:
    beliefs = portfolio.evaluator.beliefs
    shares = [Share("looser start", partial(_forgetful, x)) for x in loosened(beliefs.factors)]
    return Scheduler(shares, portfolio, beliefs.budget, TURN)


def _forgetful(task: FlatTask | None, portfolio: BeliefPortfolio) -> Strategy:
    evaluator, may_loop = portfolio.evaluator, portfolio.may_loop
    if task is not None:
        evaluator = Evaluator(BeliefStore(task, evaluator.beliefs.budget), may_loop=may_loop)
    search = BeliefSearch(evaluator, Aim.GOAL, may_loop=may_loop, in_stages=True)
    search.forgets = True
    portfolio.searches.append(search)
    return search


def _by_odds(portfolio: BeliefPortfolio) -> OddsSearch | None:
    is_called_for = any(search.counts_on_luck for search in portfolio.searches)
    if portfolio.by_odds is None and is_called_for:
        is_fair = not any(action.is_unfair for action in portfolio.evaluator.beliefs.actions)
        portfolio.by_odds = OddsSearch(portfolio.evaluator) if is_fair else None
    return portfolio.by_odds


def _easier_tasks(portfolio: BeliefPortfolio) -> Strategy:
    return EasierTasks(portfolio.evaluator, may_loop=portfolio.may_loop)


def _one_world(portfolio: BeliefPortfolio) -> Strategy:
    return OneWorld(portfolio.evaluator, may_loop=portfolio.may_loop)


CONTINGENT: Final = [
    Share("goals in turn", _search(Aim.GOAL, in_stages=True), weight=2),
    Share("nearest unknown first", _search(Aim.LEARN, in_stages=True), weight=2, after=6),
    Share("sense early", _sense_early, weight=2, after=4),
    Share("forgetting", _forgetting, weight=2, after=60),
    Share("looser starts", _looser_starts, weight=2, after=60),
    Share("by odds", _by_odds, weight=2, after=30),
    Share("without loops", _without_loops),
    Share("easier tasks", _easier_tasks, weight=2),
    Share("one world", _one_world, weight=8, after=40, most=1000),
]
CONFORMANT: Final = [
    Share("all goals at once", _search(Aim.GOAL, in_stages=False), weight=2),
    Share("fewer states first", _search(Aim.FEWER_STATES, in_stages=False), weight=2, after=1),
    Share("goals in turn", _search(Aim.GOAL, in_stages=True), after=4),
    Share("one state at a time", _search(Aim.ONE_STATE, in_stages=False), after=25),
    Share("easier tasks", _easier_tasks, weight=2),
    Share("one world", _one_world, weight=8, after=40, most=1000),
]


def find_plans(
    task: Task, unfair: tuple[str, ...], budget: Budget, *, cyclic: bool, optimal: bool
) -> Iterator[Plan]:
    """A plan that is still to be verified, and perhaps a rival. None at all is a proof."""
    beliefs = BeliefStore(flatten(task, unfair, budget), budget)
    portfolio = BeliefPortfolio(beliefs, cyclic=cyclic)
    first = portfolio.solve(CONTINGENT if beliefs.senses else CONFORMANT)
    if first is not None and optimal:
        budget.phase = "searching for a cheaper plan"
        first = cheapest(portfolio.evaluator)
    if first is None:
        return
    if not optimal:
        first = _polished(first, portfolio, unfair, cyclic=cyclic)
    yield write_plan(first, task, budget)
    search = _by_odds(portfolio)
    if search is not None and search.first is None and (rival := search.finish(GOAL_WORK)):
        yield write_plan(rival, task, budget)


def _polished(
    first: PlanNode, portfolio: BeliefPortfolio, unfair: tuple[str, ...], *, cyclic: bool
) -> PlanNode:
    beliefs = portfolio.evaluator.beliefs
    budget = beliefs.budget
    if not beliefs.senses:
        first = shortened(first, beliefs, SHORTENING_WORK + budget.work // SHORTENING_SHARE)
    elif literals := _set_up_again(first, beliefs):
        flat = flatten(beliefs.problem.task, unfair, budget)
        flat.goal, flat.set_ups = literals + flat.goal, literals
        with Allowance(budget, SET_UP_SHARE * budget.work):
            sooner = BeliefPortfolio(BeliefStore(flat, budget), cyclic=cyclic).solve(CONTINGENT)
            if sooner is not None and is_cheaper(sooner, first, on_average=cyclic):
                return sooner
    if len(beliefs.all) * len(beliefs.actions) < SMALL_TASK:
        first = improved(first, portfolio.evaluator, on_average=cyclic)
    return first


def _set_up_again(first: PlanNode, beliefs: BeliefStore) -> list[int]:
    """What several steps set up for good. Branches meet whether or not they have done so, and so
    would do it again. With it among the goals, it is done once, at the outset."""
    uses: dict[FlatAction, int] = {}
    for node in post_order([first], PlanNode.successors):
        if node.action is not None:
            uses[node.action] = uses.get(node.action, 0) + 1
    repeated = [action for action, count in uses.items() if count > 2 and not action.is_passive]
    shared = set_ups(beliefs) if repeated else {}
    effects = [effect for action in repeated if action in shared for effect in action.effects]
    return sorted(lasting(beliefs).intersection([x for each in effects for x in each.literals]))
