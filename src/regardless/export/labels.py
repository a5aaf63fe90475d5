"""Names for arrows, from the outcomes that take them.

A branch's test is the least that tells outcomes apart, and the last branch has none. So each
outcome is tried on what its step's `when` says of the state, in a logic with "maybe".
"""

from copy import copy
from itertools import product
from math import prod

from regardless.core.budget import Budget
from regardless.plan.conditions import parse
from regardless.plan.model import Plan, Step
from regardless.plan.wording import Arm, condition, literal_text, split_literal
from regardless.problems.pddl import PddlProblem
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Change, Condition, GroundAction

MOST_OUTCOMES = 32
MOST_NAMED = 3
"""A longer list of outcomes would not fit on an arrow."""


def instance_for(problem: object, plan: Plan, budget: Budget) -> Instance | None:
    """Of a PDDL task. It knows the atoms of the plan's memory too."""
    if not isinstance(problem, PddlProblem):
        return None
    model = copy(problem.model)
    model.arities = model.arities | {parse(name)[0]: 0 for name, _ in plan.memory}
    return Instance(model, budget)


def arm_labels(
    plan: Plan, step: Step | None, arms: list[Arm], instance: Instance | None
) -> list[str]:
    """For each arm its outcomes, if the task is at hand and tells them, or else its test."""
    if len(arms) == 1:
        return [""]
    if plan.tests != "literals":
        return [condition(arm, plan.tests) or "else" for arm in arms]
    names = [""] * len(arms)
    if instance and step and not instance.model.partial:
        names = _names(instance, step, arms)
    if all(names):
        return names
    labels = [
        name or condition(arm, plan.tests) or _denial(arms[:-1], plan)
        for name, arm in zip(names, arms, strict=True)
    ]
    # The first test that passes wins, and a drawing has no order of its own.
    return [f"{n}. {label}" for n, label in enumerate(labels, 1)] if len(arms) > 2 else labels


def _denial(arms: list[Arm], plan: Plan) -> str:
    """That none of the arms is taken."""
    return " and ".join(
        literal_text(test[0], negate=True)
        if len(test) == 1
        else f"not [{condition(Arm([test], None), plan.tests)}]"
        for arm in arms
        for test in arm.tests
    )


def _names(instance: Instance, step: Step, arms: list[Arm]) -> list[str]:
    """The outcomes that take each arm, or "" if its test is plainer, or more than they decide."""
    action = instance.action(step.action)
    widths = [len(choice.parts) for choice in action.choices]
    if not widths or prod(widths) > MOST_OUTCOMES:
        return [""] * len(arms)
    given = [instance.conjunction(step.when or ()), action.precondition]
    before = {literal for one in given if one.every for literal in one.literals}
    tests = [[instance.conjunction(test) for test in arm.tests] for arm in arms]
    taking: list[dict[str, None]] = [{} for _ in arms]
    for picks in product(*map(range, widths)):
        instance.budget.spend(500 + 20 * len(before))
        outcome = _Outcome(instance, action, picks, before)
        for names, cases in zip(taking, tests, strict=True):
            values = [_value(case, outcome.after) for case in cases]
            if any(value is not False for value in values):
                names[outcome.name()] = None
            if True in values:
                break
    is_labelled = any(choice.labels for choice in action.choices)
    return [
        " or ".join(names)
        if (is_labelled or not all(map(_affirms, arm.tests)))
        and len(names) <= MOST_NAMED
        and "" not in names
        and all(sum(name in other for other in taking) == 1 for name in names)
        else ""
        for arm, names in zip(arms, taking, strict=True)
    ]


def _affirms(test: tuple[str, ...]) -> bool:
    """Whether it names something that holds. "not (at a)" does not say where the robot is."""
    return any(split_literal(literal)[1] for literal in test)


class _Outcome:
    """One pick for each choice of an action. The literals of `after` then hold."""

    def __init__(
        self, instance: Instance, action: GroundAction, picks: tuple[int, ...], before: set[int]
    ) -> None:
        self.instance, self.picks, self.before = instance, picks, before
        self.labels: list[str] = []
        self.sure: dict[int, Change] = {}
        self.maybe: set[int] = set()
        self._follow(action.effect, is_sure=True)
        touched = self.maybe.union(self.sure)
        kept = {x for x in before if x ^ 1 not in touched and instance.strata[x >> 1] < 0}
        # Adds win over deletes.
        self.after = kept | {x for x in self.sure if not x & 1 or x ^ 1 not in touched}

    def name(self) -> str:
        """Its labels, or else what its picks change. Empty if that depends on the state."""
        if self.labels:
            return ", ".join(self.labels)
        changes = [x for x in self.sure if x in self.after and x not in self.before]
        own = sorted((x for x in changes if self.sure[x].within >= 0), key=lambda x: x & 1)
        if self.maybe or (changes and not own):
            return ""
        return ", ".join(literal_text(self.instance.literal_name(x)) for x in own) or "no change"

    def _follow(self, change: Change, is_sure: bool) -> None:
        value = _value(change.condition, self.before)
        if value is False:
            return
        is_sure = is_sure and value is True
        if is_sure:
            self.sure.update(dict.fromkeys(change.literals, change))
        else:
            self.maybe.update(change.literals)
        parts = change.parts
        if change.choice >= 0:
            pick = self.picks[change.choice]
            parts = [parts[pick]]
            self.labels += change.labels[pick : pick + 1] if is_sure else []
        for part in parts:
            self._follow(part, is_sure)


def _value(condition: Condition, known: set[int]) -> bool | None:
    """Whether it holds where the `known` literals do; None for maybe."""
    values = [(x in known) or (False if x ^ 1 in known else None) for x in condition.literals]
    values += [_value(part, known) for part in condition.parts]
    if (not condition.every) in values:
        return not condition.every
    return None if None in values else condition.every
