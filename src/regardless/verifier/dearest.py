"""The true worst case of a strong plan, by branch and bound over its runs.

A proof bounds it by the longest way through the steps, which no run need take. Most often one does,
and the first dive finds it.
"""

from math import inf
from typing import Final

from regardless.core.budget import Allowance
from regardless.verifier.controller import STOP
from regardless.verifier.odds.nature import Odometer
from regardless.verifier.odds.weighing import STEP_WORK, Runs
from regardless.verifier.report import Report
from regardless.verifier.semantics.world import State

MOST_WORK: Final = 400_000_000
"""Below the work for thorough figures, so that `check` finds whatever `solve` has found."""

ROUNDING: Final = 1e-12
"""The share by which sums of the same costs may differ."""


def tighten(report: Report, runs: Runs, work: int) -> None:
    """Make the worst case and the cost exact, if this much work does. Else they stay bounds."""
    penalty = runs.soft_goals.most_penalty()
    if report.bounds_exact and penalty == 0.0:
        return
    is_priced = runs.controller.instance.model.has_metric or penalty > 0.0
    report.bounds_exact = False
    runs.restart()
    with Allowance(runs.budget, min(work, MOST_WORK) + 2 * STEP_WORK * len(runs.controller.forks)):
        report.worst_case = _highest(runs, report.worst_case, report.lengths, is_priced=False)
        report.cost = (
            _highest(runs, report.cost, report.totals, is_priced=True)
            if is_priced
            else report.worst_case
        )
        report.bounds_exact = True


def _highest(runs: Runs, bound: float, ahead: dict[int, float], *, is_priced: bool) -> float:
    """`ahead` bounds what is left to pay at some steps. Unpriced, each action costs 1."""
    penalty = runs.soft_goals.most_penalty() if is_priced else 0.0
    starts, nature, best = Odometer(), Odometer(), 0.0
    paid_at: dict[tuple[int, State], float] = {}
    while best < bound * (1.0 - ROUNDING):
        waiting = [(inf, 0.0, runs.enter(starts))]
        while waiting and best < bound * (1.0 - ROUNDING):
            hope, paid, node = waiting.pop()
            step, state = node
            if hope <= best or paid_at.get(node, -1.0) >= paid:
                continue
            paid_at[node] = paid
            if step == STOP:
                missed = runs.soft_goals.missed(runs.world, state) if penalty > 0.0 else {}
                best = max(best, paid + runs.soft_goals.penalty(missed))
                continue
            onward: dict[tuple[int, State], float] = {}
            while True:
                after, cost = runs.move(step, state, nature)
                onward[after] = max(onward.get(after, 0.0), paid + (cost if is_priced else 1.0))
                if not nature.turn():
                    break
            hopes = [
                (total + ahead.get(after[0], inf) + penalty, total, after)
                for after, total in onward.items()
            ]
            waiting += sorted(hopes, key=lambda each: each[0])
        if not starts.turn():
            break
    return bound if best >= bound * (1.0 - ROUNDING) else best
