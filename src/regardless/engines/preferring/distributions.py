"""The least expected cost with a hidden state, by a search over the odds of the true states.

This is the belief MDP of a POMDP. Odds that differ very little count as one, so that it is finite.
"""

from collections import defaultdict
from typing import Any

from regardless.core.strategy import Status
from regardless.engines.preferring.starts import Starts
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.python_request import PythonRequest
from regardless.errors import InvalidPlan
from regardless.objective import ANY_PLAN
from regardless.plan.model import Branch, Plan, Step
from regardless.search.mdp.envelope import EnvelopeSearch
from regardless.search.task_space import TaskSpace
from regardless.task.bits import has
from regardless.verifier.check import verify_plan

DIGITS = 4
"""Of a state's chance. So blind retries for a preference end once it has a chance of 0.9999."""

EDGE_WORK = 500

Odds = tuple[tuple[int, float], ...]
"""The states that may be true, in order, each with its chance."""


def least_expected(request: PddlRequest, starts: Starts, work: int) -> Plan | None:
    """The best that this much work finds, if any. Missed preferences are among the costs."""
    request.budget.phase = "searching"
    chances = starts.chances()
    if chances is None:
        return None
    process = _Process(request, chances)
    inner = PythonRequest(process, ANY_PLAN, request.budget)
    objective = request.objective
    may_loop = not objective.is_strong and not objective.unfair
    search = EnvelopeSearch(inner.space, guided=False, loops=may_loop)
    solution = search.solution() if search.advance(work) is Status.SOLVED else search.best_known()
    policy = solution.policy() if solution.has_hope(inner.space.start) else None
    if policy is None:
        return None
    plan = process.plan(inner.values(policy))
    try:
        verify_plan(request.original, request.restore(plan), request.budget, figures_work=0)
    except InvalidPlan:
        return None  # Rounding closed a loop that some unlikely state never leaves.
    return plan


class _Process:
    """A problem whose states are odds, and whose actions are those of the ground task."""

    def __init__(self, request: PddlRequest, starts: dict[int, float]) -> None:
        self.task, self.dynamics, self.budget = request.task, request.dynamics, request.budget
        self.space = TaskSpace(self.dynamics, request.distrusted())
        self._moves: dict[int, dict[int, list[tuple[int, float, float]]]] = {}
        self._alike: dict[Odds, Odds] = {}
        self._last: tuple[Any, float, dict[tuple[int, ...], tuple[Odds, float]]] = (None, 0.0, {})
        self.initial = self._odds(starts)

    def is_goal(self, odds: Odds) -> bool:
        return all(self.dynamics.is_goal(state) for state, _ in odds)

    def actions(self, odds: Odds) -> list[int]:
        return sorted(set.intersection(*(set(self._moves_of(state)) for state, _ in odds)))

    def results(self, odds: Odds, action: int) -> dict[Odds, float]:
        return dict(self._step(odds, action)[1].values())

    def cost(self, odds: Odds, action: int, after: Odds) -> float:
        return self._step(odds, action)[0]

    def plan(self, policy: dict[Odds, int]) -> Plan:
        numbers = {odds: number for number, odds in enumerate(policy)}
        steps = []
        for odds, action in policy.items():
            seen = self._step(odds, action)[1]
            known = set.intersection(*map(set, seen))
            then = [
                Branch(
                    tuple(self.task.literal_name(x) for x in literals if x not in known),
                    numbers.get(after),
                )
                for literals, (after, _) in seen.items()
            ]
            last = Branch((), then[-1].goto)
            kept = [branch for branch in then if branch.goto != last.goto]
            steps.append(Step(self.task.action_name(action), None, (*kept, last)))
        return Plan((Branch((), numbers.get(self.initial)),), steps, "literals")

    def _step(
        self, odds: Odds, action: int
    ) -> tuple[float, dict[tuple[int, ...], tuple[Odds, float]]]:
        """The mean cost; and for the literals of each percept, the odds after it and its chance."""
        if self._last[0] != (odds, action):
            observed, mean = self.task.actions[action].observes, 0.0
            groups: dict[tuple[int, ...], dict[int, float]] = {}
            for state, prior in odds:
                for target, chance, cost in self._moves_of(state)[action]:
                    self.budget.spend(EDGE_WORK)
                    words = self.dynamics.state(target)
                    percept = tuple(2 * atom + (not has(words, atom)) for atom in observed)
                    groups.setdefault(percept, defaultdict(float))[target] += prior * chance
                    mean += prior * chance * cost
            seen = {x: (self._odds(groups[x]), sum(groups[x].values())) for x in sorted(groups)}
            self._last = (odds, action), mean, seen
        return self._last[1:]

    def _odds(self, weights: dict[int, float]) -> Odds:
        total = sum(weights.values())
        odds = tuple((state, weights[state] / total) for state in sorted(weights))
        return self._alike.setdefault(tuple((s, round(p, DIGITS)) for s, p in odds), odds)

    def _moves_of(self, state: int) -> dict[int, list[tuple[int, float, float]]]:
        if state not in self._moves:
            space = self.space
            space.expand(state)
            edges = list(zip(map(int, space.targets), space.chances, space.costs, strict=True))
            ends = list(map(int, space.first_edge))
            self._moves[state] = {
                space.action(n): edges[ends[n] : ends[n + 1]] for n in range(space.choice_count)
            }
        return self._moves[state]
