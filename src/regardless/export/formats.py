"""The one way in to every format."""

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.export.behavior_tree import behavior_tree_text
from regardless.export.diagram import plan_diagram
from regardless.export.dot import dot_text
from regardless.export.mermaid import mermaid_text
from regardless.export.page import page_text
from regardless.export.picture import draw_plan
from regardless.export.pr2 import pr2_text
from regardless.export.prp import prp_text
from regardless.export.python import python_text
from regardless.limits import Limits
from regardless.plan.model import Plan
from regardless.plan.text import whole_text
from regardless.problems.pddl import PddlProblem
from regardless.solvers.verify import verify_claims
from regardless.verifier.semantics.instance import Instance

FORMATS = ("text", "html", "svg", "dot", "mermaid", "python", "behavior-tree", "prp", "pr2")
SUMMED_UP = ("text", "html", "python")
"""These hold the line that sums a plan up, with what the odds say of it."""


def export_plan(problem: object, plan: Plan, to: str, *, limits: Limits | None = None) -> str:
    """Verify the problem's plan, and return the text of a file that holds it in the format `to`.

    The formats are text, html, svg, dot, mermaid, python, behavior-tree, prp and pr2. The last two
    need a fully observable PDDL task. Where a format has no meaning, `BadProblem` says why.
    """
    if to not in FORMATS:
        raise BadProblem(f"there is no format {to!r}; choose from {', '.join(FORMATS)}")
    if not isinstance(plan, Plan):
        raise BadProblem(f"expected a problem and then its plan, not a {type(plan).__name__}")
    budget = Budget(limits)
    return format_verified(problem, verify_claims(problem, plan, budget), to, budget)


def format_verified(problem: object, plan: Plan, to: str, budget: Budget) -> str:
    budget.phase = "exporting"
    try:
        text = _write(problem, plan, to, budget)
    except MemoryError:
        raise budget.out_of_memory() from None
    budget.check_limits()
    return text


def _write(problem: object, plan: Plan, to: str, budget: Budget) -> str:
    match to:
        case "text":
            return whole_text(plan, budget)
        case "html":
            return page_text(problem, plan, budget)
        case "svg":
            return draw_plan(plan, problem)
        case "dot":
            return dot_text(plan_diagram(plan, problem, budget))
        case "mermaid":
            return mermaid_text(plan_diagram(plan, problem, budget))
        case "python":
            return python_text(plan, budget)
        case "behavior-tree":
            return behavior_tree_text(plan, budget)
    instance = Instance(problem.model, budget) if isinstance(problem, PddlProblem) else None
    if instance is None:
        reason = "a problem written in Python has no atoms"
    elif not (reason := _policy_obstacle(instance, plan, to)):
        return prp_text(instance, plan) if to == "prp" else pr2_text(instance, plan)
    raise BadProblem(
        f"the {to} format says which atoms hold at each step on the way to the goal, and {reason}; "
        "try the python or the behavior-tree format"
    )


def _policy_obstacle(instance: Instance, plan: Plan, to: str) -> str:
    """Why the prp or the pr2 format would say something false of this plan, if it would."""
    if instance.model.partial:
        return "in this task the state is partly hidden"
    if plan.memory:
        return "this plan needs memory"
    if instance.model.rules:
        return "this task has constraints, or a goal over time"
    if plan.guarantee == "best-effort":
        return "this plan may give up"
    if plan.task["functions"].keys() - plan.task["unchanging"]:
        return "this task has numeric fluents"
    if to == "pr2":
        return "this task has several starts" if instance.model.uncertain else ""
    if any(step.when is None for step in plan.steps):
        return "a step of this plan has no `when`"
    return "" if plan.stops_at_goal else "this plan may go on past the goal"
