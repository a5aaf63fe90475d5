"""Closes a controller: while a link is open, match its state, or find a path from it, or give up
on the step that leads there.

A path becomes steps from its far end backward. Every outcome of an unfair action needs a path of
its own first, which must not run through the states that wait for it. A state that fails for that
reason stays blocked until one of those wins; if the first of them fails too, all are dead.
"""

from typing import final

from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import Link, Step
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves, without_loops
from regardless.fond.weak_plans.source import PathSource


@final
class Planner(Strategy):
    """PRP's main loop, with a stack in place of recursion. `source` supplies the weak plans."""

    def __init__(self, moves: SafeMoves, controller: Controller, source: PathSource) -> None:
        self.moves = moves
        self.controller = controller
        self.source = source
        # The link in hand, the moves that wait to become steps, and a state that needs a path.
        self._link: Link | None = None
        self._waiting: list[PathNode] = []
        self._wanted: tuple[int, list[Step]] | None = None
        self._failed: list[int] = []
        # The states on a short cut, which get new steps even if they have old ones.
        self._shortcut: set[int] = set()
        self._may_cut_short = False
        # The first step of the link's short cut, which may be cheaper and yet no shallower.
        self._cut_step: Step | None = None
        # For each waiting state, how many had failed when it began to wait.
        self._marks: dict[int, int] = {}

    def advance(self, work: i64) -> Status:
        """Once it is SOLVED, the plan is in the controller."""
        budget = self.controller.dynamics.budget
        deadline = budget.work + work
        while budget.work < deadline:
            link = self._link
            if self._wanted is not None:
                end = self.source.find(self._wanted[0], self._wanted[1], deadline)
                if end is None and self.source.is_suspended:
                    break
                self._extend(self._wanted[0], end)
                self._wanted = None
            elif self._waiting:
                self._work_on(self._waiting[-1])
            elif link is not None and self._may_cut_short:
                self._cut_short(link)
            elif link is not None:
                if not self._close(link):
                    return self.moves.dead_ends.status_if_lost()
                self._link = self._cut_step = None
            else:
                self._link = link = self.controller.next_link()
                if link is None:
                    return Status.SOLVED
                self._may_cut_short = True
                if not self._is_covered(link.state):
                    self._wanted = link.state, nearby_steps(link)
        return Status.UNDECIDED

    def _cut_short(self, link: Link) -> None:
        """If the step for the link's state sets runs far back, try once for a better one."""
        self._may_cut_short = False
        if self._is_covered(link.state):
            end = self.source.shortcut(link.state, nearby_steps(link))
            if end is not None:
                self._shortcut.update([node.state for node in end.path()[:-1]])
                self._extend(link.state, end)

    def _close(self, link: Link) -> bool:
        """The link's state has a step by now, or is dead. False if that is the start."""
        if link.is_dropped:
            return True
        target = self._cut_step or self.controller.steps.match(link.state)
        if target is not None:
            self.controller.connect(link, target)
            return True
        for state in self._failed:
            self.moves.dead_ends.declare(state)
        self._unblock(0)
        if link.source is None:
            return False
        if link.is_fallback:
            self.controller.rule_out(link)
            return True
        self.moves.outcomes(link.source.state, link.source.action)  # learns from the dead end
        self.controller.retract(link.source)
        return True

    def _work_on(self, move: PathNode) -> None:
        """Make a step of the move, or find what that still lacks, or give the move up."""
        moves = self.moves
        assert move.parent is not None
        state = move.parent.state
        if state not in self._shortcut and self._is_covered(state):
            self._win(state)
            return
        outcomes = moves.outcomes(state, move.action)
        if not outcomes or move.state in moves.blocked:
            if state in self._shortcut:
                self._shortcut.discard(state)  # Its old step may have to do.
            else:
                self._waiting.pop()
                moves.blocked.discard(state)
                self._wanted = state, []
            return
        is_unfair = moves.is_unfair(move.action)
        for outcome in outcomes if is_unfair else [int(move.state)]:
            if not self._is_covered(outcome):
                planned = self.controller.steps.match(move.state)
                self._wanted = outcome, [] if planned is None else [planned]
                return
        step = self.controller.add(state, move.action, move.state, is_unfair)
        if state in self._shortcut and self._link is not None and state == self._link.state:
            self._cut_step = None if step.is_retracted else step
        self._win(state)

    def _is_covered(self, state: i64) -> bool:
        return self.controller.steps.match(state) is not None

    def _extend(self, state: i64, end: PathNode | None) -> None:
        """Put the path from the state on the stack, or record that there is none."""
        blocked = self.moves.blocked
        if end is None:
            self._marks.pop(state, None)
            for each in (state, *self.source.exhausted):
                if each not in blocked:
                    blocked.add(each)
                    self._failed.append(each)
            return
        for node in without_loops(end.path())[1:]:
            assert node.parent is not None
            self._waiting.append(node)
            blocked.add(node.parent.state)
            self._marks.setdefault(node.parent.state, len(self._failed))

    def _win(self, state: i64) -> None:
        self._waiting.pop()
        self.moves.blocked.discard(state)
        self._shortcut.discard(state)
        self._unblock(self._marks.pop(state))

    def _unblock(self, mark: int) -> None:
        while len(self._failed) > mark:
            self.moves.blocked.discard(self._failed.pop())


def nearby_steps(link: Link) -> list[Step]:
    """After a mishap, go on as if it had not happened, or go back and try again."""
    source = link.source
    if source is None:
        return []
    planned = [each.target for each in source.links if each.is_progress and each.target]
    return [planned[0], source]
