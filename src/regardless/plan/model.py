"""A plan is a finite-state controller: one shape for sequences, trees, loops and policies."""

from collections.abc import Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from regardless.stats import Stats

Guarantee = Literal["strong", "strong-cyclic"]

Tests = Literal["literals", "states", "percepts"]
"""What branches look at: the literals of a PDDL task, or whole states or percepts in Python."""


class Branch(NamedTuple):
    """Go to step `goto`, or stop if it is None, when `test` passes.

    An empty test always passes. Literals, such as "(not (at a))", must all hold; of states or
    percepts, the one observed must be among them.
    """

    test: tuple[Any, ...]
    goto: int | None


class Step(NamedTuple):
    """Do `action`, then take the first branch of `then` that passes.

    `when` is a test under which the plan wins from here. It is None under partial observation.
    """

    action: Any
    when: tuple[Any, ...] | None
    then: tuple[Branch, ...]


class Plan:
    """A way to reach the goal whatever happens. Steps are ordered by progress, the last act first.

    guarantee: the strongest one that verification proved.
    worst_case: the most actions in any run; infinite for a cyclic plan.
    cost: the highest total cost of any run; infinite for a cyclic plan.
    trusted: the actions that a cyclic plan retries, and trusts to succeed in the end.
    unfair: the actions that it was told not to trust.
    """

    def __init__(
        self,
        entry: tuple[Branch, ...],
        steps: Sequence[Step],
        tests: Tests,
        *,
        guarantee: Guarantee = "strong-cyclic",
        unfair: tuple[Any, ...] = (),
    ) -> None:
        self.entry = entry
        self.steps = steps
        self.tests = tests
        self.guarantee = guarantee
        self.unfair = unfair
        self.worst_case: float = inf
        self.cost: float = inf
        self.trusted: tuple[Any, ...] = ()
        self.stats = Stats()
