"""A request about a lifted model: transformed, grounded once, and its plans mapped back."""

from functools import cached_property
from typing import TYPE_CHECKING

from regardless.core.budget import Budget
from regardless.engines.requests.request import Request
from regardless.errors import BadProblem, InvalidPlan
from regardless.grounding.grounder import ground
from regardless.model.syntax import Model
from regardless.objective import Objective
from regardless.plan.model import Plan
from regardless.task.ground_task import Task
from regardless.task.successors import Dynamics
from regardless.transforms.chain import transformed
from regardless.verifier.check import THOROUGH, verify_plan

if TYPE_CHECKING:
    from regardless.fond.dead_ends.store import DeadEnds
    from regardless.search.policy import Policy
    from regardless.search.space import Space

FIGURES_WORK = 1_000_000
FIGURES_SHARE = 50
"""Figures that nobody asked for get a millisecond or two, and this part of the work done."""


class PddlRequest(Request):
    """Engines solve `model`. Plans are verified against `original`, of which it is a rewriting."""

    is_model = True

    def __init__(self, original: Model, objective: Objective, budget: Budget) -> None:
        super().__init__(objective, budget)
        if original.partial:
            objective.require_no_odds_aim()
        self.original = original
        self.model, self.restore = transformed(original, objective, budget)
        self._dead_ends: dict[tuple[bool, ...], DeadEnds] = {}
        self._last_certified: tuple[Plan | Policy, Objective, Plan] | None = None

    @cached_property
    def task(self) -> Task:
        task = ground(self.model, self.budget)
        self.budget.phase = "searching"
        return task

    @cached_property
    def dynamics(self) -> Dynamics:
        return Dynamics(self.task, self.budget)

    def distrusted(self) -> list[bool]:
        """For each schema of the task, whether its every outcome must make progress."""
        return [self.objective.distrusts(name) for name in self.task.schemas]

    def dead_ends(self) -> "DeadEnds":
        """What has been learned so far of the states that cannot keep the guarantee."""
        from regardless.fond.dead_ends.store import DeadEnds

        key = tuple(self.distrusted())
        if key not in self._dead_ends:
            self._dead_ends[key] = DeadEnds(self.dynamics, list(key))
        return self._dead_ends[key]

    def forget(self) -> None:
        """Keep only the ground task, after a search was cut off half way."""
        self._dead_ends = {}
        for name in ("dynamics", "space"):
            vars(self).pop(name, None)

    def has_numbers(self) -> bool:
        return self.model.has_numbers

    def has_preferences(self) -> bool:
        return bool(self.original.preferences)

    def is_fully_observable(self) -> bool:
        return not self.model.partial

    def open_space(self) -> "Space":
        from regardless.search.task_space import TaskSpace

        if self.model.partial:
            raise BadProblem("this search needs full observability; use `solve`")
        return TaskSpace(self.dynamics, self.distrusted())

    def certify(self, found: "Plan | Policy") -> Plan:
        """An engine may have verified its answer already, to choose between two."""
        last = self._last_certified
        if last is None or last[0] is not found or last[1] != self.objective:
            self._last_certified = last = found, self.objective, self._verified(found)
        return last[2]

    def _verified(self, found: "Plan | Policy") -> Plan:
        draft = self.restore(found if isinstance(found, Plan) else self._plan_for(found))
        draft.guarantee, draft.unfair = self.objective.guarantee, self.objective.unfair.listed
        work = FIGURES_WORK + self.budget.work // FIGURES_SHARE
        if self.objective.aims_at_odds or self.objective.improve or self.original.preferences:
            work += THOROUGH
        try:
            return verify_plan(self.original, draft, self.budget, work).certified(draft)
        except InvalidPlan as fault:
            raise AssertionError(f"the planner's own plan failed verification: {fault}") from fault

    def _plan_for(self, policy: "Policy") -> Plan:
        """Its steps are fewer and more general than the states. A strong one keeps its cost."""
        from regardless.fond.controller.extraction import extract
        from regardless.fond.dead_ends.store import DeadEnds
        from regardless.fond.from_policy import follow

        # What rules out a guarantee does not rule out a chance.
        is_risky = self.objective.is_best_effort
        dead_ends = DeadEnds(self.dynamics, self.distrusted()) if is_risky else self.dead_ends()
        return extract(follow(policy, dead_ends, self.objective.is_strong))
