"""Refutation by bad luck: a run on which no retried action ever gets a second chance.

Fairness leaves nature free at a choice that comes up only once. Assume that of each branch which
uses up something that its choice needs, let nature take the worst of those, and explore the
relaxation. If the goal is out of reach, and nothing within reach restores what the picks use up,
then the assumption was right and there is no plan. A pick that is restored gives way to the next.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.suspicion import Attempts
from regardless.heuristics.determinization import AdversarialDeterminization
from regardless.heuristics.ff import UNREACHED, FFHeuristic
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.bits import contains
from regardless.task.ground_task import Effect, Picks
from regardless.task.literals import negated

ROUNDS_IN_A_TURN: Final = 4
"""Most proofs need no more, and each round gets dearer with the nogoods learned meanwhile."""


@final
class Gamble:
    """A choice of an action, and the `branches` that use something up, the worst last."""

    def __init__(self, action: int, choice: Effect, branches: list[tuple[int, list[int]]]) -> None:
        self.action = action
        self.choice = choice
        self.branches = branches
        self.left = len(branches)


@final
class BadLuckRefuter(Strategy):
    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self.dynamics = dead_ends.dynamics
        self._gambles: list[Gamble] = []
        self._is_trying = False
        self._attempts = Attempts(dead_ends)

    def priority(self) -> float:
        return 1.0 if self._is_trying or self._attempts.is_due() else 0.0

    def advance(self, work: i64) -> Status:
        status, rounds = self._round(), 1
        while status is Status.UNDECIDED and self._is_trying and rounds < ROUNDS_IN_A_TURN:
            status, rounds = self._round(), rounds + 1
        return status

    def _round(self) -> Status:
        if not self._attempts.has_begun():
            self._list_gambles()
        if not self._is_trying:
            if not self._attempts.has_news():
                return Status.FAILED
            for gamble in self._gambles:
                gamble.left = len(gamble.branches)
        if not self._gambles or not self.dead_ends.are_proved:
            return Status.FAILED
        self._attempts.note()
        relaxation = self._relaxation()
        start, goal = self.dynamics.state(self.dynamics.start), self.dynamics.task.goal
        self._is_trying = not relaxation.explore(start, goal)
        if self._is_trying and not self._drop_restored_picks(relaxation):
            return Status.REFUTED
        return Status.UNDECIDED

    def _list_gambles(self) -> None:
        ranking = AdversarialDeterminization(self.dynamics, self.dead_ends.relaxation.graph)
        for number in range(len(self.dynamics.task.actions)):
            action = self.dynamics.task.actions[number]
            if len(action.effect.parts) and not self.dead_ends.unfair[action.schema]:
                self._list(number, action.effect, action.precondition, [], ranking)

    def _list(
        self,
        action: int,
        effect: Effect,
        given: vec[i64],
        used_up: list[int],
        ranking: AdversarialDeterminization,
    ) -> None:
        if effect.shared >= 0 or len(effect.parts) == 0:
            return
        self.dynamics.budget.spend(200 + (30 + len(given)) * len(effect.parts))
        if len(effect.condition):
            given = vec[i64]([x for literals in (given, effect.condition) for x in literals])
        used_up = used_up + used_up_by(effect, given)
        for part in effect.parts:
            self._list(action, part, given, used_up, ranking)
        if effect.is_choice:
            ranked = [
                (ranking.gains(effect.parts[index], given), int(index), literals)
                for index in range(len(effect.parts))
                if (literals := used_up + used_up_by(effect.parts[index], given))
            ]
            self.dynamics.budget.spend(1000 * len(ranked))
            if ranked:
                branches = [(index, literals) for _, index, literals in sorted(ranked)]
                self._gambles.append(Gamble(action, effect, branches))

    def _relaxation(self) -> FFHeuristic:
        picks = dict(self.dead_ends.picks)
        for gamble in self._gambles:
            if gamble.left:
                picks[gamble.choice] = gamble.branches[gamble.left - 1][0]
        return relaxation_under(picks, self.dead_ends)

    def _drop_restored_picks(self, relaxation: FFHeuristic) -> bool:
        """After an exploration that has run dry. Says whether there was any such pick."""
        graph = relaxation.graph
        lacking = unmet_needs(relaxation)
        is_restored = vec[bool]([False] * len(graph.precondition_of))
        for operator in range(len(lacking)):
            if lacking[operator] == 0:
                for fact in graph.adds[graph.first_add[operator] : graph.first_add[operator + 1]]:
                    is_restored[i64(fact)] = True
        has_dropped = False
        for gamble in self._gambles:
            if gamble.left and lacking[gamble.action] == 0:
                if all(is_restored[x] for x in gamble.branches[gamble.left - 1][1]):
                    gamble.left -= 1
                    has_dropped = True
        return has_dropped


def relaxation_under(picks: Picks, dead_ends: DeadEnds) -> FFHeuristic:
    """With these picks of nature's, and all the nogoods so far."""
    graph = RelaxedTask(dead_ends.dynamics, picks)
    dead_ends.dynamics.budget.spend(10 * graph.size() + 500 * dead_ends.nogood_count)
    for action, nogoods in dead_ends.nogoods.items():
        for nogood in nogoods:
            graph.require(action, nogood)
    return FFHeuristic(dead_ends.dynamics, graph)


def unmet_needs(relaxation: FFHeuristic) -> vec[i64]:
    """For each operator, how many of its needs the last exploration did not reach."""
    return relaxation.graph.lacking(vec[bool]([cost != UNREACHED for cost in relaxation.costs]))


def used_up_by(effect: Effect, given: vec[i64]) -> list[int]:
    return [negated(literal) for literal in effect.literals if contains(given, negated(literal))]
