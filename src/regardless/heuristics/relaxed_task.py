"""A task without deletes, as operators from facts to facts.

The first facts are the task's literals and the first operators its actions. Conditional effects,
rules and learned nogoods add free operators and facts of their own. A choice adds what any of its
branches does, unless `picks` has a branch for it.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from regardless.task.axioms import Derived
from regardless.task.ground_task import Effect, Picks, possible_parts
from regardless.task.interner import empty_lists, file_under
from regardless.task.literals import atom_of, false_literal, negated, true_literal
from regardless.task.successors import Dynamics


@final
class RelaxedTask:
    """The delete relaxation of the all-outcome determinization, or of one given by `picks`."""

    def __init__(self, dynamics: Dynamics, picks: Picks | None = None) -> None:
        task = dynamics.task
        self.picks: Picks = picks or {}
        self.literal_count: i64 = 2 * len(task.atoms)
        self.action_count: i64 = len(task.actions)
        self.precondition_of = vec[vec[i32]]([vec[i32]()] * self.literal_count)
        self.preconditions = vec[vec[i64]](capacity=self.action_count)
        self.precondition_counts = vec[i32](capacity=self.action_count)
        # The same preconditions end to end, since explorations of a large task wait on memory.
        self.first_need = vec[i32](capacity=self.action_count)
        self.needs = vec[i32]()
        self._room: dict[int, int] = {}
        self.first_add = vec[i32]([0])
        self.adds = vec[i32]()
        # The chance of each add, and each operator's action or -1. Rules and nogoods have neither.
        self.add_chances = vec[float]()
        self.owners = vec[i32](capacity=self.action_count)
        self._last_add = vec[i64]([-1] * self.literal_count)
        # Whether an operator is part of an action's effect: its first need is then the way in.
        self.is_effect = vec[bool](capacity=self.action_count)
        # The literals that some condition may ask for.
        self.tested = vec[i64]()
        # A fact for each recursive rule, that holds while the rule is what makes its head true.
        self.supports: dict[int, int] = {}
        # Whether an action has learned nogoods.
        self.is_guarded = vec[bool]([False] * self.action_count)
        # Whether some operator needs a fact, and the literals of which that is so.
        self.is_needed = vec[bool]([False] * self.literal_count)
        self.needed = vec[i64]()
        self._nogood_facts: dict[tuple[int, ...], int] = {}
        self._is_tested = vec[bool]([False] * self.literal_count)
        self._achievers = vec[vec[i64]]()
        self._indexed: i64 = 0
        self._gates = vec[i64]([-1] * task.shared_count)
        self._nested: list[tuple[Effect, int, int, float]] = []
        self._find_tested(dynamics)
        for action in task.actions:
            dynamics.budget.spend(30)
            self.owners = append(self.owners, i32(len(self.owners)))
            self._collect(action.effect, -1, 1.0)
            self._close(action.precondition, is_effect=False)
        while self._nested:
            dynamics.budget.spend(50)
            effect, gate, owner, chance = self._nested.pop()
            self.owners = append(self.owners, i32(owner))
            self._collect_inside(effect, -1, chance)
            preconditions = vec[i64]([gate])
            for literal in effect.condition:
                preconditions = append(preconditions, literal)
            self._close(preconditions, is_effect=True)
        for rule in dynamics.derived.rules:
            self._free(rule.body, true_literal(rule.head))
        self._negate_derived(dynamics.derived)

    def _test(self, literal: i64) -> None:
        if not self._is_tested[literal]:
            self._is_tested[literal] = True
            self.tested = append(self.tested, literal)

    def _find_tested(self, dynamics: Dynamics) -> None:
        task = dynamics.task
        entered = vec[bool]([False] * task.shared_count)
        for action in task.actions:
            for literal in action.precondition:
                self._test(literal)
            self._test_conditions(action.effect, entered)
        for literal in task.goal:
            self._test(literal)
            self._test(negated(literal))
        for rule in dynamics.derived.rules:
            for literal in rule.body:
                self._test(literal)
                self._test(negated(literal))

    def _test_conditions(self, effect: Effect, entered: vec[bool]) -> None:
        if effect.shared >= 0:
            if entered[effect.shared]:
                return
            entered[effect.shared] = True
        for literal in effect.condition:
            self._test(literal)
            self._test(negated(literal))
        for part in effect.parts:
            self._test_conditions(part, entered)

    def _collect(self, effect: Effect, gate: i64, chance: float) -> i64:
        """Add an effect to the open operator. `gate` is the fact, if any yet, that it has fired."""
        if effect.shared >= 0:
            if self._gates[effect.shared] < 0:
                self._gates[effect.shared] = self._new_fact()
                self._nested.append((effect, self._gates[effect.shared], -1, 1.0))
            self._add(self._gates[effect.shared], chance)
        elif len(effect.condition):
            if gate < 0:
                gate = self._new_fact()
                self._add(gate, 1.0)
            self._nested.append((effect, gate, int(self.owners[-1]), chance))
        else:
            gate = self._collect_inside(effect, gate, chance)
        return gate

    def _collect_inside(self, effect: Effect, gate: i64, chance: float) -> i64:
        for literal in effect.literals:
            if self._last_add[literal] >= i64(self.first_add[-1]):
                self.add_chances[self._last_add[literal]] += chance
            elif self._is_tested[literal]:
                self._last_add[literal] = len(self.adds)
                self._add(literal, chance)
        parts = possible_parts(effect, self.picks)
        is_drawn = effect.is_choice and len(parts) > 1
        for index in range(len(parts)):
            share = effect.chance(index) if is_drawn else 1.0
            gate = self._collect(parts[index], gate, chance * share)
        return gate

    def _add(self, fact: i64, chance: float) -> None:
        self.adds = append(self.adds, i32(fact))
        self.add_chances = append(self.add_chances, chance)

    def _close(self, preconditions: vec[i64], is_effect: bool) -> None:
        operator = len(self.preconditions)
        self.preconditions = append(self.preconditions, preconditions)
        self.precondition_counts = append(self.precondition_counts, i32(len(preconditions)))
        self.is_effect = append(self.is_effect, is_effect)
        self.first_add = append(self.first_add, i32(len(self.adds)))
        self.first_need = append(self.first_need, i32(len(self.needs)))
        for fact in preconditions:
            self.needs = append(self.needs, i32(fact))
            self._use(fact, operator)

    def _use(self, fact: i64, operator: i64) -> None:
        self.precondition_of[fact] = append(self.precondition_of[fact], i32(operator))
        if not self.is_needed[fact]:
            self.is_needed[fact] = True
            if fact < self.literal_count:
                self.needed = append(self.needed, fact)

    def _free(self, preconditions: vec[i64], fact: i64) -> None:
        self.adds = append(self.adds, i32(fact))
        self._close(preconditions, is_effect=False)

    def _new_fact(self) -> i64:
        self.precondition_of = append(self.precondition_of, vec[i32]())
        self.is_needed = append(self.is_needed, False)
        return len(self.precondition_of) - 1

    def _any_of(self, literals: vec[i64]) -> i64:
        if len(literals) == 1:
            return literals[0]
        fact = self._new_fact()
        for literal in literals:
            self._free(vec[i64]([literal]), fact)
        return fact

    def _negate_derived(self, derived: Derived) -> None:
        """To make a derived atom false, break all its rules; if recursive, the one it rests on."""
        basic_count = derived.task.basic_count
        wanted = {false_literal(atom) for atom in range(basic_count, len(derived.task.atoms))}
        waiting = [
            x for x in sorted(wanted) if len(self.precondition_of[x]) or x in derived.task.goal
        ]
        wanted.difference_update(waiting)
        while waiting:
            negation = waiting.pop()
            broken = vec[i64]()
            for number in derived.rules_of[atom_of(negation)]:
                derived.budget.spend(50)
                breaks = vec[i64]([negated(literal) for literal in derived.rules[number].body])
                for literal in breaks:
                    if literal in wanted:
                        wanted.remove(literal)
                        waiting.append(literal)
                if derived.is_recursive[atom_of(negation)]:
                    self.supports[number] = support = self._new_fact()
                    for literal in breaks:
                        self._free(vec[i64]([support, literal]), negation)
                else:
                    broken = append(broken, self._any_of(breaks))
            if len(broken):
                self._free(broken, negation)

    def require(self, action: i64, nogood: vec[i64]) -> None:
        """Let an action apply only where one of these literals holds."""
        key = tuple(sorted([int(literal) for literal in nogood]))
        if key not in self._nogood_facts:
            self._nogood_facts[key] = self._any_of(nogood)
        fact: i64 = self._nogood_facts[key]
        self.preconditions[action] = append(self.preconditions[action][:], fact)
        count = i64(self.precondition_counts[action])
        if count >= self._room.get(action, 0):
            self._move_needs(action, 2 * count + 1)
        self.needs[i64(self.first_need[action]) + count] = i32(fact)
        self.precondition_counts[action] += 1
        self.is_guarded[action] = True
        self._use(fact, action)

    def _move_needs(self, action: i64, room: i64) -> None:
        first, count = i64(self.first_need[action]), i64(self.precondition_counts[action])
        self.first_need[action], self._room[action] = i32(len(self.needs)), room
        for place in range(room):
            self.needs = append(self.needs, self.needs[first + place] if place < count else i32(0))

    def lacking(self, is_reached: vec[bool]) -> vec[i64]:
        """For each operator, how many of its needs are not reached."""
        counts = vec[i64]([0] * len(self.preconditions))
        for fact in range(len(is_reached)):
            if not is_reached[fact]:
                for user in self.precondition_of[fact]:
                    counts[i64(user)] += 1
        return counts

    def has_conditional_effects(self) -> bool:
        return len(self.owners) > self.action_count

    def has_chances(self) -> bool:
        for chance in self.add_chances:
            if chance < 1.0:
                return True
        return False

    def size(self) -> i64:
        """About the work of one whole exploration."""
        return (
            1000 + 4 * len(self.preconditions) + 2 * len(self.adds) + 10 * len(self.precondition_of)
        )

    def achievers(self, fact: i64) -> vec[i64]:
        if self._indexed == 0:
            self._achievers = empty_lists(len(self.precondition_of))
        while len(self._achievers) < len(self.precondition_of):
            self._achievers = append(self._achievers, vec[i64]())
        while self._indexed < len(self.preconditions):
            operator = self._indexed
            for index in range(i64(self.first_add[operator]), i64(self.first_add[operator + 1])):
                file_under(self._achievers, i64(self.adds[index]), operator)
            self._indexed += 1
        return self._achievers[fact]
