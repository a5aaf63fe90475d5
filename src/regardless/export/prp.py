"""A plan as PRP's readable policy: rules, of which the first that matches wins."""

from collections import deque
from collections.abc import Iterable, Sequence

from regardless.errors import BadProblem
from regardless.plan.conditions import is_literal
from regardless.plan.model import Plan
from regardless.plan.wording import split_literal
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Condition

MOST_CASES = 10_000


def prp_text(instance: Instance, plan: Plan) -> str:
    goals = _cases(instance.goal, "the goal")
    rules = [_rule(map(instance.literal_name, case), "goal", 0) for case in goals]
    distances = distances_to_goal([[goto for _, goto in step.then] for step in plan.steps])
    for step, distance in zip(plan.steps, distances, strict=True):
        instance.budget.spend(1000)
        name, _, arguments = _checked(step.action)[1:-1].partition(" ")
        for case in _cases(_unfolded(instance, step.when or ()), "a step's `when`"):
            instance.budget.spend(100 * len(case))
            rules.append(_rule(map(instance.literal_name, case), f"{name} {arguments}", distance))
    return "Mapping:\n\nPolicy:\n\n" + "".join(rules) + "FSAP:\n"


def call_syntax(atom: str) -> str:
    """ "(road a b)" as "road(a, b)"."""
    name, *arguments = atom[1:-1].split(" ")
    return f"{name}({', '.join(arguments)})"


def distances_to_goal(successors: Sequence[Sequence[int | None]]) -> list[int]:
    """The fewest actions from each node to None."""
    sources: dict[int | None, list[int]] = {}
    for node, targets in enumerate(successors):
        for target in targets:
            sources.setdefault(target, []).append(node)
    distances: dict[int | None, int] = {None: 0}
    queue = deque(distances)
    while queue:
        target = queue.popleft()
        for node in sources.get(target, ()):
            if node not in distances:
                distances[node] = distances[target] + 1
                queue.append(node)
    return [distances.get(node, len(successors)) for node in range(len(successors))]


def _rule(literals: Iterable[str], action: str, distance: int) -> str:
    tests = [
        call_syntax(atom) if value else f"not({call_syntax(atom)})"
        for atom, value in map(split_literal, map(_checked, literals))
    ]
    return f"If holds: {'/'.join(tests)}\nExecute: {action} / SC / d={distance}\n\n"


def _checked(phrase: str) -> str:
    if "/" in phrase or ":" in phrase or "," in phrase:
        raise BadProblem(f"the prp format cannot hold {phrase}: it has no way to quote / : or ,")
    return phrase


def _unfolded(instance: Instance, when: tuple[str, ...]) -> Condition:
    literals = [instance.literal(text) for text in when]
    compound = [x for x in literals if not is_literal(instance.names[x >> 1])]
    plain = [x for x in literals if x not in compound]
    return Condition(every=True, literals=plain, parts=[instance.rule(x >> 1) for x in compound])


def _cases(whole: Condition, subject: str) -> list[list[int]]:
    """As an `or` of conjunctions, since a rule holds only one."""
    cases = [whole.literals] if whole.every else [[literal] for literal in whole.literals]
    for part in (_cases(each, subject) for each in whole.parts):
        if (len(cases) * len(part) if whole.every else len(cases) + len(part)) > MOST_CASES:
            raise BadProblem(
                f"the prp format needs a rule for each case of {subject}, and it has over "
                f"{MOST_CASES:,}; try the python or the pr2 format"
            )
        cases = [some + more for some in cases for more in part] if whole.every else cases + part
    return cases
