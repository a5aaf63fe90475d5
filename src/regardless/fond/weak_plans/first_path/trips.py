"""Does at one visit what a path comes back for, and leaves out the trips that are then idle.

The relaxation uses nothing up, so to it a trip for each parcel costs no more than one for all.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.weak_plans.polish import Polish
from regardless.fond.weak_plans.safe_moves import PathNode, without_loops
from regardless.fond.weak_plans.shortening import Move
from regardless.task.bits import all_hold, contains
from regardless.task.ground_task import Action
from regardless.task.literals import atom_of

TRIP_WORK: Final = 150_000
TRIP_REWARD: Final = 4000
"""For saving a first trip; and with that, for each action of the path, to save the next."""
LOADS_ON_CREDIT: Final = 3
"""Places at which loads are brought forward with no trip saved yet: that needs their unloading."""


@final
class Trips:
    def __init__(self, polish: Polish) -> None:
        self.shortening = polish.shortening
        self.pricing = polish.pricing
        self.dynamics = polish.moves.dynamics
        self.actions = self.dynamics.task.actions
        self.budget = self.dynamics.budget
        self._moves: dict[PathNode, Move] = {}
        self._loads: dict[int, bool] = {}
        self._deadline: i64 = self.budget.work + TRIP_WORK

    def fewer(self, end: PathNode) -> PathNode:
        path, place = end.path(), 0
        shortest, credit = path, LOADS_ON_CREDIT
        if any(self.shortening.dead_ends.is_wide(node.action) for node in path[1:]):
            return end
        while place < len(path) - 2 and self.budget.work < self._deadline:
            sooner = self._done_now(path, place)
            shorter = path
            if sooner is not None:
                shorter = self.pricing.without_stopovers(without_loops(sooner.path()), place)
            if len(shorter) < len(path):
                path = shortest = shorter
                credit = LOADS_ON_CREDIT
            elif credit and sooner is not None and self._is_load(shorter[place + 1].action):
                path, place, credit = shorter, place + 1, credit - 1
            else:
                place += 1
                continue
            self._deadline = self.budget.work + TRIP_WORK + TRIP_REWARD * len(path)
        is_kept = shortest[-1] is end or self.shortening.moves.allows_path(shortest)
        return shortest[-1] if is_kept else end

    def _is_load(self, action: i64) -> bool:
        """Whether it changes numbers, and nothing else."""
        if action not in self._loads:
            task = self.dynamics.task
            literals = self.actions[action].effect.all_literals(vec[i64]())
            self.budget.spend(5 * len(literals))
            self._loads[action] = all(task.is_threshold(atom_of(x)) for x in literals)
        return self._loads[action]

    def _done_now(self, path: list[PathNode], place: int) -> PathNode | None:
        """The path with those later actions brought to this place that spoil nothing between."""
        node, later = path[place], path[place + 1 :]
        self.budget.spend(10 * len(later))
        # A repeated action is part of the trips, and not what they are for, unless it is a load.
        counts: dict[int, int] = {}
        for each in later:
            counts[each.action] = counts.get(each.action, 0) + 1
        rest: list[Move] = []
        refused: set[int] = set()
        done = 0
        first_other = next((n for n, x in enumerate(later) if x.action != later[0].action), 1)
        for index in range(first_other, len(later)):
            own = later[index].action
            if counts[own] > 1 and (own in refused or not self._is_load(own)):
                continue
            refused.add(own)
            for action in self._ways(node, later[index].action):
                if self.budget.work > self._deadline and not done:
                    return None
                rest = rest or [self._move_to(each) for each in later]
                moved = self._brought_forward(node, rest, index - done, action)
                if moved is not None:
                    node, rest, done = self.shortening.take(node, moved[0]), moved[1:], done + 1
                    refused.discard(own)
                    break
        for move in rest if done else []:
            node = self.shortening.take(node, move)
        return node if done else None

    def _ways(self, node: PathNode, action: i64) -> list[int]:
        """The action, if it applies. After one of its kind, the same with another hand or slot."""
        state, own = self.dynamics.state(node.state), self.actions[action]
        if all_hold(state, own.precondition):
            return [action]
        if node.parent is None or self.actions[node.action].schema != own.schema:
            return []
        return [n for n in self._alike(state, own) if len(_swaps(own, self.actions[n])) == 1]

    def _brought_forward(
        self, node: PathNode, rest: list[Move], index: int, action: i64
    ) -> list[Move] | None:
        """The moves with `action` first, in place of the one at `index`, if they still arrive.

        Where the two differ in an object, so do the later moves, until one of their kind uses it.
        """
        own = self.actions[rest[index].action]
        swaps = _swaps(own, self.actions[action])
        moves = [Move(action, rest[index].outcome), *rest[:index], *rest[index + 1 :]]
        state = self.dynamics.state(node.state)
        for place in range(len(moves)):
            self.budget.spend(8)
            each = self.actions[moves[place].action]
            if place > index and swaps and contains(each.arguments, swaps[0][0]):
                if each.schema == own.schema:
                    swaps = []
                else:
                    found = [
                        n
                        for n in self._alike(state, each)
                        if _swaps(each, self.actions[n]) == swaps
                    ]
                    if not found:
                        return None
                    moves[place] = Move(found[0], moves[place].outcome)
            move = moves[place]
            if not all_hold(state, self.actions[move.action].precondition):
                return None
            if not self.shortening.dead_ends.allows(state, move.action):
                return None
            state = self.shortening.select(state, move).result()[:]
        return moves if self.shortening.steps.covers(state) else None

    def _alike(self, state: vec[i64], action: Action) -> list[int]:
        """The applicable actions of its schema."""
        applicable = self.dynamics.applicable(state)
        self.budget.spend(10 * len(applicable))
        return [int(n) for n in applicable if self.actions[n].schema == action.schema]

    def _move_to(self, node: PathNode) -> Move:
        if node not in self._moves:
            self._moves[node] = self.shortening.move_to(node)
        return self._moves[node]


def _swaps(old: Action, new: Action) -> list[tuple[int, int]]:
    """The arguments in which two actions of one schema differ."""
    pairs = [(int(old.arguments[n]), int(new.arguments[n])) for n in range(len(old.arguments))]
    return [pair for pair in pairs if pair[0] != pair[1]]
