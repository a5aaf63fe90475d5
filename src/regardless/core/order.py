"""An order on values that no hash seed changes.

`sorted` will not do: it compares sets by inclusion, and refuses mixed types. Nor will `repr`,
which lists a set of strings in the order of their hashes.
"""

from collections.abc import Iterable
from enum import Enum
from typing import Any, Final

MOST_DEPTH: Final = 64
OBJECT_DEPTH: Final = 16
"""An object's fields count as this deep, since they may lead back to it."""


def in_order(values: Iterable[Any]) -> list[Any]:
    """The values as a list: in their own order, or by structure if they are a set."""
    listed = list(values)
    if len(listed) > 1 and (isinstance(values, set) or isinstance(values, frozenset)):
        listed.sort(key=structure)
    return listed


def structure(value: Any) -> Any:
    return _key(value, 0)


def _key(value: Any, depth: int) -> object:
    if isinstance(value, int) or isinstance(value, float):
        return (1, value)
    if isinstance(value, str):
        return (2, value)
    if value is None or depth >= MOST_DEPTH:
        return (0,)
    if isinstance(value, tuple) or isinstance(value, list):
        return (3, [_key(part, depth + 1) for part in value])
    if isinstance(value, frozenset) or isinstance(value, set):
        return (4, _sorted_keys(value, depth + 1))
    if isinstance(value, dict):
        return (5, _sorted_keys(value.items(), depth))
    return (6, type(value).__name__, _key(_fields(value), depth + OBJECT_DEPTH))


def _sorted_keys(parts: Iterable[Any], depth: int) -> list[Any]:
    keys: list[Any] = [_key(part, depth) for part in parts]
    keys.sort()
    return keys


def _fields(value: object) -> object:
    if isinstance(value, Enum):
        return (value.value, value.name)
    names: list[str] = list(getattr(value, "__dict__", ()))
    for kind in type(value).__mro__:
        slots = kind.__dict__.get("__slots__", ())
        names += [slots] if isinstance(slots, str) else sorted(slots)
    # A hash that the object keeps would bring the seed back in.
    names = [name for name in names if "hash" not in name and not name.startswith("__")]
    return [getattr(value, name, None) for name in names] if names else repr(value)
