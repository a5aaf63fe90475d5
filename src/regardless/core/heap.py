"""A priority queue of integers: least key first, and among equal keys the oldest, or the newest.

Searches mostly push keys in rising order. Those go to a plain queue beside the binary heap, so
that with unit costs every operation takes constant time.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

ITEM_MASK: Final = (1 << 31) - 1
"""An entry is the count of earlier pushes, which breaks ties, above an item of 31 bits."""


@final
class Heap:
    def __init__(self, newest_first: bool = False) -> None:
        self._tick: i64 = -1 if newest_first else 1
        self.size: i64 = 0
        self.key = 0.0  # of the item popped last
        self._pushes: i64 = 0
        self._keys = vec[float]()
        self._entries = vec[i64]()
        self._count: i64 = 0
        # The queue is a ring whose length is a power of two.
        self._ring_keys = vec[float]([0.0] * 16)
        self._ring_entries = vec[i64]([0] * 16)
        self._head: i64 = 0
        self._queued: i64 = 0
        self._last_key = 0.0

    def clear(self) -> None:
        self.size = self._count = self._queued = self._pushes = 0

    def push(self, key: float, item: i64) -> None:
        self._pushes = (self._pushes + self._tick) & 0xFFFFFFFF
        entry = self._pushes << 31 | item
        self.size += 1
        if self._queued == 0 or key > self._last_key or (key == self._last_key and self._tick > 0):
            self._enqueue(key, entry)
            return
        at = self._count
        self._count = at + 1
        if at == len(self._keys):
            self._keys = append(self._keys, key)
            self._entries = append(self._entries, entry)
        keys, entries = self._keys, self._entries
        while at > 0:
            parent = (at - 1) >> 1
            if _before(keys[parent], entries[parent], key, entry):
                break
            keys[at] = keys[parent]
            entries[at] = entries[parent]
            at = parent
        keys[at] = key
        entries[at] = entry

    def least(self) -> float:
        """The key that `pop` would take. The queue must not be empty."""
        return self._ring_keys[self._head] if self._ring_is_next() else self._keys[0]

    def pop(self) -> i64:
        self.size -= 1
        if self._ring_is_next():
            head = self._head
            self._head = (head + 1) & (len(self._ring_keys) - 1)
            self._queued -= 1
            self.key = self._ring_keys[head]
            return self._ring_entries[head] & ITEM_MASK
        keys, entries = self._keys, self._entries
        self.key = keys[0]
        item = entries[0] & ITEM_MASK
        self._count = count = self._count - 1
        key, entry = keys[count], entries[count]
        at: i64 = 0
        child: i64 = 1
        while child < count:
            other = child + 1
            if other < count and _before(keys[other], entries[other], keys[child], entries[child]):
                child = other
            if _before(key, entry, keys[child], entries[child]):
                break
            keys[at] = keys[child]
            entries[at] = entries[child]
            at = child
            child = 2 * at + 1
        keys[at] = key
        entries[at] = entry
        return item

    def _ring_is_next(self) -> bool:
        if self._count == 0 or self._queued == 0:
            return self._count == 0
        head = self._head
        return _before(
            self._ring_keys[head], self._ring_entries[head], self._keys[0], self._entries[0]
        )

    def _enqueue(self, key: float, entry: i64) -> None:
        length: i64 = len(self._ring_keys)
        if self._queued == length:
            # Written twice over, the ring reads the same from its head, and has room.
            for index in range(length):
                self._ring_keys = append(self._ring_keys, self._ring_keys[index])
                self._ring_entries = append(self._ring_entries, self._ring_entries[index])
            length *= 2
        at = (self._head + self._queued) & (length - 1)
        self._ring_keys[at] = key
        self._ring_entries[at] = entry
        self._queued += 1
        self._last_key = key


def _before(key: float, entry: i64, other_key: float, other_entry: i64) -> bool:
    return key < other_key or (key == other_key and entry < other_entry)
