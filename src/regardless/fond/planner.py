"""Closes a controller: while a link is open, match its state, or find a path from it, or give up
on the step that leads there.

A path becomes steps from its far end backward. Every outcome of an unfair action needs a path of
its own first, which must not run through the states that wait for it. A state that fails for that
reason stays blocked until one of those wins; if the first of them fails too, all are dead.
"""

from typing import final

from mypy_extensions import i64

from regardless.andor.search import LOST, UNDECIDED, WON
from regardless.fond.controller import Controller
from regardless.fond.moves import Moves, Node
from regardless.fond.steps import Link, Step


@final
class Planner:
    def __init__(self, moves: Moves, controller: Controller, source: "PathSource") -> None:
        self.moves = moves
        self.controller = controller
        self.source = source
        self._failed: list[int] = []
        # For each waiting state, how many had failed when it began to wait.
        self._marks: dict[int, int] = {}

    def advance(self, work: i64) -> i64:
        """Close links for about this much work. On WON, the plan is in the controller."""
        controller = self.controller
        budget = controller.dynamics.budget
        deadline = budget.work + work
        while budget.work < deadline:
            link = controller.frontier.next()
            if link is None:
                return WON
            target = controller.steps.match(link.state)
            if target is None and self._establish(link.state, _landings(link)):
                target = controller.steps.match(link.state)
            if target is not None:
                controller.connect(link, target)
            elif link.source is None:
                return LOST
            else:
                self.moves.outcomes(link.source.state, link.source.action)  # learns from it
                controller.retract(link.source)
        return UNDECIDED

    def _establish(self, root: i64, landings: list[Step]) -> bool:
        """Give the state a step, or mark it dead."""
        moves = self.moves
        waiting: list[Node] = []
        self._extend(root, landings, waiting)
        while waiting:
            node = waiting[-1]
            assert node.parent is not None
            state = node.parent.state
            if self._is_covered(state):
                self._win(waiting)
                continue
            outcomes = moves.outcomes(state, node.action)
            is_unfair = moves.is_unfair(node.action)
            if not outcomes or node.state in moves.blocked:
                waiting.pop()
                moves.blocked.discard(state)
                self._extend(state, [], waiting)
                continue
            needed = outcomes if is_unfair else [node.state]
            missing = [outcome for outcome in needed if not self._is_covered(outcome)]
            if missing:
                planned = self.controller.steps.match(node.state)
                self._extend(missing[0], [] if planned is None else [planned], waiting)
            else:
                self.controller.add(state, node.action, node.state, is_unfair)
                self._win(waiting)
        if self._is_covered(root):
            return True
        for state in self._failed:
            moves.dead_ends.declare(state)
        self._unblock(0)
        return False

    def _is_covered(self, state: i64) -> bool:
        return self.controller.steps.match(state) is not None

    def _extend(self, state: i64, landings: list[Step], waiting: list[Node]) -> None:
        """Put a path from the state on the stack, or record that there is none."""
        blocked = self.moves.blocked
        end = self.source.find(state, landings)
        if end is None:
            self._marks.pop(state, None)
            for each in (state, *self.source.stranded):
                if each not in blocked:
                    blocked.add(each)
                    self._failed.append(each)
            return
        for node in end.path()[1:]:
            assert node.parent is not None
            waiting.append(node)
            blocked.add(node.parent.state)
            self._marks.setdefault(node.parent.state, len(self._failed))

    def _win(self, waiting: list[Node]) -> None:
        parent = waiting.pop().parent
        assert parent is not None
        self.moves.blocked.discard(parent.state)
        self._unblock(self._marks.pop(parent.state))

    def _unblock(self, mark: int) -> None:
        while len(self._failed) > mark:
            self.moves.blocked.discard(self._failed.pop())


class PathSource:
    def __init__(self) -> None:
        # After a failure, the states that lose if the blocked ones do.
        self.stranded: list[int] = []

    def find(self, root: i64, landings: list[Step]) -> Node | None:
        """A path to a state that the controller covers, or None if the moves allow none.

        `landings` are steps that are likely to be near.
        """
        raise NotImplementedError


def _landings(link: Link) -> list[Step]:
    """After a mishap, go on as if it had not happened, or go back and try again."""
    source = link.source
    if source is None:
        return []
    planned = [each.target for each in source.links if each.is_progress and each.target]
    return [planned[0], source]
