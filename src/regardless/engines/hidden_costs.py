"""The least worst case of a Python problem whose costs depend on what is hidden.

A search over beliefs charges each action the most that it may cost, though no one run need pay all
of those. Here each state of a belief carries its *debt*: how much more than the cheapest one the
dearest run to it has paid. An action is charged what they all pay, and stopping the highest debt.
"""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from regardless.engines.requests.python_request import PythonRequest
from regardless.objective import STRONG
from regardless.plan.model import Plan
from regardless.problems.beliefs import Belief, BeliefProblem
from regardless.search.andor.ao_star import Search

Debts = frozenset[tuple[Any, float]]


class _End(Enum):
    STOP = "the last action, and the state after it"


def improve(request: PythonRequest, plan: Plan) -> Iterator[Plan]:
    """`plan` must be the cheapest by the charges of the beliefs."""
    problem, heuristic = request.problem, request.heuristic
    request.budget.phase = "searching for a cheaper plan"
    ledger = _Ledger(problem, most=plan.cost)
    inner = PythonRequest(ledger, STRONG, request.budget)
    if heuristic is not None:
        inner.heuristic = lambda debts: 0 if debts is _End.STOP else heuristic(_belief(debts))
    policy = Search(inner.space, cyclic=False, optimal=True, guided=heuristic is not None).run()
    if policy is None:  # the heuristic has ruled out too much
        return
    actions = {debts: do for debts, do in inner.values(policy).items() if do is not _End.STOP}
    numbers = {debts: number for number, debts in enumerate(actions)}
    nodes = []
    for debts, action in actions.items():
        onward = [after for after in ledger.charges(debts, action) if after in numbers]
        nodes.append((_belief(debts), action, {_belief(x): numbers[x] for x in onward}))
    rival = request.certify(request.plan_over_beliefs(nodes, numbers.get(ledger.initial)))
    if rival.cost < plan.cost:
        yield rival


def _belief(debts: Debts) -> Belief:
    return frozenset(state for state, _ in debts)


class _Ledger:
    """The problem over beliefs with debts. No debt passes `most`, so it stays finite."""

    def __init__(self, problem: BeliefProblem, most: float) -> None:
        self.problem, self.most = problem, most
        self.initial: Debts = frozenset((state, 0.0) for state in problem.initial)

    def is_goal(self, debts: Any) -> bool:
        return debts is _End.STOP

    def actions(self, debts: Debts) -> list[Any]:
        if self.problem.is_goal(belief := _belief(debts)):
            return [_End.STOP]
        return [
            action
            for action in self.problem.actions(belief)
            if all(debt <= self.most for after in self.charges(debts, action) for _, debt in after)
        ]

    def results(self, debts: Debts, action: Any) -> list[Any]:
        return [_End.STOP] if action is _End.STOP else list(self.charges(debts, action))

    def cost(self, debts: Debts, action: Any, after: Debts) -> float:
        if action is _End.STOP:
            return max(debt for _, debt in debts)
        return self.charges(debts, action)[after]

    def charges(self, debts: Debts, action: Any) -> dict[Debts, float]:
        """For each percept the debts that follow, with what every state has paid on the way."""
        paid: dict[Any, float] = {}
        for state, debt in debts:
            for outcome, cost in self.problem.perform(state, action).items():
                paid[outcome] = max(paid.get(outcome, 0.0), debt + cost)
        charges = {}
        for belief in self.problem.results(_belief(debts), action):
            least = min(paid[state] for state in belief)
            charges[frozenset((state, paid[state] - least) for state in belief)] = least
        return charges
