"""Whether a search for a contingent plan gets through the possible starts at a steady pace."""

from typing import final

from mypy_extensions import i64

from regardless.pond.tuning import LEAST_GROWTH, LEAST_SOLVED


@final
class Pace:
    """It is judged each time that the work has doubled."""

    def __init__(self) -> None:
        self.solved = 0.0  # the share of the starts whose branches are finished
        self.is_steady = False
        self._spent: i64 = 0
        self._judged_at: i64 = 0
        self._solved_then = 0.0

    def note_work(self, work: i64) -> None:
        self._spent += work
        if self._spent >= 2 * self._judged_at:
            least = max(LEAST_SOLVED, LEAST_GROWTH * self._solved_then)
            self.is_steady = least <= self.solved < 1.0
            self._judged_at, self._solved_then = self._spent, self.solved
