"""Lets a loop that uses up a number test what is left, and go another way when it runs low.

Regressed round such a loop, a threshold would rise without end, and each value would get steps of
its own. So the link back tests the threshold instead, and gets a fallback: an open link to the
state just short of it. If that state is dead, the threshold rises by one and the same is tried
again. The plan then grows with the length of its runs, and not with the range of the number.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.nodes import Link, Step
from regardless.fond.controller.side_cases import branch_off, note_tested
from regardless.task.bits import assign, has
from regardless.task.literals import atom_of, negated, true_literal
from regardless.task.successors import Dynamics


@final
class Fallbacks:
    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        self.is_enabled = False
        # Counts the times that the controller has come to rest.
        self.round: i64 = 0
        self._ladders: list[list[int]] = []
        self._rungs: dict[int, tuple[int, int]] = {}
        # By link, ladder and direction: the round of the last pull, or -1 once the link tests it.
        self._pulls: dict[tuple[Link, int, int], int] = {}

    def enable(self) -> None:
        self._ladders = self.dynamics.task.ladders()
        self.is_enabled = bool(self._ladders)
        for number, atoms in enumerate(self._ladders):
            self._rungs.update({atom: (number, place) for place, atom in enumerate(atoms)})

    def branch(self, link: Link, source: Step, literals: vec[i64]) -> list[Link]:
        """New fallbacks for the thresholds, among the literals, that have come round a loop."""
        target = link.target
        if link.is_progress or target is None or target.depth < source.depth:
            return []
        made: list[Link] = []
        for literal in self._tightest(link, literals):
            key = link, self._rungs[atom_of(literal)][0], literal & 1
            if target is source:
                comes_round = self._wears(link, source, literal)
            else:
                comes_round = self._pulls.get(key) in (-1, self.round)
            self._pulls[key] = -1 if comes_round else self.round
            if comes_round:
                made.append(self._fallback(link, source, literal))
        return made

    def _tightest(self, link: Link, literals: vec[i64]) -> list[int]:
        """Of the thresholds that the link does not test yet, one for each ladder and direction."""
        best: dict[tuple[int, int], tuple[int, int]] = {}
        for literal in literals:
            rung = self._rungs.get(atom_of(literal))
            if rung is not None and not (len(link.tested) and has(link.tested, atom_of(literal))):
                key = rung[0], int(literal & 1)
                entry = -rung[1] if literal & 1 else rung[1], int(literal)
                if key not in best or entry[0] > best[key][0]:
                    best[key] = entry
        return [literal for _, literal in best.values()]

    def _wears(self, link: Link, source: Step, literal: i64) -> bool:
        """Whether the link's outcome takes the number towards failing the literal."""
        before, after = source.when.state, self.dynamics.state(link.state)
        for atom in self._ladders[self._rungs[atom_of(literal)][0]]:
            if has(before, atom) != has(after, atom):
                return has(after, atom) == bool(literal & 1)
        return False

    def _fallback(self, link: Link, source: Step, literal: i64) -> Link:
        number, place = self._rungs[atom_of(literal)]
        atoms = self._ladders[number] if literal & 1 == 0 else self._ladders[number][::-1]
        place = place if literal & 1 == 0 else len(atoms) - 1 - place
        short = self.dynamics.state(link.state)[:]
        self.dynamics.budget.spend(100 + 10 * len(atoms))
        tested = link.tested[:] if len(link.tested) else vec[i64]([0] * len(short))
        for atom in atoms[place:]:
            assign(short, negated(true_literal(atom) | (literal & 1)))
            assign(tested, true_literal(atom))
        for atom in atoms[: place + 1]:
            note_tested(link, atom, len(short))
        self.dynamics.derived.derive(short)
        fallback = Link(source, link.picks, self.dynamics.store(short))
        fallback.tested, fallback.is_fallback = tested, True
        branch_off(link, source, fallback, literal)
        return fallback
