"""Nature at its most spiteful."""

from collections.abc import Callable
from math import inf
from typing import Any

from regardless.plan.model import Plan, is_step
from regardless.simulation.runner import Chooser, Position, Runner
from regardless.simulation.stages import Outcome, some_starts
from regardless.verifier.graph import finishing_order, longest

MOST_NODES = 30_000
"""Past this many pairs of a step and a state, only the plan's steps are told apart."""


def worst_choices(runner: Runner) -> Callable[[], Chooser]:
    """Makes a chooser for each run, which picks the outcome that leaves the most to pay.

    In a cyclic plan it picks a setback only once, and from then on the quickest way out. It makes
    a best-effort plan give up if it can.
    """
    stage, graph = runner.stage, _RunGraph(runner, by_state=True)
    if not graph.is_complete:
        graph = _RunGraph(runner, by_state=False)
    is_strong = runner.plan.cost < inf
    order = finishing_order(graph.successors, [is_strong] * len(graph.successors), runner.budget)
    if is_strong:
        heights = longest(graph.successors, graph.costs, order)
    else:
        heights = [inf] * len(graph.successors)
        for node in order:
            heights[node] = 1 + min((heights[n] for n in graph.successors[node]), default=-1)

    def chooser() -> Chooser:
        taken: set[tuple[int | None, int | None]] = set()

        def choose(at: Position) -> Outcome:
            options = []
            for index, (after, cost) in enumerate(outcomes := stage.outcomes(at.action, at.state)):
                following = runner.advanced(at, after)
                if following.run.gave_up:
                    return after, cost
                node = graph.numbers.get(graph.key(following), 0)
                options.append((heights[node] + cost * is_strong, -index, following.step))
            fresh = [option for option in options if (at.step, option[2]) not in taken]
            _, index, target = max(fresh) if fresh else min(options)
            taken.add((at.step, target))
            return outcomes[-index]

        return choose

    return chooser


class _RunGraph:
    """The plan's runs. Node 0 is the end. The rest are steps, each with a state if `by_state`."""

    def __init__(self, runner: Runner, *, by_state: bool) -> None:
        stage = runner.stage
        self.by_state = by_state
        self.numbers: dict[Any, int] = {None: 0}
        self.successors: list[list[int]] = [[]]
        self.costs: list[list[float]] = [[]]
        self.found: list[Position] = []
        for start in some_starts(stage):
            self._number(runner.begun(start))
        for at in self.found:
            if by_state and len(self.found) > MOST_NODES:
                break
            outcomes = stage.outcomes(at.action, at.state)
            targets = [self._number(runner.advanced(at, after)) for after, _ in outcomes]
            self.successors.append(targets)
            self.costs.append([cost for _, cost in outcomes])
        self.is_complete = len(self.successors) == len(self.numbers)
        if not by_state:
            self._add_unseen_branches(runner.plan)

    def key(self, at: Position) -> Any:
        return (at.step, at.memory, at.state) if self.by_state and at.step is not None else at.step

    def _number(self, at: Position) -> int:
        key = self.key(at)
        if key not in self.numbers:
            self.numbers[key] = len(self.numbers)
            self.found.append(at)
        return self.numbers[key]

    def _add_unseen_branches(self, plan: Plan) -> None:
        """One state stood for each step, and others may take other branches."""
        for step in range(len(plan.steps)):
            if self.numbers.setdefault(step, len(self.numbers)) == len(self.successors):
                self.successors.append([])
                self.costs.append([])
        for step, (_, _, then) in enumerate(plan.steps):
            targets, costs = self.successors[self.numbers[step]], self.costs[self.numbers[step]]
            ends = {self.numbers[goto] if is_step(goto) else 0 for _, goto in then}
            unseen = sorted(ends - set(targets))
            targets += unseen
            costs += [max(costs, default=1.0)] * len(unseen)
