"""Ends the process on the spot, at a limit or at Ctrl-C.

An exception would be late: unwinding frees gigabytes one object at a time, and a single operation
on decision diagrams can run for seconds without polling the budget. Those operations let other
threads run, so one keeps watch. It stands by once there is a verified plan, which is then kept.
"""

import os
from _thread import RLock, start_new_thread
from collections.abc import Callable
from select import select
from typing import TYPE_CHECKING

from regardless.core.budget import Budget
from regardless.errors import GaveUp

if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # the same functions, without the enums that are slow to build

INTERVAL = 0.02


class Watchdog:
    """`report` tells the user why the run ends, and returns the exit code."""

    def __init__(self, budget: Budget, report: Callable[[BaseException], int]) -> None:
        self.budget = budget
        self.report = report
        self.ending = RLock()
        self.handler = signal.getsignal(signal.SIGINT)
        self.signals, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake)
        if self.handler != signal.SIG_IGN:
            signal.signal(signal.SIGINT, self._interrupt)
        budget.on_limit = self._end
        start_new_thread(self._watch, ())

    def dismiss(self) -> None:
        """From here on output is written, which must not be cut off half way."""
        self.ending.acquire()
        self.budget.on_limit = None
        signal.signal(signal.SIGINT, self.handler)

    def _watch(self) -> None:
        try:
            while not select([self.signals], [], [], INTERVAL)[0]:
                with self.ending:
                    self.budget.check_limits()
            if not self.budget.has_plan:
                self._end(KeyboardInterrupt())
        except (GaveUp, MemoryError):
            pass  # The main thread is about to meet it too.

    def _interrupt(self, *_: object) -> None:
        if self.budget.has_plan:
            raise KeyboardInterrupt
        self._end(KeyboardInterrupt())

    def _end(self, cause: BaseException) -> None:
        self.ending.acquire()
        os._exit(self.report(cause))
