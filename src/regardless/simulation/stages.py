"""The world's side of a run, in one shape for every kind of problem."""

import re
from collections.abc import Callable
from functools import partial
from math import prod
from random import Random
from typing import Any, Protocol

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import Rules
from regardless.core.order import in_order
from regardless.plan.model import Plan
from regardless.plan.wording import show
from regardless.plan.writing import conditions_of
from regardless.problems.beliefs import BeliefProblem
from regardless.problems.callbacks import callbacks_of
from regardless.problems.pddl import PddlProblem
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.soft_goals import SoftGoals
from regardless.verifier.semantics.terms import Change, GroundAction
from regardless.verifier.semantics.world import START, State, World

MOST_LISTED = 64
"""Where there are more starts or outcomes than this, a sample stands in for them."""

Outcome = tuple[Any, float]
"""The next state, and the cost of getting there."""

Draw = Callable[[Random], Outcome]


class Stage(Protocol):
    start_count: int

    def start(self, index: int) -> Any: ...
    def draw_start(self, rng: Random) -> Any: ...
    def outcomes(self, action: Any, state: Any) -> list[Outcome]: ...
    def lottery(self, action: Any, state: Any) -> Draw:
        """Draws outcomes by the stated odds, or else by even ones."""

    def observation(self, action: Any, state: Any) -> Any:
        """What the agent sees of this state after the action, or with None at the start."""

    def penalty(self, state: Any) -> float:
        """What it costs to stop in this state, for the preferences that it misses."""

    def start_text(self, state: Any) -> str: ...
    def outcome_text(self, action: Any, before: Any, after: Any) -> str: ...


def stage_for(problem: Any, plan: Plan, budget: Budget) -> Stage:
    if isinstance(problem, PddlProblem):
        return PddlStage(problem, plan, budget)
    return PythonStage(problem, budget)


def some_starts(stage: Stage) -> list[Any]:
    count, rng = stage.start_count, Random(0)
    if count <= MOST_LISTED:
        return [stage.start(index) for index in range(count)]
    return [stage.start(index) for index in {rng.randrange(count) for _ in range(MOST_LISTED)}]


class PythonStage:
    def __init__(self, problem: Any, budget: Budget) -> None:
        self.percept: Callable[[Any, Any], Any] | None = None
        if isinstance(problem, BeliefProblem):
            world, self.starts = problem.world, in_order(problem.initial)
            self.percept = problem.percept
        else:
            world = callbacks_of(problem)
            self.starts = world.starts
        self.start_count = len(self.starts)
        self.rules = Rules(world, budget)
        self.shown = world.state_of

    def start(self, index: int) -> Any:
        return self.starts[index]

    def draw_start(self, rng: Random) -> Any:
        return rng.choice(self.starts)

    def outcomes(self, action: Any, state: Any) -> list[Outcome]:
        return list(self.rules.perform(state, action).items())

    def lottery(self, action: Any, state: Any) -> Draw:
        outcomes, (chances, _) = self.outcomes(action, state), self.rules.odds(state, action)
        weights = [chances[after] for after, _ in outcomes]
        return lambda rng: rng.choices(outcomes, weights)[0]

    def observation(self, action: Any, state: Any) -> Any:
        return self.shown(state) if self.percept is None else self.percept(state, action)

    def penalty(self, state: Any) -> float:
        return 0.0

    def start_text(self, state: Any) -> str:
        return show(state)

    def outcome_text(self, action: Any, before: Any, after: Any) -> str:
        seen = None if self.percept is None else self.percept(after, action)
        return show(after) if seen is None else f"{show(after)}, senses {show(seen)}"


class PddlStage:
    def __init__(self, problem: PddlProblem, plan: Plan, budget: Budget) -> None:
        self.instance = Instance(problem.model, budget)
        self.instance.quantities.followed |= _named_in(plan, problem.model.changing)
        self.world = World(self.instance)
        self.soft_goals = SoftGoals(self.instance)
        self.is_partial = problem.partial
        self.changing_facts = self.instance.facts.difference(plan.task.get("static", ()))
        self.start_count = 1
        if problem.model.uncertain:
            from regardless.verifier.semantics.starts import Starts

            self.starts = Starts(self.instance)
            self.start_count = self.starts.count()

    def start(self, index: int) -> State:
        return self.starts.nth(index) if self.instance.model.uncertain else START

    def draw_start(self, rng: Random) -> State:
        """Each `probabilistic` of `:init` draws by its odds. Other uncertainty is even."""
        state = set(self.start(rng.randrange(self.start_count)))
        for draw in self.instance.model.draws:
            added = [self._added(branch) for branch in draw.branches]
            state.difference_update(*added)
            state.update(rng.choices(added, draw.chances)[0])
        return frozenset(state)

    def _added(self, branch: Any) -> list[int]:
        return [self.instance.atom(part.atom, {}) for part in branch.parts]

    def outcomes(self, action: str, state: State) -> list[Outcome]:
        ground = self.instance.action(action)
        widths = [len(choice.parts) for choice in ground.choices]
        if len(widths) < 2 or prod(widths) <= MOST_LISTED:
            return list(self.world.outcomes(ground, state).items())
        rng = Random(0)
        picks: list[Callable[[Change], int]] = [lambda _: 0, lambda choice: len(choice.parts) - 1]
        picks += [lambda choice: rng.randrange(len(choice.parts))] * (MOST_LISTED - len(picks))
        return list(dict(self.world.outcome(ground, state, pick) for pick in picks).items())

    def lottery(self, action: str, state: State) -> Draw:
        ground = self.instance.action(action)
        if len(ground.choices) > 1:  # the same picks seldom come twice
            return lambda rng: self.world.outcome(ground, state, partial(_pick, rng))
        return partial(self._draw_one, ground, state, {})

    def _draw_one(
        self, action: GroundAction, state: State, known: dict[int, Outcome], rng: Random
    ) -> Outcome:
        part = _pick(rng, action.choices[0]) if action.choices else 0
        if part not in known:
            known[part] = self.world.outcome(action, state, lambda _: part)
        return known[part]

    def observation(self, action: str | None, state: State) -> Any:
        self.instance.budget.spend(1000)
        if self.is_partial:
            observed = [] if action is None else self.instance.action(action).observes
            return [self.world.literal_of(atom, state) for atom in observed]
        names, settings = self.instance.names, self.instance.quantities.settings
        atoms = self.changing_facts ^ {names[atom] for atom in state if atom not in settings}
        values = self.world.values(state)
        return dict.fromkeys(atoms, True) | values if values else atoms

    def penalty(self, state: State) -> float:
        return self.soft_goals.penalty(self.soft_goals.missed(self.world, state))

    def start_text(self, state: State) -> str:
        if not self.instance.model.uncertain:
            return ""
        return " ".join(self.world.changes(START, state)) or "no uncertain atom is true"

    def outcome_text(self, action: str, before: State, after: State) -> str:
        text = self.world.changes_text(before, after, 40)
        seen = self.observation(action, after) if self.is_partial else []
        return f"{text}, sees {' '.join(seen)}" if seen else text


def _pick(rng: Random, choice: Change) -> int:
    if choice.chances:
        return rng.choices(range(len(choice.parts)), choice.chances)[0]
    return int(rng.random() * len(choice.parts))


def _named_in(plan: Plan, functions: set[str]) -> set[str]:
    """A plan may test a function that the task's own conditions never read."""
    texts = [*conditions_of(plan), *(becomes for _, becomes in plan.memory)] if functions else []
    return functions.intersection(re.findall(r"[^\s()]+", " ".join(texts)))
