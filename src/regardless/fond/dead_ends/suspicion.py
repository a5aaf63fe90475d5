"""Says when a search has run long enough for a proof that must first go through every action."""

from typing import Final

from regardless.fond.dead_ends.store import DeadEnds

AFTER_DEAD_ENDS: Final = 300
WITHOUT_DEAD_ENDS: Final = 5000
"""In relaxed explorations. Such a pass costs some hundreds, and cannot be suspended."""


def may_have_no_plan(dead_ends: DeadEnds) -> bool:
    explorations = AFTER_DEAD_ENDS if dead_ends.dead else WITHOUT_DEAD_ENDS
    return dead_ends.dynamics.budget.work > explorations * dead_ends.task_size
