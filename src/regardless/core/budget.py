"""One budget for a whole run: limits, statistics, progress and Ctrl-C.

Every loop that can run long calls `spend` with the work that it did, in units of about one
inner-loop step. Strategies share time by that count and never by the clock, so results repeat.
"""

from collections.abc import Callable
from time import monotonic
from typing import Final, final

from mypy_extensions import i64

from regardless.core.memory import MB, PLENTY, address_space, available, resident
from regardless.errors import BadProblem, GaveUp
from regardless.limits import Limits
from regardless.stats import Stats

POLL_INTERVAL: Final = 50_000
"""The most work between two looks at the clock. Where work is slow, they come sooner."""

POLL_SECONDS: Final = 0.002
WEIGH_SECONDS: Final = 0.005
"""Between two looks at the memory in use, which cost more than one at the clock."""
RESERVE: Final = 32 * MB
"""The least memory to leave to the machine."""


class OutOfWork(Exception):
    """An Allowance is spent. It never leaves that allowance's block."""


@final
class Budget:
    """Counts work and states, and raises GaveUp at a limit. Limits are never changed."""

    def __init__(
        self,
        limits: object = None,
        on_progress: Callable[[str, Stats], object] | None = None,
    ) -> None:
        if limits is None:
            limits = Limits()
        if not isinstance(limits, Limits):
            raise BadProblem(f"limits must be such as Limits(seconds=10), not {limits!r}")
        self.limits: Limits = limits
        self.on_progress = on_progress
        # Told that time or memory has run out, before the search unwinds.
        self.on_limit: Callable[[Exception], object] | None = None
        # A proof that stands whatever limit comes now: `on_limit` is told this instead.
        self.verdict: Exception | None = None
        # Set while a verified plan is being bettered: a limit then ends only that.
        self.has_plan = False
        self.strategy = ""
        self.allowed_work: i64 = PLENTY
        self.phase = "searching"
        self.started = monotonic()
        self.work: i64 = 0
        self.interval: i64 = 1
        self.next_poll: i64 = 1
        self.polled_at = 0.0
        self.generated: i64 = 0
        self.expanded: i64 = 0
        self.reached: i64 = 0
        self.held: i64 = 0
        self.frontier: i64 = 0
        self.most_states: i64 = int(_bound(limits, "states"))
        self.most_seconds = _bound(limits, "seconds")
        self.most_megabytes = _bound(limits, "memory_mb")
        # Memory that the caller already had is not the search's. It is read when first needed.
        self.memory_before = resident() if self.most_megabytes < PLENTY else -1
        self.weighed_at = 0.0
        self.next_survey = 8 * MB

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
        # Compiled code never runs signal handlers; building Stats runs bytecode, which does.
        stats = self.stats()
        gap = stats.seconds - self.polled_at
        self.polled_at = stats.seconds
        if gap > POLL_SECONDS:
            self.interval = 1 + int(float(self.interval) * POLL_SECONDS / gap)
        elif self.interval < POLL_INTERVAL:
            self.interval *= 2
        self.next_poll = min(self.work + self.interval, self.allowed_work)
        self.check_limits()
        if self.work >= self.allowed_work:
            raise OutOfWork
        if self.on_progress is not None:
            self.on_progress(self.phase, stats)

    def check_limits(self) -> None:
        """Time and memory only. A thread that watches over the search may call this too."""
        now = monotonic() - self.started
        if now >= self.most_seconds:
            self._stop(self.give_up("seconds", f"the time limit of {self.most_seconds:g} s"))
        if now - self.weighed_at > WEIGH_SECONDS:
            self.weighed_at = now
            self._check_memory()

    def stats(self) -> Stats:
        held = self.held or self.reached
        seconds = monotonic() - self.started
        return Stats(
            self.generated, self.expanded, self.reached, held, seconds, self.strategy, self.frontier
        )

    def give_up(self, limit: str, description: str) -> GaveUp:
        return GaveUp(f"gave up at {description}, while {self.phase}", limit, self.stats())

    def out_of_memory(self) -> GaveUp:
        """What to raise in place of a MemoryError."""
        return self.give_up("memory_mb", "the limit of the memory available")

    def _check_memory(self) -> None:
        size = resident()
        if self.memory_before < 0:
            self.memory_before = size
        used = size - self.memory_before
        if used > self.most_megabytes * MB:
            self._stop(self.give_up("memory_mb", f"the memory limit of {self.most_megabytes:g} MB"))
        if used > self.next_survey:
            # A table that doubles takes a good part of what is in use, in one go.
            spare = min(available() - used // 2, address_space()) - RESERVE
            if spare < 0:
                self._stop(self.out_of_memory())
            self.next_survey = used + max(8 * MB, min(spare // 32, 64 * MB))

    def _stop(self, error: GaveUp) -> None:
        if self.on_limit is not None and not self.has_plan:
            self.on_limit(self.verdict or error)
        raise error


@final
class Allowance:
    """`with Allowance(budget, work):` leaves the block quietly once just that much is spent.

    Whatever was running is cut off half way, and must not be resumed. Allowances nest.
    """

    def __init__(self, budget: Budget, work: i64) -> None:
        self._budget = budget
        self._outer = budget.allowed_work
        self._end = min(self._outer, budget.work + work)

    def __enter__(self) -> None:
        self._budget.allowed_work = self._end
        self._budget.next_poll = min(self._budget.next_poll, self._end)

    def __exit__(self, kind: object, error: object, trace: object) -> bool:
        self._budget.allowed_work = self._outer
        return isinstance(error, OutOfWork) and self._budget.work < self._outer


def _bound(limits: object, name: str) -> float:
    limit = getattr(limits, name)  # Untyped, since any kind of number will do.
    return float(PLENTY if limit is None or limit > PLENTY else limit)
