"""Ever cheaper guaranteed plans, as in anytime weighted A* (Hansen and Zhou 2007).

Estimates are at first inflated, until the start's is near the cost to beat, so that a policy soon
closes. Then they shrink, on the same graph. At nothing, the last plan is proved the cheapest.
"""

from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.search.mdp.envelope import EnvelopeSearch
from regardless.search.mdp.solution import Solution
from regardless.search.policy import Policy
from regardless.search.space import Space

LEAST_GAIN: Final = 0.01
"""A plan that is not this much cheaper is not worth writing down."""

FIRST_WEIGHT: Final = 0.8
SHRINK: Final = 0.75
LAST_WEIGHT: Final = 0.25
"""The start's estimate, as a share of the best cost so far: at first, its factor from one closed
policy to the next, and the least that is worth more than no estimate."""

FIRST_TURN: Final = 4_000_000
"""The work before the first look for a plan among the states so far. It doubles each time."""


@final
class Anytime:
    def __init__(self, space: Space, cost: float, *, guided: bool) -> None:
        self.space = space
        self.cost = cost
        self.least_gain = LEAST_GAIN
        self.best: Policy | None = None
        self.status = Status.UNDECIDED
        self._search = EnvelopeSearch(space, guided=guided)
        self._guess = self._search.graph.estimate[space.start]
        self._turn: i64 = FIRST_TURN
        self._aim = 0.0
        if self._guess > 0.0:
            self._take_aim(FIRST_WEIGHT * min(cost, 4.0 * self._guess))

    def slack(self) -> float:
        """How many times the start's estimate the best plan costs; 1 if there is no estimate."""
        return min(1e6, self.cost / self._guess) if self._guess > 0.0 else 1.0

    def expand_start(self) -> None:
        self._search.advance(0)

    def better(self, work: i64) -> Policy | None:
        """Go on for at most about this much work. Gives the best policy if that is a new one."""
        search = self._search
        search.enough = self.cost * (1.0 - self.least_gain)
        status = search.advance(min(work, self._turn))
        policy = None
        if status is Status.UNDECIDED:
            self._turn *= 2
            policy = self._offer(search.best_known())
        elif status is Status.SOLVED:
            policy = self._offer(search.solution())
        if status is not Status.UNDECIDED:
            aim = SHRINK * min(self._aim, self.cost)
            if status is Status.REFUTED or self._aim == 0.0 or search.graph.open_count == 0:
                self.status = Status.SOLVED
            else:
                self._take_aim(aim if aim > LAST_WEIGHT * self.cost else 0.0)
        return policy

    def _take_aim(self, aim: float) -> None:
        self._aim = aim
        self._search.reweigh(aim / self._guess)

    def _offer(self, solution: Solution) -> Policy | None:
        start, least = self.space.start, self.cost * (1.0 - self.least_gain)
        if not solution.has_hope(start) or solution.costs.value[start] > least:
            return None
        policy = solution.policy()
        if policy is None:
            solution.respect_unfairness()
            if solution.costs.value[start] > least:
                return None
            policy = solution.policy()
        self.cost, self.best = solution.costs.value[start], policy
        return policy
