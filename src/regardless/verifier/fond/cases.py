"""Reasoning about one action in a whole set of states, by splitting into cases on demand.

Variables and nature's choices start unknown. A test is evaluated in three values, and only what
leaves it unknown is split on. A failure that did not rely on some case would repeat in its
sibling cases, so those are skipped (conflict-directed backjumping; Prosser, 1993).
"""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.model.numeric import (
    Comparison,
    Expression,
    Fluent,
    Update,
    difference,
    fluents_in,
    substitute,
)
from regardless.verifier.fond.arithmetic import Arithmetic
from regardless.verifier.fond.invariants import Twins
from regardless.verifier.fond.ranges import Ranges
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.numbers import outcome_of
from regardless.verifier.semantics.terms import ALWAYS, Change, GroundAction
from regardless.verifier.semantics.valuation import FALSE, TRUE, UNKNOWN, Reasons, Valuation

MOST_SPLITS: Final = 2_000_000
"""For one step. Past this, following the plan's runs is the better bet."""


class Unproved(Exception):
    """The proof fails at `step`. The plan may still be right in the states that it meets."""

    def __init__(self, reason: str, step: int = -1) -> None:
        super().__init__(reason)
        self.step = step


@final
class Before(Valuation):
    """The state before the action."""

    def __init__(self, instance: Instance, twins: Twins, ranges: Ranges) -> None:
        super().__init__(instance, Reasons())
        self.twins = twins
        self.values = vec[i64]([FALSE] + [UNKNOWN] * len(twins.sizes))
        self.levels = [0] * len(self.values)
        # For an atom, a set with it of which exactly one is true.
        self.statuses: dict[int, list[int]] = {}
        self.arithmetic = Arithmetic(ranges, self.reasons, len(self.values))

    def compare(self, comparison: Comparison) -> i64:
        return self.arithmetic.sign_test(difference(comparison), comparison.relation)

    def basic(self, atom: i64) -> i64:
        variable = self.twins.variable(atom)
        value: i64 = self.values[variable]
        if value == UNKNOWN:
            value = self.implied(atom) if self.statuses else value
            if value == UNKNOWN:
                self.reasons.miss(variable)
            return value
        self.reasons.cases |= self.levels[variable]
        return TRUE - value if self.instance.initially[atom] else value

    def implied(self, atom: i64) -> i64:
        """What the other values of its status say of an atom."""
        status = self.statuses.get(atom)
        if status is None:
            return UNKNOWN
        ruled_out, levels = 0, 0
        for other in status:
            variable = self.twins.variable(other)
            if other != atom and self.values[variable] != UNKNOWN:
                if (self.values[variable] == TRUE) != self.instance.initially[other]:
                    self.reasons.cases |= self.levels[variable]
                    return FALSE
                ruled_out, levels = ruled_out + 1, levels | self.levels[variable]
        if ruled_out < len(status) - 1:
            return UNKNOWN
        self.reasons.cases |= levels
        return TRUE


@final
class After(Valuation):
    """The state after the action, worked out for each atom when it is asked for."""

    def __init__(self, before: Before) -> None:
        super().__init__(before.instance, before.reasons)
        self.before = before
        self.action = GroundAction("", "", ALWAYS)
        self.picks = vec[i64]()
        self.levels: list[int] = []
        self.turn: i64 = 0
        self.set_in_turn = vec[i64]([-1] * len(before.values))
        self._set_by: dict[GroundAction, vec[i64]] = {}

    def begin(self, action: GroundAction) -> None:
        self.action = action
        self.picks = vec[i64]([-1] * len(action.choices))
        self.levels = [0] * len(action.choices)
        self.turn += 1
        twins = self.before.twins
        for literal in action.setters:
            self.set_in_turn[twins.variable(literal >> 1)] = self.turn
        for part in action.shared:
            if part not in self._set_by:
                self._set_by[part] = vec[i64]([twins.variable(x >> 1) for x in part.setters])
            for variable in self._set_by[part]:
                self.set_in_turn[variable] = self.turn
        self.set_in_turn[0] = -1

    def basic(self, atom: i64) -> i64:
        before, reasons = self.before, self.reasons
        if self.set_in_turn[before.twins.variable(atom)] != self.turn:
            return before.basic(atom)
        cases, missing = reasons.cases, reasons.missing
        kept = before.basic(atom)
        if kept != FALSE:
            kept = min(kept, TRUE - self._is_set(2 * atom + 1))
        if kept != UNKNOWN:
            reasons.missing = missing
        if kept == TRUE:
            return TRUE
        kept_cases, reasons.cases = reasons.cases, cases
        added = self._is_set(2 * atom)
        if added == TRUE:
            reasons.missing = missing
            return TRUE
        reasons.cases |= kept_cases
        return max(kept, added)

    def compare(self, comparison: Comparison) -> i64:
        """With each fluent replaced by its new value, in terms of the state before."""
        expression = difference(comparison)
        values: dict[str, Expression] = {}
        for fluent in fluents_in(expression):
            updates: list[Update] = []
            for node, update in self.action.updates.get(fluent.text, []):
                applies = self._applies(node)
                if applies == UNKNOWN:
                    return UNKNOWN
                if applies == TRUE:
                    updates.append(update)
            values[fluent.text] = outcome_of(updates) if updates else fluent

        def new_value(fluent: Fluent) -> Expression:
            return values[fluent.text]

        after = substitute(expression, new_value)
        if after is None:
            return FALSE
        return self.before.arithmetic.sign_test(after, comparison.relation)

    def is_taken(self, node: Change) -> i64:
        """Whether the node applies, given that its parent does."""
        parent = node.parent
        if parent is None or parent.choice < 0:
            return self.before.value(node.condition)
        pick: i64 = self.picks[parent.choice]
        if pick < 0:
            self.reasons.miss(-1 - parent.choice)
            return UNKNOWN
        self.reasons.cases |= self.levels[parent.choice]
        return TRUE if pick == node.position else FALSE

    def _is_set(self, literal: int) -> i64:
        nodes = self.action.setters_of(literal)
        if nodes is None:
            return FALSE
        self.instance.budget.spend(len(nodes))
        result: i64 = FALSE
        passed: i64 = -1
        for node in nodes:
            pick = self.picks[node.within] if node.within >= 0 else i64(-1)
            if pick < 0 or pick == node.branch:
                result = max(result, self._applies(node))
                if result == TRUE:
                    break
            elif node.within != passed:
                passed = node.within
                self.reasons.cases |= self.levels[passed]
        return result

    def _applies(self, node: Change) -> i64:
        parent, missing = node.parent, self.reasons.missing
        if parent is None:
            return TRUE
        value = self._applies(parent)
        if value != FALSE:
            value = min(value, self.is_taken(node))
        if value == FALSE:
            self.reasons.missing = missing
        return value


@final
class Split:
    def __init__(self, variable: i64, count: i64, depth: int, kept: int) -> None:
        self.variable = variable
        self.count = count
        self.case: i64 = 0
        self.level = 1 << depth
        self.kept = kept
        self.relied_on = 0


@final
class Cases:
    def __init__(self, instance: Instance, twins: Twins, ranges: Ranges) -> None:
        self.before = Before(instance, twins, ranges)
        self.after = After(self.before)
        self.reasons = self.before.reasons
        self.splits: list[Split] = []
        self.split_count: i64 = 0
        self.given: list[int] = []
        # The variables that `exists_where` has set without a split.
        self.supposed: list[int] = []
        self.given_in_turn = vec[i64]([-1] * (2 * len(instance.names)))

    def begin(self, action: GroundAction, literals: list[int]) -> bool:
        """Turn to this action, in the states that match these basic literals, if there are any."""
        before = self.before
        for old in self.given:
            before.values[before.twins.variable(old >> 1)] = UNKNOWN
        before.values[0] = FALSE
        self.given = literals
        self.split_count = 0
        before.forget()
        self.after.forget()
        self.after.begin(action)
        for literal in literals:
            self.given_in_turn[literal] = self.after.turn
            variable = before.twins.variable(literal >> 1)
            value = TRUE if before.instance.initially[literal >> 1] == bool(literal & 1) else FALSE
            if before.values[variable] == UNKNOWN:
                before.values[variable] = value
            elif before.values[variable] != value:
                return False
        return True

    def not_carried_over(self, literals: list[int]) -> list[int]:
        """Leaves out those that were given and that the action does not set, which are most."""
        after, twins = self.after, self.before.twins
        return [
            literal
            for literal in literals
            if self.given_in_turn[literal] != after.turn
            or after.set_in_turn[twins.variable(literal >> 1)] == after.turn
        ]

    def exists_where(self, literals: list[int], test: Callable[[], int]) -> bool:
        """`exists`, for a test that is FALSE unless these literals hold after the action.

        Those that the action does not set are taken as given, which saves a split for each.
        """
        before, after, instance = self.before, self.after, self.before.instance
        assumed: list[int] = []
        for literal in literals:
            variable = before.twins.variable(literal >> 1)
            if before.values[variable] == UNKNOWN and after.set_in_turn[variable] != after.turn:
                if before.statuses and before.implied(literal >> 1) != UNKNOWN:
                    continue
                assumed.append(variable)
                self._set(variable, int(instance.initially[literal >> 1] == bool(literal & 1)), 0)
        self.supposed = assumed
        found = self.exists(test)
        self.supposed = []
        for variable in assumed:
            self._set(variable, -1, 0)
        return found

    def exists(self, test: Callable[[], int]) -> bool:
        """Whether the test is TRUE in some case. A test may itself call `exists`."""
        reasons, splits, base = self.reasons, self.splits, len(self.splits)
        while True:
            reasons.cases = reasons.kept = reasons.missing = 0
            result = test()
            if result == UNKNOWN:
                variable = reasons.missing
                choices = self.after.action.choices
                count = 2 if variable > 0 else len(choices[-1 - variable].parts)
                splits.append(Split(variable, count, len(splits), reasons.kept))
            else:
                while len(splits) > base and (result == TRUE or not self._next_case(splits[-1])):
                    reasons.cases |= splits[-1].kept
                    self._set(splits.pop().variable, -1, 0)
                if len(splits) == base:
                    return result == TRUE
            self._set(splits[-1].variable, splits[-1].case, splits[-1].level)
            self.before.instance.budget.spend(10)
            self.split_count += 1
            if self.split_count > MOST_SPLITS:
                raise Unproved("it has too many cases")

    def _next_case(self, split: Split) -> bool:
        if not self.reasons.cases & split.level:
            return False
        split.relied_on |= self.reasons.cases
        self.reasons.cases = split.relied_on
        split.case += 1
        return split.case < split.count

    def _set(self, variable: i64, case: i64, level: int) -> None:
        if variable >= len(self.before.values):
            self.before.arithmetic.decide(variable, case, level)
            self.before.forget()
        elif variable > 0:
            self.before.values[variable] = i64(UNKNOWN) if case < 0 else case * TRUE
            self.before.levels[variable] = level
            self.before.forget()
        else:
            self.after.picks[-1 - variable] = case
            self.after.levels[-1 - variable] = level
        self.after.forget()
