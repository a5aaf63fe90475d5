"""How much a search may spend."""

from typing import NamedTuple


class Limits(NamedTuple):
    """A search that passes one of these raises `GaveUp`. None means no limit."""

    seconds: float | None = None
    states: int | None = None
    memory_mb: float | None = None
