"""A plan under construction: steps that each stand for many states, and links between them.

Each step was made for one state, its witness, and has a cube `when` of literals from that state.
The invariant: in any state of the cube the action applies, and each linked outcome leads into the
cube of its target. When a cube grows, the new literals are regressed along the links into it; a
link whose own successor lacks one is cut, and opens again. Each literal crosses each link once.

A step's progress links go to steps of less depth: one for a fair action, all for an unfair one.
A step that loses one is retracted. So every step leads to the goal, and once no reachable link is
open, the controller is a plan. This is the idea of PRP (Muise, McIlraith and Beck 2012).
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.fond.regression import Cube, Regression
from regardless.ground.bits import all_hold, assign, has, holds
from regardless.ground.cubes import CubeIndex
from regardless.ground.dynamics import Dynamics

STOP: Final = -1
"""The action of a step that stands for goal states."""
ANY_DEPTH: Final = 1 << 60


@final
class Step:
    def __init__(self, number: i64, state: i64, action: i64, depth: i64, when: Cube) -> None:
        self.number = number
        self.state = state
        self.action = action
        self.depth = depth
        self.when = when
        self.links: list[Link] = []
        self.incoming: list[Link] = []
        # How many literals of `when` the incoming links have seen.
        self.published: i64 = 0
        self.is_queued = False
        self.is_retracted = False
        self.reached_in: i64 = -1


@final
class Link:
    """An outcome of a step, which leads its witness to `state`. The root has no source."""

    def __init__(self, number: i64, source: Step | None, picks: vec[i64], state: i64) -> None:
        self.number = number
        self.source = source
        self.picks = picks
        self.state = state
        self.target: Step | None = None
        self.is_progress = False
        # The atoms that are tested on the way, and so need not follow from the source's cube.
        self.tested = vec[i64]()
        # For a side case: the link that it branches off, and the literal that it does without.
        self.trunk: Link | None = None
        self.excused: i64 = -1
        self.cases: list[Link] = []
        self.is_dropped = False


@final
class Controller:
    def __init__(self, dynamics: Dynamics, regression: Regression) -> None:
        self.dynamics = dynamics
        self.regression = regression
        self.steps: list[Step] = []
        self.root = Link(0, None, vec[i64](), dynamics.start)
        self.links = [self.root]
        self.size: i64 = 0
        # If set, the depth of each state. A state then matches no step deeper than itself.
        self.ranks: dict[int, int] = {}
        self._index = CubeIndex(len(dynamics.task.atoms), dynamics.budget)
        self._growing = Heap()
        self._stale: list[Link] = []
        self._unpulled: list[Link] = []
        self._open = Heap()
        self._round: i64 = 0
        self._cuts: i64 = 0
        self._must_survey = True
        # The atoms that a link may branch on.
        self.volatile = vec[i64]()

    def covers(self, state: vec[i64]) -> bool:
        return all_hold(state, self.dynamics.task.goal) or self._index.match(state) > 0

    def match(self, state: i64) -> Step | None:
        """The step nearest the goal among those that stand for this state."""
        is_goal = self.dynamics.is_goal(state)
        ceiling: i64 = 0 if is_goal else self.ranks[state] if self.ranks else ANY_DEPTH
        best = self.match_within(self.dynamics.state(state), ceiling)
        if best is None and is_goal:
            return self._new_step(state, STOP, 0)
        return best

    def match_within(self, state: vec[i64], ceiling: i64) -> Step | None:
        best: Step | None = None
        for position in range(self._index.match(state)):
            step = self.steps[self._index.matches[position]]
            if step.depth <= ceiling and (best is None or _is_before(step, best)):
                best = step
        return best

    def add(self, state: i64, action: i64, planned: i64, is_unfair: bool) -> Step:
        """Add a step. Its outcome `planned` has a match; if the action is unfair, all do."""
        dynamics = self.dynamics
        outcomes: list[tuple[vec[i64], i64]] = []
        dynamics.first_outcome(dynamics.state(state), action)
        while True:
            outcomes.append((dynamics.outcome(), dynamics.successor()))
            if not dynamics.next_outcome():
                break
        depth: i64 = 0
        targets: list[Step | None] = []
        for _, successor in outcomes:
            target = self.match(successor) if is_unfair or successor == planned else None
            targets.append(target)
            if target is not None:
                depth = max(depth, target.depth + 1)
                planned = -1
        step = self._new_step(state, action, self.ranks[state] if self.ranks else depth)
        for position, (picks, successor) in enumerate(outcomes):
            link = self._new_link(step, picks, successor)
            target = targets[position]
            if target is not None:
                link.is_progress = True
                self._attach(link, target)
        self._settle()
        return step

    def connect(self, link: Link, target: Step) -> None:
        self._attach(link, target)
        self._settle()
        if link.target is target and not self._must_survey:
            self._reach(target)

    def next_open(self) -> Link | None:
        """A reachable link without a target, from as near the goal as possible."""
        if self._must_survey or 16 * self._cuts > self.size:
            self._survey()
        while self._open.size:
            link = self.links[self._open.pop()]
            if link.target is None:
                return link
        return None

    def reopen(self, link: Link) -> None:
        source = link.source
        if source is None or source.reached_in == self._round:
            self._open.push(0.0 if source is None else float(source.depth), link.number)

    def retract(self, step: Step) -> None:
        """Remove a step, and all whose progress depends on it."""
        self._retract(step)
        self._settle()

    def _retract(self, first: Step) -> None:
        self._must_survey = True
        doomed = [first]
        while doomed:
            step = doomed.pop()
            if step.is_retracted:
                continue
            step.is_retracted = True
            self.size -= 1
            self._index.remove(step.number)
            for link in step.links:
                link.target = None
            for link in step.incoming:
                if link.target is step:
                    link.target = None
                    if link.trunk is not None:
                        self._stale.append(link)
                    elif link.is_progress and link.source is not None:
                        doomed.append(link.source)
            step.links = []
            step.incoming = []

    def living(self) -> list[Step]:
        return [step for step in self.steps if not step.is_retracted]

    def reachable(self) -> list[Step]:
        """The steps that the root leads to, in order of progress."""
        self._survey()
        steps = [step for step in self.steps if step.reached_in == self._round]
        return sorted(steps, key=_depth)

    def tighten(self) -> list[Step]:
        """Keep the reachable steps, and work out their cubes anew: cut links leave excess."""
        steps = self.reachable()
        self.volatile = vec[i64]()
        for step in self.steps:
            step.incoming = []
            if step.reached_in != self._round:
                self._index.remove(step.number)
        for step in steps:
            step.when = Cube(step.when.state)
            self._begin(step)
        for step in steps:
            for link in step.links:
                assert link.target is not None
                self._attach(link, link.target)
                for case in link.cases:
                    if case.is_dropped:
                        self._regress(link, step, vec[i64]([case.excused]))
            self._publish(step)
        self._settle()
        return steps

    def _new_step(self, state: i64, action: i64, depth: i64) -> Step:
        step = Step(len(self.steps), state, action, depth, Cube(self.dynamics.state(state)))
        self.steps.append(step)
        self.size += 1
        self._index.add(step.when.literals)
        self._begin(step)
        return step

    def _new_link(self, source: Step, picks: vec[i64], state: i64) -> Link:
        link = Link(len(self.links), source, picks, state)
        self.links.append(link)
        source.links.append(link)
        return link

    def _begin(self, step: Step) -> None:
        task = self.dynamics.task
        needs = task.goal if step.action == STOP else task.actions[step.action].precondition
        self.regression.include_all(step.when, needs)
        step.published = len(step.when.literals)
        self._index.cubes[step.number] = step.when.literals

    def _attach(self, link: Link, target: Step) -> None:
        link.target = target
        target.incoming.append(link)
        self._pull(link, target.when.literals[:])

    def _pull(self, link: Link, literals: vec[i64]) -> None:
        source = link.source
        if source is None:
            return
        if len(self.volatile) or len(link.tested):
            literals = vec[i64]([x for x in literals if not self._branches_on(link, source, x)])
        self._regress(link, source, literals)

    def _branches_on(self, link: Link, source: Step, literal: i64) -> bool:
        """Do without a literal, if some step takes over where it is false."""
        atom = literal >> 1
        if len(link.tested) and has(link.tested, atom):
            return True
        if len(self.volatile) == 0 or not has(self.volatile, atom) or has(source.when.atoms, atom):
            return False
        if len(source.links) > 8 * self.dynamics.task.basic_count + 64:
            return False
        if not holds(source.when.state, literal):
            self.dynamics.replay(source.when.state, source.action, link.picks)
            if self.regression.is_forced(literal):
                return False
        other = self.dynamics.state(link.state)[:]
        assign(other, literal ^ 1)
        self.dynamics.derived.derive(other)
        if not self.covers(other):
            return False
        state = self.dynamics.store(other)
        target = self.match(state)
        if target is None or target.depth >= source.depth:
            return False
        if len(link.tested) == 0:
            link.tested = vec[i64]([0] * len(other))
        assign(link.tested, 2 * atom)
        case = self._new_link(source, link.picks, state)
        case.tested = link.tested[:]
        case.trunk = link
        case.excused = literal
        case.target = target
        link.cases.append(case)
        self._unpulled.append(case)
        return True

    def _drop(self, case: Link) -> None:
        """A side case has lost its target, so the source must rule it out."""
        source, trunk = case.source, case.trunk
        assert source is not None and trunk is not None
        if case.is_dropped or source.is_retracted:
            return
        doomed = [case]
        while doomed:
            link = doomed.pop()
            link.is_dropped = True
            link.target = None
            doomed += link.cases
        source.links = [link for link in source.links if not link.is_dropped]
        self._regress(trunk, source, vec[i64]([case.excused]))

    def _regress(self, link: Link, source: Step, literals: vec[i64]) -> None:
        self.dynamics.replay(source.when.state, source.action, link.picks)
        self.regression.regress(source.when, literals)
        self._index.cubes[source.number] = source.when.literals
        if len(source.when.literals) > source.published and not source.is_queued:
            source.is_queued = True
            self._growing.push(float(source.depth), source.number)

    def _settle(self) -> None:
        while self._stale or self._unpulled or self._growing.size:
            if self._stale:
                self._drop(self._stale.pop())
            elif self._unpulled:
                case = self._unpulled.pop()
                self._adopt(case)
            else:
                step = self.steps[self._growing.pop()]
                step.is_queued = False
                self._publish(step)

    def _adopt(self, case: Link) -> None:
        target, source = case.target, case.source
        if target is None or source is None:
            return
        if target.is_retracted or not all_hold(
            self.dynamics.state(case.state), target.when.literals
        ):
            self._drop(case)
            return
        self._attach(case, target)
        if source.reached_in == self._round:
            self._reach(target)

    def _publish(self, step: Step) -> None:
        fresh = step.when.literals[step.published :]
        if len(fresh) == 0:
            return
        step.published += len(fresh)
        incoming = step.incoming
        step.incoming = [link for link in incoming if link.target is step]
        for link in incoming:
            if link.target is not step:
                continue
            if all_hold(self.dynamics.state(link.state), fresh):
                self._pull(link, fresh)
            elif link.trunk is not None:
                self._drop(link)
            elif link.is_progress and link.source is not None:
                self._retract(link.source)
            else:
                link.target = None
                self._cuts += 1
                self.reopen(link)

    def _survey(self) -> None:
        """Find again what is reachable, so that no work goes to links that are not."""
        self._must_survey = False
        self._cuts = 0
        self._round += 1
        self._open.clear()
        if self.root.target is None:
            self.reopen(self.root)
        else:
            self._reach(self.root.target)

    def _reach(self, first: Step) -> None:
        waiting = [first]
        while waiting:
            step = waiting.pop()
            if step.reached_in == self._round:
                continue
            step.reached_in = self._round
            self.dynamics.budget.spend(20 + 10 * len(step.links))
            for link in step.links:
                if link.target is None:
                    self.reopen(link)
                else:
                    waiting.append(link.target)


def _depth(step: Step) -> int:
    return step.depth


def _is_before(step: Step, other: Step) -> bool:
    return step.depth < other.depth or (step.depth == other.depth and step.number < other.number)
