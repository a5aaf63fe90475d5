"""The figures that preferences add: the chance of each, and their penalties."""

from typing import final

from librt.vecs import vec

from regardless.core.markov import Chain
from regardless.verifier.odds.figures import Figures, figures_of
from regardless.verifier.semantics.soft_goals import SoftGoals
from regardless.verifier.semantics.world import State, World


@final
class Tally:
    """It is told of the nodes of a chain, or of sampled runs, by their numbers."""

    def __init__(self, soft_goals: SoftGoals) -> None:
        self.soft_goals = soft_goals
        self.missed: dict[int, dict[str, int]] = {}

    def stop(self, node: int, world: World, state: State) -> float:
        """The penalty for stopping in this state."""
        if not self.soft_goals.conditions:
            return 0.0
        self.missed[node] = self.soft_goals.missed(world, state)
        return self.soft_goals.penalty(self.missed[node])

    def note_sampled(self, figures: Figures, runs: int) -> None:
        for name in self.soft_goals.conditions:
            shares = [self.soft_goals.share_met(name, missed) for missed in self.missed.values()]
            figures.note_preference(name, sum(shares) / runs)

    def note_listed(
        self, figures: Figures, chain: Chain, size: int, starts: dict[int, float]
    ) -> None:
        for name in self.soft_goals.conditions:
            shares = vec[float]([0.0] * size)
            for node, missed in self.missed.items():
                shares[node] = self.soft_goals.share_met(name, missed)
            chance = figures_of(chain, shares, starts, shares).probability
            figures.note_preference(name, chance or 0.0)
