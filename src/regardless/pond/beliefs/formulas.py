"""Literals, rules, effects and the first state as diagrams over the hidden atoms.

Certain atoms have no variables: each formula is made for given values of them.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64, u8

from regardless.bdd.diagrams import Bdd, Diagrams, no_start
from regardless.bdd.transition import SlotEffects, Transition
from regardless.pond.beliefs.factors import Factors
from regardless.pond.task import ConditionalEffect
from regardless.task.literals import atom_of, is_negative


@final
class Formulas:
    """Makes the diagrams, and evaluates axioms over them."""

    def __init__(self, factors: Factors, diagrams: Diagrams) -> None:
        self.factors = factors
        self.diagrams = diagrams
        read = factors.below(factors.derived)
        self._inputs = [a for a in read if a < factors.basic_count and factors.slots[a] < 0]
        self._derived: dict[bytes, list[Bdd]] = {}
        self._none: list[Bdd] = []

    def literal(self, literal: i64, values: bytes, derived: list[Bdd]) -> Bdd:
        atom = atom_of(literal)
        slot = self.factors.slots[atom]
        if slot >= 0:
            formula = self.diagrams.now(slot)
        elif atom >= self.factors.basic_count:
            formula = derived[atom - self.factors.basic_count]
        else:
            formula = self.diagrams.constant(values[atom] == 1)
        return ~formula if is_negative(literal) else formula

    def cube(self, first: i64, state: vec[u8]) -> Bdd:
        """The one state with these values, from the slot `first` on."""
        cube = self.diagrams.true
        for place in range(len(state) - 1, -1, -1):
            cube = self.diagrams.literal(first + place, state[place] == 1) & cube
        self.diagrams.spend(100 * len(state))
        return cube

    def derived(self, values: vec[u8]) -> list[Bdd]:
        """A formula for each derived atom that the search reads."""
        if not self.factors.derived:
            return self._none
        key = bytes([values[atom] for atom in self._inputs])
        if key not in self._derived:
            self._derived[key] = self._derive(bytes(values), set(self.factors.derived))
        return self._derived[key]

    def start(self, initial: vec[u8]) -> list[Bdd]:
        """The first part of each factor. Raises BadProblem if the constraints allow no state."""
        factors, diagrams, problem = self.factors, self.diagrams, self.factors.problem
        lists = [[literal] for literal in problem.constraints] + problem.exactly_one
        values = bytes(initial)
        derived = self._derive(values, set(factors.below([atom_of(x) for xs in lists for x in xs])))
        preconditions: list[list[Bdd]] = [[] for _ in factors.groups]
        for literals in lists:
            formula = diagrams.exactly_one([self.literal(x, values, derived) for x in literals])
            if formula == diagrams.false:
                raise no_start()
            for atom in factors.hidden_in(literals)[:1]:
                preconditions[factors.factor_of[atom]].append(formula)
        uncertain = set(problem.uncertain)
        for atom in factors.atoms:
            if atom not in uncertain:
                formula = diagrams.literal(factors.slots[atom], values[atom] == 1)
                preconditions[factors.factor_of[atom]].append(formula)
        parts = [diagrams.conjoin(formulas) for formulas in preconditions]
        if diagrams.false in parts:
            raise no_start()
        return parts

    def _derive(self, values: bytes, wanted: set[int]) -> list[Bdd]:
        task = self.factors.problem.task
        derived = [self.diagrams.false] * (len(task.atoms) - task.basic_count)
        for stratum in task.strata:
            rules = [rule for rule in stratum.rules if rule.head in wanted]
            again = True
            while again:
                again = False
                for rule in rules:
                    if self._is_ruled_out(rule.body, values):
                        continue
                    self.diagrams.spend(100)
                    body = [self.literal(literal, values, derived) for literal in rule.body]
                    before = derived[rule.head - task.basic_count]
                    after = before | self.diagrams.conjoin(body)
                    derived[rule.head - task.basic_count] = after
                    again = again or (stratum.is_recursive and after != before)
        return derived

    def _is_ruled_out(self, body: vec[i64], values: bytes) -> bool:
        """Whether a certain atom is against it, which takes no diagram to see."""
        factors = self.factors
        factors.budget.spend(3)
        for literal in body:
            atom = atom_of(literal)
            is_certain = atom < factors.basic_count and factors.slots[atom] < 0
            if is_certain and (values[atom] == 1) == is_negative(literal):
                return True
        return False

    def transition(
        self, effects: list[ConditionalEffect], values: bytes, derived: list[Bdd], among: Bdd
    ) -> Transition:
        """What effects do to one factor, at least to the states `among`."""
        diagrams, slots = self.diagrams, self.factors.slots
        changes = SlotEffects(diagrams, among)
        choices: dict[int, list[Bdd]] = {}
        for effect in effects:
            diagrams.spend(200)
            condition = diagrams.true
            for literal in effect.condition:
                condition = condition & self.literal(literal, values, derived)
            for choice, branch, count in effect.picks:
                if choice not in choices:
                    near = max([slots[atom_of(literal)] for literal in effect.literals])
                    choices[choice] = changes.choose(count, near)
                condition = condition & choices[choice][branch]
            for literal in effect.literals:
                changes.assign(slots[atom_of(literal)], not is_negative(literal), condition)
        results = {slot: changes.result(slot, diagrams.now(slot)) for slot in changes.conditions}
        return Transition(changes, {s: new for s, new in results.items() if new != diagrams.now(s)})
