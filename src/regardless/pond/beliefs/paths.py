"""Tests single states against many diagrams, without building any.

An operation on two diagrams walks both, and one state's is as long as there are atoms. Here only
the state's path through the other is walked, and each node on it is copied out once.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.bdd.diagrams import Bdd


@final
class Node:
    def __init__(self, function: Bdd) -> None:
        self.function = function
        variable = function.node_var()
        self.variable: i64 = -1 if variable is None else variable
        self.high: Node | None = None
        self.low: Node | None = None


def some_state(states: Bdd) -> vec[bool]:
    """A value for each variable there is so far. The set must not be empty."""
    return vec[bool]([value is True for value in states.pick_cube() or []])


@final
class Paths:
    def __init__(self) -> None:
        self._nodes: dict[Bdd, Node] = {}

    def holds(self, function: Bdd, state: vec[bool]) -> bool:
        node = self._node(function)
        while node.variable >= 0:
            if node.variable < len(state) and state[node.variable]:
                node.high = child = node.high or self._node(node.function.cofactor_true())
            else:
                node.low = child = node.low or self._node(node.function.cofactor_false())
            node = child
        return node.function.valid()

    def _node(self, function: Bdd | None) -> Node:
        assert function is not None
        node = self._nodes.get(function)
        if node is None:
            self._nodes[function] = node = Node(function)
        return node
