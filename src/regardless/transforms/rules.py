"""Constraints and goals over time, as an ordinary task whose state holds their monitor."""

from regardless.core.budget import Budget
from regardless.model.syntax import Formula, Model
from regardless.objective import Objective
from regardless.plan.model import Plan
from regardless.temporal.foresight import with_foresight
from regardless.temporal.merging import with_merged_memory
from regardless.temporal.monitor import Monitor
from regardless.temporal.product import all_of, define, monitored
from regardless.transforms.base import Transformed


def transform(model: Model, objective: Objective, budget: Budget) -> Transformed:
    monitor = Monitor(model, budget)
    invariants = [part for demand in monitor.demands for part in demand.invariants]
    goals = [part for demand in monitor.demands for part in demand.goals]
    safe: list[Formula] = []
    if invariants:
        model = with_foresight(model, monitor, may_gamble=objective.guarantee == "best-effort")
        safe.append(define(model, monitor.fresh_name("keeps the rules"), all_of(invariants)))

    def remembering(plan: Plan) -> Plan:
        """With a hidden state, the step that a run has reached is all the memory that it needs."""
        return plan if model.partial else with_merged_memory(plan, monitor)

    return Transformed(monitored(model, monitor, safe, goals), remembering)
