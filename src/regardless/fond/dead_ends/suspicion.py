"""Says when a search has run long enough for a proof that must first go through every action."""

from typing import Final, final

from mypy_extensions import i64

from regardless.fond.dead_ends.store import DeadEnds

AFTER_DEAD_ENDS: Final = 300
WITHOUT_DEAD_ENDS: Final = 5000
"""In relaxed explorations. Such a pass costs some hundreds, and cannot be suspended."""


def may_have_no_plan(dead_ends: DeadEnds, patience: int = WITHOUT_DEAD_ENDS) -> bool:
    explorations = AFTER_DEAD_ENDS if dead_ends.dead else patience
    return dead_ends.dynamics.budget.work > explorations * dead_ends.task_size


@final
class Attempts:
    """A proof is tried again whenever the work has doubled and new nogoods have been learned."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self._tried_at: i64 = 0
        self._tried_with: i64 = -1

    def has_begun(self) -> bool:
        return self._tried_with >= 0

    def has_news(self) -> bool:
        return self.dead_ends.nogood_count > self._tried_with

    def is_due(self) -> bool:
        has_doubled = self.dead_ends.dynamics.budget.work > 2 * self._tried_at
        return has_doubled and self.has_news() and may_have_no_plan(self.dead_ends)

    def note(self) -> None:
        self._tried_at = self.dead_ends.dynamics.budget.work
        self._tried_with = self.dead_ends.nogood_count
