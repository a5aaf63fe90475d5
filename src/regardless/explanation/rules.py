"""Which rules over time stand in the way: the fewest that leave the task without a plan."""

from collections.abc import Callable, Iterator
from copy import copy

from regardless.core.subsets import fewest
from regardless.engines.decide import decide
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.errors import InvalidPlan
from regardless.explanation.model import Explanation, listing
from regardless.model.syntax import Formula, Junction, Rule
from regardless.model.temporal import plain_part, waypoints
from regardless.verifier.check import verify_plan

LONGEST_SHOWN = 200

Analysis = Callable[[PddlRequest, bool], Iterator[Explanation]]


def with_rules(request: PddlRequest, rules: list[Rule], goal: Formula | None = None) -> PddlRequest:
    """The same question under other rules, and perhaps for another goal, where any plan will do."""
    model = copy(request.original)
    model.rules = rules
    model.goal = goal or model.goal
    objective = request.objective._replace(optimal=False, minimize=None, improve=0)
    return PddlRequest(model, objective, request.budget)


def rule_causes(request: PddlRequest, is_brief: bool, analyse: Analysis) -> Iterator[Explanation]:
    """For a task that would have a plan without its rules. `analyse` is for one that has none."""
    rules = fewest(request.original.rules, lambda rest: bool(rest) and _is_hopeless(request, rest))
    shown = listing(list(map(_shown, rules)))
    summary = f"The rules {shown} cannot {'both' if len(rules) == 2 else 'all'} be kept"
    if len(rules) == 1:
        summary = f"The rule {shown} cannot be kept"
    if decide(with_rules(request, rules, Junction(every=True, parts=[]))) is not None:
        summary += " on the way to the goal"
    cause = Explanation("broken rule", summary + ".", facts=tuple(rule.text for rule in rules))
    yield cause
    for waypoint in waypoints(rules[0].formula) if len(rules) == 1 else []:
        if decide(errand := with_rules(request, [], waypoint)) is None:
            for why in analyse(errand, is_brief):
                summary = f"The rule {shown} cannot be kept. {why.summary}"
                yield why._replace(kind=cause.kind, summary=summary, facts=cause.facts)
            return
    if is_brief:
        return
    # A run that breaks a rule of safety shows more than one that just leaves something undone.
    broken = next((rule for rule in rules if plain_part(rule.formula, "always")), rules[-1])
    rest = [rule for rule in rules if rule is not broken]
    keeps = f" and keeps {listing(list(map(_shown, rest)))}" if rest else ""
    cause = cause._replace(details=(f"Without {_shown(broken)}, a plan reaches the goal{keeps}.",))
    yield cause
    plan = decide(with_rules(request, rest))
    assert plan is not None
    try:
        verify_plan(with_rules(request, rules).original, plan, request.budget)
    except InvalidPlan as failure:
        if plan.steps:
            yield cause._replace(run=failure.run, run_title="A run of such a plan")


def _shown(rule: Rule) -> str:
    return rule.text if len(rule.text) < LONGEST_SHOWN else f"{rule.text[:LONGEST_SHOWN]}..."


def _is_hopeless(request: PddlRequest, rules: list[Rule]) -> bool:
    return decide(with_rules(request, rules)) is None
