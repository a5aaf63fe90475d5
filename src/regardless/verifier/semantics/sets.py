"""Sets of states of a partly hidden task, and how actions change them."""

from typing import final

from regardless.bdd.diagrams import Bdd, Diagrams
from regardless.bdd.transition import SlotEffects, Transition
from regardless.model.numeric import Update
from regardless.verifier.semantics.layout import Layout, atoms_in, mask_of
from regardless.verifier.semantics.numbers import valuations
from regardless.verifier.semantics.terms import Change, Condition, GroundAction
from regardless.verifier.semantics.world import World


@final
class States:
    """The atoms in `varying` have the values that `diagram` allows. Of the others, `true` hold."""

    def __init__(self, true: int, varying: int, diagram: Bdd) -> None:
        self.true = true & ~varying
        self.varying = varying
        self.diagram = diagram
        self.derived: dict[int, Bdd] = {}

    def where(self, formula: Bdd) -> "States":
        return States(self.true, self.varying, self.diagram & formula)


@final
class Passage:
    """An action applied to a set of states. `cost` is at least what it costs in any of them."""

    def __init__(self, before: States, after: States, change: Transition | None, cost: float):
        self.before = before
        self.after = after
        self.change = change
        self.cost = cost


@final
class Sets:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.instance = layout.instance
        self.slots = layout.slots
        self.diagrams = Diagrams(layout.instance.budget)
        self._transitions: dict[tuple[object, ...], Transition] = {}
        self._world = World(self.instance)
        # Of the action in hand: where each node with updates applies.
        self._reached: dict[Change, Bdd] = {}
        self._step_work = 300 + 20 * len(layout.slots)

    def start(self) -> States:
        facts = mask_of([atom for atom, holds in enumerate(self.instance.initially) if holds])
        states = States(facts, mask_of(self.layout.uncertain), self.diagrams.true)
        groups = [[self.formula(each, states) for each in group] for group in self.layout.groups]
        return states.where(self.diagrams.conjoin([self.diagrams.exactly_one(g) for g in groups]))

    def formula(self, condition: Condition, states: States) -> Bdd:
        """Where the condition holds, in terms of the atoms that vary."""
        diagrams = self.diagrams
        result = diagrams.constant(condition.every)
        for literal in condition.literals:
            value = self._atom(literal >> 1, states)
            value = ~value if literal & 1 else value
            result = result & value if condition.every else result | value
        for part in condition.parts:
            value = self.formula(part, states)
            result = result & value if condition.every else result | value
        diagrams.spend(50 + 50 * len(condition.literals))
        return result

    def holds(self, atom: int, states: States) -> bool:
        return self.diagrams.within(states.diagram, self._atom(atom, states))

    def violating(self, condition: Condition, states: States) -> Bdd:
        """Some of the states in which the condition fails: none only if there is none."""
        pieces = [condition]
        if condition.every and len(condition.parts) > 1:
            pieces = [
                Condition(every=True, literals=condition.literals, parts=[]),
                *condition.parts,
            ]
        for piece in pieces:
            found = states.diagram & ~self.formula(piece, states)
            if found != self.diagrams.false:
                return found
        return self.diagrams.false

    def apply(self, action: GroundAction, states: States) -> Passage:
        diagrams = self.diagrams
        effects = SlotEffects(diagrams, states.diagram)
        self._reached = {}
        cost = self._collect(action.effect, diagrams.true, states, effects)
        for sites in action.updates.values():
            self._update(sites, states, effects)
        true, varying = states.true, states.varying
        values: dict[int, Bdd] = {}
        for atom in dict.fromkeys([literal >> 1 for literal in action.set_literals()]):
            slot, bit = self.slots[atom], 1 << atom
            if slot not in effects.conditions:
                continue
            before = self._atom(atom, states)
            value = effects.result(slot, before)
            if value == diagrams.true or value == diagrams.false:
                if varying & bit:
                    values[slot] = value
                true = true | bit if value == diagrams.true else true & ~bit
                varying &= ~bit
            elif value != before:
                values[slot] = value
                varying |= bit
        if not values:
            return Passage(states, States(true, varying, states.diagram), None, cost)
        key: tuple[object, ...] = (*values, *values.values())
        if key not in self._transitions:
            self._transitions[key] = Transition(effects, values)
        change = self._transitions[key]
        diagrams.spend(self._step_work)
        image = change.image(states.diagram).exists(self._variables(states.varying & ~varying))
        return Passage(states, States(true, varying, image), change, cost)

    def leading_to(self, passage: Passage, wanted: Bdd, every: bool) -> Bdd:
        """The states before a passage of which some outcome, or `every` one, is wanted."""
        self.diagrams.spend(self._step_work)
        change, among = passage.change, passage.before.diagram
        if change is None:
            return wanted & among
        return change.must_reach(wanted, among) if every else change.may_reach(wanted, among)

    def restricted(self, diagram: Bdd, over: States, to: States) -> Bdd:
        """A diagram over the varying atoms of one set, in terms of those of another."""
        fixed = over.varying & ~to.varying
        return self.diagrams.product(diagram, self.values(fixed, to.true), self._variables(fixed))

    def projected(self, states: States, kept: int) -> States:
        """The set with all other atoms forgotten."""
        diagram = states.diagram
        if states.varying & ~kept:
            self.diagrams.spend(self._step_work)
            diagram = diagram.exists(self._variables(states.varying & ~kept))
        return States(states.true & kept, states.varying & kept, diagram)

    def union(self, left: States, right: States) -> States:
        self.diagrams.spend(self._step_work)
        varying = left.varying | right.varying | (left.true ^ right.true)
        first = left.diagram & self.values(varying & ~left.varying, left.true)
        second = right.diagram & self.values(varying & ~right.varying, right.true)
        return States(left.true, varying, first | second)

    def one_of(self, states: States) -> States:
        """A single state of a set that is not empty."""
        cube = states.diagram.pick_cube_dd()
        true = states.true
        for atom in atoms_in(states.varying):
            self.diagrams.spend(self._step_work)
            if self.diagrams.within(cube, self.diagrams.now(self.slots[atom])):
                true |= 1 << atom
        return States(true, 0, self.diagrams.true)

    def values(self, atoms: int, true: int) -> Bdd:
        """The atoms have the values that `true` gives them."""
        literals = [
            self.diagrams.literal(self.slots[a], true >> a & 1 == 1) for a in atoms_in(atoms)
        ]
        return self.diagrams.conjoin(literals)

    def _variables(self, atoms: int) -> Bdd:
        return self.values(atoms, atoms)

    def _collect(self, node: Change, reached: Bdd, states: States, effects: SlotEffects) -> float:
        reached = reached & self.formula(node.condition, states)
        if reached == self.diagrams.false:
            return 0.0
        if node.updates:
            self._reached[node] = reached
        for literal in node.literals:
            effects.assign(self.slots[literal >> 1], literal & 1 == 0, reached)
        if node.choice < 0:
            cost = node.cost
            for part in node.parts:
                cost += self._collect(part, reached, states, effects)
            return cost
        near = max([0] + [self.slots[x >> 1] for part in node.parts for x in part.literals])
        cases = effects.choose(len(node.parts), near)
        costs = [self._collect(p, reached & cases[p.position], states, effects) for p in node.parts]
        return max(costs, default=0.0)

    def _update(
        self, sites: list[tuple[Change, Update]], states: States, effects: SlotEffects
    ) -> None:
        """Work out a fluent's new value for each set of its updates, and each set of old values."""
        quantities, false = self.instance.quantities, self.diagrams.false
        name, present = sites[0][1].fluent.text, states.true | states.varying
        cases: list[tuple[Bdd, frozenset[int]]] = [(self.diagrams.true, frozenset())]
        for node in dict.fromkeys([node for node, _ in sites if node in self._reached]):
            own = [n for n in node.updates if quantities.updates[-1 - n].fluent.text == name]
            fired = [(where & self._reached[node], some.union(own)) for where, some in cases]
            idle = [(where & ~self._reached[node], some) for where, some in cases]
            cases = [case for case in fired + idle if case[0] & states.diagram != false]
        involved = quantities.involved([update for _, update in sites])
        possible = [[atom for atom in atoms if present >> atom & 1] for atoms in involved]
        for before, condition in valuations(possible):
            for where, numbers in cases:
                both = where & self.formula(condition, states)
                if both & states.diagram != false:
                    after = self._world.apply(numbers, before)
                    for atom in sorted(before ^ after):
                        effects.assign(self.slots[atom], atom in after, both)

    def _atom(self, atom: int, states: States) -> Bdd:
        if self.instance.strata[atom] >= 0:
            if atom not in states.derived:
                self._derive(atom, states)
            return states.derived[atom]
        if states.varying >> atom & 1:
            return self.diagrams.now(self.slots[atom])
        return self.diagrams.constant(states.true >> atom & 1 == 1)

    def _derive(self, atom: int, states: States) -> None:
        """The least fixpoint of the rules below an atom, one stratum after another."""
        strata, derived = self.instance.strata, states.derived
        new = [a for a in self.layout.below(atom)[::-1] if strata[a] >= 0 and a not in derived]
        derived.update(dict.fromkeys(new, self.diagrams.false))
        for stratum in sorted({strata[each] for each in new}):
            changed = True
            while changed:
                changed = False
                for each in new:
                    if strata[each] == stratum:
                        value = self.formula(self.instance.rule(each), states)
                        changed = changed or value != derived[each]
                        derived[each] = value
