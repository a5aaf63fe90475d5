"""The nodes that are still open, and when a branch may go back to one of them.

Going back is safe if the node's belief holds the branch's. It makes progress only if each state of
the branch's belief can get from there to a closed node: with the wrong card, "swipe again" cannot.
Then no run is trapped, since every way round a loop takes such a branch.
"""

from typing import final

from mypy_extensions import i64

from regardless.bdd.diagrams import Bdd
from regardless.pond.beliefs.flat_bdd import UNKNOWN
from regardless.pond.beliefs.store import Belief
from regardless.pond.search.regions import PlanNode, Regions
from regardless.pond.task import FlatAction


@final
class OpenNodes:
    """The stack of plan nodes whose outcomes are not all solved, or that lie on an open loop."""

    def __init__(self, regions: Regions, may_loop: bool) -> None:
        self.regions = regions
        self.beliefs = regions.beliefs
        self.may_loop = may_loop
        self.asked: dict[FlatAction, int] = {}  # observations, ranked by their first use
        self.nodes: list[PlanNode] = []
        factors = self.beliefs.factors
        self._certain = [atom for atom in range(factors.basic_count) if factors.slots[atom] < 0]
        self._alike: dict[bytes, list[PlanNode]] = {}
        self._finishing: dict[PlanNode, Bdd] = {}

    def push(self, node: PlanNode) -> None:
        if node.action is not None and len(node.outcomes) > 1:
            self.asked.setdefault(node.action, len(self.asked))
        node.place = node.low = len(self.nodes)
        self.nodes.append(node)
        if self.may_loop:
            self._alike.setdefault(self._key(node.belief), []).append(node)

    def cut(self, place: int) -> list[PlanNode]:
        """Remove the nodes from `place` on."""
        removed = self.nodes[place:]
        del self.nodes[place:]
        self._finishing = {}
        for node in removed if self.may_loop else []:
            self._alike[self._key(node.belief)].pop()
        return removed

    def link(self, node: PlanNode, outcome: int, target: PlanNode) -> None:
        node.targets[outcome] = target
        self._finishing = {}
        if not target.is_closed:
            node.low = min(node.low, target.low)

    def find(self, belief: Belief) -> PlanNode | None:
        """A node, closed or open, that a branch with this belief may go to."""
        found = self.regions.find(belief)
        if found is None and self.may_loop:
            # The innermost loop first: nothing can be shared until a whole loop is closed.
            for node in self._alike.get(self._key(belief), [])[::-1]:
                if self._holds(node.belief, belief) and self.regions.covers(
                    self._finishes(node), belief
                ):
                    return node
        return found

    def repeats(self, belief: Belief) -> list[PlanNode]:
        nodes = self._alike.get(self._key(belief), []) if self.may_loop else []
        return [node for node in nodes if node.belief is belief]

    def trapped_state(self, node: PlanNode) -> Belief:
        """One state of the node's belief that has no way to finish yet. There must be one."""
        states = self.beliefs.states(node.belief) & ~self._finishes(node)
        return self.beliefs.single(node.belief, states)

    def _finishes(self, start: PlanNode) -> Bdd:
        if start not in self._finishing:
            nodes, seen = [start], {start}
            for node in nodes:
                for target in node.targets:
                    if target is not None and not target.is_closed and target not in seen:
                        seen.add(target)
                        nodes.append(target)
            bounds = [self.beliefs.diagrams.true] * len(nodes)
            self._finishing.update(self.regions.finishing(nodes, bounds, own=True))
        return self._finishing[start]

    def _holds(self, outer: Belief, inner: Belief) -> bool:
        self.beliefs.budget.spend(10 + len(outer.values) // 4)
        for atom in range(i64(len(outer.values))):
            if outer.values[atom] != UNKNOWN and outer.values[atom] != inner.values[atom]:
                return False
        for part in inner.parts:
            other = outer.parts[part.factor]
            if part is not other and (
                part.bits > other.bits
                or not self.beliefs.diagrams.within(part.states, other.states)
            ):
                return False
        return True

    def _key(self, belief: Belief) -> bytes:
        return bytes([belief.values[atom] for atom in self._certain])
