"""The names that `import regardless` offers."""

from regardless import agents, worlds
from regardless.errors import BadProblem, Error, GaveUp, InvalidPlan, NoPlan, OffPlan
from regardless.events import Event
from regardless.explanation.full import explain
from regardless.explanation.model import Explanation
from regardless.export.formats import export_plan
from regardless.export.picture import draw_plan
from regardless.export.searches.and_or import draw_and_or
from regardless.export.searches.grid import draw_grid
from regardless.limits import Limits
from regardless.plan.model import Plan
from regardless.plan.running.run import DeadEnd, Run
from regardless.plan.writing import save_plan
from regardless.problems.beliefs import BeliefProblem, deduction, partially_observable, sensorless
from regardless.problems.builder import ltl
from regardless.problems.builder.expressions import all_of, any_of
from regardless.problems.builder.operators import (
    exists,
    extra_cost,
    forall,
    maybe,
    nothing,
    one_of,
    when,
)
from regardless.problems.builder.task import Task
from regardless.problems.pddl import PddlProblem, load_pddl, parse_pddl
from regardless.problems.python import Problem
from regardless.simulation.play import Simulation, simulate
from regardless.solvers.and_or import and_or, ao_star, solve, strong, strong_cyclic
from regardless.solvers.backtracking import backtracking
from regardless.solvers.bidirectional import bidirectional
from regardless.solvers.loading import load_plan
from regardless.solvers.many import solve_many
from regardless.solvers.paths import (
    astar,
    breadth_first,
    depth_first,
    depth_limited,
    greedy,
    ida_star,
    iterative_deepening,
    iterative_lengthening,
    layers,
    uniform_cost,
)
from regardless.solvers.recursion import trace_and_or
from regardless.solvers.verify import verify
from regardless.solvers.winning_sets import WinningSets, winning_sets
from regardless.stats import Stats

__all__ = [
    "BadProblem",
    "BeliefProblem",
    "DeadEnd",
    "Error",
    "Event",
    "Explanation",
    "GaveUp",
    "InvalidPlan",
    "Limits",
    "NoPlan",
    "OffPlan",
    "PddlProblem",
    "Plan",
    "Problem",
    "Run",
    "Simulation",
    "Stats",
    "Task",
    "WinningSets",
    "agents",
    "all_of",
    "and_or",
    "any_of",
    "ao_star",
    "astar",
    "backtracking",
    "bidirectional",
    "breadth_first",
    "deduction",
    "depth_first",
    "depth_limited",
    "draw_and_or",
    "draw_grid",
    "draw_plan",
    "exists",
    "explain",
    "export_plan",
    "extra_cost",
    "forall",
    "greedy",
    "ida_star",
    "iterative_deepening",
    "iterative_lengthening",
    "layers",
    "load_pddl",
    "load_plan",
    "ltl",
    "maybe",
    "nothing",
    "one_of",
    "parse_pddl",
    "partially_observable",
    "save_plan",
    "sensorless",
    "simulate",
    "solve",
    "solve_many",
    "strong",
    "strong_cyclic",
    "trace_and_or",
    "uniform_cost",
    "verify",
    "when",
    "winning_sets",
    "worlds",
]
