"""Takes a plan's runs onward. What many runs pass through is worked out once."""

from collections.abc import Callable
from copy import copy
from math import inf
from random import Random
from sys import getsizeof
from typing import Any, NamedTuple

from regardless.core.budget import Budget
from regardless.plan.model import Plan
from regardless.plan.running.run import Run
from regardless.simulation.stages import Draw, Outcome, stage_for

MOST_REMEMBERED = 60_000_000
POSITION_BYTES = 1000
"""About the bytes that are kept of positions already met, and those of one beside its state."""

MOVE_WORK = 1000


class Position:
    """A run and the true state of the world. Runs share it, so `run` must not change."""

    __slots__ = ("action", "draw", "memory", "run", "state", "step")

    def __init__(self, run: Run, state: Any) -> None:
        self.run, self.state = run, state
        self.step, self.memory = run.step, run.memory
        self.action = None if run.step is None else run.action
        self.draw: Draw | None = None


Chooser = Callable[[Position], Outcome]


class Played(NamedTuple):
    """A run's last position, those in which it acted, and its cost, missed preferences included."""

    end: Position
    before: list[Position]
    cost: float


class Runner:
    def __init__(self, problem: Any, plan: Plan, budget: Budget) -> None:
        self.plan, self.budget = plan, budget
        self.stage = stage_for(problem, plan, budget)
        self._known: dict[tuple[Any, ...], Position] = {}
        self._bytes = 0

    def begun(self, start: Any) -> Position:
        return Position(self.plan.start(self.stage.observation(None, start)), start)

    def advanced(self, at: Position, after: Any) -> Position:
        """Where the run is once its action has led to this state."""
        key = (at.step, at.memory, after)
        following = self._known.get(key)
        if following is None:
            self._bytes += POSITION_BYTES + getsizeof(after)
            if self._bytes > MOST_REMEMBERED:
                self._known, self._bytes = {}, 0
            run = copy(at.run)
            run.observe(self.stage.observation(at.action, after))
            self._known[key] = following = Position(run, after)
        return following

    def draw(self, rng: Random, at: Position) -> Outcome:
        if at.draw is None:
            at.draw = self.stage.lottery(at.action, at.state)
        return at.draw(rng)

    def play(self, start: Any, choose: Chooser, most: float = inf) -> Played:
        """A run of at most so many actions, with `choose` playing nature."""
        at, before, total = self.begun(start), list[Position](), 0.0
        while at.step is not None and len(before) < most:
            self.budget.spend(MOVE_WORK)
            before.append(at)
            after, cost = choose(at)
            at = self.advanced(at, after)
            total += cost
        return Played(at, before, total + (self.stage.penalty(at.state) if at.run.done else 0))
