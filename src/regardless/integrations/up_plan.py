"""A plan as unified-planning's SequentialPlan or ContingentPlan."""

from collections.abc import Iterator
from typing import Any

from unified_planning.model import SensingAction
from unified_planning.plans import (
    ActionInstance,
    ContingentPlan,
    ContingentPlanNode,
    SequentialPlan,
)

from regardless.integrations.up_problem import Translation
from regardless.plan.flow import Flow
from regardless.plan.model import Branch, Plan
from regardless.plan.wording import split_literal
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.world import START, World
from regardless.verifier.temporal.watched import Watched

MOST_LISTED_SENSORS = 6
"""Up to this many, a child names every fluent that was observed. Past it, those that matter."""


class SharedNode(ContingentPlanNode):  # type: ignore[misc]
    """Hashes once. The base class hashes every path below it, and there may be 2^n."""

    def __init__(self, action: Any, children: list[tuple[dict[Any, Any], "SharedNode"]]) -> None:
        super().__init__(action)
        for observation, child in children:
            self.add_child(observation, child)
        self._hash = hash(super().__hash__())

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (hash(self) == hash(other) and bool(super().__eq__(other)))


def convert_plan(translation: Translation, plan: Plan) -> Any:
    problem = translation.problem
    expressions = problem.environment.expression_manager
    model, budget = translation.task.model, translation.budget
    instance = Instance(Watched(model, plan, budget).model if plan.memory else model, budget)

    def parts(phrase: str) -> tuple[Any, tuple[Any, ...]]:
        head, *objects = (translation.formulas.meaning[word] for word in phrase[1:-1].split())
        return head, tuple(map(expressions.ObjectExp, objects))

    if not any(isinstance(action, SensingAction) for action in problem.actions):
        actions = [ActionInstance(*parts(action)) for action in _only_run(instance, plan)]
        return SequentialPlan(actions, problem.environment)
    nodes: dict[int | None, SharedNode] = {}
    for index in reversed(Flow(plan).order):
        step = plan.steps[index]
        sensors = [instance.names[atom] for atom in instance.action(step.action).observes]
        children = []
        for seen, goto in _cases(step.then, sensors if len(sensors) <= MOST_LISTED_SENSORS else []):
            observation = {
                expressions.FluentExp(*parts(atom)): expressions.Bool(value)
                for atom, value in seen.items()
            }
            children.append((observation, nodes[goto]))
        nodes[index] = SharedNode(ActionInstance(*parts(step.action)), children)
    return ContingentPlan(nodes.get(plan.entry[0].goto), problem.environment)


def _only_run(instance: Instance, plan: Plan) -> Iterator[str]:
    """With one outcome to each action and nothing to observe, all runs do the same."""
    world, state, branches = World(instance), START, plan.entry
    while True:
        tests = [instance.conjunction(test) for test, _ in branches]
        goto = branches[world.first_match(tests, state)].goto
        if goto is None:
            return
        action, _, branches = plan.steps[goto]
        (state,) = world.outcomes(instance.action(action), state)
        yield action


def _cases(branches: tuple[Branch, ...], named: list[str]) -> Iterator[tuple[dict[str, bool], int]]:
    """Observations that exclude one another, each with its next step, if it has one."""
    tests = [(dict(map(split_literal, test)), goto) for test, goto in branches]
    pending: list[dict[str, bool]] = [{}]
    while pending:
        seen = pending.pop()
        for test, goto in tests:
            if all(seen.get(atom, value) == value for atom, value in test.items()):
                if unseen := [atom for atom in [*named, *test] if atom not in seen]:
                    pending += [seen | {unseen[0]: False}, seen | {unseen[0]: True}]
                elif goto is not None:
                    yield seen, goto
                break
