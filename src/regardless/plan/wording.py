"""How values and tests are worded, the same in text and in pictures."""

from typing import TYPE_CHECKING, Any, NamedTuple

from regardless.core.order import in_order
from regardless.plan.steps import Branch

if TYPE_CHECKING:
    from regardless.plan.model import Plan, Tests


class Arm(NamedTuple):
    """Branches that lead to one place. It is taken when any of `tests` passes."""

    tests: list[tuple[Any, ...]]
    goto: int | None


def arms_of(branches: tuple[Branch, ...], kind: "Tests") -> list[Arm]:
    """The branches that can be taken, merged wherever that keeps the first match the same."""
    arms: dict[int | None, Arm] = {}
    ordered: list[Arm] = []
    for test, goto in branches:
        # Tests on literals may overlap, so only neighbours merge. A default must stay last.
        if kind == "literals" or not test:
            arms = {ordered[-1].goto: ordered[-1]} if ordered else {}
        if goto not in arms:
            arms[goto] = Arm([], goto)
            ordered.append(arms[goto])
        arms[goto].tests.append(test)
        if not test:
            break
    return ordered


def show(value: object) -> str:
    """A state, percept or action as text, with sets in an order that no hash seed changes."""
    if isinstance(value, frozenset | set):
        return "{" + ", ".join(map(show, in_order(value))) + "}"
    if type(value) is tuple:
        return "(" + ", ".join(map(show, value)) + ")"
    kind = type(value)
    if kind.__str__ is object.__str__:
        names = getattr(kind, "_fields", None) or getattr(kind, "__dataclass_fields__", ())
        if names and "frozenset(" in repr(value):
            fields = ", ".join(f"{name}={show(getattr(value, name))}" for name in names)
            return f"{kind.__name__}({fields})"
    return str(value)


def split_literal(literal: str) -> tuple[str, bool]:
    """The atom, and whether the literal says that it is true."""
    return (literal[5:-1], False) if literal.startswith("(not (") else (literal, True)


def literal_text(literal: str, negate: bool = False) -> str:
    atom, value = split_literal(literal)
    return atom if value != negate else f"not {atom}"


def condition(arm: Arm, kind: "Tests") -> str:
    """When the arm is taken, given that no earlier one is. Empty if it then always is."""
    if not all(arm.tests):
        return ""
    if kind == "literals":
        return " or ".join(" and ".join(map(literal_text, test)) for test in arm.tests)
    subject = "State" if kind == "states" else "Percept"
    values = [show(value) for test in arm.tests for value in test]
    if len(values) == 1:
        return f"{subject} = {values[0]}"
    return f"{subject} in {{{', '.join(values)}}}"


def memory_lines(plan: "Plan") -> list[str]:
    """Of the atoms that a branch tests, and of those that they are made from."""
    if not plan.memory:
        return []
    forks = [plan.entry, *(step.then for step in plan.steps)]
    texts = list({text for fork in forks for branch in fork for text in branch.test})
    untested = dict(plan.memory)
    for text in texts:
        texts += [untested.pop(name) for name in list(untested) if name in text]
    tested = [atom for atom in plan.memory if atom.name not in untested]
    return [f"in each state, {name} becomes {becomes}" for name, becomes in tested]


def count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
