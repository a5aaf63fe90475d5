"""What errors and warnings are made of: places in a file, and suggestions."""

import re
from collections.abc import Iterable
from typing import Final, final

from regardless.core.budget import Budget

WIDTH: Final = 100
"""The most characters of a line that are shown."""


@final
class Place:
    def __init__(self, line: int, column: int, excerpt: str) -> None:
        self.line = line
        self.column = column
        self.excerpt = excerpt


def locate(text: str, token: int, budget: Budget) -> Place:
    offset = len(text)
    for found in re.finditer(r";[^\r\n]*|([()]|[^\s();]+)", text):
        budget.spend(30)
        if found.lastindex:
            if token == 0:
                offset = found.start()
                break
            token -= 1
    line = 1 + text.count("\n", 0, offset) + text.count("\r", 0, offset)
    line -= text.count("\r\n", 0, offset)
    start = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
    first = start if offset - start < WIDTH - 20 else offset - WIDTH // 2
    shown = re.split(r"[\r\n]", text[first : first + WIDTH])[0]
    # A file must not send control codes to the terminal.
    shown = "".join([letter if letter.isprintable() else " " for letter in shown]).rstrip()
    return Place(line, offset - start + 1, f"    {shown}\n    {' ' * (offset - first)}^")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A clause that offers the nearest known name, to end a message with."""
    from difflib import get_close_matches
    from heapq import nlargest

    # Comparing is slow, so thousands of names are first cut down by the letters that they share.
    letters = set(name)
    likely = nlargest(500, known, key=lambda other: -len(letters.symmetric_difference(other)))
    short = [other for other in likely if len(other) < 200]
    nearest = get_close_matches(name[:200], short, 1, 0.6)
    if nearest:
        return f"; did you mean '{nearest[0]}'?"
    nearest = get_close_matches(name[:200], short, 1, 0.0)
    return f"; the nearest known name is '{nearest[0]}'" if nearest else ""
