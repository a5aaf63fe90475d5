"""Names the pool or the count that the goal's jobs may exhaust."""

from regardless.core.budget import Allowance
from regardless.core.strategy import ENDLESS
from regardless.engines.drivers.windows import favourable
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.model import Explanation, listing
from regardless.fond.dead_ends.counting.shortage import Shortage, ShortageRefuter
from regardless.task.ground_task import Task
from regardless.task.successors import Dynamics


def short_supply(request: PddlRequest, work: int) -> Explanation | None:
    """None if counting shows no shortage, or a job for which no amount may be enough."""
    with Allowance(request.budget, work):
        for version in favourable(request):
            refuter = ShortageRefuter(version.dead_ends())
            refuter.advance(ENDLESS)
            if (shortage := refuter.shortage) is not None:
                return _told(version.dynamics, shortage) if shortage.is_exact else None
    return None


def _told(dynamics: Dynamics, shortage: Shortage) -> Explanation:
    task, supply, unit = dynamics.task, shortage.supply, shortage.supply.resource.unit
    name, had = _pattern(task, supply.pool), _figure(supply.amount, unit)
    is_number = task.atoms[supply.pool[0] >> 1][0] in task.thresholds
    is_rising, limit = is_number and supply.pool[0] & 1, f"the start has only {had}"
    if is_number:  # Its last few units may be of no use to any action.
        limit = f"there is room for only {had}" if is_rising else f"only {had} can be taken"
    if supply.resource.givers:
        giver = task.schemas[task.actions[min(supply.resource.givers)].schema]
        limit = f"there are at most {had} once it is too late to {giver}"
    elif sources := [x for each in supply.sources if (x := _pattern(task, each)) != name]:
        limit += f", counting what comes of {listing(list(dict.fromkeys(sources)))}"
    total = _figure(sum(need for _, need in shortage.needs), unit)
    fate = "reaches its limit" if is_rising else "runs out"
    subject = "the goals that are due first" if supply.due else "the goal"
    summary = f"{name} {fate}: {subject} may need {total}, and {limit}."
    goals: dict[int, list[str]] = {}
    for literals, need in shortage.needs:
        goals.setdefault(need, []).append(_job_name(dynamics, literals))
    details = [
        f"  {'Each of ' * (len(names) > 1)}{listing(names, most=4)} may take {_figure(need, unit)}."
        for need, names in sorted(goals.items(), reverse=True)
        if need
    ]
    if supply.is_part and name.count("..."):
        members = list(dict.fromkeys(_pattern(task, [literal]) for literal in supply.pool))
        summary = f"{summary[:-1]} of those that will do."
        details.append(f"  Those that will do are {listing(members, most=4)}.")
    return Explanation("shortage", summary, tuple(details), facts=(name,))


def _figure(weight: int, unit: int) -> str:
    return f"{weight / unit:,.12g}"


def _pattern(task: Task, literals: list[int]) -> str:
    """With the arguments that they all have."""
    predicate = task.atoms[literals[0] >> 1][0]
    columns = [set(each) for each in zip(*[task.atoms[x >> 1][1:] for x in literals], strict=False)]
    words = [task.objects[min(each)] if len(each) == 1 else "..." for each in columns]
    name = f"({' '.join([task.predicates[predicate], *words])})".replace("... ...", "...")
    return f"(not {name})" if literals[0] & 1 and predicate not in task.thresholds else name


def _job_name(dynamics: Dynamics, literals: list[int]) -> str:
    """A disjunction has no name, and goes by its first case."""
    task, derived = dynamics.task, dynamics.derived
    named = [task.literal_name(literal) for literal in literals if len(task.atoms[literal >> 1])]
    if named:
        return " with ".join(named)
    case = derived.rules[derived.rules_of[literals[0] >> 1][0]].body
    return f"(or {_job_name(dynamics, list(case))} ...)"
