"""If an agent that saw everything would have no plan from one of the starts, there is none.

That task goes to the planner for full observation, whose proofs can count and know symmetry.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import OneSided, Status, Strategy
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.portfolio import Portfolio
from regardless.pond.beliefs.store import BeliefStore
from regardless.task.successors import Dynamics


def search_from(beliefs: BeliefStore, true: set[int], *, may_loop: bool) -> Strategy:
    """From the start whose uncertain atoms are `true`. It has FAILED if that has a plan."""
    problem = beliefs.problem
    task = problem.task.with_actions(problem.task.actions)
    known = set(problem.initial).difference(problem.uncertain)
    task.initial = vec[i64](sorted(known | true.intersection(problem.uncertain)))
    unfair = [False] * len(task.schemas)
    for action in problem.actions:
        unfair[task.actions[action.number].schema] |= action.is_unfair or not may_loop
    portfolio = Portfolio(DeadEnds(Dynamics(task, beliefs.budget), unfair))
    return OneSided(portfolio.scheduler, Status.REFUTED)
