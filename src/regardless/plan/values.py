"""How a plan's literals, states, percepts and actions are spelled in its file."""

import json
import re
from typing import Any

from regardless.errors import BadProblem
from regardless.pddl.source import canonical

_PHRASE = r"\(\s*([^()\s][^()]*)\)"


class Names(dict[Any, str]):
    """Maps a literal as typed to its one spelling, such as "(not (at a))". Else ValueError."""

    def __missing__(self, text: Any) -> str:
        match = isinstance(text, str) and re.fullmatch(
            rf"\s*(?:{_PHRASE}|\(\s*not\s*{_PHRASE}\s*\))\s*", canonical(text)
        )
        if not match:
            raise ValueError(f"{text!r:.60} is not of the form (name object ...)")
        atom = "(" + " ".join((match[1] or match[2]).split()) + ")"
        self[text] = name = atom if match[1] else f"(not {atom})"
        return name

    def action(self, text: Any) -> str:
        if not isinstance(text, str) or text.count("(") != 1:
            raise ValueError(f"{text!r:.60} is not of the form (action object ...)")
        return self[text]


def split_literals(literals: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """The atoms that must be true, and those that must be false."""
    return (
        frozenset(literal for literal in literals if literal[-2] != ")"),
        frozenset(literal[5:-1] for literal in literals if literal[-2] == ")"),
    )


def encode(value: Any) -> Any:
    """A Python value as JSON: a tuple is a list, and a frozenset is {"set": [...]}."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, tuple):
        return [encode(part) for part in value]
    if isinstance(value, frozenset):
        return {"set": sorted(map(encode, value), key=json.dumps)}
    raise BadProblem(
        f"a plan file cannot hold {value!r:.60}: its states, percepts and actions must be made of "
        "strings, numbers, None, tuples and frozensets. Use pickle for other values"
    )


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(decode, value))
    if isinstance(value, dict):
        if not isinstance(value.get("set"), list):
            raise ValueError('a state, percept or action that is an object must have a "set"')
        return frozenset(map(decode, value["set"]))
    return value
