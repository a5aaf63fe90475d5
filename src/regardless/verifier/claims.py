"""What a plan file says of itself, held against what verification found."""

from regardless.core.budget import Budget
from regardless.model.syntax import Model
from regardless.plan.model import Plan
from regardless.verifier.semantics.instance import Instance

ROUNDING = 1e-9
"""Costs are sums of floats, which another version may add up in another order."""

ODDS_ROUNDING = 1e-4
"""Chances come from iteration, and are printed with five digits."""


def false_fields(model: Model, claimed: Plan, verified: Plan, budget: Budget) -> list[str]:
    """A sentence for each field that would mislead a run of the file, or a reader of it."""
    faults = []
    for name in "worst_case", "cost":
        said, found = getattr(claimed, name), getattr(verified, name)
        if said * (1 + ROUNDING) < found:
            truth = "the plan can loop" if found == float("inf") else f"it is {found:,.10g}"
            faults.append(f'"{name}" is {said:,.10g}, but {truth}')
    faults += _false_odds(claimed, verified)
    names = {preference.name for preference in model.preferences}
    for name in sorted(claimed.preferences.keys() - names):
        faults.append(f'"preferences" has {name}, but the task has no such preference')
    if claimed.stops_at_goal and "goal" in claimed.task and not verified.stops_at_goal:
        faults.append('"stops_at_goal" is true, but a run that stops there may miss a preference')
    stated, actual = claimed.task, verified.task
    if "goal" in stated and "goal" in actual and not _is_goal(model, claimed, verified, budget):
        goals = [f"{' '.join(task['goal']):.200}" for task in (stated, actual)]
        faults.append(f'"goal" is {goals[0] or "empty"}, but that of the task is {goals[1]}')
    needs = actual.get("preconditions", {})
    for action, conjuncts in stated.get("preconditions", {}).items():
        if set(conjuncts) != set(needs.get(action, conjuncts)):
            faults.append(f'"task" gives {action} another precondition than the domain does')
    if "preconditions" in stated and stated.get("rules", []) != actual.get("rules", []):
        faults.append('"task" has other rules for derived predicates than the domain does')
    return faults


def _false_odds(claimed: Plan, verified: Plan) -> list[str]:
    """A file may promise less than its plan keeps. Estimates are held against nothing."""
    faults = []
    if claimed.expected_cost is not None and verified.guarantee == "best-effort":
        faults.append(f'"expected_cost" is {claimed.expected_cost:,.10g}, but the plan may give up')
    figures = [
        ('"probability"', claimed.probability, verified.probability, 1),
        ('"expected_cost"', claimed.expected_cost, verified.expected_cost, -1),
    ]
    for name, chance in claimed.preferences.items():
        figures.append((f'{name} in "preferences"', chance, verified.preferences.get(name), 1))
    for name, said, found, better in figures:
        if said is None or found is None or claimed.odds_estimated or verified.odds_estimated:
            continue
        if better * (said - found) > ODDS_ROUNDING * found:
            faults.append(f"{name} is {said:,.10g}, but it is {found:,.10g}")
    return faults


def _is_goal(model: Model, claimed: Plan, verified: Plan, budget: Budget) -> bool:
    """Older files hold the goal as ground literals without static ones, or as one formula."""
    stated, actual = claimed.task["goal"], verified.task["goal"]
    if set(stated) == set(actual):
        return True
    if "types" in claimed.task and "preconditions" not in claimed.task:
        return _words(stated) == _words(actual)
    instance = Instance(model, budget)
    goal = instance.goal
    literals = {instance.literal_name(literal) for literal in goal.literals}
    return goal.every and not goal.parts and literals == set(stated)


def _words(conditions: list[str]) -> list[str]:
    """Without the `and`s and brackets, which versions nest in different ways."""
    words = " ".join(conditions).replace("(", " ").replace(")", " ").split()
    return [word for word in words if word != "and"]
