"""A stack of integers that keeps its memory when emptied."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64


@final
class Stack:
    """The first `size` of `items` count. Lower `size` to drop the rest."""

    def __init__(self) -> None:
        self.items = vec[i32]()
        self.size: i64 = 0

    def push(self, item: i64) -> None:
        if self.size < len(self.items):
            self.items[self.size] = i32(item)
        else:
            self.items = append(self.items, i32(item))
        self.size += 1

    def pop(self) -> i64:
        self.size -= 1
        return i64(self.items[self.size])

    def at(self, index: i64) -> i64:
        return i64(self.items[index])
