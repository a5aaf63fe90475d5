"""Problems over beliefs: the sets of states that the agent may be in."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import Rules, annotate, brief, require_hashable
from regardless.core.order import in_order, structure
from regardless.errors import BadProblem, OffPlan
from regardless.problems.callbacks import (
    actions_callback,
    callbacks_of,
    collected,
    listed,
    require_callable,
    takes,
)
from regardless.problems.pddl import PddlProblem
from regardless.problems.python import Problem

Belief = frozenset[Any]
Choices = Callable[[Belief], Iterable[Any]] | Iterable[Any]


class BeliefProblem:
    """A problem whose states are beliefs. Any solver takes it, and its plans branch on percepts.

    An action applies, and the goal holds, only if it does in every state of the belief. It
    costs the most that it may. `predict` and `update` also let an agent track its own state.
    """

    def __init__(
        self,
        world: Any,
        percept: Callable[..., Any] | None,
        initial: Iterable[Any] | None,
        actions: Choices | None = None,
        is_goal: Callable[[Belief], object] | None = None,
    ) -> None:
        if isinstance(world, PddlProblem | BeliefProblem):
            raise BadProblem(f"beliefs are made from a plain Python problem, not {brief(world)}")
        self.world = callbacks_of(world)
        if is_goal is not None:
            require_callable(is_goal, "is_goal")
            # No state is then ruled out as a place to stop.
            self.world = self.world._replace(is_goal=_always, goals=None)
        self.source = world
        self._rules = Rules(self.world, Budget())
        self._percept = percept
        self._actions = None if actions is None else actions_callback(actions)
        self._is_goal = is_goal
        self._last_allowed: tuple[list[Any], Any] = ([], ())
        self.is_sensorless = percept is None
        self.senses_action = percept is not None and not takes(percept, 1)
        self.asks_belief = actions is not None or is_goal is not None
        given = self.world.starts
        if initial is not None:
            given = listed(list(map(self.world.key_of, collected(initial, "initial"))), "initial")
        self.initial = frozenset(given)
        if not self.initial:
            raise BadProblem("initial is empty: the agent must be in some state")
        # True once some action is found to cost more in one true state than in another.
        self.uneven_costs = False

    @property
    def cost(self) -> Callable[[Belief, Any, Belief], float] | None:
        return self._highest_cost if self._has_costs() else None

    def _has_costs(self) -> bool:
        return self.world.cost is not None or self.world.form == "successors"

    def __reduce__(self) -> tuple[Any, ...]:
        states = list(map(self.world.state_of, self.initial))
        return BeliefProblem, (self.source, self._percept, states, self._actions, self._is_goal)

    def starting_in(self, belief: Iterable[Any]) -> "BeliefProblem":
        other = copy(self)
        other.initial = frozenset(listed(belief, "the belief"))
        return other

    def __copy__(self) -> "BeliefProblem":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def is_goal(self, belief: Belief) -> bool:
        if self._is_goal is not None:
            return bool(self._is_goal(belief))
        return all(map(self._rules.is_goal, belief))

    def actions(self, belief: Belief) -> list[Any]:
        rules = self._rules
        if self._actions is None:
            actions = rules.actions(min(belief, key=structure))
        else:
            actions = rules.listed(self._actions, "actions", belief)
        passed = actions if self._actions is None else None
        for state in belief:
            if self._has_costs():
                actions = [action for action in actions if rules.perform(state, action)]
            elif (allowed := rules.actions(state)) is not passed and allowed != passed:
                actions, passed = self._among(actions, allowed), allowed
        return actions

    def _among(self, actions: list[Any], allowed: list[Any]) -> list[Any]:
        with suppress(TypeError):  # an action need not be hashable
            if allowed is not self._last_allowed[0]:
                self._last_allowed = allowed, set(allowed)
            return list(filter(self._last_allowed[1].__contains__, actions))
        return [action for action in actions if action in allowed]

    def percept(self, state: Any, action: Any = None) -> Any:
        """What the agent senses in a state, after the action. Without sensors, None."""
        if self._percept is None or (self.senses_action and action is None):
            return None
        state = self.world.state_of(state)
        arguments = (state, action) if self.senses_action else (state,)
        try:
            percept = self._percept(*arguments)
        except Exception as error:
            annotate(error, "percept", arguments)
            raise
        require_hashable(percept, "percept", arguments)
        return percept

    def predict(self, belief: Iterable[Any], action: Any) -> Belief:
        """The states that may hold after the action, before anything is sensed."""
        return self._after(belief, action, self._rules.perform)

    def _after(self, belief: Iterable[Any], action: Any, outcomes_of: Any) -> Belief:
        predicted: set[Any] = set()
        for state in belief:
            outcomes = outcomes_of(state, action)
            if not outcomes:
                raise BadProblem(f"{brief(action)} does not apply in the state {brief(state)}")
            predicted.update(outcomes)
        return frozenset(predicted)

    def update(self, belief: Iterable[Any], percept: Any, action: Any = None) -> Belief:
        """The states of the belief that agree with the percept. OffPlan if none does."""
        agreeing = frozenset(state for state in belief if self.percept(state, action) == percept)
        if not agreeing:
            raise OffPlan(f"no state of the belief gives the percept {brief(percept)}")
        return agreeing

    def track(self, belief: Iterable[Any], action: Any, percept: Any) -> Belief:
        """`predict`, unless the action is None, and then `update`."""
        predicted = belief if action is None else self.predict(belief, action)
        return self.update(predicted, percept, action)

    def observations(
        self, belief: Belief, action: Any, *, ordered: bool = True
    ) -> dict[Any, Belief]:
        """For one of the belief's actions, each percept and the belief that it leaves."""
        rules = self._rules
        predicted = self._after(
            belief, action, rules.perform if rules.by_successors else rules.outcomes
        )
        if self.is_sensorless:
            return {None: predicted}
        groups: dict[Any, list[Any]] = {}
        for state in in_order(predicted) if ordered else predicted:
            groups.setdefault(self.percept(state, action), []).append(state)
        return {percept: frozenset(states) for percept, states in groups.items()}

    def results(self, belief: Belief, action: Any) -> list[Belief]:
        return list(self.observations(belief, action).values())

    def _highest_cost(self, belief: Belief, action: Any, after: Belief) -> float:
        moves = (move for state in belief for move in self.perform(state, action).items())
        costs = {cost for outcome, cost in moves if outcome in after}
        self.uneven_costs |= len(costs) > 1
        return max(costs)

    def perform(self, state: Any, action: Any) -> dict[Any, float]:
        """The outcomes in one true state, with their costs."""
        return self._rules.perform(state, action)


def _always(state: Any) -> bool:
    return True


def sensorless(problem: Any, initial: Iterable[Any] | None = None) -> BeliefProblem:
    """The problem for an agent that senses nothing, and starts in any of the states `initial`.

    It has one outcome for each action, so a path search solves it.

    >>> import regardless as rg
    >>> rg.breadth_first(sensorless(rg.worlds.vacuum(), initial=range(1, 9))).actions
    ['Left', 'Suck', 'Right', 'Suck']
    """
    return BeliefProblem(problem, None, initial)


def partially_observable(
    problem: Any,
    percept: Callable[..., Any],
    initial: Iterable[Any] | None = None,
    *,
    actions: Choices | None = None,
    is_goal: Callable[[Belief], object] | None = None,
) -> BeliefProblem:
    """The problem for an agent that senses only `percept(state)`, or `percept(state, action)`.

    It starts in any of the states `initial`, and knows no more than that. An observation is not a
    fair outcome: a plan may loop only if it ends whichever state is the true one.

    `actions(belief)` narrows what is tried, and `is_goal(belief)` replaces the problem's goal.
    """
    require_callable(percept, "percept")
    return BeliefProblem(problem, percept, initial, actions, is_goal)


def deduction(
    secrets: Iterable[Any],
    questions: Choices,
    answer: Callable[[Any, Any], Any],
    *,
    is_goal: Callable[[Belief], object] | None = None,
) -> BeliefProblem:
    """Find out which of the secrets is true, from `answer(secret, question)`.

    `questions` is a list, or a function of the secrets that are still possible. The goal is that
    one is left, unless `is_goal(secrets)` says otherwise.

    >>> import regardless as rg
    >>> rg.solve(deduction(range(100), range(100), lambda secret, n: secret <= n)).worst_case
    7
    """
    possible = listed(secrets, "secrets")
    if not possible:
        raise BadProblem("secrets is empty: one of them must be true")
    require_callable(answer, "answer")
    world = Problem(possible[0], actions=[_AnyQuestion()], result=_unchanged, is_goal=_always)
    return BeliefProblem(world, partial(_answer, answer), possible, questions, is_goal or _is_known)


class _AnyQuestion:
    """Equal to every action: whatever the secret is, anything may be asked."""

    def __eq__(self, other: object) -> bool:
        return True


def _answer(answer: Any, secret: Any, question: Any) -> Any:
    return answer(secret, question)


def _unchanged(secret: Any, question: Any) -> Any:
    return secret


def _is_known(secrets: Belief) -> bool:
    return len(secrets) == 1
