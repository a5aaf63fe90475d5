"""Random runs of a plan, with their summary, and its worst run."""

from functools import partial
from itertools import pairwise
from math import inf
from random import Random
from typing import Any, NamedTuple

from regardless.core.budget import Budget
from regardless.limits import Limits
from regardless.plan.model import Plan
from regardless.plan.wording import count, show
from regardless.problems.callbacks import require_count
from regardless.simulation.runner import Runner
from regardless.simulation.stages import some_starts
from regardless.simulation.worst import worst_choices
from regardless.solvers.verify import verify_claims

MOST_SHOWN = 40

LEAST_PATIENCE = 10_000
PATIENCE_PER_STEP = 20
"""Actions before a run is cut off: enough for a long plan whose every step may be retried."""


class Trace(NamedTuple):
    """One run: its start if that was hidden, each action with what came of it, and its cost."""

    start: str
    events: list[tuple[Any, str]]
    cost: float
    reached_goal: bool
    gave_up: bool = False

    def __str__(self) -> str:
        lines = [f"{n:3}. {show(do)} -> {then}" for n, (do, then) in enumerate(self.events, 1)]
        if len(lines) > MOST_SHOWN:
            half = MOST_SHOWN // 2
            lines[half:-half] = [f"     ... {count(len(lines) - MOST_SHOWN, 'more action')} ..."]
        start = [f"     start: {self.start}"] if self.start else []
        end = "goal" if self.reached_goal else "gave up" if self.gave_up else "(cut off)"
        return "\n".join([*start, *lines, f"     {end}"])


class Simulation(NamedTuple):
    """What `simulate` saw.

    lengths, costs: the number of actions, and the cost, of each run that reached the goal.
    cut_off: how many runs of a cyclic plan were still going after `max_actions`.
    worst: the worst run of a strong plan. For a cyclic one, a run that meets each setback once.
    plan: the plan, with the guarantee that was verified.
    gave_up: how many runs of a best-effort plan ended where no run reaches the goal.
    """

    seed: int
    lengths: list[int]
    costs: list[float]
    cut_off: int
    max_actions: int
    worst: Trace
    plan: Plan
    gave_up: int = 0

    def __str__(self) -> str:
        runs, plan, worst = len(self.lengths) + self.cut_off + self.gave_up, self.plan, self.worst
        lines = [
            f"{len(self.lengths):,} of {count(runs, 'run')} reached the goal (seed {self.seed})."
        ]
        if self.gave_up:
            lines.append(f"{self.gave_up:,} gave up, where no run reaches the goal any more.")
        if self.cut_off:
            limit = count(self.max_actions, "action")
            lines.append(
                f"{self.cut_off:,} cut off after {limit}, still retrying. They would end in time."
            )
        if self.lengths:
            lines.append(f"Actions: {_spread(self.lengths)}")
        if self.costs != self.lengths:
            lines.append(f"Cost:    {_spread(self.costs)}")
        size = count(len(worst.events), "action")
        size += "" if worst.cost == len(worst.events) else f", cost {worst.cost:,.10g}"
        if worst.gave_up:
            title = f"A run that gives up ({size}):"
        elif plan.guarantee == "best-effort":
            title = f"A run that meets each setback once ({size}):"
        elif plan.cost == inf:
            title = f"The plan loops, so it has no worst case. With each setback once ({size}):"
        elif worst.cost == plan.cost:
            title = f"A worst-case run ({size}):"
        else:
            title = f"The worst run found ({size}; none can cost more than {plan.cost:,.10g}):"
        return "\n".join([*lines, "", title, str(worst)])


def simulate(
    problem: Any,
    plan: Plan,
    runs: int = 100,
    seed: int = 0,
    *,
    max_actions: int | None = None,
    limits: Limits | None = None,
) -> Simulation:
    """Verify the plan, then run it by the stated odds. Any other choice, or start, is even.

    A plan that fails raises InvalidPlan. The same seed gives the same runs.

    >>> import regardless as rg
    >>> world = rg.worlds.erratic_vacuum()
    >>> len(simulate(world, rg.strong(world), runs=10).worst.events)
    3
    """
    runs = require_count(runs, "runs", least=1)
    if max_actions is not None:
        max_actions = require_count(max_actions, "max_actions", least=1)
    budget = Budget(limits)
    plan = verify_claims(problem, plan, budget)
    try:
        return simulate_verified(problem, plan, runs, seed, max_actions, budget)
    except MemoryError:
        raise budget.out_of_memory() from None


def simulate_verified(
    problem: Any, plan: Plan, runs: int, seed: int, max_actions: int | None, budget: Budget
) -> Simulation:
    budget.phase = "simulating"
    runner, rng = Runner(problem, plan, budget), Random(seed)
    most = max_actions or max(LEAST_PATIENCE, PATIENCE_PER_STEP * len(plan.steps))
    most = most if plan.worst_case == inf else int(plan.worst_case)
    lengths, costs, gave_up = [], [], 0
    for _ in range(runs):
        budget.spend(100)
        played = runner.play(runner.stage.draw_start(rng), partial(runner.draw, rng), most)
        gave_up += played.end.run.gave_up
        if played.end.run.done:
            lengths.append(len(played.before))
            costs.append(played.cost)
    worst = _worst_trace(runner, most)
    cut_off = runs - len(lengths) - gave_up
    return Simulation(seed, lengths, costs, cut_off, most, worst, plan, gave_up)


def _worst_trace(runner: Runner, most: int) -> Trace:
    stage, chooser = runner.stage, worst_choices(runner)
    tried = (runner.play(start, chooser(), most) for start in some_starts(stage))
    end, before, cost = max(tried, key=lambda run: (run.end.run.gave_up, run.cost, len(run.before)))
    way = [*before, end]
    events = [
        (at.action, stage.outcome_text(at.action, at.state, to.state)) for at, to in pairwise(way)
    ]
    return Trace(stage.start_text(way[0].state), events, cost, end.run.done, end.run.gave_up)


def _spread(values: list[Any]) -> str:
    mean = sum(values) / len(values)
    return f"least {min(values):,.10g}, mean {mean:,.1f}, most {max(values):,.10g}"
