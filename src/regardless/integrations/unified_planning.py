"""A OneshotPlanner for unified-planning: classical, numeric and contingent problems."""

import warnings
from contextlib import suppress
from typing import IO, Any

from regardless.core.budget import Budget
from regardless.errors import BadProblem, GaveUp, NoPlan
from regardless.limits import Limits
from regardless.objective import Objective
from regardless.plan.model import Plan
from regardless.plan.text import summary_line
from regardless.solvers.pipeline import solve_within

try:
    from unified_planning.engines import Engine, LogLevel, LogMessage, PlanGenerationResult
    from unified_planning.engines import PlanGenerationResultStatus as Status
    from unified_planning.engines.mixins import OneshotPlannerMixin
    from unified_planning.environment import get_environment
    from unified_planning.model import ProblemKind
except ModuleNotFoundError as error:
    error.add_note('Install the extra: pip install ".[unified-planning]" in a clone of regardless')
    raise

from regardless.integrations.up_plan import convert_plan
from regardless.integrations.up_problem import Translation

NAME = "regardless"
KIND_VERSION = 3
FEATURES = [
    "ACTION_BASED",
    "CONTINGENT",
    "FLAT_TYPING",
    "HIERARCHICAL_TYPING",
    "NEGATIVE_CONDITIONS",
    "DISJUNCTIVE_CONDITIONS",
    "EQUALITIES",
    "EXISTENTIAL_CONDITIONS",
    "UNIVERSAL_CONDITIONS",
    "CONDITIONAL_EFFECTS",
    "FORALL_EFFECTS",
    "STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS",
    "FLUENTS_IN_BOOLEAN_ASSIGNMENTS",
    "SIMPLE_NUMERIC_PLANNING",
    "GENERAL_NUMERIC_PLANNING",
    "INT_FLUENTS",
    "REAL_FLUENTS",
    "BOUNDED_TYPES",
    "INCREASE_EFFECTS",
    "DECREASE_EFFECTS",
    "STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS",
    "FLUENTS_IN_NUMERIC_ASSIGNMENTS",
    "TRAJECTORY_CONSTRAINTS",
    "STATE_INVARIANTS",
    "PLAN_LENGTH",
    "ACTIONS_COST",
    "STATIC_FLUENTS_IN_ACTIONS_COST",
    "INT_NUMBERS_IN_ACTIONS_COST",
    "REAL_NUMBERS_IN_ACTIONS_COST",
    "UNDEFINED_INITIAL_NUMERIC",
    "UNDEFINED_INITIAL_SYMBOLIC",
]
LIMITS = {"seconds": Status.TIMEOUT, "numbers": Status.UNSOLVABLE_INCOMPLETELY}


def register(environment: Any = None) -> None:
    """Make `OneshotPlanner(name="regardless")` work, in the global environment by default."""
    factory = get_environment(environment).factory
    if NAME not in factory.engines:
        factory.add_engine(NAME, __name__, RegardlessEngine.__name__)


class RegardlessEngine(Engine, OneshotPlannerMixin):  # type: ignore[misc]
    """Its `params` are `optimal`, for the least worst-case cost, and `memory_mb`."""

    def __init__(self, optimal: bool = False, memory_mb: float | None = None) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        self.optimal = optimal
        self.memory_mb = memory_mb

    @property
    def name(self) -> str:
        return NAME

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(FEATURES, version=KIND_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= RegardlessEngine.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True

    def _solve(
        self,
        problem: Any,
        heuristic: Any = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
    ) -> Any:
        if heuristic is not None:
            warnings.warn("regardless uses its own heuristics, and ignores this one", stacklevel=3)
        budget = Budget(Limits(seconds=timeout, memory_mb=self.memory_mb))
        optimal = self.optimal or self.optimality_metric_required
        converted, level = None, LogLevel.INFO
        try:
            # Asked for by name, an engine is also given problems that it does not support.
            if others := sorted(problem.kind.features - set(FEATURES)):
                raise BadProblem(f"regardless does not support {', '.join(others)}")
            translation = Translation(problem, budget)
            plan = _plan_for(translation, Objective.of("strong", optimal))
            converted, message = convert_plan(translation, plan), summary_line(plan)
            status = Status.SOLVED_OPTIMALLY if optimal else Status.SOLVED_SATISFICING
        except NoPlan:
            status, message = Status.UNSOLVABLE_PROVEN, "It is proved that there is no plan."
        except GaveUp as error:
            status = LIMITS.get(error.limit, Status.MEMOUT)
            message = str(error)
        except BadProblem as error:
            status, message, level = Status.UNSUPPORTED_PROBLEM, str(error), LogLevel.ERROR
        if output_stream is not None:
            print(message, file=output_stream)
        stats = budget.stats()
        metrics = {"engine_internal_time": str(stats.seconds), "expanded": str(stats.expanded)}
        return PlanGenerationResult(status, converted, NAME, metrics, [LogMessage(level, message)])


def _plan_for(translation: Translation, objective: Objective) -> Plan:
    """A plan that takes the doubtful fluents for uncertain is right however they were meant.

    That there is none, or none cheaper, is said only if it holds for the other meaning too.
    """
    budget, plan = translation.budget, None
    with suppress(NoPlan):
        plan = solve_within(translation.task, objective, budget)
    doubtful = translation.start.doubtful
    if doubtful and (plan is None or objective.optimal):
        rival = None
        with suppress(NoPlan, BadProblem):  # the constraints on the start may rule it out
            trusting = Translation(translation.problem, budget, trusts_defaults=True)
            rival = solve_within(trusting.task, objective, budget)
        if rival is not None and (plan is None or rival.cost < plan.cost):
            raise BadProblem(
                f"the answer depends on whether the hidden {doubtful[0]} is known. Its "
                "value is its default, which `set_initial_value` and reading `initial_values` "
                "both make explicit. Declare the fluent without a default"
            )
    if plan is None:
        raise NoPlan("there is no plan", budget.stats())
    return plan
