"""Refutation by counting: the jobs of the goal may need more of a resource than there is.

Each job is a small game, on the projection to its object's atoms. Its need is the least allowance
with which it can be won. An action is charged to one job, and only there does nature choose its
outcome: elsewhere the planner does. So nature can play all the games at once, and the needs add up.
What is only borrowed counts if the goal keeps it.
That is cost partitioning over pattern databases (Edelkamp 2001), for games.
"""

from collections.abc import Iterator
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.fond.dead_ends.counting.supplies import Supplies, Supply
from regardless.fond.dead_ends.projection import Projection
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.suspicion import may_have_no_plan
from regardless.fond.tuning import MINOR, TURN
from regardless.search.andor.ao_star import Search
from regardless.search.space import Space
from regardless.task.bits import holds
from regardless.task.outcomes import Outcome, TooManyOutcomes
from regardless.task.successors import Dynamics

JOB_WORK: Final = 20_000_000
"""A job that takes longer is no small game. Its resource is then passed over."""

PATIENCE: Final = 1500
"""Relaxed explorations to wait, without a dead end. A search is slow to run out of stock."""

Move = tuple[bool, list[tuple[int, int]]]
"""Whether it is unfair, and each outcome's state and cost."""


@final
class Job:
    """`need` is a lower bound on what it takes, in the worst case, to reach the goal.

    That includes the weight of each literal of `loans` that holds at the end.
    """

    def __init__(
        self, dynamics: Dynamics, unfair: list[bool | None], loans: dict[int, int]
    ) -> None:
        self.dynamics = dynamics
        self.loans = loans
        self.need = 0
        # Whether that much is enough for the job by itself.
        self.is_exact = False
        # For each action, None if it is another job's.
        self._unfair = unfair
        self._outcome = Outcome(dynamics)
        self._moves: dict[int, list[Move]] = {}

    def moves(self, state: int) -> list[Move]:
        if state not in self._moves:
            moves: list[Move] = []
            before, outcome = self.dynamics.state(state), self._outcome
            for action in self.dynamics.applicable(before):
                outcome.first(before, action)
                results: list[tuple[int, int]] = [(outcome.successor(), int(outcome.cost()))]
                while outcome.advance():
                    results.append((outcome.successor(), int(outcome.cost())))
                is_unfair = self._unfair[action]
                self.dynamics.budget.spend(300 * len(results))
                if is_unfair is None:
                    moves += [(False, [(after, 0)]) for after, _ in results]
                else:
                    moves.append((is_unfair, results))
            distinct = {(move[0], tuple(move[1])): move for move in moves}
            self._moves[state] = list(distinct.values())
        return self._moves[state]

    def bound(self, supply: int) -> Iterator[None]:
        """Raise the need as far as is proved: by doubling the allowance, then by halving."""
        enough, work_left = supply + 1, JOB_WORK
        while self.need < enough:
            allowance = min(max(self.need, 2 * self.need - 2), (self.need + enough) // 2)
            space = AllowanceSpace(self, allowance)
            search = Search(space, cyclic=True, optimal=False, guided=False)
            try:
                while search.advance(TURN) is Status.UNDECIDED:
                    work_left -= TURN
                    if work_left < 0:
                        return
                    yield None
            except TooManyOutcomes:
                return
            if search.status is Status.REFUTED:
                self.need = allowance + 1
            else:
                enough = allowance
        self.is_exact = enough <= supply


@final
class AllowanceSpace(Space):
    """A job's states, each with what is left to spend."""

    def __init__(self, job: Job, allowance: int) -> None:
        super().__init__(job.dynamics.budget)
        self.job = job
        self._states: list[tuple[int, int]] = [(job.dynamics.start, allowance)]
        self._numbers = {self._states[0]: 0}

    def size(self) -> i64:
        return len(self._states)

    def is_goal(self, state: i64) -> bool:
        own, left = self._states[state]
        if not self.job.dynamics.is_goal(own):
            return False
        words = self.job.dynamics.state(own)
        return left >= sum([weight for x, weight in self.job.loans.items() if holds(words, x)])

    def generate(self, state: i64) -> None:
        own, left = self._states[state]
        if left < 0:
            return
        for is_unfair, results in self.job.moves(own):
            self.budget.spend(300 * len(results))
            for after, cost in results:
                key = after, left - cost
                if key not in self._numbers:
                    self._numbers[key] = len(self._states)
                    self._states.append(key)
                self.add_outcome(self._numbers[key], 1.0)
            self.end_choice(0, is_unfair)


@final
class Shortage:
    """Goals whose `needs` add up to more than the `supply`."""

    def __init__(self, supply: Supply) -> None:
        self.supply = supply
        self.needs: list[tuple[list[int], int]] = []
        # Whether each job by itself could be done with what it needs.
        self.is_exact = True


@final
class ShortageRefuter(Strategy):
    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self.dynamics = dead_ends.dynamics
        self.shortage: Shortage | None = None
        self._looks_short = False
        self._steps = self._count_all()

    def advance(self, work: i64) -> Status:
        deadline = self.dynamics.budget.work + work
        for _ in self._steps:
            if self.shortage is not None:
                return Status.REFUTED
            if self.dynamics.budget.work > deadline:
                return Status.UNDECIDED
        return Status.FAILED

    def priority(self) -> float:
        if not may_have_no_plan(self.dead_ends, PATIENCE):
            return 0.0
        return 4.0 if self._looks_short else MINOR

    def _count_all(self) -> Iterator[None]:
        jobs = Jobs(self.dynamics, self.dead_ends.setters)
        if jobs.goals:
            for supply in Supplies(self.dynamics, self.dead_ends.setters, jobs).all():
                if supply is not None:
                    yield from self._count(supply, jobs)
                    self._looks_short = False
                yield None

    def _count(self, supply: Supply, jobs: Jobs) -> Iterator[None]:
        shortage, claimed = Shortage(supply), set[int]()
        resource, total = supply.resource, 0
        drawing = {jobs.owner(number) for number in resource.takers}
        goals = supply.due or jobs.goals
        counts_loans = not resource.givers and not supply.due
        for thing, goal in goals.items():
            # What the goal keeps is either plain from its literals, or found in the job's game.
            named = claimed.copy()
            need = sum([resource.held_by(x, named) for x in goal]) if counts_loans else 0
            loans = jobs.own_literals(thing) if counts_loans and not need else []
            loans = [x for own in loans for x in (own, own + 1) if resource.weight_of(x)]
            loans = [literal for literal in loans if literal not in claimed]
            claimed = named if need else claimed | set(loans)
            job = self._job(thing, supply, jobs, loans) if loans or thing in drawing else None
            if job is not None:
                yield from job.bound(supply.amount)
                need += job.need
                shortage.is_exact = shortage.is_exact and job.is_exact
                if job.need <= supply.amount and not job.is_exact:
                    return  # It ran out of work, and the other jobs are likely to be as large.
            shortage.needs.append((goal, need))
            total += need
            self._looks_short = total * len(goals) > supply.amount * len(shortage.needs)
            if total > supply.amount:
                self.shortage = shortage
            yield None

    def _job(self, thing: int, supply: Supply, jobs: Jobs, loans: list[int]) -> Job | None:
        dynamics, resource = self.dynamics, supply.resource
        goal = (supply.due or jobs.goals)[thing]
        counted = {literal >> 1 for literal in supply.pool}
        own = {literal >> 1 for literal in jobs.own_literals(thing)} - counted
        projection, wanted = Projection(dynamics, self.dead_ends.setters, resource.costs), goal
        while wanted and not projection.keep_only(vec[i64](wanted)).is_too_large():
            actions = [dynamics.task.actions[number] for number in projection.origins()]
            dynamics.budget.spend(4 * len(dynamics.task.actions) + 60 * len(actions))
            needs = {int(x) for action in actions for x in action.precondition if x >> 1 in own}
            wanted = sorted([x for x in needs if not projection.is_kept[x >> 1]])
        dynamics.budget.spend(30 * len(counted))
        if projection.is_too_large():
            return None
        unfair = [
            self.dead_ends.unfair[dynamics.task.actions[number].schema]
            if jobs.owner(number) == thing and number not in resource.givers
            else None
            for number in projection.origins()
        ]
        task = projection.task(dynamics.state(dynamics.start), vec[i64](goal))
        held = {
            int(literal): resource.weight_of(loan)
            for loan in loans
            for literal in projection.only_kept(vec[i64]([loan]))
        }
        return Job(Dynamics(task, dynamics.budget), unfair, held)
