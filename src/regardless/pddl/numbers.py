"""Reads numerals: as odds in a `probabilistic`, and elsewhere with decimals kept exact."""

from math import fsum, isfinite, nan
from typing import Final

from regardless.model.numeric import Exact, divide
from regardless.pddl.source import Source

ROUNDING: Final = 1e-14
"""Probabilities that add up to within this of 1 leave nothing over."""


MOST_DIGITS: Final = 100
"""Of a number, and the most that its exponent may be. Exact arithmetic slows with length."""


def number(source: Source, at: int, what: str) -> float:
    """A decimal, or a ratio such as 1/3."""
    above, slash, below = source.tokens[at].partition("/")
    try:
        value = float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        value = nan
    if not isfinite(value):
        raise source.expected(at, what)
    return value


def chances(source: Source, at: int) -> tuple[list[tuple[int, float]], float]:
    """Each outcome and its probability, which may be 0; then the probability left over."""
    arguments = source.arguments(at)
    if not arguments or len(arguments) % 2:
        raise source.error(at, "expected (probabilistic PROBABILITY OUTCOME ...), in pairs")
    masses: list[float] = []
    for place in arguments[::2]:
        masses.append(number(source, place, "a probability"))
        if not 0 <= masses[-1] <= 1:
            raise source.expected(place, "a probability from 0 to 1")
    total = fsum(masses)
    if total > 1 + ROUNDING:
        raise source.error(at + 1, f"the probabilities add up to {total:.15g}, which is over 1")
    outcomes = [(arguments[2 * index + 1], mass) for index, mass in enumerate(masses)]
    return outcomes, 1 - total if total < 1 - ROUNDING else 0.0


def is_numeral(word: str) -> bool:
    return word.lstrip("+-").lstrip(".")[:1].isdigit()


def exact(source: Source, at: int) -> Exact:
    """A decimal, or a ratio such as 1/3."""
    number(source, at, "a number")
    above, slash, below = source.tokens[at].partition("/")
    value = _decimal(source, at, above)
    return divide(value, _decimal(source, at, below)) if slash else value


def _decimal(source: Source, at: int, word: str) -> Exact:
    digits, _, power = word.replace("_", "").partition("e")
    if len(word) > MOST_DIGITS or abs(int(power or "0")) > MOST_DIGITS:
        raise source.error(at, f"this number is longer than the limit of {MOST_DIGITS} digits")
    whole, _, fraction = digits.partition(".")
    shift = int(power or "0") - len(fraction)
    return divide(int(whole + fraction) * 10 ** max(shift, 0), 10 ** max(-shift, 0))
