"""Refutation by attrition: nature withholds what the goal needs, and the agent cannot wait.

Nature takes the worst branch of each choice that could bring one goal within reach, and elsewhere
the branch that uses up most. Fairness forbids that only on an endless run. So there is no plan if
some weighted sum of the atoms never rises, and falls at each action where nature picks: a linear
ranking function (Colón and Sipma 2001). The perceptron rule finds the weights, in whole numbers.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.core.strategy import Status, Strategy
from regardless.fond.dead_ends.bad_luck import relaxation_under, unmet_needs, used_up_by
from regardless.fond.dead_ends.generalisation import Generalisation
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.suspicion import Attempts
from regardless.heuristics.determinization import determinized_relaxation
from regardless.heuristics.ff import UNREACHED, FFHeuristic
from regardless.task.ground_task import Action, Effect, Picks, possible_parts
from regardless.task.literals import is_negative, negated

MOST_GOALS: Final = 3
"""The goals that nature tries to withhold, one after the other."""

MOST_PASSES: Final = 3000
"""Over all actions. Where there are no such weights, the rule would go on for ever."""

MOST_WORK: Final = 100_000_000
"""For listing what the actions change. Large effects that many share would take longer."""


@final
class Change:
    """The literals that an action makes true which were false: surely, or perhaps."""

    def __init__(self) -> None:
        self.sure = vec[i64]()
        self.possible = vec[i64]()
        self.must_fall = False


@final
class Ranking:
    """Seeks weights for these changes. A literal's is the opposite of its negation's."""

    def __init__(self, changes: list[Change], literal_count: i64) -> None:
        self.changes = changes
        self.size = sum([10 + 2 * (len(each.sure) + len(each.possible)) for each in changes])
        self.passes = 0
        self._weights = vec[i64]([0] * literal_count)

    def fits(self) -> bool:
        """One pass, which corrects the weights wherever they do not."""
        weights, fits = self._weights, True
        self.passes += 1
        for change in self.changes:
            rise: i64 = 0
            for literal in change.sure:
                rise += weights[literal]
            for literal in change.possible:
                if weights[literal] > 0:
                    rise += weights[literal]
            if rise > 0 or (rise == 0 and change.must_fall):
                fits = False
                for literal in change.sure:
                    self._lower(literal)
                for literal in change.possible:
                    if weights[literal] > 0:
                        self._lower(literal)
        return fits

    def _lower(self, literal: i64) -> None:
        self._weights[literal] -= 1
        self._weights[negated(literal)] += 1


@final
class AttritionRefuter(Strategy):
    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self.dynamics = dead_ends.dynamics
        self._rankings: list[Ranking] = []
        self._attempts = Attempts(dead_ends)

    def priority(self) -> float:
        return 1.0 if self._rankings or self._attempts.is_due() else 0.0

    def advance(self, work: i64) -> Status:
        budget = self.dynamics.budget
        if not self._rankings:
            if not self._attempts.has_news() or not self.dead_ends.are_proved:
                return Status.FAILED
            self._attempts.note()
            self._rankings = [x for x in map(self._ranking, self._withholdings()) if x is not None]
        deadline = budget.work + work
        while self._rankings and budget.work < deadline:
            for ranking in self._rankings:
                budget.spend(ranking.size)
                if ranking.fits():
                    return Status.REFUTED
            self._rankings = [each for each in self._rankings if each.passes < MOST_PASSES]
        return Status.UNDECIDED

    def _withholdings(self) -> list[Picks]:
        """For each of a few goals, nature's picks."""
        dynamics, task = self.dynamics, self.dynamics.task
        worst = determinized_relaxation(dynamics, [True] * len(task.schemas)).picks
        relaxation = relaxation_under(worst, self.dead_ends)
        if relaxation.explore(dynamics.state(dynamics.start), task.goal):
            return []
        nothing = vec[bool]([False] * relaxation.graph.literal_count)
        found: list[Picks] = []
        for goal in [x for x in task.goal if relaxation.costs[x] == UNREACHED][:MOST_GOALS]:
            cut, picks = Generalisation(relaxation, nothing, goal).is_member, dict[Effect, int]()
            seen: set[Effect] = set()
            for action in task.actions:
                for choice in _choices(action.effect, seen):
                    literals = choice.all_literals(vec[i64]())
                    dynamics.budget.spend(300 + 20 * len(literals))
                    uses = [len(used_up_by(part, action.precondition)) for part in choice.parts]
                    if choice in worst and any(cut[literal] for literal in literals):
                        picks[choice] = worst[choice]
                    elif max(uses) > min(uses):
                        picks[choice] = uses.index(max(uses))
            found.append(picks)
        return found

    def _ranking(self, picks: Picks) -> Ranking | None:
        """None unless the picks keep the goal out of reach."""
        dynamics, task, budget = self.dynamics, self.dynamics.task, self.dynamics.budget
        relaxation: FFHeuristic = relaxation_under(picks, self.dead_ends)
        if relaxation.explore(dynamics.state(dynamics.start), task.goal):
            return None
        lacking = unmet_needs(relaxation)
        self.dead_ends.mutexes()
        changes, deadline = list[Change](), budget.work + MOST_WORK
        for number in range(len(task.actions)):
            if budget.work > deadline:
                return None
            if lacking[number] == 0:
                changes.append(self._change(task.actions[number], picks))
        return Ranking(changes, relaxation.graph.literal_count)

    def _change(self, action: Action, picks: Picks) -> Change:
        change, mutexes = Change(), self.dead_ends.mutexes()
        is_set: dict[int, bool] = {}  # for each literal that may be, whether it surely is
        waiting = [(action.effect, True)]
        while waiting:
            effect, is_sure = waiting.pop()
            self.dynamics.budget.spend(100 + 100 * len(effect.literals))
            is_sure = is_sure and len(effect.condition) == 0
            for literal in effect.literals:
                is_set[literal] = is_sure or is_set.get(literal, False)
            if effect in picks and not self.dead_ends.unfair[action.schema]:
                change.must_fall = True
            is_open = effect.is_choice and effect not in picks
            waiting += [(part, is_sure and not is_open) for part in possible_parts(effect, picks)]
        compatible = mutexes.compatible_with(action.precondition)
        given = {int(literal) for literal in action.precondition}
        for literal, is_sure in is_set.items():
            if literal in given or not mutexes.allows(compatible, negated(literal)):
                continue
            was_false = negated(literal) in given or not mutexes.allows(compatible, literal)
            # Adds win over deletes.
            if is_sure and was_false and not (is_negative(literal) and negated(literal) in is_set):
                change.sure = append(change.sure, literal)
            else:
                change.possible = append(change.possible, literal)
        return change


def _choices(effect: Effect, seen: set[Effect]) -> list[Effect]:
    """Those within it, other than in the shared effects that are `seen` already."""
    if effect.shared >= 0:
        if effect in seen:
            return []
        seen.add(effect)
    inner = [choice for part in effect.parts for choice in _choices(part, seen)]
    return [effect, *inner] if effect.is_choice else inner
