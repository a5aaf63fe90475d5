"""Relaxed planning for many worlds at once, one bit each (after Bryce, Kambhampati and Smith 2006).

Each fact has a mask of the worlds of its factor in which it has been reached. World 0 is taken to
be real, and an observation rules out the worlds that would have shown something else. A fact is
known once each world has it or is ruled out. Any real run does no better than this, so a goal that
never becomes known proves the belief dead.

Gains are logged in order. Read backwards, the log gives a relaxed plan.
"""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.pond.beliefs.store import Belief, BeliefStore
from regardless.pond.heuristic.relaxed_task import LabelledOperator, RelaxedBeliefTask
from regardless.pond.heuristic.samples import Sample, most_words
from regardless.task.literals import atom_of, is_negative, negated

NEVER: Final = 1 << 30
KNOWN: Final = -1
"""In the log, in place of an operator: the fact became known."""

ENTRY: Final = 4
"""A log entry is a mask of the worlds gained, then the fact, operator, layer and mask's start."""


@final
class LabelledGraph:
    """A relaxed planning graph whose facts are labelled with worlds. It is built anew by each
    exploration; `known_at` then has the layer at which each fact became known."""

    def __init__(self, beliefs: BeliefStore, *, may_loop: bool) -> None:
        self.budget = beliefs.budget
        self.factors = factors = beliefs.factors
        self.relaxed = relaxed = RelaxedBeliefTask(beliefs, may_loop=may_loop)
        self.facts, self.all = relaxed.facts, relaxed.all
        strides = [most_words(len(group)) for group in factors.groups] + [1]
        self.literal_count: i64 = 2 * len(factors.factor_of)
        self.offset = vec[i64]()
        self.members = vec[vec[i64]]([vec[i64]() for _ in strides])  # facts worth knowing
        self.tracked = vec[i64]()
        goal = set(beliefs.problem.goal)
        size: i64 = 0
        for number in range(len(self.facts)):
            fact = self.facts[number]
            self.offset = append(self.offset, size)
            size += strides[fact.group]
            if number < self.literal_count and relaxed.read[number]:
                self.tracked = append(self.tracked, number)
            if len(fact.precondition_of) or len(fact.condition_of) or number in goal:
                self.members[fact.group] = append(self.members[fact.group], number)
        self.zeros = vec[i64]([0] * size)
        self.nevers = vec[i64]([NEVER] * len(self.facts))
        self._precondition_counts = vec[i64]([len(operator.preconditions) for operator in self.all])
        self._free = vec[i64](
            [n for n in range(len(self.all)) if self._precondition_counts[n] == 0]
        )
        self._one = vec[i64]([1])
        self.full = vec[vec[i64]]([self._one for _ in strides])
        # `along` has the worlds that had a fact at the start, or got it along with the real one.
        self.masks = self.along = self.gained = self.zeros
        self.known_at = self.nevers
        self.unsatisfied = self._precondition_counts
        self.layer: i64 = 0
        self.log = vec[i64]([0] * 256)
        self.logged: i64 = 0
        self._gain = vec[i64]([0] * max(strides))
        self._ready = vec[i64]([0] * (len(self.all) + 1))
        self._ready_count: i64 = 0
        self._clock: i64 = 0
        self._queued = vec[i64]([-1] * len(self.all))
        self._grown = vec[i64]([0] * len(self.facts))
        self._grown_count: i64 = 0
        self._grew_at = vec[i64]([-1] * len(self.facts))
        self._delayed = Heap()  # operators under way, by the layer in which they fire
        self._delays = vec[i64]([operator.delay for operator in self.all])
        self._began: i64 = 0  # a fact that has not grown since then holds in no world
        self._triggers = vec[i64]([o.conditions[0] if len(o.conditions) else -1 for o in self.all])
        self._sated_by = vec[i64]([operator.sated_by() for operator in self.all])
        self._groups = vec[i64]([fact.group for fact in self.facts])
        self._work: i64 = 0
        self._is_lenient = self._is_blind = False

    def explore(
        self, belief: Belief, worlds: list[Sample], goal: vec[i64], *, is_blind: bool = False
    ) -> bool:
        """Whether the goal can become known. Stops at the layer where it does."""
        self._is_lenient, self._is_blind = False, is_blind
        self._begin(belief, worlds)
        for literal in goal:
            while self.known_at[literal] == NEVER:
                if not self._deepen():
                    return False
        return True

    def explore_each_world(self, belief: Belief, worlds: list[Sample], goal: vec[i64]) -> bool:
        """Whether every world can get the goal, if a precondition need hold in only one."""
        self._is_lenient, self._is_blind = True, False
        self._begin(belief, worlds)
        for literal in goal:
            full = self.full[self._groups[literal]]
            for word in range(len(full)):
                while self.masks[self.offset[literal] + word] != full[word]:
                    if not self._deepen():
                        return False
        return True

    def _deepen(self) -> bool:
        # Unconditional operators fire first, so that the relaxed plan takes them as achievers.
        for is_sure in range(i64(1), -1, -1):
            for index in range(self._ready_count):
                number = self._ready[index]
                if (len(self.all[number].conditions) == 0) == (is_sure == 1):
                    self._fire(number)
        if self._grown_count == 0 and self._delayed.size > 0:
            self.layer = int(self._delayed.least()) - 1
        elif self._grown_count == 0:
            if not self._is_blind:
                self._sense_loosely()
            if self._grown_count == 0:
                return False
        self._commit()
        return True

    def _begin(self, belief: Belief, worlds: list[Sample]) -> None:
        self.known_at, self.unsatisfied = self.nevers[:], self._precondition_counts[:]
        self.layer = self.logged = self._ready_count = self._grown_count = 0
        self._began = self._clock + 1
        self._clock += 2
        self._delayed.clear()
        for group, each in enumerate(worlds):
            self.full[group] = each.full
        self.masks = masks = self.zeros[:]
        slots, certain = self.factors.slots, self.relaxed.certain
        for literal in self.tracked:
            at, group = self.offset[literal], self._groups[literal]
            if belief.knows(literal):
                full = self.full[group]
                for word in range(len(full)):
                    masks[at + word] = full[word]
                self._grew_at[literal] = self._clock - 1
            elif group != certain and slots[atom_of(literal)] >= 0:
                each = worlds[group]
                place = slots[atom_of(literal)] - belief.parts[group].first
                source = (2 * place + i64(is_negative(literal))) * each.words
                for word in range(each.words):
                    masks[at + word] = each.masks[source + word]
                    if masks[at + word] != 0:
                        self._grew_at[literal] = self._clock - 1
        for number in self._free:
            self._queue(number)
        for literal in self.tracked:
            if belief.knows(literal):
                self._learn(literal)
            elif self._grew_at[literal] >= self._began:
                self._check(literal)
        self.along, self.gained = masks[:], masks[:]
        self.budget.spend(100 + 5 * len(self.tracked) + (len(self.all) + len(masks)) // 2)

    def _fire(self, number: i64) -> None:
        operator, gain, masks = self.all[number], self._gain, self.masks
        self._work += 8
        if len(operator.conditions) == 0:
            for target in operator.targets:
                self._give(target, self.full[self._groups[target]], number)
            return
        full = self.full[self._groups[operator.conditions[0]]]
        found: i64 = 0
        for word in range(len(full)):
            bits = full[word]
            for condition in operator.conditions:
                bits &= masks[self.offset[condition] + word]
            if operator.senses and self.is_real(operator):
                bits ^= full[word]
            gain[word] = bits
            found |= bits
        if found != 0 and not (operator.senses and self._is_blind):
            for target in operator.targets:
                self._give(target, gain, number)

    def is_real(self, operator: LabelledOperator) -> bool:
        """Whether the real world has the fact that a sensing operator observes."""
        return self.masks[self.offset[operator.conditions[0]]] & 1 != 0

    def _sense_loosely(self) -> None:
        """Rule out worlds that could show either value. Without this last resort, a fixpoint
        would not prove a dead end."""
        for number in self.relaxed.sensing:
            operator = self.all[number]
            if self.unsatisfied[number] == 0 and self.is_real(operator):
                opposite = negated(operator.conditions[0])
                for word in range(len(self.full[self._groups[opposite]])):
                    self._gain[word] = self.masks[self.offset[opposite] + word]
                self._gain[0] &= ~1
                self._give(operator.targets[0], self._gain, number)
        self._work += len(self.relaxed.sensing)

    def _give(self, fact: i64, gain: vec[i64], number: i64) -> None:
        gained, at = self.gained, self.offset[fact]
        words: i64 = len(self.full[self._groups[fact]])
        found: i64 = 0
        for word in range(words):
            found |= gain[word] & ~gained[at + word]
        if found == 0:
            return
        start = self._record(fact, number, words)
        if gain[0] & ~gained[at] & 1:
            for word in range(words):
                self.along[at + word] |= gain[word]
        for word in range(words):
            self.log[start + word] = gain[word] & ~gained[at + word]
            gained[at + word] |= gain[word]
        if self._grew_at[fact] != self._clock:
            self._grew_at[fact] = self._clock
            self._grown[self._grown_count] = fact
            self._grown_count += 1

    def _record(self, fact: i64, number: i64, words: i64) -> i64:
        start = self.logged
        self.logged = end = start + words + ENTRY
        while end > len(self.log):
            self.log = extend(self.log, self.log[:])
        log = self.log
        log[end - 4], log[end - 3], log[end - 2], log[end - 1] = fact, number, self.layer, start
        self._work += 12
        return start

    def _commit(self) -> None:
        """Start the next layer with the gains of this one."""
        count = self._grown_count
        self.layer += 1
        self._clock += 1
        self._ready_count = self._grown_count = 0
        for index in range(count):
            fact = self._grown[index]
            at = self.offset[fact]
            for word in range(len(self.full[self._groups[fact]])):
                self.masks[at + word] = self.gained[at + word]
        for index in range(count):
            fact = self._grown[index]
            group = self._groups[fact]
            for number in self.facts[fact].condition_of:
                if self.unsatisfied[number] == 0:
                    self._queue(number)
            if group == self.relaxed.certain:
                self._learn(fact)
            elif fact == self.relaxed.ruled_out[group]:
                for member in self.members[group]:
                    self._check(member)
            else:
                self._check(fact)
        while self._delayed.size > 0 and self._delayed.least() <= float(self.layer):
            self._make_ready(self._delayed.pop())
        self.budget.spend(self._work + 20)
        self._work = 0

    def _check(self, fact: i64) -> None:
        if self.known_at[fact] == NEVER:
            group = self._groups[fact]
            full, at = self.full[group], self.offset[fact]
            out = self.offset[self.relaxed.ruled_out[group]]
            some: i64 = 0
            lacking: i64 = 0
            for word in range(len(full)):
                some |= self.masks[at + word]
                lacking |= full[word] & ~(self.masks[at + word] | self.masks[out + word])
            if some != 0 if self._is_lenient else lacking == 0:
                self._record(fact, KNOWN, 0)
                self._learn(fact)

    def _learn(self, fact: i64) -> None:
        self.known_at[fact] = self.layer
        unsatisfied = self.unsatisfied
        for number in self.facts[fact].precondition_of:
            unsatisfied[number] -= 1
            if unsatisfied[number] == 0:
                self._queue(number)

    def _queue(self, number: i64) -> None:
        trigger = self._triggers[number]
        if trigger >= 0 and self._grew_at[trigger] < self._began:
            return
        if self._sated_by[number] >= 0 and self._is_full(self._sated_by[number]):
            return
        if self._delays[number] == 0:
            self._make_ready(number)
        else:
            self._delayed.push(float(self.layer + self._delays[number]), number)
            self._work += 20

    def _is_full(self, fact: i64) -> bool:
        full, at = self.full[self._groups[fact]], self.offset[fact]
        for word in range(len(full)):
            if self.masks[at + word] != full[word]:
                return False
        return True

    def _make_ready(self, number: i64) -> None:
        if self._queued[number] != self._clock:
            self._queued[number] = self._clock
            self._ready[self._ready_count] = number
            self._ready_count += 1
