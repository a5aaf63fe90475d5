"""Proves that there is no plan by finding an easier task that has none.

A task with 3^60 starts usually fails for a local reason, and the easier task that keeps just that
reason is small enough to exhaust.
"""

from collections.abc import Iterator
from typing import final

from librt.vecs import vec
from mypy_extensions import i64, u8

from regardless.bdd.order import ordered_groups
from regardless.core.budget import Allowance
from regardless.core.strategy import OneSided, Scheduler, Share, Status, Strategy
from regardless.pond.beliefs.factors import Factors
from regardless.pond.beliefs.flat_bdd import UNKNOWN
from regardless.pond.beliefs.store import BeliefStore
from regardless.pond.dead_ends.projections import AtomPattern, Dependencies, narrowed
from regardless.pond.heuristic.evaluator import Counterexample, Evaluator
from regardless.pond.search.and_or import BeliefSearch
from regardless.pond.search.greedy import Aim
from regardless.pond.space import exhaustive
from regardless.pond.task import FlatTask
from regardless.pond.tuning import (
    BLIND_REFUTING_PRIORITY,
    EASIER_TASK_TURN,
    LISTING_WORK,
    REFUTE_AFTER,
)
from regardless.task.outcomes import TooManyOutcomes


@final
class _Decision(Strategy):
    """A search and, if that cannot close a loop, a try at listing every belief."""

    def __init__(self, evaluator: Evaluator, may_loop: bool) -> None:
        senses = evaluator.beliefs.senses
        self.search = BeliefSearch(evaluator, Aim.GOAL, may_loop=may_loop, in_stages=senses)

    def advance(self, work: i64) -> Status:
        status = self.search.advance(work)
        if status is Status.FAILED:
            with Allowance(self.search.beliefs.budget, LISTING_WORK):
                return Status.SOLVED if exhaustive(self.search.evaluator) else Status.REFUTED
        return status


class Refuter(Strategy):
    """It waits until a search has met a dead end, or has run for long."""

    def __init__(self, evaluator: Evaluator, *, may_loop: bool) -> None:
        self.evaluator = evaluator
        self.budget = evaluator.beliefs.budget
        self.may_loop = may_loop
        self._due = self.budget.work + REFUTE_AFTER

    def priority(self) -> float:
        if self.evaluator.has_failed:
            return 1.0
        return BLIND_REFUTING_PRIORITY if self.budget.work > self._due else 0.0

    def _sample(self, world: Counterexample) -> set[int]:
        """The true atoms of the start that is nearest to the world."""
        evaluator, beliefs = self.evaluator, self.evaluator.beliefs
        true: set[int] = set()
        for part in beliefs.start.parts:
            wanted = vec[u8](world.state[part.factor])
            state = evaluator.sampler.nearest(part, wanted, vec[float]([1.0] * len(wanted)))
            group = beliefs.factors.groups[part.factor]
            true.update([atom for place, atom in enumerate(group) if state[place] == 1])
        return true


@final
class OneWorld(Refuter):
    """Whether the least helpful start has no plan even if the agent sees everything."""

    def __init__(self, evaluator: Evaluator, *, may_loop: bool) -> None:
        super().__init__(evaluator, may_loop=may_loop)
        self._search: Strategy | None = None

    def advance(self, work: i64) -> Status:
        from regardless.pond.dead_ends.seen_start import search_from

        try:
            if self._search is None:
                true = self._sample(self.evaluator.least_helpful)
                self._search = search_from(self.evaluator.beliefs, true, may_loop=self.may_loop)
            return self._search.advance(work)
        except TooManyOutcomes:
            return Status.FAILED


@final
class EasierTasks(Refuter):
    """Searches one more easier task each turn, beside those that are still undecided. It has FAILED
    once each has a plan."""

    def __init__(self, evaluator: Evaluator, *, may_loop: bool) -> None:
        super().__init__(evaluator, may_loop=may_loop)
        self._tasks = self._easier()
        self._searches = Scheduler([], None, self.budget, EASIER_TASK_TURN)

    def advance(self, work: i64) -> Status:
        task = next(self._tasks, None)
        if task is not None:
            self._searches.add(Share("easier task", lambda _: self._search(task)))
        status = self._searches.advance(work)
        return Status.UNDECIDED if status is Status.FAILED and task is not None else status

    def _search(self, task: FlatTask) -> Strategy:
        beliefs = BeliefStore(task, self.budget)
        may_loop = self.may_loop and beliefs.can_retry()
        return OneSided(_Decision(Evaluator(beliefs, may_loop=may_loop), may_loop), Status.REFUTED)

    def _easier(self) -> Iterator[FlatTask]:
        """For each group of unknown atoms a small pattern and a wider one; then the large tasks."""
        factors = self.evaluator.beliefs.factors
        problem = factors.problem
        uncertain = set(problem.uncertain)
        links = [[atom for atom in link if atom in uncertain] for link in factors.start_links()]
        groups = ordered_groups(problem.uncertain, links, [], self.budget)
        whole = [[atom for atom in group if atom in uncertain] for group in factors.groups]
        waiting = list(dict.fromkeys([tuple(sorted(group)) for group in [[], *groups, *whole]]))
        picks = [0, 1] if any(action.is_unfair for action in problem.actions) else [0]
        patterns: list[AtomPattern] = []
        tasks: list[FlatTask] = []
        while waiting:
            unknowns = list(waiting.pop(min(self._ranked(waiting))[1]))
            for pick in picks:
                easier = narrowed(
                    factors, unknowns, self._sample(self.evaluator.worst_world()), pick
                )
                if len(unknowns) < len(uncertain) or len(picks) > 1:
                    tasks.append(easier)
                inner = Factors(easier, self.budget)
                index = Dependencies(inner)
                for seeds in [unknowns] if unknowns else inner.groups:
                    patterns.append(AtomPattern(index, seeds))
                    yield patterns[-1].project()
                    if patterns[-1].widen():
                        yield patterns[-1].project()
        yield from tasks
        for pattern in patterns:
            if pattern.widen():
                yield pattern.project()

    def _ranked(self, groups: list[tuple[int, ...]]) -> list[tuple[int, int]]:
        """Groups that are partly known at the frontier come first: the search stalls there."""
        values = self.evaluator.frontier.values
        ranks: list[tuple[int, int]] = []
        for place, group in enumerate(groups):
            self.budget.spend(10 * len(group))
            unknown = sum([int(values[atom] == UNKNOWN) for atom in group])
            ranks.append((1 if unknown == len(group) else 0 if unknown else 2, place))
        return ranks
