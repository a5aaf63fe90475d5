"""The page's text: the drawing, the steps and the task, as data for the scripts."""

import html
import json
from itertools import count
from string import Template
from typing import Any

from regardless.core.budget import Budget
from regardless.core.checked_callbacks import Rules
from regardless.export.bundled import asset
from regardless.export.diagram import flow_diagram, printable
from regardless.export.labels import instance_for
from regardless.export.layout import lay_out
from regardless.export.page.tables import condition_table
from regardless.export.page.world import NO_WORLD, world_table
from regardless.plan.flow import Flow
from regardless.plan.model import GIVE_UP, Plan, Step
from regardless.plan.text import summary_line
from regardless.plan.wording import Arm, condition, show
from regardless.problems.callbacks import callbacks_of
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import join

SCRIPTS = "bdd numbers states beliefs walk lists graph pointer panel search controls"


def page_text(problem: Any, plan: Plan, budget: Budget) -> str:
    instance = instance_for(problem, plan, budget)
    rules = Rules(callbacks_of(problem), budget) if plan.tests == "states" else None
    flow = Flow(plan)
    # The world has the atoms that have been asked about: those of the steps, not of the labels.
    data = _steps(instance, rules, plan, flow)
    data |= NO_WORLD if instance is None else world_table(instance, plan, flow)
    diagram = flow_diagram(plan, flow, instance, budget)
    data["boxes"], data["arrows"] = lay_out(diagram)
    data["labels"] = [edge.label for edge in diagram.edges]
    return Template(asset("page.html")).substitute(
        title=html.escape(printable(instance.model.problem_name if instance else "Plan")),
        summary=html.escape(printable(summary_line(plan, timed=False))),
        # Without "<", no name can end the script element.
        data=json.dumps(data, separators=(",", ":"), check_circular=False).replace("<", "\\u003c"),
        style=asset("page.css"),
        script="\n".join(asset(f"{name}.js") for name in SCRIPTS.split()),
    )


def _steps(
    instance: Instance | None, rules: Rules | None, plan: Plan, flow: Flow
) -> dict[str, Any]:
    """The steps that the start leads to, at their indexes. Each branch is an arrow, in order."""
    arrows = count()

    def branch(arm: Arm, odds: dict[Any, float]) -> dict[str, Any]:
        table = {
            "text": condition(arm, plan.tests),
            "goto": {None: "goal", GIVE_UP: "give-up"}.get(arm.goto, arm.goto),
            "arrow": next(arrows),
        }
        if instance is None:
            return table | {"cases": _cases(arm, plan, odds)}
        tests = [instance.conjunction(test) for test in arm.tests]
        return table | {"if": condition_table(join(every=False, parts=tests))}

    start = [branch(arm, {}) for arm in flow.entry]
    steps: list[dict[str, Any] | None] = [None] * len(plan.steps)
    for number, index in enumerate(flow.order, 1):
        step = plan.steps[index]
        odds = _stated_odds(rules, step) if rules else {}
        steps[index] = {
            "number": number,
            "do": show(step.action),
            "when": condition(Arm([step.when or ()], None), plan.tests),
            "then": [branch(arm, odds) for arm in flow.forks[index]],
        }
    return {"start": start, "steps": steps}


def _stated_odds(rules: Rules, step: Step) -> dict[Any, float]:
    """The chance of each next state, if the step is for one state and the problem says."""
    if step.when is None or len(step.when) != 1:
        return {}
    odds, is_assumed = rules.odds(step.when[0], step.action)
    return {} if is_assumed or len(odds) == 1 else odds


def _cases(arm: Arm, plan: Plan, odds: dict[Any, float]) -> list[dict[str, Any]]:
    """Each state or percept of a problem in Python that takes the arm."""
    cases: list[dict[str, Any]] = [
        {"text": condition(Arm([(value,)], None), plan.tests), "chance": odds.get(value)}
        for test in arm.tests
        for value in test
    ]
    return cases if all(arm.tests) else [*cases, {"text": ""}]
