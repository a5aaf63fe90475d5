"""A fully observable Python problem, as a game."""

from collections.abc import Iterator
from typing import Any

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import Rules
from regardless.engines.decide import decide
from regardless.engines.requests.python_request import PythonRequest
from regardless.explanation.games.game import Game, Path
from regardless.explanation.model import Explanation, listing
from regardless.objective import ANY_PLAN, Objective
from regardless.plan.model import Plan
from regardless.plan.wording import count, show
from regardless.problems.callbacks import callbacks_of
from regardless.problems.python import Problem


def solve_variant(problem: Any, objective: Objective, budget: Budget) -> Plan | None:
    """Calls into Python are slow, and so count for more of an explanation's allowance."""
    generated = budget.generated
    plan = decide(PythonRequest(problem, objective, budget))
    budget.spend(20_000 + 200 * (budget.generated - generated))
    return plan


def started_at(callbacks: Any, state: Any) -> Problem:
    parts = {callbacks.form: callbacks.move, "is_goal": callbacks.is_goal, "cost": callbacks.cost}
    if callbacks.form != "successors":
        parts["actions"] = callbacks.actions
    return Problem(state, **parts)


class PythonGame(Game):
    def __init__(self, problem: Any, objective: Objective, budget: Budget) -> None:
        super().__init__(budget)
        self.callbacks = callbacks = callbacks_of(problem)
        self.start = callbacks.initial
        self.objective = objective
        self.rules = Rules(callbacks, budget)
        self._wins: dict[tuple[Any, bool], bool] = {}

    def is_goal(self, state: Any) -> bool:
        return self.rules.is_goal(state)

    def choices(self, state: Any) -> list[tuple[Any, list[Any]]]:
        found = ((a, list(self.rules.perform(state, a))) for a in self.rules.actions(state))
        return [(action, outcomes) for action, outcomes in found if outcomes]

    def wins(self, state: Any, as_asked: bool) -> bool:
        if (state, as_asked) not in self._wins:
            objective = self.objective if as_asked else ANY_PLAN
            plan = solve_variant(started_at(self.callbacks, state), objective, self.budget)
            self._wins[state, as_asked] = plan is not None
        return self._wins[state, as_asked]

    def trusted(self) -> tuple[Any, ...] | None:
        plan = solve_variant(started_at(self.callbacks, self.start), ANY_PLAN, self.budget)
        return None if plan is None else plan.trusted

    def is_unfair(self, action: Any) -> bool:
        return self.objective.distrusts(action)

    def results(self, path: Path) -> list[str]:
        return [f"state {show(move.after)}" for move in path]

    def unreachable(self) -> Iterator[Explanation]:
        yield Explanation("unreachable goal", f"No run reaches a goal: {self._fate(self.start)}.")

    def ruin(self, path: Path) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        yield (), (f"There, {self._fate(path[-1].after)}.",)

    def _fate(self, start: Any) -> str:
        """Where a hopeless state may lead."""
        if not self.choices(start):
            return f"no action applies in state {show(start)}"
        states = list(self.explore({}, start))
        names = listing([show(state) for state in states])
        return f"only {count(len(states), 'state')} can be reached ({names}), and none is a goal"
