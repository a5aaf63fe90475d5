"""Conditions as a plan holds them: PDDL text, read into nested tuples of words.

`(>= (fuel t1) 7)` is `(">=", ("fuel", "t1"), "7")`. A quantifier binds one variable, as in
`(exists (?r - room) (at ?r))`. Nothing here recurses, since a goal may be nested very deeply.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from regardless.pddl.source import canonical

if TYPE_CHECKING:
    Tree = tuple[Any, ...]

CONNECTIVES = ("and", "or", "not", "imply")
QUANTIFIERS = ("forall", "exists")
COMPARISONS = ("<", "<=", "=", ">=", ">")
ARITHMETIC = ("+", "-", "*", "/")

_NUMBER = r"-?(\d+\.?\d*|\.\d+)"


def parse(text: str) -> Tree:
    """The tree of one bracketed phrase, in lower case. Else ValueError."""
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", canonical(text)):
        if token == "(":
            stack.append([])
        elif token == ")" and len(stack) > 1:
            phrase = tuple(stack.pop())
            stack[-1].append(phrase)
        else:
            stack[-1].append(token)
    if len(stack) != 1 or len(stack[0]) != 1 or isinstance(stack[0][0], str):
        raise ValueError(f"{text!r:.60} is not of the form (name object ...)")
    return tuple(stack[0][0])


def spell(tree: Tree | str, binding: Mapping[str, str] | None = None) -> str:
    """The text of a tree, with the objects of `binding` in place of its variables."""
    words, waiting, objects = [], [tree], binding or {}
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            words.append(objects.get(item, item))
        else:
            waiting += [")", *reversed(item), "("]
    return " ".join(words).replace("( ", "(").replace(" )", ")")


def is_number(tree: Tree | str) -> bool:
    return isinstance(tree, str) and re.fullmatch(_NUMBER, tree) is not None


def is_atom(tree: Tree | str) -> bool:
    """Whether it is a name and its objects, as an atom or a numeric fluent is."""
    if isinstance(tree, str) or not all(isinstance(word, str) for word in tree):
        return False
    return tree not in ((), ("and",), ("or",)) and tree[0] not in COMPARISONS + ARITHMETIC


def is_literal(text: str) -> bool:
    """Whether a condition, as `spell` writes it, is an atom or a negated one."""
    atom = text[5:-1] if text.startswith("(not (") else text
    return atom.count("(") == 1 and is_atom(tuple(atom[1:-1].split()))


def is_typed_list(words: Tree | str) -> bool:
    """Whether it is like `?from - room ?to - room`."""
    if isinstance(words, str) or not all(isinstance(word, str) for word in words):
        return False
    return len(words) % 3 == 0 and all(word == "-" for word in words[1::3])


def is_condition(tree: Tree | str, *, ground: bool = True) -> bool:
    """Whether it is a well-formed condition. A ground one has no quantifier."""
    waiting = [tree]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str) or not item:
            return False
        head, *parts = item
        if is_atom(item) or (head == "=" and len(parts) == 2 and is_atom(tuple(parts))):
            continue
        if head in COMPARISONS and len(parts) == 2 and all(map(is_quantity, parts)):
            continue
        if head in QUANTIFIERS and not ground and len(parts) == 2:
            if len(parts[0]) != 3 or not is_typed_list(parts.pop(0)):
                return False
        elif head not in CONNECTIVES or len(parts) != {"not": 1, "imply": 2}.get(head, len(parts)):
            return False
        waiting += parts
    return True


def is_quantity(tree: Tree | str) -> bool:
    waiting = [tree]
    while waiting:
        item = waiting.pop()
        if not isinstance(item, str) and len(item) > 1 and item[0] in ARITHMETIC:
            if len(item) == 2 and item[0] != "-":
                return False
            waiting += item[1:]
        elif not (is_number(item) or is_atom(item)):
            return False
    return True
