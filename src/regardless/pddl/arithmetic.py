"""Reads arithmetic on numbers and fluents."""

from collections.abc import Callable
from typing import Final

from regardless.model.numeric import Expression, Fluent, Number, Operation
from regardless.pddl.numbers import exact, is_numeral
from regardless.pddl.source import Source

MOST_LEVELS: Final = 100
"""How deep an expression may be. Later stages rely on this to recurse safely."""

OPERATORS: Final = ("+", "-", "*", "/")


def expression(
    source: Source, at: int, fluent: Callable[[int], Fluent], depth: int = 0
) -> Expression:
    """`fluent` reads a function with its arguments, or the bare name of one."""
    source.budget.spend(50)
    if not source.is_list(at):
        return Number(exact(source, at)) if is_numeral(source.tokens[at]) else fluent(at)
    operator = source.head(at)
    if operator not in OPERATORS:
        return fluent(at)
    arguments = source.arguments(at)
    depth += max(1, (len(arguments) - 1).bit_length())
    if depth > MOST_LEVELS:
        raise source.error(at, f"this is nested deeper than the limit of {MOST_LEVELS} levels")
    parts = [expression(source, part, fluent, depth) for part in arguments]
    if operator == "-" and len(parts) == 1:
        parts.insert(0, Number(0))
    if len(parts) < 2 or (len(parts) > 2 and operator in "-/"):
        raise source.error(at + 1, f"expected ({operator} NUMBER NUMBER)")
    if operator == "/" and parts[1].text == "0":
        raise source.error(arguments[1], "this divides by zero")
    return _balanced(operator, parts)


def _balanced(operator: str, parts: list[Expression]) -> Expression:
    if len(parts) == 1:
        return parts[0]
    half = (len(parts) + 1) // 2
    return Operation(operator, _balanced(operator, parts[:half]), _balanced(operator, parts[half:]))
