"""A best-effort plan for a task with too many states to list, as a controller over partial states.

Each open link gets the least risky weak plan that is quick to find, as in Prob-PRP (Camacho, Muise
and McIlraith 2016), or else a step that gives up. Where hope can be neither found nor refuted, the
plan may not give up yet. It then plays on by the shortest way to a state that is decided.
"""

from collections import deque
from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import ENDLESS, Status
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import Link, Step
from regardless.fond.controller.regression import Regression
from regardless.fond.dead_ends.lost_causes import LOST, LostCauses
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.odds.risky_paths import DANGER_DEPTH, RiskyPath, RiskyPaths, danger_of
from regardless.fond.planner import nearby_steps
from regardless.fond.strategies.base import Planning
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.task.outcomes import Outcome

LIKELY_ESTIMATES: Final = 3000
UNLIKELY_ESTIMATES: Final = 10
"""The relaxed explorations that a search gets from a state that every run meets, and from any."""

FEW_MOVES: Final = 32
"""On top of that, enough for every outcome of this many of the widest moves."""

WAY_OUT_STRETCH: Final = 4
"""The blind search for a way out gets this many times the work of a search for the goal."""


@final
class BestEffortPlanner(Planning):
    """Unless it `is_careful`, it takes the first path that is found. It refutes nothing."""

    def __init__(self, guarantee: DeadEnds, *, is_careful: bool) -> None:
        self.dynamics = dynamics = guarantee.dynamics
        self.controller = Controller(Regression(dynamics))
        self.steps = self.controller.steps
        self.steps.ceiling = LOST - 1
        self.causes = LostCauses(self.steps)
        self.paths = RiskyPaths(self.steps, self.causes, guarantee)
        self.is_careful = is_careful
        self._outcome = Outcome(dynamics)
        # For the state of each step, the chance of the run that it was made for.
        self._chances: dict[int, float] = {}
        self._tried: set[int] = set()
        # Each time that the start needs a path again, its searches get less.
        self._starts = 0
        self._widest = 1

    def plan(self) -> Controller:
        return self.controller

    def advance(self, work: i64) -> Status:
        controller, budget = self.controller, self.dynamics.budget
        deadline = budget.work + work
        while budget.work < deadline:
            link = controller.frontier.next()
            if link is None:
                return Status.SOLVED
            if link.source is not None:
                self._cover(link, link.source)
            elif not self._cover_start(link.state):
                return Status.FAILED
            target = self.steps.match(link.state)
            assert target is not None
            if link.source is not None and self._was_misjudged(link.source, link, target):
                controller.retract(link.source)
            else:
                controller.connect(link, target)
        return Status.UNDECIDED

    def _was_misjudged(self, source: Step, link: Link, target: Step) -> bool:
        """Whether a step that passed for safe is now known to forfeit the guarantee."""
        guarantee = self.paths.guarantee
        if not self.is_careful or danger_of(source) > 0 or danger_of(target) == 0:
            return False
        if guarantee.check(link.state, source.state):
            self._outcome.replay(source.when.state, source.action, link.picks)
            guarantee.forbid_outcome(self._outcome, link.state)
        return not guarantee.allows(source.when.state, source.action)

    def _cover_start(self, state: i64) -> bool:
        if self.steps.covers(self.dynamics.state(state)):
            return True
        self._starts += 1
        paths, work = self.paths, self._allowance(1.0 / self._starts**2)
        path = paths.any_path(state, [], work) or paths.last_path(state, [], ENDLESS)
        if path is not None:
            self._add(paths.safer(path, [], 1.0, work) if self.is_careful else path, 1.0)
        return path is not None

    def _cover(self, link: Link, source: Step) -> None:
        """See that the link's state has a step, if possible with no more danger than before."""
        state, steps = link.state, self.steps
        known = steps.match(state)
        if known is not None:
            is_as_safe = danger_of(known) <= danger_of(source)
            is_final = known.lost_cause is not None or state in self._tried
            if is_as_safe or is_final or not self.is_careful:
                return
        self._tried.add(state)
        if self.causes.is_lost(state):
            self.causes.give_up(state, LOST)
            return
        self._outcome.replay(source.when.state, source.action, link.picks)
        chance, path = self._chances[source.state] * self._outcome.chance(), None
        if self.is_careful and source.depth < LOST:
            steps.ceiling = (danger_of(source) + 1) * DANGER_DEPTH - 1
            path = self._path(link, chance)
            steps.ceiling = LOST - 1
        if path is None and (known is None or known.depth > LOST):
            path = self._path(link, chance)
        if path is None and known is None:
            path = self._last_resort(link, source, self._allowance(chance))
        if path is not None:
            self._add(path, chance)
        elif known is None:
            self.causes.give_up(state, LOST)

    def _path(self, link: Link, chance: float) -> RiskyPath | None:
        nearby, work = nearby_steps(link), self._allowance(chance)
        path = self.paths.any_path(link.state, nearby, work)
        return self.paths.safer(path, nearby, chance, work) if path and self.is_careful else path

    def _last_resort(self, link: Link, source: Step, work: i64) -> RiskyPath | None:
        """A path to the goal or a way out, whichever takes less work. None if there is neither."""
        while True:
            path = self.paths.last_path(link.state, nearby_steps(link), work)
            if path is not None:
                return path
            waiting = deque([PathNode(link.state, None, -1)])
            end = self._way_out(waiting, self.dynamics.budget.work + WAY_OUT_STRETCH * work)
            if end is not None:
                return RiskyPath(end, [], source)
            if not waiting:
                return None
            work *= 4

    def _allowance(self, chance: float) -> i64:
        estimates = UNLIKELY_ESTIMATES + int(LIKELY_ESTIMATES * chance) + FEW_MOVES * self._widest
        return estimates * self.causes.relaxation.graph.size()

    def _add(self, path: RiskyPath, chance: float) -> None:
        """A step for each move, unless its state has one with as little danger.

        A risky step stands only for states that share the reason why it is needed. One on a way
        out stands for none that is lost, or else the plan as a policy might never give up.
        """
        steps, gambles = self.steps, {each.state: each for each in path.gambles}
        for node in path.end.path()[:0:-1]:
            assert node.parent is not None
            state, target = node.parent.state, steps.match(node.state)
            assert target is not None
            known, gamble = steps.match(state), gambles.get(state)
            danger = 0 if gamble is None else gamble.danger()
            if known is None or danger_of(target) + danger < danger_of(known):
                self._chances[state] = chance
                self.controller.add(state, node.action, node.state, is_unfair=False)
                step = steps.all[-1]
                step.depth += danger * DANGER_DEPTH
                self._widest = max(self._widest, len(step.links))
                reason = None if gamble is None else self.paths.reason_for(gamble)
                if step.depth > LOST:
                    # Unlike the reason for a risk, this must outlast the tightening of cubes.
                    reason = steps.reasons[state] = self.causes.grounds_for_hope(state)
                if reason is not None:
                    steps.regression.include_all(step.when, reason)
                    steps.note_growth(step)

    def _way_out(self, waiting: deque[PathNode], deadline: i64) -> PathNode | None:
        """The shortest path to a state that has a step or is plainly lost, if found in time."""
        dynamics, seen = self.dynamics, {int(waiting[0].state)}
        while waiting and dynamics.budget.work < deadline:
            node = waiting.popleft()
            known = self.steps.match(node.state)
            if self.causes.is_lost(node.state):
                if known is None:
                    self.causes.give_up(node.state, LOST)
                return node
            if known is not None and known.lost_cause is None:
                return node
            for action in dynamics.applicable(dynamics.state(node.state)):
                for state in self._outcome.successors(node.state, action):
                    if state not in seen:
                        seen.add(state)
                        waiting.append(PathNode(state, node, action))
        return None
