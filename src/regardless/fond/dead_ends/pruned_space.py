"""A task's states for an explicit search, with the benefit of the dead ends learned."""

from mypy_extensions import i64

from regardless.fond.dead_ends.store import DeadEnds
from regardless.search.task_space import TaskSpace


class PrunedSpace(TaskSpace):
    """Without the moves that are known to lose."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        super().__init__(dead_ends.dynamics, dead_ends.unfair)
        self.dead_ends = dead_ends

    def allows(self, state: i64, action: i64) -> bool:
        return self.dead_ends.admits(state, action)
