"""What the odds say of a plan, and how that is read off the Markov chain of its runs."""

from math import fsum, inf
from typing import Final, final

from librt.vecs import vec

from regardless.core.markov import Chain

DIGITS: Final = 12
"""The significant digits that rounding error leaves in a figure."""


@final
class Figures:
    """A figure is None where it is not known. If a run may fail there is no expected cost."""

    def __init__(self, probability: float | None, expected_cost: float | None) -> None:
        self.probability = _rounded(probability)
        self.expected_cost = _rounded(expected_cost)
        self.assumes_even_odds = False
        self.is_estimate = False
        # The branches of a disjunctive goal in which no run ends.
        self.unreached: tuple[str, ...] = ()
        # For each preference, the chance that it is met; under `forall`, the mean of those.
        self.preferences: dict[str, float] = {}

    def note_preference(self, name: str, chance: float) -> None:
        self.preferences[name] = _rounded(chance) or 0.0


def figures_of(
    chain: Chain, costs: vec[float], starts: dict[int, float], wins: vec[float] | None
) -> Figures:
    """`wins` is 1 at the nodes where a run ends well, and None if every run does."""
    totals = chain.totals(costs if wins is None else wins)
    mean = fsum([chance * totals[node] for node, chance in starts.items()])
    return Figures(1.0, mean) if wins is None else Figures(mean, None)


def _rounded(figure: float | None) -> float | None:
    return None if figure is None or not figure < inf else float(f"{figure:.{DIGITS}g}")
