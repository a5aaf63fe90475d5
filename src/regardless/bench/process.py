"""One command, timed, with limits on all the processes that it starts.

The command leads a session of its own. A process group would not do: `timeout` and shells with job
control move their children out of it. The calling thread only waits, so it reads the clock as soon
as the command ends, while a second thread watches the limits.
"""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from pathlib import Path
from threading import Event, Thread
from time import perf_counter
from typing import NamedTuple

import psutil

WATCH_SECONDS = 0.1
OUTPUT_KEPT = 1 << 16


class Finished(NamedTuple):
    code: int
    seconds: float
    memory_mb: float  # the most that was seen; 0 if it ended before the first look
    output: str  # its end only
    errors: str


def run_limited(
    command: Sequence[str],
    folder: Path,
    seconds: float,
    memory_mb: float,
    stop: Event | None = None,
) -> Finished:
    """Run until it ends, passes a limit, or `stop` is set. No process is left behind."""
    ended = Event()
    peak = 0.0

    def watch() -> None:
        nonlocal peak
        while not ended.wait(min(WATCH_SECONDS, deadline - perf_counter())):
            # Resident memory: a limit on address space would stop Java from even starting.
            peak = max(peak, _resident_mb(process.pid))
            if perf_counter() >= deadline or peak > memory_mb or (stop and stop.is_set()):
                _kill_session(process.pid)
                return

    with open(folder / ".output", "wb") as output, open(folder / ".errors", "wb") as errors:
        started = perf_counter()
        deadline = started + seconds
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
    watcher = Thread(target=watch)
    try:
        _limit_processor_time(process.pid, seconds)
        watcher.start()
        code = process.wait()
        elapsed = perf_counter() - started
    finally:
        ended.set()
        _kill_session(process.pid)
    watcher.join()
    return Finished(code, elapsed, peak, _tail(folder / ".output"), _tail(folder / ".errors"))


def _limit_processor_time(pid: int, seconds: float) -> None:
    """A backstop, so that the command ends even if whoever watches it is killed."""
    if psutil.LINUX:
        most = ceil(min(seconds, 1e9) + 1) * (os.cpu_count() or 1)
        with suppress(psutil.Error):
            psutil.Process(pid).rlimit(psutil.RLIMIT_CPU, (most, most))


def _session(leader: int) -> list[psutil.Process]:
    members = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader:
                member = psutil.Process(pid)
                if member.status() != psutil.STATUS_ZOMBIE:
                    members.append(member)
    return members


def _resident_mb(leader: int) -> float:
    total = 0
    for member in _session(leader):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total / 2**20


def _kill_session(leader: int) -> None:
    # A member may start another just before it dies, so look again until none is new.
    killed: set[psutil.Process] = set()
    while members := set(_session(leader)) - killed:
        for member in sorted(members, key=lambda member: member.pid != leader):
            with suppress(psutil.Error):
                member.kill()
        killed |= members


def _tail(path: Path) -> str:
    with open(path, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - OUTPUT_KEPT))
        return file.read().decode(errors="replace")
