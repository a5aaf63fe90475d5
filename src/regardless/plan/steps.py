"""The parts of a plan."""

from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypedDict

if TYPE_CHECKING:
    from typing import TypeGuard

GIVE_UP: Final = -2
"""In place of a step, in a best-effort plan: no run reaches the goal any more."""


def is_step(goto: int | None) -> "TypeGuard[int]":
    """Whether a branch leads to a step, and does not end the run."""
    return goto is not None and goto != GIVE_UP


class Branch(NamedTuple):
    """Go to step `goto`, when `test` passes. None is to stop at the goal, and GIVE_UP short of it.

    An empty test always passes. Conditions, such as "(not (at a))" or "(>= (fuel t1) 7)", must all
    hold; of states or percepts, the one observed must be among them.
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


class Memory(NamedTuple):
    """An atom of the plan's own, false at the outset, which `if` and `when` may name.

    In every state, the first included, all are rewritten at once, before any branch is tested:
    `name` takes the value of the condition `becomes`, in that state and with their old values.
    """

    name: str
    becomes: str


class RuleText(TypedDict):
    head: str
    body: str
    stratum: int


class Outline(TypedDict, total=False):
    """What a run must know of a PDDL task. docs/plan-format.md describes each part."""

    predicates: dict[str, int]
    functions: dict[str, int]
    objects: list[str]
    observes: dict[str, list[str]]
    preconditions: dict[str, list[str]]
    goal: list[str]
    rules: list[RuleText]
    types: dict[str, list[str]]
    unchanging: list[str]
    static: list[str]
    start: list[str]
