"""Finds which of many conjunctions hold in a state, at a cost that follows the change of state.

Each conjunction (a cube) watches one literal that was false in the last state, as in a SAT solver,
and is looked at again only when that literal comes true. Watches drift to literals that seldom do.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.core.budget import Budget
from regardless.ground.bits import bit, holds, lowest_bit, word_count


@final
class CubeIndex:
    def __init__(self, atom_count: i64, budget: Budget) -> None:
        self.budget = budget
        self.cubes = vec[vec[i64]]()
        # After `match`, the cubes that hold: the first `count` items, in no special order.
        self.matches = vec[i64]()
        self.count: i64 = 0
        self._state = vec[i64]([0] * word_count(atom_count))
        # Watchers of one literal form a linked list.
        self._first = vec[i64]([-1] * (2 * atom_count))
        self._next = vec[i64]()
        self._resume = vec[i64]()
        self._removed = vec[bool]()

    def add(self, cube: vec[i64]) -> i64:
        """Number a new cube. Its entry in `cubes` may later be replaced by a longer one."""
        number = len(self.cubes)
        self.cubes = append(self.cubes, cube)
        self._next = append(self._next, -1)
        self._resume = append(self._resume, 0)
        self._removed = append(self._removed, False)
        self.matches = append(self.matches, 0)
        self.matches[self.count] = number
        self.count += 1
        return number

    def remove(self, number: i64) -> None:
        self._removed[number] = True

    def match(self, state: vec[i64]) -> i64:
        """Update `matches`, and return their number."""
        suspects = self.count
        matches = self.matches
        last = self._state
        for index in range(len(state)):
            changed = state[index] ^ last[index]
            last[index] = state[index]
            while changed:
                position = lowest_bit(changed)
                changed ^= bit(position)
                literal = 2 * (64 * index + position) + 1 - ((state[index] >> position) & 1)
                watcher = self._first[literal]
                self._first[literal] = -1
                while watcher >= 0:
                    matches[suspects] = watcher
                    suspects += 1
                    watcher = self._next[watcher]
        self.count = 0
        work: i64 = len(state)
        for index in range(suspects):
            number = matches[index]
            if not self._removed[number]:
                work += self._check(number, state)
        self.budget.spend(work)
        return self.count

    def _check(self, number: i64, state: vec[i64]) -> i64:
        cube = self.cubes[number]
        size: i64 = len(cube)
        position = self._resume[number]
        for tried in range(size):
            position = position + 1 if position + 1 < size else 0
            literal = cube[position]
            if not holds(state, literal):
                self._resume[number] = position
                self._next[number] = self._first[literal]
                self._first[literal] = number
                return tried + 8
        self.matches[self.count] = number
        self.count += 1
        return size + 4
