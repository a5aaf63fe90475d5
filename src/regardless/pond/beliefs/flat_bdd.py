"""A diagram copied into vectors, so that compiled loops can walk it.

One walk finds the atoms that a set of states agrees on. Two more find, for every atom, the state
nearest to a given one in which that atom differs.
"""

from math import ldexp, log2
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, u8

from regardless.bdd.diagrams import Bdd, Diagrams, slot_of

UNKNOWN: Final = 2
"""A value beside 0 and 1."""

FAR: Final = 1e300
MOST_KEPT: Final = 1_000_000
COPY_WORK: Final = 500


@final
class FlatBdd:
    """Node 0 is false and node 1 true. Nodes are kept between calls: diagrams share most."""

    def __init__(self, diagrams: Diagrams) -> None:
        self.diagrams = diagrams
        self.first: i64 = 0
        self.size: i64 = 0
        self._clear()

    def _clear(self) -> None:
        self.root: i64 = 0
        self.numbers: dict[Bdd, int] = {self.diagrams.false: 0, self.diagrams.true: 1}
        self.slot = vec[i64]([0, 0])
        self.children = vec[i64]([0, 0, 1, 1])
        self.visits = vec[i64]([0, 0])
        self.below = vec[float]([0.0, 0.0])
        self.above = vec[float]([0.0, 0.0])
        self.parent = vec[i64]([0, 0])  # the edge on the cheapest way from the root
        self.best = vec[i64]([0, 0])  # the edge on the cheapest way to the end
        self.order = vec[i64]()
        self.clock: i64 = 0

    def load(self, states: Bdd, first: i64, size: i64) -> None:
        """Look at a set, not empty, over `size` slots from `first`. Children come first."""
        if len(self.slot) > MOST_KEPT:
            self._clear()
        root = self._copy(states)
        if root == self.root and first == self.first and size == self.size:
            return
        self.root, self.first, self.size = root, first, size
        self.slot[1] = first + size
        self.clock += 1
        visits, children, clock = self.visits, self.children, self.clock
        visits[0] = visits[1] = clock
        order = vec[i64](capacity=2 * size + 8)
        path = vec[i64]([0] * (size + 2))
        path[0] = self.root
        depth: i64 = 0 if self.root > 1 else -1
        while depth >= 0:
            node = path[depth]
            child = children[2 * node]
            if visits[child] == clock:
                child = children[2 * node + 1]
            if visits[child] == clock:
                visits[node] = clock
                order = append(order, node)
                depth -= 1
            else:
                depth += 1
                path[depth] = child
        self.order = order
        self.diagrams.spend(100 + 60 * len(order))

    def values(self) -> vec[u8]:
        """For each slot 0, 1 or UNKNOWN."""
        first, slot, children = self.first, self.slot, self.children
        seen = vec[i64]([0] * (self.size + 1))
        skipped = vec[i64]([0] * (self.size + 1))  # how far an edge from here passes over slots
        skipped[0] = slot[self.root] - first
        for node in self.order:
            place = slot[node] - first
            for value in range(i64(2)):
                child = children[2 * node + value]
                if child != 0:
                    seen[place] |= 1 << value
                    skipped[place + 1] = max(skipped[place + 1], slot[child] - first)
        values = vec[u8]([UNKNOWN] * self.size)
        free_until: i64 = 0
        for place in range(self.size):
            free_until = max(free_until, skipped[place])
            if place >= free_until and seen[place] != 3:
                values[place] = u8(seen[place] - 1)
        return values

    def bits(self) -> float:
        """The logarithm of the number of states."""
        slot, children, count = self.slot, self.children, self.below
        count[0], count[1] = 0.0, 1.0
        for node in self.order:
            total = 0.0
            for edge in range(2 * node, 2 * node + 2):
                gap = slot[children[edge]] - slot[node] - 1
                below = count[children[edge]]
                total += below if gap <= 0 else ldexp(below, min(gap, 100))
            count[node] = min(total, 1e250)
        return log2(count[self.root]) + float(slot[self.root] - self.first)

    def nearest(self, wanted: vec[u8], weights: vec[float]) -> vec[u8]:
        """The state for which the weights of the slots that are not as wanted add up least."""
        first, slot, children, below = self.first, self.slot, self.children, self.below
        below[0], below[1] = FAR, 0.0
        for node in self.order:
            place = slot[node] - first
            edge = 2 * node + i64(wanted[place])
            cost, other = below[children[edge]], below[children[edge ^ 1]] + weights[place]
            below[node] = min(cost, other)
            self.best[node] = edge if cost <= other else edge ^ 1
        state = wanted[:]
        self._descend(self.root, state)
        return state

    def variants(self, wanted: vec[u8]) -> vec[vec[u8]]:
        """The state nearest to `wanted`, then more of them until each possible value occurs."""
        first, slot, children, above = self.first, self.slot, self.children, self.above
        base = self.nearest(wanted, vec[float]([1.0] * self.size))
        for node in self.order:
            above[node] = FAR
        above[0], above[1] = -1.0, FAR
        above[self.root] = 0.0
        # The cheapest edge that gives each slot its other value, or that passes over the slot.
        costs = vec[float]([FAR] * self.size)
        edges = vec[i64]([-1] * self.size)
        for place in range(slot[self.root] - first):
            costs[place] = 0.0
        for index in range(len(self.order) - 1, -1, -1):
            node = self.order[index]
            place = slot[node] - first
            for edge in range(2 * node, 2 * node + 2):
                child = children[edge]
                if child == 0:
                    continue
                cost = above[node] + (0.0 if edge & 1 == i64(wanted[place]) else 1.0)
                if cost < above[child]:
                    above[child], self.parent[child] = cost, edge
                cost += self.below[child]
                start = place + 1 if edge & 1 == i64(base[place]) else place
                for other in range(start, slot[child] - first):
                    price = cost if other == place else cost + 1.0
                    if price < costs[other]:
                        costs[other], edges[other] = price, edge
        found = vec[vec[u8]]([base])
        for place in range(self.size):
            if costs[place] < FAR:
                state = self._through(edges[place], wanted)
                state[place] = base[place] ^ 1
                for other in range(place, self.size):
                    if state[other] != base[other]:
                        costs[other] = FAR
                found = append(found, state)
        self.diagrams.spend(3 * self.size * len(found))
        return found

    def _through(self, edge: i64, wanted: vec[u8]) -> vec[u8]:
        state = wanted[:]
        self._descend(self.root if edge < 0 else self.children[edge], state)
        while edge >= 0:
            state[self.slot[edge >> 1] - self.first] = u8(edge & 1)
            edge = i64(-1) if edge >> 1 == self.root else self.parent[edge >> 1]
        return state

    def _descend(self, node: i64, state: vec[u8]) -> None:
        while node != 1:
            edge = self.best[node]
            state[self.slot[node] - self.first] = u8(edge & 1)
            node = self.children[edge]

    def _copy(self, root: Bdd) -> i64:
        waiting: list[Bdd] = []
        number = self._number(root, waiting)
        node: i64 = len(self.slot) - len(waiting)
        for function in waiting:
            both = function.cofactors()
            assert both is not None
            high, low = self._number(both[0], waiting), self._number(both[1], waiting)
            self.children[2 * node], self.children[2 * node + 1] = low, high
            node += 1
        self.diagrams.spend(COPY_WORK * len(waiting))
        return number

    def _number(self, function: Bdd, waiting: list[Bdd]) -> i64:
        number: i64 = self.numbers.setdefault(function, len(self.slot))
        if number == len(self.slot):
            waiting.append(function)
            self.slot = append(self.slot, slot_of(function))
            self.children = append(append(self.children, 0), 0)
            self.visits = append(self.visits, 0)
            self.below = append(self.below, 0.0)
            self.above = append(self.above, 0.0)
            self.parent = append(self.parent, 0)
            self.best = append(self.best, 0)
        return number
