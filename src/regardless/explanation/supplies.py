"""Names the pool or the count that the goal's jobs may exhaust."""

from regardless.core.budget import Allowance
from regardless.core.strategy import ENDLESS
from regardless.engines.drivers.windows import favourable
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.model import Explanation, listing
from regardless.fond.dead_ends.counting.shortage import Shortage, ShortageRefuter
from regardless.fond.dead_ends.counting.supplies import Supply
from regardless.task.bits import holds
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
    total = _figure(sum(need for _, need in shortage.needs), unit)
    subject = "the goals that are due first" if supply.due else "the goal"
    culprits = [name for each in supply.blended or [supply] for name in _stocks(dynamics, each)]
    culprits, name = list(dict.fromkeys(culprits)), _pattern(task, supply.pool)
    fate, had = "run out" if culprits[1:] else "runs out", _figure(supply.amount, unit)
    if supply.blended:
        shares = [
            f"{_figure(x.amount, x.dose())} from {_pattern(task, x.pool)}" for x in supply.blended
        ]
        limit = f" uses of them, and there is enough for only {had}: {listing(shares)}"
    elif culprits != [name]:
        limit = f" of {name}, and there is enough for only {had}"
    else:
        fate, limit = _own_limit(task, supply)
    summary = f"{listing(culprits)} {fate}: {subject} may need {total}{limit}."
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
    return Explanation("shortage", summary, tuple(details), facts=tuple(culprits))


def _stocks(dynamics: Dynamics, supply: Supply) -> list[str]:
    """What the user would add to. A flag, or a pool that starts empty, only passes things on."""
    task, start = dynamics.task, dynamics.state(dynamics.start)
    stocks = [
        literals
        for literals in [supply.pool, *supply.sources]
        if len(literals) > 1 or task.is_threshold(literals[0] >> 1)
        if any(holds(start, x) and supply.resource.weight_of(x) for x in literals)
    ]
    if not stocks or supply.pool in stocks:
        stocks = [supply.pool]
    return [_pattern(task, literals) for literals in stocks]


def _own_limit(task: Task, supply: Supply) -> tuple[str, str]:
    """What becomes of a pool that is itself to blame, and how much of it there is."""
    name, had = _pattern(task, supply.pool), _figure(supply.amount, supply.resource.unit)
    is_number = task.is_threshold(supply.pool[0] >> 1)
    is_rising, limit = is_number and supply.pool[0] & 1, f"the start has only {had}"
    if is_number:  # Its last few units may be of no use to any action.
        limit = f"there is room for only {had}" if is_rising else f"only {had} can be taken"
    if supply.resource.givers:
        giver = task.schemas[task.actions[min(supply.resource.givers)].schema]
        limit = f"there are at most {had} once it is too late to {giver}"
    elif sources := [x for each in supply.sources if (x := _pattern(task, each)) != name]:
        limit += f", counting what comes of {listing(list(dict.fromkeys(sources)))}"
    return "reaches its limit" if is_rising else "runs out", f", and {limit}"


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
