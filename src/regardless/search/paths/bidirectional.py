"""Uniform-cost search from both ends (Pohl, 1971).

The side with the smaller frontier expands all its cheapest states: with unit costs, a whole layer.
The first meeting need not be the best. The search ends when the two least frontier costs add up to
the best path found, or when one side runs dry.

That the two never meet proves nothing, since the way back and the goal states are only the user's
word. "No plan" needs every state ahead of the start to have failed the goal test.
"""

from typing import final

from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.core.stack import Stack
from regardless.search.paths.best_first import best_first
from regardless.search.paths.trail import INFINITY, ROOT, UNREACHED, Trail, expand
from regardless.search.space import Space


@final
class _Side:
    """The search from one end."""

    def __init__(self, space: Space, roots: list[int]) -> None:
        self.trail = Trail()
        self.frontier = Heap()
        self.trail.cover(space.size())
        for root in roots:
            self.trail.link(root, ROOT, 0.0)
            self.frontier.push(0.0, root)


def bidirectional(space: Space, goals: list[int]) -> Stack | None:
    """The states of a cheapest path to one of `goals`, or None as a proof that there is none."""
    ahead, behind = _Side(space, [space.start]), _Side(space, goals)
    meeting: i64 = space.start if space.start in goals else -1
    best = 0.0 if meeting >= 0 else INFINITY
    while ahead.frontier.size > 0 and behind.frontier.size > 0:
        if meeting >= 0 and ahead.frontier.least() + behind.frontier.least() >= best:
            break
        space.backward = behind.frontier.size < ahead.frontier.size
        side, other = (behind, ahead.trail) if space.backward else (ahead, behind.trail)
        trail, frontier = side.trail, side.frontier
        level = frontier.least()
        # Counted beforehand, since steps of no cost could feed a level for ever.
        for _ in range(frontier.size):
            if frontier.least() > level:
                break
            state = frontier.pop()
            if level > trail.cost[state]:
                continue
            waiting = ahead.frontier.size + behind.frontier.size + 1
            space.locate(i64(trail.parent[state]), level, waiting)
            expand(space, state)
            trail.cover(space.size())
            other.cover(space.size())
            for choice in range(space.choice_count):
                target = i64(space.targets[choice])
                cost = level + space.costs[choice]
                is_new = trail.parent[target] == UNREACHED
                if is_new or cost < trail.cost[target]:
                    trail.link(target, state, cost)
                    frontier.push(cost, target)
                    if other.parent[target] != UNREACHED:
                        if is_new:
                            space.budget.reach()  # each side counts it
                        if meeting < 0 or cost + other.cost[target] < best:
                            best, meeting = cost + other.cost[target], target
    space.backward = False
    if meeting < 0:
        if ahead.frontier.size == 0 and not _has_goal(space, ahead.trail):
            return None
        return best_first(space, by_cost=True, by_estimate=False)
    space.frontier = -1  # the goal is not what was taken off the frontier last
    path = ahead.trail.path_to(meeting)
    while behind.trail.parent[meeting] != ROOT:
        meeting = i64(behind.trail.parent[meeting])
        path.push(meeting)
    return _to_first_goal(space, path)


def _to_first_goal(space: Space, path: Stack) -> Stack:
    """The goal test may accept more states than those that the search set out from."""
    kept = Stack()
    for index in range(path.size):
        kept.push(path.at(index))
        if space.is_goal(path.at(index)):
            break
    return kept


def _has_goal(space: Space, trail: Trail) -> bool:
    for state in range(space.size()):
        if trail.parent[state] != UNREACHED and space.is_goal(state):
            return True
    return False
