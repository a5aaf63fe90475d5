"""Comparisons in three values, over the intervals that a case leaves for each number.

An interval is split where a comparison changes its truth. A sum of several numbers is judged by
its extremes, and anything else by halving the intervals until they are points.
"""

from __future__ import annotations

from math import inf
from typing import final

from regardless.model.numeric import (
    Exact,
    Expression,
    Fluent,
    Number,
    divide,
    fluents_in,
    linear,
    relates,
    substitute,
)
from regardless.verifier.fond.ranges import (
    OPPOSITE,
    Box,
    Interval,
    Ranges,
    extremes,
    half_line,
    solved,
)
from regardless.verifier.semantics.valuation import FALSE, TRUE, UNKNOWN, Reasons


class EndlessCases(Exception):
    """A comparison hangs on numbers that have no finite list of values."""


@final
class Arithmetic:
    """A cut, such as "x > 3", is a variable of the case split. They are numbered from `base`."""

    def __init__(self, ranges: Ranges, reasons: Reasons, base: int) -> None:
        self.ranges = ranges
        self.reasons = reasons
        self.base = base
        self._cuts: list[tuple[str, str, Exact]] = []
        self._variables: dict[tuple[str, str, Exact], int] = {}
        self._verdicts: dict[tuple[object, ...], int] = {}
        # For each fluent, the cuts decided in the present case: what each leaves, and its level.
        self._decided: dict[str, dict[int, tuple[Interval, int]]] = {}

    def decide(self, variable: int, case: int, level: int) -> None:
        """Case 1 says that the cut holds, 0 that it does not, and -1 leaves it open again."""
        name, relation, value = self._cuts[variable - self.base]
        decided = self._decided.setdefault(name, {})
        if case < 0:
            decided.pop(variable, None)
        else:
            decided[variable] = half_line(relation if case else OPPOSITE[relation], value), level

    def sign_test(self, expression: Expression, relation: str) -> int:
        """Whether an expression over the state before the action stands so to zero."""
        self.ranges.instance.budget.spend(300)
        box: Box = {each.text: self._interval(each.text) for each in fluents_in(expression)}
        key: tuple[object, ...] = (
            expression.text,
            relation,
            *[(x.low, x.high) for x in box.values()],
        )
        if key not in self._verdicts:
            self._verdicts[key] = self._verdict(expression, relation, box)
        verdict = self._verdicts[key]
        if verdict < 0:
            self.reasons.miss(-verdict)
        return UNKNOWN if verdict < 0 else verdict

    def _verdict(self, expression: Expression, relation: str, box: Box) -> int:
        """TRUE, FALSE, or the negated variable of the cut that it hangs on."""

        def known(fluent: Fluent) -> Expression:
            interval = box[fluent.text]
            return Number(interval.low[0]) if interval.low == interval.high else fluent

        rest = substitute(expression, known)
        if rest is None:
            return FALSE
        form = linear(rest)
        if form is not None and len(form.weights) == 1:
            name, relation, value = solved(form, relation)
            return self._within(name, box[name], relation, value)
        if form is not None:
            least, most = extremes(form, box)
            truth = relates(relation, _sign(least), 0)
            if truth == relates(relation, _sign(most), 0):
                if relation != "=" or _sign(least) == _sign(most):
                    return TRUE if truth else FALSE
        return self._halve([each.text for each in fluents_in(rest)], box)

    def _interval(self, name: str) -> Interval:
        interval = self.ranges.of(name)
        for side, level in self._decided.get(name, {}).values():
            interval = interval.meet(side)
            self.reasons.cases |= level
        return self.ranges.rounded(name, interval)

    def _within(self, name: str, interval: Interval, relation: str, value: Exact) -> int:
        inside = self.ranges.rounded(name, interval.meet(half_line(relation, value)))
        if inside.is_empty():
            return FALSE
        if inside.low != interval.low:
            return self._cut(name, ">" if relation == ">" else ">=", value)
        if inside.high != interval.high:
            return self._cut(name, ">=" if relation == "<" else ">", value)
        return TRUE

    def _halve(self, names: list[str], box: Box) -> int:
        for name in names:
            low, high = box[name].low[0], box[name].high[0]
            if self.ranges.grids.get(name) and low != -inf and high != inf:
                return self._cut(name, ">", divide(low + high, 2))
        raise EndlessCases("a comparison of several numbers has endless cases")

    def _cut(self, name: str, relation: str, value: Exact) -> int:
        cut = name, relation, value
        if cut not in self._variables:
            self._variables[cut] = self.base + len(self._cuts)
            self._cuts.append(cut)
        return -self._variables[cut]


def _sign(value: Exact | float) -> int:
    return int(value > 0) - int(value < 0)
