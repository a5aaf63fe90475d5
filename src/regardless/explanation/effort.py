"""Explaining within an allowance of work. A million units take a few milliseconds."""

from collections.abc import Iterator

from regardless.core.budget import Allowance, Budget
from regardless.errors import GaveUp
from regardless.explanation.model import Explanation
from regardless.task.outcomes import TooManyOutcomes


def best_within(drafts: Iterator[Explanation], budget: Budget, work: int) -> Explanation | None:
    """The last explanation that comes before the work is spent, or a limit of the user's is met."""
    best, budget.phase = None, "explaining"
    try:
        with Allowance(budget, work):
            for draft in drafts:
                best = draft
    except (GaveUp, TooManyOutcomes):
        pass  # The verdict stands, however little is known of its cause.
    return best
