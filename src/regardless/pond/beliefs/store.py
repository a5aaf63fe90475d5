"""Beliefs, and how actions and observations change them.

A belief is a value for each certain atom and a *part* for each factor: the set of values that the
factor's atoms may have together. Parts and beliefs are stored once each, and what an action makes
of a part is worked out once, so most steps of a search touch no diagram at all.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64, u8

from regardless.bdd.diagrams import Bdd, Diagrams
from regardless.bdd.transition import Transition
from regardless.core.budget import Budget
from regardless.pond.beliefs.factors import CERTAIN, Factors
from regardless.pond.beliefs.flat_bdd import UNKNOWN, FlatBdd
from regardless.pond.beliefs.formulas import Formulas
from regardless.pond.task import ConditionalEffect, FlatAction, FlatTask
from regardless.task.literals import atom_of, false_literal, is_negative, negated, true_literal


@final
class Part:
    """A set of values for one factor: `2 ** bits` states, which agree on the known `values`."""

    def __init__(self, factor: i64, first: i64, states: Bdd, values: vec[u8], bits: float) -> None:
        self.factor = factor
        self.first = first  # the factor's first slot
        self.states = states
        self.values = values
        self.bits = bits
        self.node_count: i64 = 0


@final
class Belief:
    """A set of states: the product of `parts`. `derived` has a formula for each derived atom."""

    def __init__(self, number: i64, values: bytes, parts: tuple[Part, ...], derived: list[Bdd]):
        self.number = number
        self.values = values  # for each atom 0, 1 or UNKNOWN
        self.parts = parts
        self.derived = derived

    def knows(self, literal: i64) -> bool:
        # Written out, since a call to another compiled package would show in this hottest test.
        return i64(self.values[literal >> 1]) == (literal & 1) ^ 1

    def knows_all(self, literals: vec[i64]) -> bool:
        for literal in literals:
            if not self.knows(literal):
                return False
        return True

    def may_fire(self, effects: list[ConditionalEffect]) -> bool:
        for effect in effects:
            if not any(self.knows(negated(literal)) for literal in effect.condition):
                return True
        return False

    def bits(self) -> float:
        total = 0.0
        for part in self.parts:
            total += part.bits
        return total


@final
class Successor:
    """The belief that follows an action, if the literals `seen` are observed."""

    def __init__(self, seen: list[int], belief: Belief) -> None:
        self.seen = seen
        self.belief = belief


@final
class FactoredEffects:
    """An action's effects, sorted by the factor that they change."""

    def __init__(self, action: FlatAction, factors: Factors) -> None:
        self.effects: dict[int, list[ConditionalEffect]] = {}
        for effect in action.effects:
            targets: dict[int, list[int]] = {}
            for literal in effect.literals:
                targets.setdefault(factors.factor_of[atom_of(literal)], []).append(literal)
            for factor, literals in targets.items():
                piece = ConditionalEffect(effect.condition, effect.picks, literals, 0.0)
                self.effects.setdefault(factor, []).append(piece)
        written = [atom_of(literal) for effect in action.effects for literal in effect.literals]
        self.derived = factors.decided_by(written)
        self.certain = self.effects.pop(CERTAIN, [])
        # For each factor, the certain and derived atoms whose values shape the update.
        self.context: dict[int, list[int]] = {}
        for factor, effects in self.effects.items():
            read = {atom_of(literal) for effect in effects for literal in effect.condition}
            self.context[factor] = [atom for atom in sorted(read) if factors.slots[atom] < 0]
        self.transitions: dict[tuple[object, ...], Transition] = {}


@final
class BeliefStore:
    """The registry of a task's beliefs, and their successor generator."""

    def __init__(self, problem: FlatTask, budget: Budget) -> None:
        self.problem = problem
        self.budget = budget
        self.actions = problem.actions
        self.goal = vec[i64](problem.goal)
        self.diagrams = Diagrams(budget)
        self.factors = Factors(problem, budget)
        self.formulas = Formulas(self.factors, self.diagrams)
        self.flat = FlatBdd(self.diagrams)
        self.all: list[Belief] = []
        self.senses = False
        for action in self.actions:
            for atom in action.observes:
                self.senses = self.senses or self.factors.factor_of[atom] != CERTAIN
        self._parts: list[dict[Bdd, Part]] = [{} for _ in self.factors.groups]
        self._beliefs: dict[tuple[object, ...], Belief] = {}
        self._factored: dict[FlatAction, FactoredEffects] = {}
        self._images: dict[tuple[Transition, Part], Part] = {}
        self._halves: dict[tuple[Bdd, Part], Part] = {}
        self._products: dict[tuple[Part, ...], Bdd] = {}
        values = vec[u8]([0] * len(problem.task.atoms))
        for atom in problem.initial:
            values[atom] = 1
        sets = self.formulas.start(values)
        parts = [self.part(*each) for each in enumerate(sets)]
        self.start = self._make(values, parts, (), self.factors.derived)

    def can_retry(self) -> bool:
        """Whether a loop could ever help: that takes fair outcomes, and a way to see them."""
        return self.senses and any(
            action.is_random and not action.is_unfair for action in self.actions
        )

    def part(self, factor: int, states: Bdd) -> Part:
        part = self._parts[factor].get(states)
        if part is None:
            group = self.factors.groups[factor]
            first = self.factors.slots[group[0]]
            self.flat.load(states, first, len(group))
            part = Part(factor, first, states, self.flat.values(), self.flat.bits())
            part.node_count = len(self.flat.order)
            self._parts[factor][states] = part
        return part

    def _make(
        self, values: vec[u8], parts: list[Part], before: tuple[Part, ...], stale: list[int]
    ) -> Belief:
        """The belief with these parts. `values` is right for `before`, for certain atoms, and for
        the derived ones that are not `stale`."""
        factors = self.factors
        for place, part in enumerate(parts):
            if not before or part is not before[place]:
                for index in range(len(part.values)):
                    values[factors.atoms[part.first + index]] = part.values[index]
        derived = self.formulas.derived(values)
        for atom in stale:
            value = self._plain_truth(atom, values)
            if value == UNKNOWN:
                value = self._truth(derived[atom - factors.basic_count], atom, parts)
            values[atom] = u8(value)
        self.budget.spend(150 + len(values) // 4 + 10 * len(parts) + 100 * len(stale))
        packed, kept = bytes(values), tuple(parts)
        key: tuple[object, ...] = (packed, kept)
        belief = self._beliefs.get(key)
        if belief is None:
            self.budget.reach()
            self._beliefs[key] = belief = Belief(len(self.all), packed, kept, derived)
            self.all.append(belief)
        return belief

    def applicable(self, belief: Belief) -> list[FlatAction]:
        self.budget.spend(3 * len(self.actions))
        return [action for action in self.actions if belief.knows_all(action.precondition)]

    def outcomes(self, belief: Belief, action: FlatAction) -> list[Successor]:
        """One for each observation that may follow the action."""
        found = [Successor([], self.after(belief, action))]
        for atom in action.observes:
            finer: list[Successor] = []
            for outcome in found:
                if outcome.belief.values[atom] != UNKNOWN:
                    finer.append(outcome)
                    continue
                for literal in (true_literal(atom), false_literal(atom)):
                    half = self.given(outcome.belief, literal)
                    finer.append(Successor(outcome.seen + [literal], half))
            found = finer
        return found

    def after(self, belief: Belief, action: FlatAction) -> Belief:
        """The belief after the action's effect, before anything is observed."""
        factored = self.factored(action)
        fired = self.fired(belief, factored)
        active = [
            factor for factor, effects in factored.effects.items() if belief.may_fire(effects)
        ]
        self.budget.spend(30)
        if not fired and not active:
            return belief
        values = vec[u8](belief.values)
        for literal in fired:
            values[atom_of(literal)] = 0
        for literal in fired:
            if not is_negative(literal):  # adds win over deletes
                values[atom_of(literal)] = 1
        parts = list(belief.parts)
        for factor in active:
            change, part = self.transition(belief, factored, factor), parts[factor]
            image = self._images.get((change, part))
            if image is None:
                self._images[change, part] = image = self.part(factor, change.image(part.states))
            parts[factor] = image
        return self._make(values, parts, belief.parts, factored.derived)

    def with_parts(self, belief: Belief, parts: list[Part]) -> Belief:
        return self._make(vec[u8](belief.values), parts, belief.parts, self.factors.derived)

    def _narrowed(self, belief: Belief, parts: list[Part]) -> Belief:
        """With fewer states, what was known stays so."""
        unknown = [atom for atom in self.factors.derived if belief.values[atom] == UNKNOWN]
        return self._make(vec[u8](belief.values), parts, belief.parts, unknown)

    def given(self, belief: Belief, literal: i64) -> Belief:
        """The belief on learning a literal that it was unsure of."""
        parts = list(belief.parts)
        factor = self.factors.factor_of[atom_of(literal)]
        formula, part = self.formula(belief, literal), parts[factor]
        half = self._halves.get((formula, part))
        if half is None:
            self._halves[formula, part] = half = self.part(factor, part.states & formula)
        parts[factor] = half
        return self._narrowed(belief, parts)

    def fired(self, belief: Belief, factored: FactoredEffects) -> list[int]:
        """The literals over certain atoms that an action sets."""
        literals: list[int] = []
        for effect in factored.certain:
            if all(belief.knows(literal) for literal in effect.condition):
                literals.extend(effect.literals)
        return literals

    def factored(self, action: FlatAction) -> FactoredEffects:
        factored = self._factored.get(action)
        if factored is None:
            self._factored[action] = factored = FactoredEffects(action, self.factors)
        return factored

    def transition(self, belief: Belief, factored: FactoredEffects, factor: int) -> Transition:
        """What an action does to a factor. A local one is kept for the belief's part alone."""
        context = [self.formula(belief, true_literal(atom)) for atom in factored.context[factor]]
        key: tuple[object, ...] = (factor, *context)
        part, known = belief.parts[factor], factored.transitions
        found = known.get(key) or known.get((key, part))
        if found is None:
            effects = factored.effects[factor]
            found = self.formulas.transition(effects, belief.values, belief.derived, part.states)
            known[(key, part) if found.is_local else key] = found
        return found

    def formula(self, belief: Belief, literal: i64) -> Bdd:
        return self.formulas.literal(literal, belief.values, belief.derived)

    def states(self, belief: Belief) -> Bdd:
        """The product of the parts."""
        if belief.parts not in self._products:
            self._products[belief.parts] = self.diagrams.conjoin([p.states for p in belief.parts])
        return self._products[belief.parts]

    def single(self, belief: Belief, states: Bdd) -> Belief:
        """The belief in just one of `states`, which are some of this belief's."""
        self.flat.load(states, 0, len(self.factors.atoms))
        size = len(self.factors.atoms)
        state = self.flat.nearest(vec[u8]([0] * size), vec[float]([1.0] * size))
        parts = [
            self.part(
                p.factor, self.formulas.cube(p.first, state[p.first : p.first + len(p.values)])
            )
            for p in belief.parts
        ]
        return self._narrowed(belief, parts)

    def _plain_truth(self, atom: int, values: vec[u8]) -> i64:
        """A derived atom's value, if the known basic atoms in its rules settle it."""
        result: i64 = 0
        for body in self.factors.bodies.get(atom, []):
            holds: i64 = 1
            for literal in body:
                source = atom_of(literal)
                if source >= self.factors.basic_count or values[source] == UNKNOWN:
                    holds = UNKNOWN
                elif (values[source] == 1) == is_negative(literal):
                    holds = 0
                    break
            if holds == 1:
                return 1
            result = max(result, holds)
        return result

    def _truth(self, formula: Bdd, atom: int, parts: list[Part]) -> i64:
        factor = self.factors.factor_of[atom]
        states = self.diagrams.true if factor == CERTAIN else parts[factor].states
        both = states & formula
        return 0 if both == self.diagrams.false else 1 if both == states else UNKNOWN
