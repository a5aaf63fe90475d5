"""Which atoms can ever be unknown, and which of those can depend on each other.

An atom is *certain* if the actions taken so far fix its value. The others fall into *factors*,
such that no constraint, effect or rule links two factors. Every belief is then a product of one
set of values for each factor, and an action or an observation changes only those that it touches.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.bdd.order import ordered_groups
from regardless.core.budget import Budget
from regardless.pond.task import FlatTask
from regardless.task.literals import atom_of, negated, true_literal

CERTAIN: Final = -1


@final
class Factors:
    """The task's hidden atoms, in independent `groups`, each in an order that suits diagrams."""

    def __init__(self, problem: FlatTask, budget: Budget) -> None:
        task = problem.task
        self.problem = problem
        self.budget = budget
        self.basic_count = task.basic_count
        self.bodies: dict[int, list[list[int]]] = {}
        self.recursive: set[int] = set()
        for stratum in task.strata:
            for rule in stratum.rules:
                self.bodies.setdefault(rule.head, []).append([int(x) for x in rule.body])
                if stratum.is_recursive:
                    self.recursive.add(rule.head)
        self._cones: dict[int, list[int]] = {}
        self._above: dict[int, list[int]] = {}
        # The derived atoms that actions and the goal read, and not just the first constraints.
        self.derived = self._read_derived(observed=True)
        self.hidden = self._spread()
        basic = [atom for atom in sorted(self.hidden) if atom < task.basic_count]
        self.groups = ordered_groups(basic, self.start_links(), self._links(), budget)
        # Slots number the hidden basic atoms, factor by factor.
        self.factor_of = vec[i64]([CERTAIN] * len(task.atoms))
        self.slots = vec[i64]([-1] * len(task.atoms))
        self.atoms = vec[i64]([atom for group in self.groups for atom in group])
        for slot in range(len(self.atoms)):
            self.slots[self.atoms[slot]] = slot
        for factor, group in enumerate(self.groups):
            for atom in group:
                self.factor_of[atom] = factor
        for atom in self.derived:
            for source in self.hidden_in([true_literal(atom)])[:1]:
                self.factor_of[atom] = self.factor_of[source]

    def cone(self, atom: int) -> list[int]:
        """The basic atoms that decide this one."""
        if atom < self.basic_count:
            return [atom]
        if atom not in self._cones:
            self._cones[atom] = [each for each in self.below([atom]) if each < self.basic_count]
        return self._cones[atom]

    def decided_by(self, atoms: list[int]) -> list[int]:
        """The derived atoms that these basic ones have a part in deciding."""
        if not self._above:
            for atom in self.derived:
                for source in self.cone(atom):
                    self._above.setdefault(source, []).append(atom)
        return sorted({each for atom in atoms for each in self._above.get(atom, [])})

    def below(self, atoms: list[int]) -> list[int]:
        """These atoms, and all that their rules read, however indirectly."""
        found = list(dict.fromkeys(atoms))
        seen = set(found)
        for atom in found:
            for body in self.bodies.get(atom, []):
                self.budget.spend(10 * len(body))
                for literal in body:
                    if atom_of(literal) not in seen:
                        seen.add(atom_of(literal))
                        found.append(atom_of(literal))
        return found

    def hidden_in(self, literals: list[int]) -> list[int]:
        """The hidden basic atoms that these literals depend on."""
        found: list[int] = []
        for literal in literals:
            if atom_of(literal) >= self.basic_count:
                found.extend([atom for atom in self.cone(atom_of(literal)) if atom in self.hidden])
            elif atom_of(literal) in self.hidden:
                found.append(atom_of(literal))
        return found

    def start_links(self) -> list[list[int]]:
        problem = self.problem
        lists = [[literal] for literal in problem.constraints] + problem.exactly_one
        return [self.hidden_in(literals) for literals in lists]

    def _read_derived(self, *, observed: bool) -> list[int]:
        if len(self.problem.task.atoms) == self.basic_count:
            return []
        read = [atom_of(literal) for literal in self.problem.goal]
        for action in self.problem.actions:
            read.extend([atom_of(literal) for literal in action.precondition])
            read.extend(action.observes if observed else [])
            for effect in action.effects:
                read.extend([atom_of(literal) for literal in effect.condition])
        return sorted([atom for atom in self.below(read) if atom >= self.basic_count])

    def _spread(self) -> set[int]:
        """Uncertainty flows through effects, from the first state and nature's choices."""
        hidden = set(self.problem.uncertain)
        flows: dict[int, list[list[int]]] = {}
        for action in self.problem.actions:
            self.budget.spend(20 * len(action.effects))
            for effect in action.effects:
                if effect.picks:
                    hidden.update([atom_of(literal) for literal in effect.literals])
                for literal in effect.condition:
                    for atom in self.cone(atom_of(literal)):
                        flows.setdefault(atom, []).append(effect.literals)
        _flow(list(hidden), flows, hidden)
        marks = self._marks_of_cases(hidden)
        hidden.update(marks)
        _flow(marks, flows, hidden)
        return hidden

    def _marks_of_cases(self, hidden: set[int]) -> list[int]:
        """Certain atoms that a rule joins to hidden ones, as in "locked or swept".

        Branches differ in them for good, and can meet again only if regions relate the two. Those
        that pass to and fro together, such as places, would tie all factors into one. In a
        rule that is only observed they are a sensor's setting, and mark no case.
        """
        actions = self.problem.actions
        if not self.derived or not any(action.observes for action in actions):
            return []
        sets = {x for action in actions for effect in action.effects for x in effect.literals}
        marks: set[int] = set()
        for head in self._read_derived(observed=False):
            if head not in self.recursive and not hidden.isdisjoint(self.cone(head)):
                marks.update([atom_of(x) for body in self.bodies.get(head, []) for x in body])
        marks = {atom for atom in marks - hidden if 2 * atom in sets or 2 * atom + 1 in sets}
        tied: set[int] = set()
        for effect in [effect for action in actions for effect in action.effects]:
            both = [
                atom_of(x) for x in effect.literals if atom_of(x) in marks and negated(x) in sets
            ]
            tied.update(both if len(both) > 1 else [])
        return sorted(marks - tied)

    def _links(self) -> list[list[int]]:
        links = [self.hidden_in([true_literal(atom)]) for atom in self.derived]
        for atom in self.derived:
            links.extend([self.hidden_in(body) for body in self.bodies.get(atom, [])])
        for action in self.problem.actions:
            self.budget.spend(50 * len(action.effects))
            chosen: dict[int, list[int]] = {}
            for effect in action.effects:
                if effect.condition or effect.picks:
                    targets = [atom_of(literal) for literal in effect.literals]
                    sources = self.hidden_in(effect.condition)
                    if sources:
                        links.append(sources + targets)
                    if effect.picks:
                        chosen.setdefault(effect.picks[0][0], []).extend(targets)
            links.extend(chosen.values())
        return links


def _flow(waiting: list[int], flows: dict[int, list[list[int]]], hidden: set[int]) -> None:
    while waiting:
        for literals in flows.get(waiting.pop(), []):
            for literal in literals:
                if atom_of(literal) not in hidden:
                    hidden.add(atom_of(literal))
                    waiting.append(atom_of(literal))
