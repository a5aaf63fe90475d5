"""Depth-first AND-OR search that plans one branch at a time, and shares what it has solved.

A subproblem is one belief. It finds a branch, then solves the outcomes that the branch left open,
the last first. If one of them has no plan, it finds another branch that does not risk that one.
A search for a branch that runs dry proves that no belief that it saw has a plan.

Without loops an unfinished belief is *blocked*, as is one that failed for that reason, until some
subproblem under way at the time succeeds. If the first one fails, each action of each blocked or
dead belief risks another, so there is no plan. With loops, nodes close a whole loop at a time.
"""

from math import inf
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.pond.beliefs.store import Belief
from regardless.pond.heuristic.evaluator import Evaluator
from regardless.pond.heuristic.goal_agenda import agenda
from regardless.pond.search.greedy import Aim, BeliefNode, BranchSearch, Failures
from regardless.pond.search.loops import OpenNodes
from regardless.pond.search.pace import Pace
from regardless.pond.search.regions import PlanNode, Regions
from regardless.pond.search.shortening import skip_undone
from regardless.pond.search.splitting import Tests
from regardless.pond.search.subgoals import failing_state, nearest_closed, nearest_unknown
from regardless.pond.search.widening import widened
from regardless.pond.task import FlatAction
from regardless.pond.tuning import (
    JOIN_PATIENCE,
    JOIN_PATIENCE_PER_ACTION,
    LEARN_PATIENCE,
    LONG_LOOP,
    MOST_ENTRIES,
    PROGRESS_PRIORITY,
    SPARE_REPEATS,
)


@final
class Subproblem:
    """A belief to solve. The counts are those of open nodes and blocked beliefs when it began."""

    def __init__(self, belief: Belief, stage: i64, open_count: int, blocked_count: int) -> None:
        self.belief = belief
        self.stage = stage  # how much of the agenda it aims at
        self.open_count = open_count
        self.blocked_count = blocked_count
        self.branch: BranchSearch | None = None
        self.guessed: set[str] = set()
        self.patience: i64 = 0  # how many beliefs the present guess may visit
        self.path: list[PlanNode] = []
        self.pending: list[list[int]] = []  # for each node of the path, outcomes still to solve

    def may_guess(self, kind: str) -> bool:
        """True once for each kind of guess, which keeps the search complete."""
        is_new = kind not in self.guessed
        self.guessed.add(kind)
        return is_new


@final
class BeliefSearch(Strategy):
    """Plans from the first belief, with branches of one `aim`. If SOLVED, the plan starts at
    `first`. It has FAILED if it cannot close a loop, or lead a state of its choice to the goal."""

    def __init__(self, evaluator: Evaluator, aim: Aim, *, may_loop: bool, in_stages: bool) -> None:
        self.aim = aim
        self.evaluator = evaluator
        self.beliefs = beliefs = evaluator.beliefs
        self.may_loop = may_loop
        self.regions = Regions(beliefs)
        self.plan = OpenNodes(self.regions, may_loop)
        self.failures = Failures()
        self.tests = Tests(evaluator)
        self.agenda = vec[i64](agenda(evaluator)) if in_stages else beliefs.goal
        self.forgets = False  # if so, its failure proves nothing
        self.counts_on_luck = False
        self._has_met_trap = False
        self.is_bloated = False
        self._entries: dict[int, int] = {}  # for each stage, the beliefs that began it afresh
        self.stack: list[Subproblem] = []
        self.blocked: list[Belief] = []
        self.first = self.regions.find(beliefs.start)
        self.status = Status.UNDECIDED if self.first is None else Status.SOLVED
        self._is_closing_in = False
        self._pace = Pace()
        if self.first is None:
            self._open(beliefs.start, 0 if in_stages else len(self.agenda))

    def advance(self, work: i64) -> Status:
        budget = self.beliefs.budget
        end, before = budget.work + work, self._distance()
        while self.status is Status.UNDECIDED and budget.work < end:
            problem = self.stack[-1]
            budget.spend(10)
            if problem.path:
                self._solve_next(problem)
            elif problem.branch is None:
                self._begin(problem)
            else:
                self._search(problem, problem.branch)
        self._is_closing_in = self._distance() < before
        self._pace.note_work(work + budget.work - end)
        return self.status

    def priority(self) -> float:
        if self.beliefs.senses:
            is_on_track = self._pace.is_steady and not self.evaluator.has_failed
            return PROGRESS_PRIORITY if is_on_track and self.aim is Aim.LEARN else 1.0
        return PROGRESS_PRIORITY if self._is_closing_in and self.aim is not Aim.ONE_STATE else 1.0

    def _note_loop(self, head: i64) -> None:
        self.counts_on_luck |= self._has_met_trap and len(self.plan.nodes) - head > LONG_LOOP

    def _distance(self) -> tuple[int, float]:
        """The goals still to take up, and the best estimate for those in hand."""
        if not self.stack:
            return 0, 0.0
        problem = self.stack[-1]
        return len(
            self.agenda
        ) - problem.stage, inf if problem.branch is None else problem.branch.open.best

    def _open(self, belief: Belief, stage: i64) -> None:
        before = stage
        while stage < len(self.agenda) and belief.knows_all(self.agenda[:stage]):
            stage += 1
        if self.forgets and stage > before and not belief.knows_all(self.beliefs.goal):
            belief = widened(self.beliefs, belief, self.agenda[: stage - 1])
        self.evaluator.frontier = belief
        self.stack.append(Subproblem(belief, stage, len(self.plan.nodes), len(self.blocked)))
        if not self.may_loop:
            self.failures.blocked.add(belief)

    def _begin(self, problem: Subproblem) -> None:
        """Start the next search for a branch: first the guesses, then one that can prove."""
        belief, evaluator, goal = problem.belief, self.evaluator, self.beliefs.goal
        known, repeats = self.plan.find(belief), self.plan.repeats(belief)
        if known is not None:
            self._pace.solved += 2.0 ** min(0.0, belief.bits() - self.beliefs.start.bits())
            self._succeed(known)
        elif len(repeats) > SPARE_REPEATS + 2 * len(belief.values):
            self.status = Status.FAILED
        elif repeats:
            self._has_met_trap = True
            self._note_loop(repeats[0].place)
            self._branch(problem, self.plan.trapped_state(repeats[0]), goal, Aim.EXIT_LOOP)
        elif self.regions.closed and problem.may_guess("join"):
            near, distance = nearest_closed(evaluator, self.regions, belief)
            if near is not None:
                read = evaluator.graph.relaxed.read
                problem.patience = JOIN_PATIENCE + JOIN_PATIENCE_PER_ACTION * distance
                wanted = vec[i64]([literal for literal in sorted(near.literals) if read[literal]])
                self._branch(problem, belief, wanted, Aim.JOIN)
        elif self.aim is Aim.LEARN and problem.may_guess("nearest unknown"):
            self._learn(problem, nearest_unknown(evaluator, belief))
        elif self.aim is Aim.ONE_STATE:
            self._branch(problem, failing_state(self.beliefs, belief), goal, Aim.ONE_STATE)
        else:
            aim = Aim.GOAL if self.aim is Aim.LEARN else self.aim
            self._branch(problem, belief, self.agenda[: problem.stage], aim)
            if len(self.stack) > 1 and self.stack[-2].stage < problem.stage:
                self._entries[problem.stage] = count = self._entries.get(problem.stage, 0) + 1
                self.is_bloated = self.is_bloated or count > MOST_ENTRIES

    def _learn(self, problem: Subproblem, literal: int) -> None:
        if literal >= 0:
            problem.patience = LEARN_PATIENCE
            self._branch(problem, problem.belief, vec[i64]([literal]), Aim.LEARN)

    def _branch(self, problem: Subproblem, real: Belief, goal: vec[i64], aim: Aim) -> None:
        problem.branch = branch = BranchSearch(self.evaluator, self.plan, self.failures, goal, aim)
        branch.start(BeliefNode(problem.belief, real, None))

    def _search(self, problem: Subproblem, branch: BranchSearch) -> None:
        may_learn = branch.fatal_unknown >= 0 and not branch.is_guess and self.beliefs.senses
        if may_learn and problem.may_guess("fatal unknown"):
            self._learn(problem, branch.fatal_unknown)
            return
        if branch.advance() and not (branch.is_guess and len(branch.nodes) > problem.patience):
            return
        problem.branch = None
        if branch.end is not None and len(branch.test) > 1:
            self._test(problem, branch.end, branch.test[1:], branch.test[1].precondition)
        elif branch.end is not None:
            is_free = branch.aim is Aim.LEARN or not (branch.is_guess or branch.tracks_state)
            if not (is_free and self._test_instead(problem, branch.end)):
                if self.beliefs.senses and not branch.tracks_state:
                    skip_undone(branch.end, self.beliefs)
                self._follow(problem, branch.end)
        elif branch.skipped_unfair or (branch.aim is Aim.ONE_STATE and branch.nodes):
            self.status = Status.FAILED
        elif not branch.is_guess:
            self._fail(problem, branch)

    def _test_instead(self, problem: Subproblem, end: BeliefNode) -> bool:
        """Start on a test that tells more than the observation at `end`, if there is one."""
        question = self.tests.better_than(end) if problem.may_guess("test") else None
        if question is not None:
            start = BeliefNode(problem.belief, problem.belief, None)
            self._test(problem, start, question.actions, question.needs)
        return question is not None

    def _test(
        self, problem: Subproblem, start: BeliefNode, actions: list[FlatAction], needs: vec[i64]
    ) -> None:
        """Search for the way to the first of these actions. Each may need its own preparation."""
        problem.patience = LEARN_PATIENCE
        problem.branch = BranchSearch(self.evaluator, self.plan, self.failures, needs, Aim.TEST)
        problem.branch.test = actions
        problem.branch.start(start)

    def _follow(self, problem: Subproblem, end: BeliefNode) -> None:
        """Open a plan node for each action on the way to `end`."""
        for reached in end.way()[1:]:
            assert reached.parent is not None
            true = self.beliefs.diagrams.true
            node = PlanNode(reached.parent.belief, reached.action, reached.outcomes, true)
            self.plan.push(node)
            if problem.path:
                self.plan.link(problem.path[-1], problem.pending[-1].pop(), node)
            elif len(self.stack) > 1:
                # Link it at once: a loop that closes below may need this edge for its way out.
                parent = self.stack[-2]
                self.plan.link(parent.path[-1], parent.pending[-1][-1], node)
            others = [place for place in range(len(reached.outcomes)) if place != reached.outcome]
            problem.path.append(node)
            problem.pending.append(others + [reached.outcome])

    def _solve_next(self, problem: Subproblem) -> None:
        node, pending = problem.path[-1], problem.pending[-1]
        if pending:
            self._open(node.outcomes[pending[-1]].belief, problem.stage)
            return
        problem.path.pop()
        problem.pending.pop()
        self._note_loop(node.low)
        if node.low == node.place:
            self.regions.close(self.plan.cut(node.place))
        elif problem.path:
            problem.path[-1].low = min(problem.path[-1].low, node.low)
        if not problem.path:
            self._succeed(node)

    def _succeed(self, node: PlanNode) -> None:
        problem = self.stack.pop()
        self.failures.blocked.discard(problem.belief)
        while len(self.blocked) > problem.blocked_count:
            self.failures.blocked.discard(self.blocked.pop())
        if self.stack:
            parent = self.stack[-1]
            self.plan.link(parent.path[-1], parent.pending[-1].pop(), node)
        else:
            self.first, self.status = node, Status.SOLVED

    def _fail(self, problem: Subproblem, branch: BranchSearch) -> None:
        seen = [] if branch.tracks_state else [node.belief for node in branch.nodes]
        if branch.was_blocked:
            self.blocked.extend([problem.belief] + seen)
            self.failures.blocked.update(seen)
        else:
            self.failures.dead.update([problem.belief] + seen)
        self.evaluator.note_failure()
        self.stack.pop()
        if not self.stack or (self.forgets and self.stack[-1].stage < problem.stage):
            self.status = Status.FAILED if self.forgets else Status.REFUTED
            return
        parent = self.stack[-1]
        parent.path, parent.pending = [], []
        self.plan.cut(parent.open_count)
        if len(self.stack) > 1:
            self.stack[-2].path[-1].targets[self.stack[-2].pending[-1][-1]] = None
