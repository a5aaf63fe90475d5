"""The figures of a plan for a PDDL task: exact if its runs can be listed, and else sampled."""

from typing import Final, final

from librt.vecs import append, vec

from regardless.core.budget import Allowance
from regardless.core.markov import Chain
from regardless.model import syntax
from regardless.plan.model import GIVE_UP
from regardless.plan.outline import _Writer
from regardless.verifier.controller import STOP, Controller, Fork
from regardless.verifier.odds.figures import Figures, figures_of
from regardless.verifier.odds.liveness import Liveness
from regardless.verifier.odds.nature import Lottery, Odometer, Opening, Picker
from regardless.verifier.odds.tally import Tally
from regardless.verifier.semantics.soft_goals import SoftGoals
from regardless.verifier.semantics.terms import Condition
from regardless.verifier.semantics.world import State, World

OUTCOME_WORK: Final = 1000
"""What one outcome counts for in the budget, beside the work that the world itself counts."""

STEP_WORK: Final = 8 * OUTCOME_WORK
"""For each step of the plan, on top of the work allowed: enough where the steps fix the odds."""

FEWEST_RUNS: Final = 20
MOST_RUNS: Final = 10_000
"""A sample of this many has a standard error of about 1 percent."""

OVERTIME: Final = 20
"""How many times its allowance a sample may take to reach the fewest runs."""

MOST_OVERTIME: Final = 300_000_000
"""About a second. Figures must not take longer than a large plan did."""


def runs_of(controller: Controller, work: int, *, gives_up: bool) -> "Runs | None":
    """None if even to set them up would take too long."""
    work += STEP_WORK * len(controller.actions) + MOST_OVERTIME
    with Allowance(controller.instance.budget, work):
        return Runs(controller, gives_up)
    return None


def weigh(runs: "Runs", work: int) -> Figures:
    """Listing and sampling each get about this much work, beside a little for each step."""
    work += STEP_WORK * len(runs.controller.actions)
    with Allowance(runs.budget, work):
        return runs.listed()
    return runs.sampled(work)


@final
class Runs:
    """Moves between nodes: a step, or an end, with the atoms of the state that are live there."""

    def __init__(self, controller: Controller, gives_up: bool) -> None:
        self.controller = controller
        self.gives_up = gives_up
        self.budget = controller.instance.budget
        self.world = World(controller.instance)
        self.unreached = _goal_branches(controller)
        self.soft_goals = SoftGoals(controller.instance)
        self.liveness = Liveness(controller, [*self.unreached, *self.soft_goals.all_conditions()])
        self.opening = Opening(controller.instance, self.liveness.at_start)

    def restart(self) -> None:
        """After a search that may have been cut off half way."""
        self.world = World(self.controller.instance)

    def listed(self) -> Figures:
        nature = Odometer()
        numbers: dict[tuple[int, State], int] = {}
        nodes: list[tuple[int, State]] = []
        starts: dict[int, float] = {}
        while True:
            number = _number(self.enter(nature), numbers, nodes)
            starts[number] = starts.get(number, 0.0) + nature.chance
            if not nature.turn():
                break
        chain, costs = Chain(self.budget), vec[float]()
        tally = Tally(self.soft_goals)
        while len(costs) < len(nodes):
            step, state = nodes[len(costs)]
            mean = tally.stop(len(costs), self.world, state) if step == STOP else 0.0
            while step >= 0:
                node, cost = self.move(step, state, nature)
                target = _number(node, numbers, nodes)
                chain.add_edge(target, nature.chance)
                mean += nature.chance * cost
                if not nature.turn():
                    break
            chain.end_node()
            costs = append(costs, mean)
        wins = vec[float]([float(step == STOP) for step, _ in nodes]) if self.gives_up else None
        figures = figures_of(chain, costs, starts, wins)
        tally.note_listed(figures, chain, len(nodes), starts)
        return self._annotated(figures, nature)

    def sampled(self, work: int) -> Figures:
        """A figure is unknown if even a few runs are too long to follow."""
        self.restart()
        nature, began = Lottery(), self.budget.work
        runs, wins, total, tally = 0, 0, 0.0, Tally(self.soft_goals)
        with Allowance(self.budget, min(OVERTIME * work, work + MOST_OVERTIME)):
            while runs < FEWEST_RUNS or (runs < MOST_RUNS and self.budget.work - began < work):
                (step, state), paid = self.enter(nature), 0.0
                while step >= 0:
                    (step, state), cost = self.move(step, state, nature)
                    paid += cost
                paid += tally.stop(runs, self.world, state) if step == STOP else 0.0
                runs, wins, total = runs + 1, wins + int(step == STOP), total + paid
        if runs < FEWEST_RUNS:
            return Figures(None if self.gives_up else 1.0, None)
        # A plan that may give up is not certain, though every run of a sample may win.
        chance = min(wins / runs, runs / (runs + 1)) if self.gives_up else 1.0
        figures = Figures(chance, None if self.gives_up else total / runs)
        figures.is_estimate = True
        tally.note_sampled(figures, runs)
        return self._annotated(figures, nature)

    def enter(self, nature: Picker) -> tuple[int, State]:
        return self._follow(self.controller.entry, self.opening.start(nature))

    def move(self, step: int, state: State, nature: Picker) -> tuple[tuple[int, State], float]:
        nature.footprint, nature.live = self.liveness.footprints[step], self.liveness.after[step]
        after, cost = self.world.outcome(self.controller.actions[step], state, nature.at_choice)
        self.budget.spend(40 * (nature.footprint.size + len(after)))
        return self._follow(self.controller.forks[step], after), cost

    def _follow(self, fork: Fork, state: State) -> tuple[int, State]:
        self.budget.spend(OUTCOME_WORK)
        branch = self.world.first_match(fork.tests[:-1], state)
        step = fork.targets[branch] if branch >= 0 else fork.targets[-1]
        if step == STOP:
            for met in [each for each in self.unreached if self.world.holds(each, state)]:
                del self.unreached[met]
        return step, frozenset() if step == GIVE_UP else self.liveness.project(state, step)

    def _annotated(self, figures: Figures, nature: Picker) -> Figures:
        figures.assumes_even_odds = nature.assumes_even_odds
        figures.unreached = tuple(self.unreached.values())
        return figures


def _number(
    node: tuple[int, State], numbers: dict[tuple[int, State], int], nodes: list[tuple[int, State]]
) -> int:
    number = numbers.setdefault(node, len(nodes))
    if number == len(nodes):
        nodes.append(node)
    return number


def _goal_branches(controller: Controller) -> dict[Condition, str]:
    """The parts of each `or` that the goal asks for outright. An implication is no such choice."""
    instance = controller.instance
    branches: dict[Condition, str] = {}
    waiting = [instance.model.goal]
    while waiting:
        formula = waiting.pop()
        if isinstance(formula, syntax.Junction):
            if formula.every:
                waiting.extend(formula.parts[::-1])
            elif len(formula.parts) > 1 and not isinstance(formula.parts[0], syntax.Not):
                for part in formula.parts:
                    condition = Condition(
                        every=True, literals=[], parts=[instance.condition(part, {}, value=True)]
                    )
                    text = _Writer(instance.model).conjuncts(part, [])
                    branches[condition] = text[0] if len(text) == 1 else f"(and {' '.join(text)})"
    return branches
