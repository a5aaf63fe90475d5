"""The possible worlds of a Python problem with hidden state."""

from copy import copy
from typing import Any

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import Rules
from regardless.core.order import in_order
from regardless.engines.requests.python_request import PythonRequest
from regardless.explanation.games.game import Game
from regardless.explanation.games.python_game import PythonGame, solve_variant, started_at
from regardless.explanation.hidden_state.fewest_worlds import Worlds
from regardless.objective import ANY_PLAN, Objective
from regardless.plan.model import Plan
from regardless.plan.wording import show
from regardless.problems.beliefs import BeliefProblem


class PythonWorlds(Worlds):
    def __init__(self, problem: BeliefProblem, objective: Objective, budget: Budget) -> None:
        self.problem = problem
        self.objective = objective
        self.budget = budget
        self.rules = Rules(problem.world, budget)

    def _variant(self, worlds: list[Any] | None) -> BeliefProblem:
        variant = copy(self.problem)
        variant.initial = frozenset(worlds or self.problem.initial)
        return variant

    def solve(self, worlds: list[Any] | None) -> Plan | None:
        return solve_variant(self._variant(worlds), ANY_PLAN, self.budget)

    def verify(self, worlds: list[Any] | None, plan: Plan, as_asked: bool) -> None:
        objective = self.objective if as_asked else ANY_PLAN
        PythonRequest(self._variant(worlds), objective, self.budget).verified(plan)

    def fewest_starts(self) -> list[Any]:
        return self.fewest(in_order(self.problem.initial))

    def game(self, world: Any) -> Game:
        return PythonGame(started_at(self.problem.world, world), self.objective, self.budget)

    def moves(self, world: Any) -> dict[Any, dict[Any, list[Any]]]:
        moves: dict[Any, dict[Any, list[Any]]] = {}
        problem = self.problem
        asked = problem.asks_belief
        for action in problem.actions(problem.initial) if asked else self.rules.actions(world):
            for outcome in self.rules.perform(world, action):
                self.budget.spend(300)
                seen = self.problem.percept(outcome, action)
                moves.setdefault(action, {}).setdefault(seen, []).append(outcome)
        return moves

    def describe(self, worlds: list[Any]) -> list[str]:
        return [f"state {show(world)}" for world in worlds]
