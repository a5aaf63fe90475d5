"""A fully observable problem as a game against nature, and the searches that explanations use."""

from collections.abc import Callable, Collection, Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

from regardless.core.budget import Allowance, Budget
from regardless.explanation.model import Explanation
from regardless.plan.wording import show

SIDE_WORK = 30_000_000
"""The allowance for a search whose answer would only be nice to have."""

FAR = 100
"""Beyond this distance an estimate is dear, so it serves for as long as its actions lead on."""


class Move(NamedTuple):
    """`action` in state `before`, turning out as `after`, which is one of its `outcomes`."""

    before: Any
    action: Any
    after: Any
    outcomes: list[Any]

    def sides(self) -> list["Move"]:
        """The other ways that it may turn out."""
        return [self._replace(after=other) for other in self.outcomes if other != self.after]


Path = list[Move]
Filter = Callable[[Move], bool]


class Game:
    start: Any

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._hopeless: dict[Any, bool] = {}

    def is_goal(self, state: Any) -> bool:
        raise NotImplementedError

    def choices(self, state: Any) -> list[tuple[Any, list[Any]]]:
        """Each action that applies, with its outcomes."""
        raise NotImplementedError

    def wins(self, state: Any, as_asked: bool) -> bool:
        """Whether there is a plan from here: of the kind asked for, or else any that may retry."""
        raise NotImplementedError

    def trusted(self) -> tuple[Any, ...] | None:
        """What a verified plan trusts when all actions may be retried. None if there is none."""
        raise NotImplementedError

    def is_unfair(self, action: Any) -> bool:
        raise NotImplementedError

    def name(self, action: Any) -> Any:
        """The action as the user knows it."""
        return action

    def results(self, path: Path) -> list[str]:
        """What came of each move of a run from the start."""
        raise NotImplementedError

    def estimate(self, state: Any) -> tuple[float, Collection[Any]]:
        """The distance to a goal, infinite only if none can be reached, and promising actions."""
        return 0.0, ()

    def has_clash(self) -> bool:
        """Whether it is shown, without a search, that the goal's parts never hold together."""
        return False

    def unreachable(self) -> Iterator[Explanation]:
        """Why no run at all reaches a goal."""
        raise NotImplementedError

    def ruin(self, path: Path) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        """For a run that ends in a hopeless state: the facts that make it so, and lines on why."""
        return iter(())

    def needed(self, actions: list[Any]) -> list[Any]:
        """The names of actions, among or like these, without all of which no run reaches a goal."""
        with Allowance(self.budget, SIDE_WORK):
            if self.path_to_goal(self.start, lambda move: move.action not in actions) is None:
                return [self.name(action) for action in actions]
        return []

    def lines(self, path: Path) -> tuple[str, ...]:
        results = zip(path, self.results(path), strict=True)
        return tuple(f"{show(self.name(move.action))} -> {result}" for move, result in results)

    def moves(self, state: Any) -> Iterator[Move]:
        for action, outcomes in self.choices(state):
            self.budget.spend(300 * len(outcomes))
            for after in outcomes:
                yield Move(state, action, after, outcomes)

    def path_to_goal(self, start: Any, allows: Filter | None = None) -> Path | None:
        """A run to a goal, if nature is kind. Greedy, and breadth-first without an estimate."""
        parents: dict[Any, Move | None] = {}
        turns = count(1)
        guides: dict[Any, tuple[float, Collection[Any]]] = {}
        queue: list[tuple[float, int, Move | None]] = [(0.0, 0, None)]
        while queue:
            move = heappop(queue)[2]
            state = start if move is None else move.after
            if state in parents or not (move is None or allows is None or allows(move)):
                continue
            parents[state] = move
            if self.is_goal(state):
                return trace(parents, state)
            distance, promising = guides.pop(move.before, (0.0, ())) if move else (0.0, ())
            if self._hopeless.get(state):
                continue
            if move is not None and move.action in promising:
                distance -= 1
            else:
                distance, promising = self.estimate(state)
            if FAR < distance < inf:
                guides[state] = distance, promising
            for move in self.moves(state) if distance < inf else ():
                if move.after not in parents:
                    heappush(
                        queue, (distance - 1.5 * (move.action in promising), next(turns), move)
                    )
        if allows is None:
            self._hopeless.update(dict.fromkeys(parents, True))
        return None

    def is_hopeless(self, state: Any, work: int = 0) -> bool:
        """Whether it is shown, by the estimate or by this much search, that no goal is in reach."""
        if state not in self._hopeless and self.estimate(state)[0] == inf:
            self._hopeless[state] = True
        if state not in self._hopeless and work:
            with Allowance(self.budget, work):
                self._hopeless[state] = self.path_to_goal(state) is None
        return self._hopeless.get(state, False)

    def explore(self, parents: dict[Any, Move | None], start: Any) -> Iterator[Any]:
        """The states that can be reached, nearest first. Fills in how each was."""
        parents[start] = None
        states = [start]
        for state in states:
            yield state
            for move in () if self.is_goal(state) else self.moves(state):
                if move.after not in parents:
                    parents[move.after] = move
                    states.append(move.after)

    def shortened(self, path: Path) -> tuple[Path, str]:
        """A shortest run to where this one ends, if that is quick to find, and its title."""
        end = path[-1].after if path else self.start
        parents: dict[Any, Move | None] = {}
        with Allowance(self.budget, SIDE_WORK):
            if any(end in parents for _ in self.explore(parents, self.start)):
                return trace(parents, end), "A shortest run that gets there"
        return path, "A run that gets there"

    def last_loss(self, path: Path, as_asked: bool) -> int:
        """On a run from a lost state to a goal: a move from a lost state to a won one."""
        low, high = 0, len(path)
        while high - low > 1:
            # Near the goal a state is soon decided, so a long run is first tried at its end.
            middle = high - 1 if high == len(path) > FAR else (low + high) // 2
            low, high = (
                (low, middle) if self.wins(path[middle].before, as_asked) else (middle, high)
            )
        return low


def trace(parents: dict[Any, Move | None], state: Any) -> Path:
    path = []
    while (move := parents[state]) is not None:
        path.append(move)
        state = move.before
    return path[::-1]
