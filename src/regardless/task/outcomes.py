"""A cursor over the outcomes of an action in a state. Each user has its own.

An outcome is a pick at each choice that the state enables. They are visited like the readings of
an odometer, so none is stored:

    outcome.first(state, action)
    while True:
        successor = outcome.successor()
        if not outcome.advance(): break
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.errors import BadProblem
from regardless.task.bits import all_hold, assign
from regardless.task.ground_task import Effect, Picks, Task
from regardless.task.literals import is_negative, negated
from regardless.task.sieve import LONG
from regardless.task.successors import Dynamics

MOST_OUTCOMES: Final = 100_000
"""Of one action in one state. Each takes a link in the plan."""
MANY: Final = 64
"""Past this, a sample of the outcomes is looked at before all are."""


class TooManyOutcomes(BadProblem):
    """A search has met an action that it cannot afford to try."""


def too_many_outcomes(task: Task, action: i64) -> TooManyOutcomes:
    return TooManyOutcomes(
        f"{task.action_name(action)} has more outcomes that matter to the goal than the "
        f"limit of {MOST_OUTCOMES:,}; split it into actions with fewer choices"
    )


@final
class Outcome:
    """The first `fired_count` of `fired` are the effects that fire in the present outcome. For
    each, `enclosing` has the position in that list of the one around it."""

    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        self.actions = dynamics.task.actions
        self.budget = dynamics.budget
        self.fired = vec[Effect]()
        self.enclosing = vec[i64]()
        self.fired_count: i64 = 0
        self._skipped_count: i64 = 0
        self._picks = vec[i64]()
        self._widths = vec[i64]()
        self._pick_count: i64 = 0
        # How many picks a walk keeps, or what dictates them all.
        self._kept: i64 = 0
        self._dictated: Picks | None = None
        # In a sample, the choice that is being varied.
        self._varied: i64 = -1
        # The choices that can change nothing, each with its idle branch, if they are passed over.
        self._moot: Picks | None = None
        self.action: i64 = 0
        self.before = self._after = dynamics.empty_state()

    def first(self, state: vec[i64], action: i64) -> None:
        self.first_sample(state, action)
        if self._varied >= 0:
            self._varied = -1
            if outcome_count(self.actions[action].effect, state) > MOST_OUTCOMES:
                raise too_many_outcomes(self.dynamics.task, action)

    def first_telling(self, state: vec[i64], action: i64) -> None:
        """The same, for one who asks only where they lead, with what chance and at what cost.

        Among many outcomes, a choice that can change nothing in this state then has one branch.
        """
        self.first_sample(state, action)
        if self._varied >= 0:
            self.first(state, action)
            self._moot = _moot_choices(self.actions[action].effect, state)
            self._walk(0)

    def first_sample(self, state: vec[i64], action: i64) -> None:
        """The same, but of many outcomes only those are visited that vary one choice at most."""
        self._begin(state, action, None)
        self._walk(0)
        if self._pick_count > 1 and outcome_count(self.actions[action].effect, state) > MANY:
            self._varied = 0

    def only(self, state: vec[i64], action: i64, picks: Picks) -> None:
        """Go to the outcome that a single-outcome determinization gives. None comes after it."""
        self._begin(state, action, picks)
        self._walk(0)

    def advance(self) -> bool:
        """Go to the next outcome, if there is one."""
        if self._dictated is not None:
            return False
        if self._varied >= 0:
            return self._next_sample()
        position = self._pick_count - 1
        while position >= 0 and self._picks[position] + 1 >= self._widths[position]:
            position -= 1
        if position < 0:
            return False
        self._picks[position] += 1
        self._walk(position + 1)
        return True

    def picks(self) -> vec[i64]:
        """A name for the present outcome, for `replay`."""
        return self._picks[: self._pick_count]

    def replay(self, state: vec[i64], action: i64, picks: vec[i64]) -> None:
        self._begin(state, action, None)
        for position in range(len(picks)):
            self._make_room(position)
            self._picks[position] = picks[position]
        self._walk(len(picks))

    def skipped(self) -> vec[Effect]:
        """The effects of the present outcome whose own conditions fail."""
        found = vec[Effect]()
        for index in range(self.fired_count):
            effect = self.fired[index]
            if not effect.is_choice:
                self.budget.spend(6 * len(effect.parts))
                for part in effect.parts:
                    if not all_hold(self.before, part.condition):
                        found = append(found, part)
        return found

    def cost(self) -> float:
        total = 0.0
        for index in range(self.fired_count):
            total += self.fired[index].cost
        return total

    def chance(self) -> float:
        """At even odds where none are stated."""
        chance = 1.0
        choice: i64 = 0
        for index in range(self.fired_count):
            if self.fired[index].is_choice:
                if self._widths[choice] > 1:
                    chance *= self.fired[index].chance(self._picks[choice])
                choice += 1
        return chance

    def result(self) -> vec[i64]:
        """The state after the present outcome, in a buffer that the next call overwrites."""
        after = self._after
        before = self.before
        for index in range(len(after)):
            after[index] = before[index]
        for sign in range(1, -1, -1):  # adds win over deletes
            for index in range(self.fired_count):
                for literal in self.fired[index].literals:
                    if literal & 1 == sign:
                        assign(after, literal)
        self.dynamics.derived.derive(after)
        self.budget.generated += 1
        self.budget.spend(40 + 3 * len(after) + 10 * self.fired_count + 4 * self._skipped_count)
        return after

    def successor(self) -> i64:
        return self.dynamics.store(self.result())

    def known_successor(self) -> i64:
        """Like `successor`, but -1 for a state that is not stored, and that stays so."""
        return self.dynamics.states.find(self.result())

    def successors(self, state: i64, action: i64) -> list[int]:
        """One state for each outcome."""
        self.first(self.dynamics.state(state), action)
        found: list[int] = [self.successor()]
        while self.advance():
            found.append(self.successor())
        return found

    def _begin(self, state: vec[i64], action: i64, dictated: Picks | None) -> None:
        self.before = state
        self.action = action
        self._dictated = dictated
        self._moot = None
        self._varied = -1

    def _next_sample(self) -> bool:
        pick = self._picks[self._varied] + 1
        self._walk(0)
        while self._varied < self._pick_count and pick == self._widths[self._varied]:
            self._varied += 1
            pick = 1
        if self._varied == self._pick_count:
            return False
        self._picks[self._varied] = pick
        self._walk(self._varied + 1)
        return True

    def _make_room(self, choice: i64) -> None:
        if choice == len(self._picks):
            self._picks = append(self._picks, 0)
            self._widths = append(self._widths, 0)

    def _walk(self, kept: i64) -> None:
        """Keep the first `kept` picks, and take the first branch of each choice after those."""
        self._kept = kept
        self.fired_count = self._skipped_count = self._pick_count = 0
        self._visit(self.actions[self.action].effect, -1)

    def _visit(self, effect: Effect, enclosing: i64) -> None:
        if not all_hold(self.before, effect.condition):
            self._skipped_count += 1
            return
        position = self.fired_count
        if position == len(self.fired):
            self.fired = append(self.fired, effect)
            self.enclosing = append(self.enclosing, 0)
        self.fired[position] = effect
        self.enclosing[position] = enclosing
        self.fired_count += 1
        if not effect.is_choice:
            if len(effect.parts) < LONG:
                for part in effect.parts:
                    self._visit(part, position)
            else:
                sieve = self.dynamics.sieve(effect)
                for place in range(sieve.sift(self.before)):
                    self._visit(effect.parts[sieve.positions[place]], position)
            return
        choice = self._pick_count
        self._make_room(choice)
        if self._dictated is not None:
            self._picks[choice] = self._dictated.get(effect, 0)
        elif choice >= self._kept:
            self._picks[choice] = 0
        self._widths[choice] = len(effect.parts)
        if self._moot is not None and effect in self._moot:
            self._picks[choice], self._widths[choice] = self._moot[effect], 1
        self._pick_count += 1
        self._visit(effect.parts[self._picks[choice]], position)


def _moot_choices(whole: Effect, state: vec[i64]) -> Picks:
    # Adds win over deletes, so to add a true atom matters where something may delete it.
    undone = {negated(x) for x in whole.all_literals(vec[i64]()) if is_negative(x)}
    moot: Picks = {}
    waiting = [whole]
    while waiting:
        effect = waiting.pop()
        idle = [n for n in range(len(effect.parts)) if effect.parts[n].is_idle()]
        if effect.is_choice and idle and _changes_nothing(effect, state, undone):
            moot[effect] = idle[0]
        else:
            waiting += [part for part in effect.parts if all_hold(state, part.condition)]
    return moot


def _changes_nothing(effect: Effect, state: vec[i64], undone: set[int]) -> bool:
    if not all_hold(state, effect.condition):
        return True
    is_redundant = all_hold(state, effect.literals) and undone.isdisjoint(effect.literals)
    if effect.cost != 0.0 or not is_redundant:
        return False
    return all(_changes_nothing(part, state, undone) for part in effect.parts)


def outcome_count(effect: Effect, state: vec[i64]) -> i64:
    """In this state or, if it is empty, at most in any. Counts stop just past the limit."""
    if len(state) and not all_hold(state, effect.condition):
        return 1
    count: i64 = 0 if effect.is_choice else 1
    for part in effect.parts:
        inner = outcome_count(part, state)
        count = min(count + inner if effect.is_choice else count * inner, MOST_OUTCOMES + 1)
    return count
