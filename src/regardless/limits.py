"""How much a search may spend."""

from typing import NamedTuple

from regardless.errors import BadProblem


class _Fields(NamedTuple):
    seconds: float | None = None
    states: int | None = None
    memory_mb: float | None = None


class Limits(_Fields):
    """A search that passes one of these raises `GaveUp`. None means no limit.

    seconds: wall-clock time, verification included.
    states: distinct states stored.
    memory_mb: how much the process may grow during the call, in units of 2**20 bytes. Whatever it
        is, a search gives up before the machine runs out.

    >>> Limits(seconds=30)
    Limits(seconds=30, states=None, memory_mb=None)
    """

    __slots__ = ()

    def __new__(
        cls, seconds: float | None = None, states: int | None = None, memory_mb: float | None = None
    ) -> "Limits":
        for name, value in zip(cls._fields, (seconds, states, memory_mb), strict=True):
            is_number = hasattr(value, "__float__") and not isinstance(value, bool)
            if value is not None and not (is_number and value >= 0):
                raise BadProblem(f"the limit '{name}' must be a number, 0 or more, not {value!r}")
        return super().__new__(cls, seconds, states, memory_mb)
