"""Asks again and again whether the start can be won within a bound, until two bounds meet.

The search is depth-first, and learns from each answer (Bonet and Geffner 2005). A failure raises a
state's lower bound. A success becomes a step, whose cube then answers for many other states. So
only nature's best replies are solved exactly; the lucky outcomes just have to fit. Every outcome
must cost something, or a bound would not end a loop.
"""

from math import inf
from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import STOP, Step
from regardless.fond.controller.regression import Regression
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.optimal.equivalence import StateEquivalence
from regardless.fond.tuning import MOST_SKIPPED
from regardless.fond.weak_plans.repairs.imitation import step_after
from regardless.heuristics.lm_cut import ALL_ROUNDS, Landmark, LMCut
from regardless.task.ground_task import Effect
from regardless.task.outcomes import (
    Outcome,
)

ROUNDING: Final = 1e-13
"""The relative error allowed for in sums of costs that are not whole numbers."""


@final
class Option:
    """An action with its outcomes, of which the first is the one that the relaxation settles on."""

    def __init__(self, action: i64, state: i64, cost: float) -> None:
        self.action = action
        self.states = [state]
        self.costs = [cost]
        self.least = 0.0


@final
class Frame:
    """Whether a state can be won for `allowance`. The options still to try come last first."""

    def __init__(self, state: i64, allowance: float, future: i64) -> None:
        self.state = state
        self.allowance = allowance
        self.future = future
        self.landmarks: list[Landmark] = []
        self.options: list[Option] = []
        self.least_rejected = inf
        # A step for a like state, whose action is tried first.
        self.model: Step | None = None


@final
class LDFS(Strategy):
    def __init__(self, dead_ends: DeadEnds, landmarks: LMCut, known_cost: float) -> None:
        self.dead_ends = dead_ends
        self.dynamics = dynamics = dead_ends.dynamics
        self.landmarks = landmarks
        self._outcome = Outcome(dynamics)
        self._has_whole_costs = all(_is_whole(each.effect) for each in dynamics.task.actions)
        self._tolerance = 0.0 if self._has_whole_costs else ROUNDING * known_cost
        self.controller = Controller(Regression(dynamics))
        self.controller.regression.keeps_costs = self.controller.ranks_by_cost = True
        self.best_cost = self._known_cost = known_cost
        self.least_cost = 0.0
        self._equivalence = StateEquivalence(dynamics, dead_ends.unfair)
        self._lower: dict[int, float] = {}
        self._lower_by_future: dict[int, float] = {}
        self._frames: list[Frame] = []
        # How far the next bound lies above the lower one, and what the rounds so far have cost.
        self._stride = 0.0
        self._work: i64 = 0
        self._work_before: i64 = 0

    def advance(self, work: i64) -> Status:
        """SOLVED says that `best_cost` is proved the least."""
        budget = self.dynamics.budget
        deadline = budget.work + work
        while budget.work < deadline:
            began = budget.work
            if self._frames:
                self._work_on(self._frames[-1])
            elif not self._begin_round():
                return Status.SOLVED
            self._work += budget.work - began
        return Status.UNDECIDED

    def plan(self) -> Controller | None:
        """The cheapest found, unless it is no better than the known one."""
        first = self.controller.steps.match(self.dynamics.start)
        if first is None or first.cost >= self._known_cost:
            return None
        self.controller.connect(self.controller.root, first)
        return self.controller

    def _begin_round(self) -> bool:
        start = self.dynamics.start
        lower = self._lower.get(start, 0.0)
        self.best_cost = min(self.best_cost, self._upper(start))
        gap = self.best_cost - lower
        if gap <= 4 * self._tolerance:
            return False
        # Rounds that add little to the work are too close together.
        if self._work < 2 * self._work_before:
            self._stride = max(2 * self._stride, gap / 32)
        else:
            self._stride /= 2
        self._work_before = self._work
        stride = min(self._stride, gap / 2)
        self._ask(start, lower + (stride // 1 if self._has_whole_costs else stride), [], None)
        self.least_cost = self._lower.get(start, 0.0)
        return True

    def _upper(self, state: i64) -> float:
        step = self.controller.steps.match(state)
        return inf if step is None else step.cost

    def _fits(self, cost: float, allowance: float) -> bool:
        return cost <= allowance + self._tolerance

    def _raise(self, state: i64, bound: float) -> None:
        if bound > self._lower.get(state, 0.0):
            self._lower[state] = bound

    def _ask(
        self, state: i64, allowance: float, inherited: list[Landmark], model: Step | None
    ) -> None:
        """Stack the question, or answer it at once by raising the state's bound."""
        frame = Frame(state, allowance, self._equivalence.of(state))
        self._raise(state, self._lower_by_future.get(frame.future, 0.0))
        if self._fits(self._lower.get(state, 0.0), allowance):
            total = self.landmarks.extend(self.dynamics.state(state), inherited, ALL_ROUNDS)
            self._raise(state, total)
            if self._fits(total, allowance):
                frame.landmarks = inherited
                self._list_options(frame, total)
                self._follow(frame, model)
                self._frames.append(frame)
            else:
                self._lower_by_future[frame.future] = total

    def _list_options(self, frame: Frame, total: float) -> None:
        dynamics = self.dynamics
        for action in sorted(dynamics.applicable(dynamics.state(frame.state)), reverse=True):
            dynamics.budget.spend(200)
            if self.dead_ends.admits(frame.state, action):
                self._outcome.only(dynamics.state(frame.state), action, self.dead_ends.picks)
                picked = self._outcome.successor()
                option = Option(
                    action, picked, inf if picked == frame.state else self._outcome.cost()
                )
                self._raise(picked, total - self.landmarks.share(action))
                if self._is_open(option, frame):
                    self._list_outcomes(frame.state, option)
                    option.least = self._least(option)
                    frame.options.append(option)
        frame.options.sort(key=_most_promising_last)

    def _follow(self, frame: Frame, model: Step | None) -> None:
        """Try first the action that a like state's plan takes, now or within a few steps."""
        for _ in range(MOST_SKIPPED):
            if model is None or model.action == STOP:
                return
            for place, option in enumerate(frame.options):
                if option.action == model.action:
                    frame.options.append(frame.options.pop(place))
                    frame.model = model
                    return
            model = step_after(model, self.dead_ends)

    def _is_open(self, option: Option, frame: Frame) -> bool:
        """Whether the option may still fit. If not, it bounds the question's answer."""
        least = self._least(option)
        if self._fits(least, frame.allowance):
            return True
        frame.least_rejected = min(frame.least_rejected, least)
        return False

    def _least(self, option: Option) -> float:
        least = 0.0
        self.dynamics.budget.spend(60 * len(option.states))
        for place, state in enumerate(option.states):
            rest = inf if self.dead_ends.is_dead(state) else self._lower.get(state, 0.0)
            least = max(least, option.costs[place] + rest)
        return least

    def _work_on(self, frame: Frame) -> None:
        """Reject the option in hand, or ask about one of its outcomes, or make it a step."""
        if not frame.options:
            self._frames.pop()
            self._raise(frame.state, frame.least_rejected)
            self._lower_by_future[frame.future] = self._lower[frame.state]
            return
        option = frame.options[-1]
        if not self._is_open(option, frame):
            frame.options.pop()
            return
        for place, state in enumerate(option.states):
            allowance = frame.allowance - option.costs[place]
            if not self._fits(self._upper(state), allowance):
                if place:
                    self._ask(state, allowance, [], self.controller.steps.match(option.states[0]))
                else:
                    self._ask_picked(frame, option)
                return
        self.controller.add(frame.state, option.action, option.states[0], is_unfair=True)
        self._frames.pop()

    def _ask_picked(self, frame: Frame, option: Option) -> None:
        kept = [each for each in frame.landmarks if option.action not in each.actions]
        model = frame.model
        if model is not None:
            model = step_after(model, self.dead_ends) if model.action == option.action else None
        self._ask(option.states[0], frame.allowance - option.costs[0], kept, model)

    def _list_outcomes(self, state: i64, option: Option) -> None:
        dynamics = self.dynamics
        dearest = {option.states[0]: option.costs[0]}
        self._outcome.first(dynamics.state(state), option.action)
        while True:
            successor = self._outcome.successor()
            cost = inf if successor == state else self._outcome.cost()
            dearest[successor] = max(cost, dearest.get(successor, 0.0))
            if not self._outcome.advance():
                break
        option.states, option.costs = list(dearest), list(dearest.values())


def _is_whole(effect: Effect) -> bool:
    return effect.cost.is_integer() and all(_is_whole(part) for part in effect.parts)


def _most_promising_last(option: Option) -> tuple[float, int]:
    return -option.least, -len(option.states)
