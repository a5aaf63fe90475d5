"""Questions about one branch of a step, in whatever case is being considered.

The premises are that `assumed` held before the action, and that `taken` holds after it while none
of the `rivals`, the tests of earlier branches, does.
"""

from typing import final

from mypy_extensions import i64

from regardless.verifier.fond.assumptions import Assumptions
from regardless.verifier.fond.cases import Cases
from regardless.verifier.semantics.terms import ALWAYS, Change, Condition
from regardless.verifier.semantics.valuation import FALSE, TRUE, UNKNOWN, Valuation


@final
class Questions:
    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self.reasons = cases.reasons
        self.assumed = Assumptions(cases)
        self.taken = self.needed = self.conjunct = ALWAYS
        self.rivals: list[Condition] = []
        self.moment: Valuation = cases.before
        # Refuting the rivals is dear. Unless `is_exact`, it is done only to save a failing proof,
        # and then `is_possible` may be true of a branch that is never taken.
        self.is_exact = False
        self.is_possible = False
        self.open_variable = 0
        self.highest_cost = 0.0

    def assume(self, literals: list[int]) -> list[int]:
        """Take these derived literals as premises. Returns some that the action keeps true."""
        after = self.cases.after
        self.assumed.begin(literals)
        self.suppose(ALWAYS, [], is_exact=False)
        return [
            literal
            for literal, variables in self.assumed.apart.items()
            if all(after.set_in_turn[variable] != after.turn for variable in variables)
            or not self.can_fail(after, Condition(every=True, literals=[literal], parts=[]))
        ]

    def suppose(self, taken: Condition, rivals: list[Condition], is_exact: bool) -> None:
        self.taken, self.rivals, self.is_exact = taken, rivals, is_exact

    def can_hold(self) -> bool:
        return self.cases.exists(self._premises)

    def can_fail(self, moment: Valuation, needed: Condition) -> bool:
        """Whether the premises can hold without this. Sets `is_possible` if they can at all."""
        self.moment, self.needed, self.is_possible = moment, needed, False
        return self.cases.exists_where(self.taken.literals, self._fails)

    def can_be_stuck(self, progress: Condition) -> bool:
        """Whether in some state no outcome makes this true."""
        self.needed = progress
        return self.cases.exists(self._is_stuck)

    def cost(self, at_least: float) -> float:
        """The most that the action costs where the premises hold, by branch and bound."""
        self.highest_cost = at_least
        self.cases.exists_where(self.taken.literals, self._raise_cost)
        return self.highest_cost

    def _premises(self) -> int:
        assumed = self.assumed
        value = assumed.value() if self.is_exact else self.cases.before.value(assumed.eager)
        if value != FALSE:
            value = min(value, self.cases.after.value(self.taken))
        return self._is_unrivalled() if value == TRUE and self.is_exact else value

    def _is_unrivalled(self) -> int:
        """If that is unknown, the rival to split on is the one that is closest to holding."""
        after, reasons = self.cases.after, self.reasons
        closest: Condition | None = None
        least: i64 = 0
        for index in range(len(self.rivals) - 1, -1, -1):
            rival = self.rivals[index]
            reasons.cases = reasons.missing = 0
            value = after.value(rival)
            if value == TRUE:
                return FALSE
            if value == UNKNOWN:
                distance = self._distance(rival)
                if closest is None or distance < least:
                    closest, least = rival, distance
        reasons.missing = 0
        return TRUE if closest is None else after.value(closest)

    def _distance(self, rival: Condition) -> i64:
        """Of a test just found unknown. One that hangs on the action may settle others too."""
        if len(rival.literals) != 1:
            return 2 * self.unknown_count(rival)
        own = self.cases.before.twins.variable(rival.literals[0] >> 1)
        return 2 if self.reasons.missing == own else 1

    def unknown_count(self, test: Condition) -> int:
        count = 0
        for literal in test.literals:
            if self.cases.after.literal(literal) == UNKNOWN:
                count += 1
        return count

    def _fails(self) -> int:
        premises = self._premises()
        if premises != TRUE:
            return premises
        self.is_possible = True
        self.reasons.cases = 0
        needed = self.needed
        # One conjunct at a time, so that their cases add up and do not multiply.
        conjuncts = needed.parts.copy() if needed.every else [needed]
        for literal in needed.literals if needed.every else []:
            if self.moment.literal(literal) != TRUE:
                conjuncts.append(Condition(every=True, literals=[literal], parts=[]))
        relied_on = self.reasons.cases
        for conjunct in conjuncts:
            self.conjunct = conjunct
            if self.cases.exists(self._conjunct_fails):
                return TRUE
            relied_on |= self.reasons.cases
        self.reasons.cases = relied_on
        return FALSE

    def _conjunct_fails(self) -> int:
        conjunct = self.conjunct
        fails = TRUE - self.moment.value(conjunct)
        # A basic literal fails in few ways, so it is split on before the rivals. Others wait.
        literals, strata = conjunct.literals, self.moment.instance.strata
        is_basic = len(literals) == 1 and not conjunct.parts and strata[literals[0] >> 1] < 0
        if fails == FALSE or (fails == UNKNOWN and is_basic):
            return fails
        missing = self.reasons.missing
        if self.assumed.apart and (assumed := self.assumed.value()) != TRUE:
            return assumed
        unrivalled = self._is_unrivalled()
        if unrivalled != TRUE:
            return unrivalled
        self.reasons.missing = missing
        return fails

    def _is_stuck(self) -> int:
        """Whether no outcome advances. The state is split here, and the choices further in."""
        assumed = self.assumed.value()
        if assumed != TRUE:
            return assumed
        self.open_variable = 0
        if self.cases.exists(self._advances):
            return FALSE
        self.reasons.missing = self.open_variable
        return UNKNOWN if self.open_variable else TRUE

    def _advances(self) -> int:
        """One conjunct at a time, so that a failure is blamed only on the choices behind it."""
        needed, reasons, relied_on = self.needed, self.reasons, 0
        for conjunct in needed.parts if needed.every and not needed.literals else [needed]:
            reasons.cases = 0
            value = self.cases.after.value(conjunct)
            if value == UNKNOWN and reasons.missing > 0:
                self.open_variable = self.open_variable or reasons.missing
                return FALSE
            if value != TRUE:
                return value
            relied_on |= reasons.cases
        reasons.cases = relied_on
        return TRUE

    def _raise_cost(self) -> int:
        if self._premises() == FALSE:
            return FALSE
        self.reasons.cases = 0
        bound = self._cost_bound(self.cases.after.action.effect)
        if bound > self.highest_cost and self.reasons.missing:
            return UNKNOWN
        self.highest_cost = max(self.highest_cost, bound)
        return FALSE

    def _cost_bound(self, node: Change) -> float:
        reasons = self.reasons
        bound = node.cost
        for part in node.parts:
            missing = reasons.missing
            cost = self._cost_bound(part)
            if cost == 0 or self.cases.after.is_taken(part) == FALSE:
                reasons.missing = missing
            else:
                bound = max(bound, cost) if node.choice >= 0 else bound + cost
        return bound
