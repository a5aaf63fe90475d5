"""One line on the terminal that says how a long run is going."""

import os
import sys

from regardless.stats import Stats

FIRST_AFTER = 1.0
INTERVAL = 0.2


class Progress:
    def __init__(self) -> None:
        self.due = FIRST_AFTER
        self.width = 0

    def show(self, phase: str, stats: Stats) -> None:
        if stats.seconds < self.due:
            return
        self.due = stats.seconds + INTERVAL
        states = f", {stats.reached:,} states" if stats.reached else ""
        line = f"{phase}: {stats.seconds:.1f} s{states}"
        self.width = max(self.width, len(line))
        self._write(line)

    def clear(self) -> None:
        if self.width:
            self._write("")
            self.width = 0

    def _write(self, line: str) -> None:
        # The cursor goes back to the margin, so that a warning overwrites the line.
        # One unbuffered write, since Ctrl-C may clear the line at any moment.
        os.write(sys.stderr.fileno(), f"{line:{self.width}}\r".encode())
