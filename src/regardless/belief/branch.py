"""Greedy search over beliefs for one branch of a plan, choosing each observation that suits it.

It ends at a step that it can join, at the next goal of the agenda, or at the first observation
that the heuristic asked for. Successors wait under their parent's estimate, and queues take turns:
the heuristic's moves, all moves, and for a plan that cannot look, the smallest beliefs.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.belief.beliefs import Belief, Outcome, Part
from regardless.belief.guide import Advice, Guide
from regardless.belief.loops import OpenSteps
from regardless.belief.moves import Move
from regardless.belief.relaxed_plan import RelaxedPlan
from regardless.belief.worlds import Worlds
from regardless.core.heap import Heap

ADVANCE: Final = 0
"""Get on towards the goal."""
JOIN: Final = 1
"""Reach a given closed step without branching."""
SERVE: Final = 2
"""Go all the way for one true state, which a loop would otherwise neglect."""

HELPFUL: Final = 0
OTHER: Final = 1
SMALLEST: Final = 2
BOOST: Final = 200
TIES: Final = 1e-8


@final
class Visit:
    def __init__(self, belief: Belief, real: Belief, parent: "Visit | None") -> None:
        self.belief = belief
        self.real = real  # the states that the branch is for
        self.parent = parent
        # How it was reached.
        self.move: Move | None = None
        self.outcomes: list[Outcome] = []
        self.outcome = 0
        self.advice: Advice | None = None
        self.moves: list[Move] = []
        self.tried = 0
        self.is_listed = False


@final
class Failures:
    """Beliefs without a plan, and those that have none unless an unfinished one has."""

    def __init__(self) -> None:
        self.dead: set[Belief] = set()
        self.blocked: set[Belief] = set()


@final
class Branch:
    def __init__(
        self,
        guide: Guide,
        steps: OpenSteps,
        failures: Failures,
        start: Visit,
        goal: vec[i64],
        purpose: i64,
    ) -> None:
        self.guide = guide
        self.beliefs = guide.beliefs
        self.steps = steps
        self.failures = failures
        self.goal = goal
        self.purpose = purpose
        self.end: Visit | None = None
        self.was_blocked = False
        self.was_unfair = False
        self.visits: list[Visit] = []
        self.chosen: dict[Part, Worlds] = {}
        self._seen = {(start.belief, start.real)}
        self._queues = [Heap() for _ in range(2 if self.beliefs.senses else 3)]
        self._turns = [0] * len(self._queues)
        self._best: i64 = 1 << 62
        if self._judge(start):
            self._push(start)

    def advance(self) -> bool:
        """Try one move. False if the search is over: it has an `end`, or there is none."""
        queue = -1
        for other, heap in enumerate(self._queues):
            if heap.size > 0 and (queue < 0 or self._turns[other] < self._turns[queue]):
                queue = other
        if queue < 0:
            return False
        heap = self._queues[queue]
        number = heap.pop()
        visit = self.visits[number]
        if visit.tried == len(visit.moves) and queue != HELPFUL and not visit.is_listed:
            visit.is_listed = True
            helpful = set(visit.moves)
            visit.moves = visit.moves + [
                move for move in self.beliefs.applicable(visit.belief) if move not in helpful
            ]
        assert visit.advice is not None
        if visit.tried < len(visit.advice.moves if queue == HELPFUL else visit.moves):
            heap.push(heap.key, number)
            visit.tried += 1
            count = len(self.visits)
            self._try(visit, visit.moves[visit.tried - 1])
            self._turns[queue] += len(self.visits) - count
        return self.end is None

    def _try(self, visit: Visit, move: Move) -> None:
        if self.purpose == SERVE and move.is_unfair:
            self.was_unfair = True
            return
        outcomes = self.beliefs.outcomes(visit.belief, move)
        self.beliefs.budget.generated += len(outcomes)
        for outcome in outcomes:
            if outcome.belief in self.failures.dead:
                return
        for outcome in outcomes:
            if outcome.belief in self.failures.blocked:
                self.was_blocked = self.was_blocked or outcome.belief is not self.visits[0].belief
                return
        if len(outcomes) > 1:
            assert visit.advice is not None
            if self.purpose == ADVANCE and move in visit.advice.looks:
                self._commit(visit, move, outcomes)
                return
            if self.purpose == JOIN:
                return
        children = [c for c in self._children(visit, move, outcomes) if self._is_new(c)]
        for child in children:
            is_stage = self.purpose == ADVANCE and child.belief.knows_all(self.goal)
            if is_stage or self.steps.find(child.belief) is not None:
                self.end = child
                return
        if all(self._judge(child) for child in children):
            for child in children:
                self._push(child)

    def _children(self, visit: Visit, move: Move, outcomes: list[Outcome]) -> list[Visit]:
        reals = self.beliefs.outcomes(visit.real, move) if self.purpose == SERVE else []
        children: list[Visit] = []
        for place, outcome in enumerate(outcomes):
            seen = vec[i64](outcome.seen)
            matching = [each.belief for each in reals if each.belief.knows_all(seen)]
            for real in matching if self.purpose == SERVE else [outcome.belief]:
                child = Visit(outcome.belief, real, visit)
                child.move, child.outcomes, child.outcome = move, outcomes, place
                children.append(child)
        return children

    def _commit(self, visit: Visit, move: Move, outcomes: list[Outcome]) -> None:
        """End at an observation, with the answer that looks best."""
        best: Visit | None = None
        least: i64 = 0
        for child in self._children(visit, move, outcomes):
            if not self.guide.hope(child.belief, self.goal):
                self._bury(child.belief)
                return
            size = RelaxedPlan(self.guide.relaxation, self.goal).size
            if best is None or size < least:
                best, least = child, size
        self.end = best

    def _is_new(self, visit: Visit) -> bool:
        return (visit.belief, visit.real) not in self._seen

    def _judge(self, visit: Visit) -> bool:
        if self.purpose == SERVE:
            self.chosen = {}
        self.beliefs.budget.expanded += 1
        visit.advice = self.guide.advise(visit.belief, visit.real, self.goal, self.chosen)
        if visit.advice is None and self.purpose != JOIN:
            self._bury(visit.belief)
        return visit.advice is not None

    def _bury(self, belief: Belief) -> None:
        self.failures.dead.add(belief)
        self.guide.suspect(belief, self.chosen)

    def _push(self, visit: Visit) -> None:
        assert visit.advice is not None
        estimate, number = visit.advice.estimate, len(self.visits)
        self._seen.add((visit.belief, visit.real))
        self.visits.append(visit)
        visit.moves = visit.advice.moves
        key = float(estimate) + TIES * number
        self._queues[HELPFUL].push(key, number)
        self._queues[OTHER].push(key, number)
        if len(self._queues) > SMALLEST:
            self._queues[SMALLEST].push(1e6 * visit.belief.bits() + key, number)
        if estimate < self._best:
            self._best = estimate
            self._turns[HELPFUL] = min(self._turns) - BOOST
