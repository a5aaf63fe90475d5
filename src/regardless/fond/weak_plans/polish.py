"""What is done to each path that a search has found, before it becomes steps."""

from typing import final

from regardless.fond.weak_plans.greedy import SearchStyle
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.pricing import Pricing
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.fond.weak_plans.shortening import Shortening


@final
class Polish:
    def __init__(self, lookahead: Lookahead) -> None:
        self.moves = lookahead.moves
        self.steps = lookahead.steps
        self.dead_ends = lookahead.moves.dead_ends
        self.shortening = Shortening(self.moves, self.steps)
        self.pricing = Pricing(self.moves, self.steps, lookahead.prices)
        self.postpones_forks = False

    def of(self, end: PathNode) -> tuple[PathNode, float]:
        """With the price of what it leaves open."""
        end = self.shortening.without_detours(end)
        end = self.pricing.without_stopovers(end.path())[-1]
        if self.postpones_forks:
            from regardless.fond.weak_plans.postponing import with_forks_late

            end = with_forks_late(end, self.shortening)
        return self.pricing.cheapen(self.shortening.with_goals_early(end))

    def finished(self, end: PathNode, style: SearchStyle) -> PathNode | None:
        """Shortening would take the precautions out of a wary path."""
        end = end if style.is_wary else self.of(end)[0]
        return end if self.is_safe(end) else None

    def is_safe(self, end: PathNode) -> bool:
        """Once the task has shown a dead end, look for others beside a path before using it."""
        if not self.dead_ends.dead:
            return True
        is_safe = True
        dynamics = self.moves.dynamics
        for node in end.path()[1:]:
            assert node.parent is not None
            for state in self.moves.outcomes(node.parent.state, node.action):
                if state != node.state and state != node.parent.state:
                    if not self.steps.covers(dynamics.state(state)):
                        self.dead_ends.check(state, node.parent.state)
            if not self.moves.outcomes(node.parent.state, node.action):
                is_safe = False
        return is_safe
