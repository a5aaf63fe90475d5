"""The names that `import regardless` offers."""

from regardless.errors import BadProblem, GaveUp, InvalidPlan, NoPlan, OffPlan
from regardless.export.formats import export_plan
from regardless.export.grid import draw_grid
from regardless.export.picture import draw_plan
from regardless.limits import Limits
from regardless.pddl_problem import PddlProblem, load_pddl, parse_pddl
from regardless.plan.model import Plan
from regardless.stats import Stats

__all__ = [
    "BadProblem",
    "GaveUp",
    "InvalidPlan",
    "Limits",
    "NoPlan",
    "OffPlan",
    "PddlProblem",
    "Plan",
    "Stats",
    "draw_grid",
    "draw_plan",
    "export_plan",
    "load_pddl",
    "parse_pddl",
]
