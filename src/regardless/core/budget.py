"""One budget for a whole run: limits, statistics, progress and Ctrl-C.

Every loop that can run long calls `spend` with the work that it did, in units of about one
inner-loop step. Strategies share time by that count and never by the clock, so results repeat.
"""

from collections.abc import Callable
from time import monotonic
from typing import Final, final

from mypy_extensions import i64

from regardless.errors import GaveUp
from regardless.limits import Limits
from regardless.stats import Stats

POLL_INTERVAL: Final = 200_000
"""Work between two looks at the clock: a millisecond or so."""


@final
class Budget:
    def __init__(
        self,
        limits: Limits | None = None,
        on_progress: Callable[[str, Stats], object] | None = None,
    ) -> None:
        self.limits = limits or Limits()
        self.on_progress = on_progress
        self.phase = "searching"
        self.started = monotonic()
        self.work: i64 = 0
        self.next_poll: i64 = POLL_INTERVAL
        self.generated: i64 = 0
        self.expanded: i64 = 0
        self.reached: i64 = 0
        self.held: i64 = 0
        self.most_states: i64 = 1 << 62 if self.limits.states is None else self.limits.states

    def spend(self, work: i64) -> None:
        self.work += work
        if self.work >= self.next_poll:
            self.poll()

    def reach(self) -> None:
        """Count one newly stored state."""
        self.reached += 1
        if self.reached > self.most_states:
            raise self.give_up("states", f"the limit of {self.most_states:,} states")

    def poll(self) -> None:
        self.next_poll = self.work + POLL_INTERVAL
        # Compiled code never runs signal handlers; building Stats runs bytecode, which does.
        stats = self.stats()
        seconds = self.limits.seconds
        if seconds is not None and stats.seconds > seconds:
            raise self.give_up("seconds", f"the time limit of {seconds:g} s")
        if self.on_progress is not None:
            self.on_progress(self.phase, stats)

    def stats(self) -> Stats:
        held = self.held or self.reached
        return Stats(self.generated, self.expanded, self.reached, held, monotonic() - self.started)

    def give_up(self, limit: str, description: str) -> GaveUp:
        return GaveUp(f"gave up at {description}, while {self.phase}", limit, self.stats())
