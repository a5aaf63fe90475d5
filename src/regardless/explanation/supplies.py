"""Names the pool or the count that the goal's jobs may exhaust."""

from regardless.core.budget import Allowance
from regardless.core.strategy import ENDLESS
from regardless.explanation.model import Explanation, listing
from regardless.fond.dead_ends.counting.shortage import ShortageRefuter
from regardless.fond.dead_ends.store import DeadEnds
from regardless.task.ground_task import Task
from regardless.task.successors import Dynamics


def short_supply(dead_ends: DeadEnds, work: int) -> Explanation | None:
    """None if counting shows no shortage, or a job for which no amount may be enough."""
    refuter, task = ShortageRefuter(dead_ends), dead_ends.dynamics.task
    with Allowance(dead_ends.dynamics.budget, work):
        refuter.advance(ENDLESS)
    shortage = refuter.shortage
    if shortage is None or not shortage.is_exact:
        return None
    supply, unit = shortage.supply, shortage.supply.resource.unit
    name = _pattern(task, supply.pool[0])
    total = sum(need for _, need in shortage.needs)
    needed, had = _figure(total, unit), _figure(supply.amount, unit)
    limit = f"the start has only {had}"
    if supply.resource.givers:
        giver = task.schemas[task.actions[min(supply.resource.givers)].schema]
        limit = f"there are at most {had} before it is too late for {giver}"
    elif sources := [
        x for x in dict.fromkeys(_pattern(task, x) for x in supply.sources) if x != name
    ]:
        limit += f", counting {listing(sources)}"
    summary = f"{name} runs out: the goal may need {needed}, and {limit}."
    goals: dict[int, list[str]] = {}
    for literals, need in shortage.needs:
        goals.setdefault(need, []).append(_job_name(dead_ends.dynamics, literals))
    details = [
        f"  {'Each of ' * (len(names) > 1)}{listing(names, most=4)} may take {_figure(need, unit)}."
        for need, names in sorted(goals.items(), reverse=True)
        if need
    ]
    return Explanation("shortage", summary, tuple(details), facts=(name,))


def _figure(weight: int, unit: int) -> str:
    return f"{weight / unit:,.12g}"


def _pattern(task: Task, literal: int) -> str:
    predicate, *things = task.atoms[literal >> 1]
    name = f"({task.predicates[predicate]}{' ...' * bool(things)})"
    return f"(not {name})" if literal & 1 else name


def _job_name(dynamics: Dynamics, literals: list[int]) -> str:
    """A disjunction has no name, and goes by its first case."""
    task, derived = dynamics.task, dynamics.derived
    named = [task.literal_name(literal) for literal in literals if len(task.atoms[literal >> 1])]
    if named:
        return " with ".join(named)
    case = derived.rules[derived.rules_of[literals[0] >> 1][0]].body
    return f"(or {_job_name(dynamics, list(case))} ...)"
