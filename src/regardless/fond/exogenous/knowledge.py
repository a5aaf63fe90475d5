"""Conditions on a state in which some variables are unknown, as conditions on an abstract state.

The abstract task has the basic atoms of the real one, and three more for each variable. The atoms
of a variable mean something only while it is known. A condition is then sure, or only possible, as
in the translations of conformant planning (Palacios and Geffner 2009).
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.exogenous.variables import Variable
from regardless.grounding.strata import stratify
from regardless.task.ground_task import Effect, Rule, Task
from regardless.task.literals import atom_of, is_negative
from regardless.task.successors import Dynamics

NONE: Final = -1
SEVERAL: Final = -2


@final
class Knowledge:
    def __init__(self, dynamics: Dynamics, variables: list[Variable]) -> None:
        self.dynamics = dynamics
        self.variables = variables
        self.real_count: int = dynamics.task.basic_count
        self.basic_count = self.real_count + 3 * len(variables)
        self.variable_of = {atom: n for n, each in enumerate(variables) for atom in each.atoms}
        self._subjects: dict[Effect, int] = {}
        self._rules = vec[Rule]()
        self._atom_count = self.basic_count
        # The abstract atom for a real derived atom's being sure, or possible, or a literal's.
        self._derived: dict[tuple[int, bool], int] = {}
        self._possible: dict[int, int] = {}
        self._unwritten: list[tuple[int, bool]] = []
        self._uncertain = set(self.variable_of)
        size = 0
        while size != len(self._uncertain):
            size = len(self._uncertain)
            dynamics.budget.spend(60 * len(dynamics.derived.rules))
            for rule in dynamics.derived.rules:
                if self.is_uncertain(rule.body, NONE):
                    self._uncertain.add(rule.head)

    def known(self, variable: int) -> int:
        return 2 * (self.real_count + 3 * variable)

    def in_view(self, variable: int) -> int:
        """A variable in view is known, and is followed through every outcome."""
        return self.known(variable) + 2

    def untouched(self, variable: int) -> int:
        """Known or not, it has one of its `untouched_values`."""
        return self.known(variable) + 4

    def subject(self, effect: Effect) -> int:
        """The one variable whose atoms it sets, if it sets no others. Else negative."""
        if effect not in self._subjects:
            self.dynamics.budget.spend(200)
            found = {self.variable_of.get(atom_of(x), SEVERAL) for x in effect.literals}
            found.update([self.subject(part) for part in effect.parts])
            found.discard(NONE)
            self._subjects[effect] = SEVERAL if len(found) > 1 else max(found, default=NONE)
        return self._subjects[effect]

    def is_uncertain(self, literals: vec[i64], but: int) -> bool:
        """Whether they rest on any variable, other than by the atoms of the one numbered `but`."""
        for literal in literals:
            atom = atom_of(literal)
            if atom in self._uncertain and self.variable_of.get(atom, SEVERAL) != but:
                return True
        return False

    def renamed(self, literals: vec[i64]) -> list[int]:
        """For literals whose variable, if any, is known."""
        return [
            x if x >> 1 < self.real_count else self._derived_literal(x, is_sure=True)
            for x in literals
        ]

    def sure(self, literals: vec[i64]) -> list[int]:
        variables = [self.variable_of[x >> 1] for x in literals if x >> 1 in self.variable_of]
        return [self.known(each) for each in dict.fromkeys(variables)] + self.renamed(literals)

    def possible(self, literals: vec[i64]) -> list[int]:
        return [self._possible_literal(literal) for literal in literals]

    def undecided(self, literals: vec[i64]) -> int:
        """A literal that holds where the condition is possible, and not sure."""
        return self.any_of([[*self.possible(literals), self.any_of([self.sure(literals)]) ^ 1]])

    def any_of(self, bodies: list[list[int]]) -> int:
        head = self._new_atom()
        for body in bodies:
            self._add_rule(head, body)
        return 2 * head

    def finish(self, task: Task) -> None:
        """Give the abstract task its atoms, and the rules that have been called for."""
        real, derived = self.dynamics.task, self.dynamics.derived
        while self._unwritten:
            atom, is_sure = self._unwritten.pop()
            for number in derived.rules_of[atom]:
                body = derived.rules[number].body
                literals = self.sure(body) if is_sure else self.possible(body)
                self._add_rule(self._derived[atom, is_sure], literals)
        task.predicates = [*real.predicates, "known", "in-view", "untouched"]
        task.atoms = real.atoms[: self.real_count]
        for variable in self.variables:
            for predicate in range(len(real.predicates), len(task.predicates)):
                name = real.atoms[variable.atoms[0]][:]
                name[0] = predicate
                task.atoms = append(task.atoms, name)
        while len(task.atoms) < self._atom_count:
            task.atoms = append(task.atoms, vec[i64]())
        task.basic_count = self.basic_count
        task.strata = stratify(self._rules, self.basic_count, self._atom_count)

    def _possible_literal(self, literal: int) -> int:
        if literal >> 1 >= self.real_count:
            return self._derived_literal(literal, is_sure=False)
        if literal >> 1 in self.variable_of and literal not in self._possible:
            unknown = self.known(self.variable_of[literal >> 1]) ^ 1
            self._possible[literal] = self.any_of([[unknown], [literal]])
        return self._possible.get(literal, literal)

    def _derived_literal(self, literal: int, *, is_sure: bool) -> int:
        """A derived atom is surely false where it is not possible."""
        key = literal >> 1, is_sure != is_negative(literal) or literal >> 1 not in self._uncertain
        if key not in self._derived:
            self._derived[key] = self._new_atom()
            self._unwritten.append(key)
        return 2 * self._derived[key] + (literal & 1)

    def _new_atom(self) -> int:
        self._atom_count += 1
        return self._atom_count - 1

    def _add_rule(self, head: int, body: list[int]) -> None:
        self.dynamics.budget.spend(200 + 50 * len(body))
        self._rules = append(self._rules, Rule(head, vec[i64](body)))
