"""The disjunctions that a cube may hold whole, where it would otherwise pick one of their cases.

If a job can end in several ways, a cube that names the way of each finished job multiplies the
later steps. No action there can undo the job, so the disjunction itself is all that they need.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.task.bits import assign, has
from regardless.task.literals import atom_of, is_negative, negated, true_literal
from regardless.task.successors import Dynamics

LONGEST: Final = 100
"""In literals. A plan spells the disjunction out in each step that needs it."""


@final
class Disjunctions:
    """`atoms` is the bit set of those derived atoms."""

    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        self.atoms = dynamics.empty_state()
        # For each derived atom that is short enough, the basic literals that it is made of.
        self._leaves: dict[int, list[int]] = {}
        self._effects: dict[int, set[int]] = {}
        derived = dynamics.derived
        for rule in derived.rules:
            if rule.head not in self._leaves and not derived.is_recursive[rule.head]:
                self._leaves[rule.head] = leaves = self._gather(rule.head)
                if leaves and len(derived.rules_of[rule.head]) > 1:
                    assign(self.atoms, true_literal(rule.head))

    def _gather(self, atom: i64) -> list[int]:
        """Empty if there are too many. Rules come in strata, so what they read is done."""
        leaves: list[int] = []
        for body in self._bodies(atom):
            self.dynamics.budget.spend(50 * len(body))
            for literal in body:
                inner: list[int] = [literal & ~1]
                if atom_of(literal) >= self.dynamics.task.basic_count:
                    inner = self._leaves.get(atom_of(literal), [])
                elif self.dynamics.task.is_threshold(atom_of(literal)):
                    return []  # A comparison of two numbers would be spelt out value by value.
                leaves += [each ^ (literal & 1) for each in inner]
                if not inner or len(leaves) > LONGEST:
                    return []
        return leaves

    def _bodies(self, atom: i64) -> list[vec[i64]]:
        derived = self.dynamics.derived
        return [derived.rules[number].body for number in derived.rules_of[atom]]

    def exist(self) -> bool:
        return any(word != 0 for word in self.atoms)

    def includes(self, literal: i64) -> bool:
        return not is_negative(literal) and has(self.atoms, atom_of(literal))

    def may_undo(self, action: i64, literal: i64) -> bool:
        if action not in self._effects:
            literals = self.dynamics.task.actions[action].effect.all_literals(vec[i64]())
            self.dynamics.budget.spend(30 * len(literals))
            self._effects[action] = {int(negated(each)) for each in literals}
        leaves = self._leaves[atom_of(literal)]
        self.dynamics.budget.spend(10 * len(leaves))
        return not self._effects[action].isdisjoint(leaves)

    def spell(self, literal: i64) -> str:
        """As a condition on basic atoms."""
        if atom_of(literal) < self.dynamics.task.basic_count:
            return self.dynamics.task.literal_name(literal)
        text = _joined("or", self._cases(atom_of(literal)))
        return f"(not {text})" if is_negative(literal) else text

    def _cases(self, atom: i64) -> list[str]:
        cases: list[str] = []
        for body in self._bodies(atom):
            if len(body) == 1 and self.includes(body[0]):
                cases += self._cases(atom_of(body[0]))
            else:
                cases.append(_joined("and", [self.spell(literal) for literal in body]))
        return cases


def _joined(connective: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({' '.join([connective, *parts])})"
