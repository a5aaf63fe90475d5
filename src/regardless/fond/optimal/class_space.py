"""A space with one state for each class of states that have the same future."""

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.dead_ends.pruned_space import PrunedSpace
from regardless.fond.dead_ends.store import DeadEnds


class ClassSpace(PrunedSpace):
    """The first state of each class stands for it. A move within a class passes for a retry."""

    def __init__(self, dead_ends: DeadEnds) -> None:
        super().__init__(dead_ends)
        self._firsts: dict[int, int] = {}
        self._stand_ins = vec[i64]()

    def class_of(self, state: i64) -> i64:
        raise NotImplementedError

    def stand_in(self, state: i64) -> i64:
        while len(self._stand_ins) <= state:
            self._stand_ins = append(self._stand_ins, -1)
        if self._stand_ins[state] < 0:
            self._stand_ins[state] = self._firsts.setdefault(self.class_of(state), state)
        return self._stand_ins[state]

    def successor(self) -> i64:
        return self.stand_in(self.outcome.successor())
