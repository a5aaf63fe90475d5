"""A plan under construction: steps that each stand for many states, and links between them.

The invariant: in any state of a step's cube the action applies, and each linked outcome leads into
the cube of its target, or else does just what another outcome does. When a cube grows, the new
literals are regressed along the links into it; a link whose own successor lacks one is cut, and
opens again. Each literal crosses each link once. Those with far to go wait on the way, and then
cross together: one at a time, each would walk the whole plan.

A step's progress links go to steps of less depth: one for a fair action, all for an unfair one.
A step that loses one is retracted. So every step leads to the goal, and once no reachable link is
open, the controller is a plan. The idea of growing a plan from regressed paths is PRP's (Muise,
McIlraith and Beck 2012).
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.fond.controller.fallbacks import Fallbacks
from regardless.fond.controller.frontier import Frontier
from regardless.fond.controller.nodes import Link, Step, Steps
from regardless.fond.controller.regression import Regression
from regardless.fond.controller.side_cases import SideCases, drop
from regardless.fond.tuning import FARTHEST_AT_ONCE, HELD_SHARE
from regardless.task.bits import all_hold, changes
from regardless.task.literals import atom_of
from regardless.task.outcomes import (
    Outcome,
)


@final
class Controller:
    def __init__(self, regression: Regression) -> None:
        self.dynamics = regression.dynamics
        self.regression = regression
        self.steps = Steps(regression)
        self.root = Link(None, vec[i64](), self.dynamics.start)
        self.frontier = Frontier(self.root, self.steps)
        self.cases = SideCases(self.steps)
        self.fallbacks = Fallbacks(self.dynamics)
        # For a strong plan: whether a state takes its cheapest step, and not its shallowest.
        self.ranks_by_cost = False
        # Whether each outcome must do in all the states of a step what it does in the witness.
        self.keeps_odds = False
        # Whether a step that opens much new work becomes a hub.
        self.makes_hubs = False
        self._outcome = Outcome(self.dynamics)
        self._growing = Heap()
        # Steps that hold their new literals back, and how many links have been taken up since.
        self._held: list[Step] = []
        self._held_for: i64 = 0
        self._may_hold = False
        self._orphans: list[Link] = []
        self._is_finished = False
        self._has_misfit = False

    def next_link(self) -> Link | None:
        """An open link. If there is none, all literals have crossed their links."""
        self._held_for += 1 if self._held else 0
        if HELD_SHARE * self._held_for > self.steps.living_count:
            self._release()
        link = self.frontier.next()
        if link is None and self._held:
            self._release()
            link = self.frontier.next()
        # A threshold is known to have come round a loop only if it does so in one go.
        self._may_hold = link is not None and not self.fallbacks.is_enabled
        return link

    def _release(self) -> None:
        """The latest go first, and so catch up with the others."""
        self._may_hold, self._held_for = False, 0
        while self._held:
            step = self._held.pop()
            self._growing.push(float(step.depth), step.number)
            self._settle()

    def add(self, state: i64, action: i64, planned: i64, is_unfair: bool) -> Step:
        """Add a step. Its outcome `planned` has a match; if the action is unfair, all do."""
        dynamics = self.dynamics
        links: list[Link] = []
        costs: list[float] = []
        self._outcome.first(dynamics.state(state), action)
        while True:
            links.append(Link(None, self._outcome.picks(), self._outcome.successor()))
            costs.append(self._outcome.cost())
            if not self._outcome.advance():
                break
        depth: i64 = 0
        worst = 0.0
        for place, link in enumerate(links):
            if is_unfair or link.state == planned:
                link.target = target = self.steps.match(link.state)
                assert target is not None
                link.is_progress = True
                depth = max(depth, target.depth + 1)
                worst = max(worst, costs[place] + target.cost)
                planned = -1
        step = self.steps.create(state, action, depth)
        step.is_unfair = is_unfair
        step.cost = worst if self.ranks_by_cost else 0.0
        step.links = links.copy()
        for link in links:
            link.source = step
            if link.target is not None:
                self._attach(link, link.target)
        if self.makes_hubs and self._opens_much(step):
            self._make_hub(step)
        self._settle()
        return step

    def _opens_much(self, step: Step) -> bool:
        """Whether several outcomes lack a step, or one does where the plan would have ended."""
        others = {link.state for link in step.links if link.target is None} - {step.state}
        uncovered = [x for x in others if not self.steps.covers(self.dynamics.state(x))]
        return len(uncovered) > (0 if step.depth == 1 else 1)

    def _make_hub(self, step: Step) -> None:
        """Its cube would come to hold most of its witness anyway, cutting links as it grew."""
        for literal in changes(self.dynamics.empty_state(), step.when.state):
            if atom_of(literal) < self.regression.basic_count:
                self.regression.include(step.when, literal)
        self.steps.note_growth(step)
        self._publish(step)
        self.steps.hubs[step.action] = step

    def connect(self, link: Link, target: Step) -> None:
        self._attach(link, target)
        self._settle()
        self.frontier.note_target(link)

    def retract(self, step: Step) -> None:
        """Remove a step, and all whose progress depends on it."""
        self._retract(step)
        self._settle()

    def rule_out(self, fallback: Link) -> None:
        """Its state is dead, so its source must make sure that it is never needed."""
        self._rule_out(fallback)
        self._settle()

    def tighten(self) -> list[Step]:
        """The reachable steps, with their cubes worked out anew: cut links leave excess."""
        steps = self.frontier.reachable()
        cubes = [step.when for step in steps]
        self.cases.is_enabled = self.fallbacks.is_enabled = False
        self._is_finished = True
        for step in steps:
            step.incoming = []
            step.when = self.regression.empty_cube(step.state)
            self.steps.begin_cube(step)
        for step in steps:
            for link in step.links:
                assert link.target is not None
                self._attach(link, link.target)
                for case in link.cases:
                    if case.is_dropped:
                        self._regress(link, step, vec[i64]([case.excused]))
            self._publish(step)
        assert self.root.target is not None
        self._attach(self.root, self.root.target)
        self._settle()
        # A new cube may rest on other reasons than the old one, which some link does not supply.
        if self._has_misfit:
            for step, cube in zip(steps, cubes, strict=True):
                step.when = cube
        return steps

    def _retract(self, first: Step) -> None:
        self.frontier.is_stale = True
        doomed = [first]
        while doomed:
            step = doomed.pop()
            self.steps.remove(step)
            for link in step.links:
                link.target = None
            for link in step.incoming:
                if link.target is step:
                    link.target = None
                    if link.trunk is not None and not link.is_fallback:
                        self._orphans.append(link)
                    elif link.is_progress and link.source is not None:
                        doomed.append(link.source)
            step.links = []
            step.incoming = []

    def _attach(self, link: Link, target: Step) -> None:
        link.target = target
        target.incoming.append(link)
        literals = target.when.literals[:]
        if self._is_finished and not all_hold(self.dynamics.state(link.state), literals):
            self._has_misfit = True
        else:
            self._pull(link, literals)

    def _pull(self, link: Link, literals: vec[i64]) -> None:
        """Make sure that these literals hold wherever the link is taken."""
        source = link.source
        if source is not None:
            if self.fallbacks.is_enabled:
                for fallback in self.fallbacks.branch(link, source, literals):
                    self.frontier.note_cut(fallback)
            if self.cases.is_enabled or len(link.tested):
                literals = vec[i64](
                    [x for x in literals if not self.cases.excuses(link, source, x)]
                )
            self._regress(link, source, literals)

    def _regress(self, link: Link, source: Step, literals: vec[i64]) -> None:
        self._outcome.replay(source.when.state, source.action, link.picks)
        # Progress may hang on this very outcome, unless every outcome makes some.
        may_idle = source.is_unfair or not (link.is_progress or link.trunk is not None)
        may_idle = may_idle and not self.keeps_odds
        self.regression.regress(source.when, self._outcome, literals, may_idle=may_idle)
        self.steps.note_growth(source)
        if len(source.when.literals) > source.published and not source.is_queued:
            source.is_queued = True
            self._growing.push(float(source.depth), source.number)

    def _settle(self) -> None:
        published: i64 = 0
        while self._orphans or self.cases.fresh or self._growing.size:
            if self._orphans:
                self._rule_out(self._orphans.pop())
            elif self.cases.fresh:
                self._adopt(self.cases.fresh.pop())
            elif self._may_hold and published >= FARTHEST_AT_ONCE:
                self._held.append(self.steps.all[self._growing.pop()])
            else:
                published += 1
                step = self.steps.all[self._growing.pop()]
                step.is_queued = False
                self._publish(step)
        self.fallbacks.round += 1

    def _adopt(self, case: Link) -> None:
        target = case.target
        if target is None:
            if case.is_fallback:
                self.frontier.note_cut(case)
            return
        state = self.dynamics.state(case.state)
        if target.is_retracted or not all_hold(state, target.when.literals):
            self._rule_out(case)
        else:
            self._attach(case, target)
            self.frontier.note_target(case)

    def _rule_out(self, case: Link) -> None:
        """A side case has lost its target, so its source must make sure that it never arises."""
        source, trunk = case.source, case.trunk
        assert source is not None and trunk is not None
        if not case.is_dropped and not source.is_retracted:
            drop(case, source)
            self._regress(trunk, source, vec[i64]([case.excused]))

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
            elif self._is_finished:
                self._has_misfit = True
            elif link.trunk is not None and not link.is_fallback:
                self._rule_out(link)
            elif link.is_progress and link.source is not None:
                self._retract(link.source)
            else:
                link.target = None
                self.frontier.note_cut(link)
