"""The truth of conditions in three values, where basic atoms may be unknown.

Derived atoms get the least fixpoint in the order FALSE < UNKNOWN < TRUE: true if the known atoms
derive them, false if nothing could. Only the rules that the answer depends on are looked at.
"""

from typing import Final, final

from mypy_extensions import i64

from regardless.verify.instance import Instance
from regardless.verify.terms import Condition

FALSE: Final = 0
UNKNOWN: Final = 1
TRUE: Final = 2
"""`TRUE - value` negates."""


@final
class Reasons:
    """Why the last answers came out as they did, for a search that splits into cases."""

    def __init__(self) -> None:
        self.cases: i64 = 0  # a bit for each level of the search whose case was relied on
        self.missing: i64 = 0  # a variable (> 0) or a choice (< 0) that left the answer unknown

    def miss(self, variable: i64) -> None:
        # Choices go first: they are few, and once they are made a plan's literals settle the rest.
        if self.missing == 0 or (variable < 0 and self.missing > 0):
            self.missing = variable


@final
class Derived:
    def __init__(self, atom: int) -> None:
        self.atom = atom
        self.value: i64 = FALSE
        self.cases: i64 = 0
        self.missing: i64 = 0
        self.is_final = False
        self.is_queued = True
        self.readers: list[Derived] = []


class Valuation:
    """Subclasses say what the basic atoms are, and call `forget` when that changes."""

    def __init__(self, instance: Instance, reasons: Reasons) -> None:
        self.instance = instance
        self.reasons = reasons
        self.derived: dict[int, Derived] = {}
        self.reader: Derived | None = None
        self.queue: list[Derived] = []

    def basic(self, atom: i64) -> i64:
        raise NotImplementedError

    def forget(self) -> None:
        if self.derived:
            self.derived = {}

    def literal(self, literal: i64) -> i64:
        atom = literal >> 1
        value = self.basic(atom) if self.instance.strata[atom] < 0 else self._derive(atom)
        return TRUE - value if literal & 1 else value

    def value(self, condition: Condition) -> i64:
        reasons, strata = self.reasons, self.instance.strata
        cases, missing = reasons.cases, reasons.missing
        decisive: i64 = FALSE if condition.every else TRUE
        result: i64 = TRUE - decisive
        count: i64 = len(condition.literals)
        all_cases = cases
        # Basic literals, then parts, then derived literals: the cheap ones may save the rest.
        others: i64 = count + len(condition.parts)
        end = others
        place: i64 = -1
        while place + 1 < end:
            place += 1
            reasons.cases = cases
            if count <= place < others:
                value = self.value(condition.parts[place - count])
            else:
                literal: i64 = condition.literals[place if place < count else place - others]
                if (strata[literal >> 1] >= 0) == (place < count):
                    end = others + count
                    continue
                value = self.literal(literal)
            if value == decisive:
                reasons.missing = missing
                self.instance.budget.spend(place + 1)
                return value
            all_cases |= reasons.cases
            if value == UNKNOWN:
                result = UNKNOWN
        reasons.cases = all_cases
        self.instance.budget.spend(end + 1)
        return result

    def _derive(self, atom: int) -> i64:
        entry, reader, strata = self.derived.get(atom), self.reader, self.instance.strata
        if entry is None:
            self.derived[atom] = entry = Derived(atom)
            if reader is not None and strata[reader.atom] == strata[atom]:
                self.queue.append(entry)
            else:
                self._settle(entry)
        if not entry.is_final and reader is not None:
            entry.readers.append(reader)
        self.reasons.cases |= entry.cases
        if entry.value == UNKNOWN:
            self.reasons.miss(entry.missing)
        return entry.value

    def _settle(self, first: Derived) -> None:
        """Raise this atom, and those of its stratum that it reads, to their fixpoint."""
        reasons, reader, outer_queue = self.reasons, self.reader, self.queue
        cases, missing = reasons.cases, reasons.missing
        self.queue = queue = [first]
        reasons.cases = 0
        place = 0
        while place < len(queue):
            self.reader = entry = queue[place]
            place += 1
            entry.is_queued = False
            reasons.missing = 0
            value = self.value(self.instance.rule(entry.atom))
            entry.missing = reasons.missing
            if value > entry.value:
                entry.value = value
                for other in entry.readers:
                    if not other.is_queued and other.value != TRUE:
                        other.is_queued = True
                        queue.append(other)
                entry.readers = []
        for entry in queue:
            entry.is_final, entry.cases = True, reasons.cases
            entry.readers.clear()
        self.reader, self.queue = reader, outer_queue
        reasons.cases, reasons.missing = cases, missing
