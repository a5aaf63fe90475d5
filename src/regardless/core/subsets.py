"""Small subsets that keep a property."""

from collections.abc import Callable
from typing import TypeVar

Item = TypeVar("Item")


def fewest(items: list[Item], suffice: Callable[[list[Item]], bool]) -> list[Item]:
    """Drop items, the earliest first and many at a time, for as long as the rest suffice."""
    size = len(items)
    while items:
        size, place = (size + 1) // 2, 0
        while place < len(items):
            rest = items[:place] + items[place + size :]
            if suffice(rest):
                items = rest
            else:
                place += size
        if size == 1:
            break
    return items
