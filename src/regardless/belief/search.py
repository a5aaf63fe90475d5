"""Depth-first AND-OR search that plans one branch at a time, and shares what it has solved.

A frame owns one belief. It finds a branch, then solves the outcomes that the branch left open,
the last first. If one of them has no plan, the frame finds another branch that does not risk it.
A search for a branch that runs dry proves all the beliefs that it saw hopeless.

Without loops an unfinished belief is *blocked*, as is one that failed for that reason, until some
frame under way at the time succeeds. If the first frame fails, each move of each blocked or dead
belief risks another, so there is no plan. With loops, steps close a whole loop at a time.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.belief.agenda import agenda
from regardless.belief.beliefs import Belief
from regardless.belief.branch import ADVANCE, JOIN, SERVE, Branch, Failures, Visit
from regardless.belief.guide import Guide
from regardless.belief.loops import OpenSteps
from regardless.belief.relaxation import NEVER
from regardless.belief.steps import Regions, Step

UNDECIDED: Final = 0
WON: Final = 1
LOST: Final = 2
STUCK: Final = 3
"""The search cannot close a loop. That proves nothing."""

MOST_JOINS: Final = 40


@final
class Frame:
    def __init__(self, belief: Belief, stage: i64, open_count: int, blocked_count: int) -> None:
        self.belief = belief
        self.stage = stage  # how much of the agenda it aims at
        self.open_count = open_count
        self.blocked_count = blocked_count
        self.branch: Branch | None = None
        self.patience: i64 = -1  # beliefs left to a search for a join; negative before the first
        self.path: list[Step] = []
        self.pending: list[list[int]] = []  # for each step of the path, outcomes still to solve


@final
class Search:
    def __init__(self, guide: Guide, may_loop: bool) -> None:
        self.guide = guide
        self.beliefs = beliefs = guide.beliefs
        self.may_loop = may_loop
        self.regions = Regions(beliefs)
        self.steps = OpenSteps(self.regions, may_loop)
        self.failures = Failures()
        self.agenda = vec[i64](agenda(guide)) if beliefs.senses else beliefs.goal
        self.frames: list[Frame] = []
        self.blocked: list[Belief] = []
        self.first = self.regions.find(beliefs.start)
        self.verdict: i64 = UNDECIDED if self.first is None else WON
        if self.first is None:
            self._open(beliefs.start, 0 if beliefs.senses else len(self.agenda))

    def advance(self, work: i64) -> i64:
        """Go on for about `work` units of the budget."""
        budget = self.beliefs.budget
        end = budget.work + work
        while self.verdict == UNDECIDED and budget.work < end:
            frame = self.frames[-1]
            budget.spend(10)
            if frame.path:
                self._solve_next(frame)
            elif frame.branch is None:
                self._begin(frame)
            else:
                self._search(frame, frame.branch)
        return self.verdict

    def _open(self, belief: Belief, stage: i64) -> None:
        while stage < len(self.agenda) and belief.knows_all(self.agenda[:stage]):
            stage += 1
        self.frames.append(Frame(belief, stage, len(self.steps.steps), len(self.blocked)))
        if not self.may_loop:
            self.failures.blocked.add(belief)

    def _begin(self, frame: Frame) -> None:
        belief = frame.belief
        start, goal, purpose = Visit(belief, belief, None), self.agenda[: frame.stage], ADVANCE
        repeats = self.steps.repeats(belief)
        if len(repeats) > 8 + 2 * len(belief.values):
            self.verdict = STUCK
            return
        known = self.steps.find(belief)
        if known is not None:
            self._succeed(known)
            return
        if repeats:
            start.real, goal, purpose = self.steps.neglected(repeats[0]), self.beliefs.goal, SERVE
        elif frame.patience < 0 and self.regions.closed:
            near = self._nearest_closed(frame)
            if near is not None:
                read = self.guide.relaxation.operators.read
                goal, purpose = vec[i64]([x for x in sorted(near.literals) if read[x]]), JOIN
        frame.branch = Branch(self.guide, self.steps, self.failures, start, goal, purpose)

    def _nearest_closed(self, frame: Frame) -> Step | None:
        """A step that would win if only the certain atoms were right, which they soon can be."""
        belief = frame.belief
        frame.patience = 0
        self.guide.hope(belief, self.beliefs.goal)
        layers = self.guide.relaxation.known_at
        ranked: list[tuple[int, int, int]] = []
        self.beliefs.budget.spend(10 * len(self.regions.closed))
        for place, step in enumerate(self.regions.closed):
            if belief.knows_all(step.implied_list):
                distance: i64 = 0
                for literal in step.required:
                    if not belief.knows(literal):
                        distance += layers[literal]
                if distance < NEVER:
                    ranked.append((distance, step.depth, place))
        tried: set[object] = set()
        for distance, _, place in sorted(ranked):
            step = self.regions.closed[place]
            if self.regions.covers(step.states, belief):
                frame.patience = 10 + 4 * distance
                return step
            tried.add(step.states)
            if len(tried) > MOST_JOINS:
                break
        return None

    def _search(self, frame: Frame, branch: Branch) -> None:
        if branch.advance():
            if branch.purpose == JOIN and len(branch.visits) > frame.patience:
                frame.branch = None
            return
        frame.branch = None
        if branch.end is not None:
            self._follow(frame, branch.end)
        elif branch.was_unfair:
            self.verdict = STUCK
        elif branch.purpose != JOIN:
            self._fail(frame, branch)

    def _follow(self, frame: Frame, end: Visit) -> None:
        visits: list[Visit] = []
        while end.parent is not None:
            visits.append(end)
            end = end.parent
        for visit in visits[::-1]:
            assert visit.parent is not None
            step = Step(visit.parent.belief, visit.move, visit.outcomes, self.beliefs.diagrams.true)
            self.steps.push(step)
            if frame.path:
                self.steps.link(frame.path[-1], frame.pending[-1].pop(), step)
            others = [place for place in range(len(visit.outcomes)) if place != visit.outcome]
            frame.path.append(step)
            frame.pending.append(others + [visit.outcome])

    def _solve_next(self, frame: Frame) -> None:
        step, pending = frame.path[-1], frame.pending[-1]
        if pending:
            self._open(step.outcomes[pending[-1]].belief, frame.stage)
            return
        frame.path.pop()
        frame.pending.pop()
        if step.low == step.place:
            self.regions.close(self.steps.cut(step.place))
        elif frame.path:
            frame.path[-1].low = min(frame.path[-1].low, step.low)
        if not frame.path:
            self._succeed(step)

    def _succeed(self, step: Step) -> None:
        frame = self.frames.pop()
        self.failures.blocked.discard(frame.belief)
        while len(self.blocked) > frame.blocked_count:
            self.failures.blocked.discard(self.blocked.pop())
        if self.frames:
            parent = self.frames[-1]
            self.steps.link(parent.path[-1], parent.pending[-1].pop(), step)
        else:
            self.first, self.verdict = step, WON

    def _fail(self, frame: Frame, branch: Branch) -> None:
        seen = [visit.belief for visit in branch.visits] if branch.purpose == ADVANCE else []
        if branch.was_blocked:
            self.blocked.extend([frame.belief] + seen)
            self.failures.blocked.update(seen)
        else:
            self.failures.dead.update([frame.belief] + seen)
        self.guide.is_wary = True
        self.frames.pop()
        if not self.frames:
            self.verdict = LOST
            return
        parent = self.frames[-1]
        parent.path, parent.pending = [], []
        self.steps.cut(parent.open_count)
