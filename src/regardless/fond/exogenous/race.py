"""Lets the planner on the abstract task run ahead of the portfolio on the real one."""

from typing import Final

from regardless.core.strategy import OneSided, Scheduler, Share, Status
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.exogenous.abstraction import Abstraction
from regardless.fond.exogenous.refinement import Refinement
from regardless.fond.exogenous.variables import Variable
from regardless.fond.portfolio import Portfolio
from regardless.fond.strategies.partial_states import PartialStateSearch
from regardless.fond.tuning import MINOR, TURN
from regardless.plan.model import Plan
from regardless.task.successors import Dynamics

NAME: Final = "one variable at a time"
LEAD: Final = 100
"""The turns that the abstract task has to itself where one real step can take far longer."""
PATIENCE: Final = 2000
"""Relaxed explorations, on top of the lead, after which it ends if it has no new step or nogood."""


def plan_by_looking(
    portfolio: Portfolio, variables: list[Variable], *, is_wide: bool
) -> Plan | None:
    """None if that fails, or if the portfolio decides first. The portfolio can then go on."""
    real = portfolio.dead_ends.dynamics
    abstraction = Abstraction(real, portfolio.dead_ends.setters, variables)
    dynamics = Dynamics(abstraction.task, real.budget)
    search = PartialStateSearch(DeadEnds(dynamics, [*portfolio.dead_ends.unfair, True]))
    weight, after = (MINOR, LEAD) if is_wide else (1.0, 0)
    shares = [
        Share(NAME, lambda _: OneSided(search, Status.SOLVED)),
        Share("portfolio", lambda _: portfolio.scheduler, weight, after),
    ]
    scheduler = Scheduler(shares, None, real.budget, TURN)
    patience = LEAD * TURN + PATIENCE * search.dead_ends.relaxation.graph.size()
    headway, deadline = -1, 0
    while scheduler.winner is None and search.status is Status.UNDECIDED:
        if (count := search.dead_ends.nogood_count + len(search.controller.steps.all)) > headway:
            headway, deadline = count, search.spent + patience
        elif search.spent > deadline:
            break
        scheduler.advance(TURN)
    if search.status is not Status.SOLVED:
        return None
    real.budget.strategy = NAME
    return Refinement(search.controller, abstraction, real).plan()
