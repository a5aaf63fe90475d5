"""Greedy search that presses on along the relaxed plan where it stalls, and never looks back.

A step that must be taken may raise the estimate, as ending a day makes all its chores due again.
Best-first search would first try every order of those chores. A failure here proves nothing.
"""

from typing import final

from mypy_extensions import i64

from regardless.fond.weak_plans.greedy import GreedySearch, PathSearch, SearchStyle, Visit
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode


@final
class PressingOn(PathSearch):
    def __init__(self, root: PathNode, style: SearchStyle, lookahead: Lookahead) -> None:
        super().__init__()
        self.style = style
        self.lookahead = lookahead
        self._leg = GreedySearch(root, style, lookahead)
        self._roots = {int(root.state)}

    def has_ended(self) -> bool:
        return self._leg.has_ended()

    def advance(self, work: i64) -> None:
        leg = self._leg
        before = leg.best
        leg.advance(work)
        self.found, best = leg.found, leg.best
        if best is not None and (self.best is None or best.score < self.best.score):
            self.best = best
        if best is not None and best is before and self.found is None:
            self._press_on(best)

    def _press_on(self, visit: Visit) -> None:
        lookahead, goals = self.lookahead, self.style.stages[visit.stage]
        node = lookahead.follow(visit.node, visit.subgoals, visit.relaxed_plan, goals)
        if lookahead.steps.covers(lookahead.dynamics.state(node.state)):
            self.found = node
        elif node.state not in self._roots:
            self._roots.add(node.state)
            leg = GreedySearch(node, self.style, lookahead)
            self._leg = self._leg if leg.has_ended() else leg
