"""How much memory this process has, and how much more it can have.

Linux tells both in small files, which spares a short run the import of psutil, and covers the
limits of containers, which psutil does not see.
"""

import os
import sys
from importlib import import_module
from typing import Final

LINUX: Final = sys.platform == "linux"
MB: Final = 1 << 20
PLENTY: Final = 1 << 60

# Columns of /proc/self/statm.
MAPPED: Final = 0
RESIDENT: Final = 1
WRITABLE: Final = 5

# For each version of control groups: its folder, limit, usage, and prefix in memory.stat.
CONTROL_GROUPS: Final = {
    "": ("", "memory.max", "memory.current", ""),
    "memory": ("/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def resident() -> int:
    """Bytes in use by this process."""
    if not LINUX:
        return int(import_module("psutil").Process().memory_info().rss)
    return _own_size(RESIDENT)


def available(root: str = "") -> int:
    """Bytes left before the system would kill this process, or start to swap."""
    if not LINUX:
        return int(import_module("psutil").virtual_memory().available)
    left = _field(_read(f"{root}/proc/meminfo"), "MemAvailable:", PLENTY) * 1024
    for line in _read(f"{root}/proc/self/cgroup").splitlines():
        _, controller, path = line.split(":", 2)
        if controller in CONTROL_GROUPS:
            left = min(left, _left_in_groups(f"{root}/sys/fs/cgroup", controller, path))
    return left


def address_space() -> int:
    """Bytes left under `ulimit -v` and `-d`. Past them, some allocations abort the process."""
    if not LINUX:
        return PLENTY
    limits = _read("/proc/self/limits").replace("address space", "-v").replace("data size", "-d")
    return min(
        _field(limits, "-v", PLENTY) - _own_size(MAPPED),
        _field(limits, "-d", PLENTY) - _own_size(WRITABLE),
    )


def _left_in_groups(mount: str, controller: str, path: str) -> int:
    """A group is bound by each of its ancestors too."""
    folder, limit_file, usage_file, prefix = CONTROL_GROUPS[controller]
    left = PLENTY
    parts = path.rstrip("/").split("/")
    for length in range(len(parts)):
        group = mount + folder + "/".join(parts[: length + 1])
        limit, usage = _read(f"{group}/{limit_file}").strip(), _read(f"{group}/{usage_file}")
        if limit.isdigit() and usage:
            stat = _read(f"{group}/memory.stat")
            # Cached files count as usage, but are given up on demand.
            cached = _field(stat, prefix + "inactive_file", 0)
            cached += _field(stat, prefix + "active_file", 0)
            left = min(left, int(limit) - int(usage) + cached)
    return left


def _own_size(column: int) -> int:
    pages = _read("/proc/self/statm").split()
    return int(pages[column]) * os.sysconf("SC_PAGE_SIZE") if pages else 0


def _field(text: str, name: str, default: int) -> int:
    """The number after the word `name`."""
    words = text.split()
    value = words[words.index(name) + 1] if name in words else ""
    return int(value) if value.isdigit() else default


def _read(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
