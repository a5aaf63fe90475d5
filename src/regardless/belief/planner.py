"""Plans for a partly hidden world. Strategies take turns by counted work, so results repeat."""

from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64

from regardless.belief.beliefs import Beliefs
from regardless.belief.explicit import cheapest, exhaustive
from regardless.belief.guide import Guide
from regardless.belief.moves import read_task
from regardless.belief.refuter import Refuter
from regardless.belief.search import LOST, UNDECIDED, WON, Search
from regardless.belief.steps import Step
from regardless.belief.writing import write_plan
from regardless.core.budget import Budget
from regardless.errors import NoPlan
from regardless.ground.grounder import ground
from regardless.pddl.model import Model
from regardless.plan.model import Guarantee, Plan

TURN: Final = 2_000_000
HEAD_START: Final = 50
"""Turns before a search that has met no dead end starts to share its time."""


def plan_partial(
    model: Model, guarantee: Guarantee, optimal: bool, unfair: Iterable[str], budget: Budget
) -> Plan:
    """A plan that is still to be verified. Raises `NoPlan`, which is a proof, or `GaveUp`."""
    names = tuple(unfair)
    try:
        task = ground(model, budget)
        budget.phase = "searching"
        guide = Guide(Beliefs(read_task(task, names, budget), budget))
        may_loop = guarantee != "strong" and guide.beliefs.can_retry()
        first = _any_plan(guide, may_loop)
        if optimal and guarantee == "strong" and first is not None:
            budget.phase = "searching for a cheaper plan"
            first = cheapest(guide)
    except MemoryError:
        raise budget.out_of_memory() from None
    if first is None:
        raise NoPlan(f"No {guarantee} plan exists.", budget.stats())
    plan = write_plan(first, task, budget)
    plan.guarantee, plan.unfair = guarantee, names
    return plan


def _any_plan(guide: Guide, may_loop: bool) -> Step | None:
    search, refuter = Search(guide, may_loop), Refuter(guide, may_loop)
    turns: i64 = 0
    while search.advance(TURN) == UNDECIDED:
        turns += 1
        share = TURN if guide.is_wary else TURN // 8 if turns > HEAD_START else 0
        if refuter.advance(share) == LOST:
            return None
    if search.verdict == WON or search.verdict == LOST:
        return search.first
    # The search could not close a loop. Perhaps none is needed, or none would help.
    if refuter.advance(HEAD_START * TURN) == LOST:
        return None
    return _any_plan(guide, False) or exhaustive(guide)
