"""Generalised binary search (Kosaraju, Przytycka and Borgstrom 1999): halve the possible worlds.

The heuristic asks whether the world is the one that it assumes, so on its own it scans the suspects
one by one. Where its question is lopsided, a test that tells much more for its cost goes first.
So does a test of another suspect that the branch would walk away from, only to come back for it.
"""

from math import log2
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.pond.beliefs.flat_bdd import UNKNOWN
from regardless.pond.beliefs.store import Belief, Part, Successor
from regardless.pond.heuristic.evaluator import Evaluator
from regardless.pond.heuristic.sensors import Question
from regardless.pond.search.greedy import BeliefNode
from regardless.pond.task import FlatAction
from regardless.pond.tuning import BETTER_TEST, LAST_CHANCE, LOPSIDED, MOST_SPLIT_NODES
from regardless.task.literals import atom_of, negated


@final
class Test:
    """A question, and what is known of how well it splits."""

    def __init__(self, question: Question) -> None:
        self.question = question
        # In bits, the most states that it has split, and how many of them gave the rarer answer.
        self.most_split = 0.0
        self.rarer = 0.0

    def is_left_behind(self, before: Belief, after: Belief) -> bool:
        """Whether one of its preconditions has been given up between the two beliefs."""
        for literal in self.question.needs:
            if before.knows(literal) and not after.knows(literal):
                return True
        return False

    def is_settled(self, answers: list[Successor]) -> bool:
        """Whether one of the answers to another question would tell its result too."""
        atoms = [atom_of(x) for condition in self.question.conditions for x in condition]
        return any(all(each.belief.values[atom] != UNKNOWN for atom in atoms) for each in answers)


@final
class Tests:
    """The tests of a task, by the factor that they tell of."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.beliefs = evaluator.beliefs
        self.relaxed = evaluator.graph.relaxed
        self._by_factor: dict[int, list[Test]] = {}
        for question in self.relaxed.sensors.questions:
            factor = self.beliefs.factors.factor_of[question.atom]
            self._by_factor.setdefault(factor, []).append(Test(question))

    def better_than(self, end: BeliefNode) -> Question | None:
        """The test to do in place of the branch that ends with this observation, if any."""
        sizes = sorted([outcome.belief.bits() for outcome in end.outcomes])
        share = 1.0 - 1.0 / sum([2.0 ** (size - sizes[-1]) for size in sizes])
        if share <= 0.0:
            return None
        way = end.way()
        belief = way[0].belief
        part = belief.parts[self.beliefs.factors.factor_of[atom_of(end.outcomes[0].seen[0])]]
        if part.node_count > MOST_SPLIT_NODES:
            return None
        asked = way[-2].belief
        shares: dict[Test, float] = {}
        margins: dict[Test, float] = {}
        for test in self._by_factor.get(part.factor, []):
            is_left = test.is_left_behind(belief, asked) and test.is_settled(end.outcomes)
            if is_left or share < LOPSIDED:
                margin = LAST_CHANCE if is_left else BETTER_TEST
                own = self._share(test, belief, part, margin * share)
                if own >= margin * share:
                    shares[test], margins[test] = own, margin
        if not shares:
            return None
        wanted = vec[i64]([literal for test in shares for literal in test.question.needs])
        self.evaluator.explore_optimistically(belief, wanted)
        known_at = self.evaluator.graph.known_at
        best: Question | None = None
        most = self._rate(share, [node.action for node in way if node.action], 0)
        for test in shares:
            distance = max([0] + [int(known_at[x]) for x in test.question.needs])
            rate = self._rate(shares[test], test.question.actions, distance) / margins[test]
            if rate > most:
                best, most = test.question, rate
        return best

    def _rate(self, share: float, actions: list[FlatAction], distance: int) -> float:
        """The bits that even the likelier answer gives, for each layer of cost."""
        layers = distance + sum([self.relaxed.layers(action.cost) for action in actions])
        return -log2(1.0 - share) / layers

    def _share(self, test: Test, belief: Belief, part: Part, least: float) -> float:
        """The share of states that give the rarer answer, or 0 if it must be under `least`."""
        beliefs, diagrams = self.beliefs, self.beliefs.diagrams
        beliefs.budget.spend(10)
        if part.bits <= test.most_split and test.rarer < part.bits + log2(least):
            return 0.0
        holds = diagrams.false
        for condition in test.question.conditions:
            if not any(belief.knows(negated(literal)) for literal in condition):
                if all(belief.knows(literal) for literal in condition):
                    return 0.0
                holds = holds | diagrams.conjoin([beliefs.formula(belief, x) for x in condition])
        if holds & part.states in (diagrams.false, part.states):
            return 0.0
        diagrams.spend(100 * max(len(part.values), 2 * part.node_count))
        share = diagrams.share(holds, part.states)
        share = min(share, 1.0 - share)
        if share > 0.0 and part.bits > test.most_split:
            test.most_split, test.rarer = part.bits, part.bits + log2(share)
        return share
