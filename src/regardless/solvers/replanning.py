"""A run that knows its problem, and plans again from wherever the world has left its plan."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from regardless.core.budget import Allowance, Budget
from regardless.errors import BadProblem, GaveUp, InvalidPlan, NoPlan, OffPlan
from regardless.limits import Limits
from regardless.model.numeric import divide
from regardless.model.syntax import Atom, Model
from regardless.objective import Objective
from regardless.plan.conditions import parse
from regardless.plan.model import GIVE_UP, Branch, Guarantee, Memory, Plan
from regardless.plan.running.lookup import AtomLookup, Place, lookup_of
from regardless.plan.running.run import DeadEnd, Run
from regardless.plan.running.situation import Situation
from regardless.plan.running.task import name_of
from regardless.problems.beliefs import BeliefProblem
from regardless.problems.callbacks import as_given, require_callable
from regardless.problems.pddl import PddlProblem
from regardless.problems.python import starting_at
from regardless.solvers.pipeline import solve_within
from regardless.verifier.check import outline_for, verify_plan

if TYPE_CHECKING:
    from regardless.solvers.tracking import Tracker
    from regardless.temporal.monitor import Monitor

CHECK_WORK = 20_000_000
CHECK_WORK_PER_STEP = 200_000
"""Ample for a proof step by step. Where runs must be listed instead, planning again is quicker."""

HIDDEN = (
    "the state is partly hidden, and a percept that the model rules out does not tell what is true "
    "instead. State what you now know as the start of a new problem, and solve that"
)


class ReplanningRun(Run):
    """What `plan.start(problem=...)` gives. `plan` and `problem` are always the present ones.

    replans: how often it has planned again.
    """

    def __init__(
        self,
        plan: Plan,
        problem: Any,
        *observation: Any,
        guarantee: Guarantee | None = None,
        limits: Limits | None = None,
        on_replan: Callable[[OffPlan, Plan], object] | None = None,
    ) -> None:
        if (plan.tests == "literals") != isinstance(problem, PddlProblem):
            raise BadProblem("of this plan and this problem, only one is for a PDDL task")
        if on_replan is not None:
            require_callable(on_replan, "on_replan")
        budget = Budget(limits)  # refuses bad limits now, and not in the middle of a run
        may_fail = plan.guarantee == "best-effort"
        asked = guarantee or ("best-effort" if may_fail else "strong-cyclic")
        self._objective = Objective.of(asked, unfair=plan.unfair)
        self._prefers_strong = guarantee is None and plan.guarantee == "strong"
        self._limits, self._on_replan = limits, on_replan
        self.problem = problem
        self.replans = 0
        self._lasting: list[tuple[str, bool]] = []
        self._last_seen: Any = None
        self._tracker: Tracker | None = None
        if isinstance(problem, PddlProblem):
            plan = copy(plan)
            plan.task = outline_for(problem.model, plan, budget)
            if problem.partial:
                from regardless.solvers import tracking

                self._tracker = tracking.Tracker(problem.model, plan)
            elif problem.model.rules:
                self._lasting = list(_monitor(problem.model, plan, budget).instantiation.lasting)
        elif not observation and plan.tests == "states":
            starts = as_given(problem)[0].starts
            observation = tuple(starts) if len(starts) == 1 else ()
        super().__init__(plan, *observation)

    def _advance(self, observation: Any) -> None:
        lookup, place = lookup_of(self.plan), self._place._replace(step=self.step)
        seen = lookup.read(place, observation)
        self._require_lasting(seen)
        try:
            self._go(self._follow(place, seen))
        except OffPlan as surprise:
            self._plan_again(observation, seen, surprise)
        self._last_seen = seen

    def _require_lasting(self, seen: Situation) -> None:
        """Rules keep no memory of a fact that no action undoes, so its past would be lost."""
        for text, value in () if self._last_seen is None else self._lasting:
            if self._last_seen.holds(atom := parse(text)) == value != seen.holds(atom):
                cause = f"{text} became {str(not value).lower()}, which no action makes it"
                raise OffPlan(f"{cause}. The run cannot plan again, since a rule relies on that")

    def _follow(self, place: Place, seen: Any) -> Place:
        """Raises OffPlan, too, where a new plan would be better than going on with this one."""
        lookup = lookup_of(self.plan)
        if not isinstance(lookup, AtomLookup):
            try:
                return lookup.follow(place, seen)
            except OffPlan:
                if not lookup.covers(seen):
                    raise
                return lookup.follow(Place(), seen)
        following = lookup.follow(place, seen)
        if self._tracker is not None and place.step is not None:
            self._tracker.observe(place.step, seen)
        if following.step is None or _is_hidden(self.problem):
            return following
        is_surprise = place.step is None or following.has_rejoined or seen.revised != place.revised
        if following.step == GIVE_UP and (is_surprise or seen.revised):
            raise OffPlan("the plan gives up here, but the world is not as it foresaw")
        if following.step != GIVE_UP and is_surprise:
            self._check(following.step, seen)
        return following

    def _check(self, step: int, seen: Situation) -> None:
        """Raises OffPlan unless the plan is proved to keep its guarantee from here."""
        budget = Budget(self._limits)
        model, memory = _model_from(self.problem.model, self.plan, seen, budget)
        if memory is None:
            return
        resumed = copy(self.plan)
        resumed.entry, resumed.memory = (Branch((), step),), memory
        with Allowance(budget, CHECK_WORK + CHECK_WORK_PER_STEP * len(resumed.steps)):
            try:
                verify_plan(model, resumed, budget, figures_work=0)
            except InvalidPlan as fault:
                raise OffPlan(f"the plan no longer holds from this state: {fault}") from None
            return
        raise OffPlan("the plan could not be proved to hold from this state")

    def _plan_again(self, observation: Any, seen: Any, surprise: OffPlan) -> None:
        budget = Budget(self._limits)
        problem = self._problem_from(observation, seen, surprise, budget)
        try:
            plan = self._solve(problem, budget)
        except NoPlan as proof:
            if self._objective.guarantee == "best-effort":
                return self._go(Place(GIVE_UP))
            dead_end = DeadEnd(f"{surprise}. From this state: {proof}", proof.stats)
            dead_end.explainer = proof.explainer
            raise dead_end from None
        first = plan.start()
        self.problem, self.plan, self.replans = problem, plan, self.replans + 1
        self._go(first._place)
        if self._on_replan is not None:
            self._on_replan(surprise, plan)
        return None

    def _problem_from(self, observation: Any, seen: Any, surprise: OffPlan, budget: Budget) -> Any:
        refusal = f"{surprise}. The run cannot plan again, since"
        if _is_hidden(self.problem):
            raise OffPlan(f"{refusal} {HIDDEN}") from None
        if not isinstance(self.problem, PddlProblem):
            return starting_at(self.problem, observation)
        model, memory = _model_from(self.problem.model, self.plan, seen, budget)
        if memory is None:
            raise OffPlan(f"{refusal} its memory does not tell how far the rules are met") from None
        moved = object.__new__(PddlProblem)
        vars(moved).update(vars(self.problem), model=model)
        return moved

    def _solve(self, problem: Any, budget: Budget) -> Plan:
        """A plan does not say which guarantee was asked for, so a strong one is kept if it can."""
        plan = solve_within(problem, self._objective, budget)
        if self._prefers_strong and plan.guarantee != "strong":
            with suppress(NoPlan, GaveUp):
                return solve_within(problem, self._objective._replace(guarantee="strong"), budget)
        return plan


def _is_hidden(problem: Any) -> bool:
    is_partial = isinstance(problem, PddlProblem) and problem.partial
    return is_partial or isinstance(problem, BeliefProblem)


def _model_from(
    original: Model, plan: Plan, seen: Situation, budget: Budget
) -> tuple[Model, tuple[Memory, ...] | None]:
    """The task from this point of a run, and the memory that a plan for it keeps.

    That is None if the run's own memory is not that of the rules' monitor, and so cannot set it.
    """
    model = copy(original)
    model.uncertain, model.constraints, model.exactly_one, model.draws = [], [], [], []
    true = {atom for atom, value in seen.revised.items() if value is True}
    true |= (seen.task.static_atoms - seen.revised.keys()) | seen.atoms
    true.difference_update(name for name, _ in plan.memory)
    model.facts = [Atom(*_split(atom)) for atom in sorted(true)]
    static = {name: value for name, value in seen.revised.items() if isinstance(value, Fraction)}
    model.values = original.values | {_split(name): float(static[name]) for name in static}
    model.numbers = dict(original.numbers)
    needed = [name for name in sorted(seen.task.defined) if name_of(name) in model.read]
    for name in [*needed, *seen.numbers, *static]:
        value = seen.value(parse(name))
        assert value is not None
        model.numbers[name] = divide(value.numerator, value.denominator)
    if not model.rules:
        return model, None if plan.memory else ()
    monitor = _monitor(model, plan, budget)
    if monitor.memory() != plan.memory:
        return model, None
    bits = monitor.bits.values()
    model.recalled = [bit.present for bit in bits if f"({bit.earlier})" in seen.atoms]
    return model, _monitor(model, plan, budget).memory()


def _monitor(model: Model, plan: Plan, budget: Budget) -> "Monitor":
    from regardless.temporal.monitor import Monitor

    return Monitor(model, budget, memory=plan.memory)


def _split(phrase: str) -> tuple[str, tuple[str, ...]]:
    name, *objects = phrase[1:-1].split()
    return name, tuple(objects)
