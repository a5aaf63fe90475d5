"""What actions use up: a pool of alike objects, a chain of levels, or a number.

A resource gives weights to some literals. Its amount in a state is the weight of those that hold,
so it is never negative. On a run that reaches the goal, an outcome lowers the amount by at least
the `costs` of the effects that fire. That is so for any weights: they only aim to make costs tight.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.fond.dead_ends.counting.ladders import Ladder, Ladders, Update
from regardless.grounding.strata import components
from regardless.task.achievers import Setters
from regardless.task.bits import contains, holds
from regardless.task.ground_task import Effect
from regardless.task.interner import empty_lists, file_under
from regardless.task.literals import atom_of, false_literal, is_negative, negated, true_literal


@final
class Resource:
    """Without `weights`, the literals are those of one predicate or function, and are weighed by
    how much can be taken from each. `unit` is the weight of what the user counts as one.

    Unless it `may_grow`, the costs hold only until the amount exceeds the start's. So they hold
    throughout if there are no givers.
    """

    def __init__(
        self,
        ladders: Ladders,
        jobs: Jobs,
        literals: list[int],
        weights: list[int] | None = None,
        unit: int = 1,
        *,
        may_grow: bool = False,
    ) -> None:
        self.ladders = ladders
        self.dynamics = dynamics = ladders.dynamics
        self.literals = literals
        self.costs: dict[Effect, float] = {}
        # The actions that may lower the amount, each with the places in `literals` that it may
        # take from, and those that may raise it, each with the most that it gives.
        self.takers: dict[int, set[int]] = {}
        self.givers: dict[int, int] = {}
        self._places = {literal: place for place, literal in enumerate(literals)}
        # Each action that may turn one literal into another, with their places.
        self._turns: list[tuple[int, int, int]] = []
        self._is_taken = [False] * len(literals)
        # What each effect takes and gives, as places, and its updates with where they may start.
        self._trades: dict[Effect, tuple[list[int], list[int]]] = {}
        self._updates: list[tuple[Effect, Update, tuple[int, int]]] = []
        self._seen: set[int] = set()
        self._ranges: dict[int, tuple[float, float]] = {}
        self._numbers: dict[Ladder, int] = {}
        for place, literal in enumerate(literals):
            if (ladder := ladders.of_atom.get(atom_of(literal))) is not None:
                self._numbers.setdefault(ladder, place)
        taken = {number: self._note_action(number) for number in self._actions_on(jobs.setters)}
        self.weights: list[int] = weights or []
        if weights is None and self._numbers:
            self.weights, unit = ladders.heights(literals)
            self._deepen_last_rungs()
        elif weights is None:
            self.weights = self._chain_weights(jobs)
        self.unit = unit
        self.supply = self.amount(dynamics.state(dynamics.start))
        self._charge(sum(self.weights) if may_grow else self.supply)
        for number, places in taken.items():
            least, most = self._cost_range(dynamics.task.actions[number].effect)
            if least < 0.0:
                self.givers[number] = int(-least)
            if most > 0.0:
                self.takers[number] = places

    def amount(self, state: vec[i64]) -> int:
        return self._weight([place for x, place in self._places.items() if holds(state, x)])

    def most_taken(self, number: int) -> int:
        return int(self._cost_range(self.dynamics.task.actions[number].effect)[1])

    def held_by(self, goal: int, claimed: set[int]) -> int:
        """The least amount in a state with the literal, beyond the literals `claimed` by others."""
        derived = self.dynamics.derived
        ways = [[goal]]
        if goal >> 1 >= self.dynamics.task.basic_count and not is_negative(goal):
            ways = [[int(x) for x in derived.rules[n].body] for n in derived.rules_of[goal >> 1]]
        self.dynamics.budget.spend(200 * len(ways))
        held = [{literal for literal in way if literal in self._places} - claimed for way in ways]
        claimed.update(*held)
        return min([sum([self.weight_of(x) for x in literals]) for literals in held], default=0)

    def strands(self) -> list[int]:
        """A number for each place. Those of one number, or that turn into each other, share it."""
        links = empty_lists(len(self.literals))
        pairs = [(before, after) for _, before, after in self._turns]
        for ladder, first in self._numbers.items():
            own = [x for atom in ladder.atoms for x in (true_literal(atom), false_literal(atom))]
            pairs += [(first, self._places[x]) for x in own if x in self._places]
        self.dynamics.budget.spend(60 * (len(self.literals) + len(pairs)))
        for one, other in pairs:
            file_under(links, one, other)
            file_under(links, other, one)
        strands = [0] * len(self.literals)
        for members in components(links):
            for member in members:
                strands[member] = members[0]
        return strands

    def _weight(self, places: list[int]) -> int:
        return sum([self.weights[place] for place in places])

    def _actions_on(self, setters: Setters) -> list[int]:
        is_found = vec[bool]([False] * len(self.dynamics.task.actions))
        for literal in self.literals:
            for numbers in (setters.of(literal), setters.of(negated(literal))):
                self.dynamics.budget.spend(10 + 2 * len(numbers))
                for number in numbers:
                    is_found[number] = True
        return [number for number in range(len(is_found)) if is_found[number]]

    def _note_action(self, number: int) -> set[int]:
        action = self.dynamics.task.actions[number]
        taken: set[int] = set()
        self._note(number, action.effect, [action.precondition], taken, -1)
        return taken

    def _note(
        self, number: int, effect: Effect, given: list[vec[i64]], taken: set[int], last: int
    ) -> None:
        """A literal counts as taken if it surely held, and once for each outcome.

        A shared effect is noted once for all its actions, so it only gives.
        """
        if effect.shared >= 0:
            if effect.shared in self._seen:
                return
            self._seen.add(effect.shared)
            given = []
        elif given:
            given = [*given, effect.condition]
        self.dynamics.budget.spend(300 + 80 * len(effect.literals))
        takes: list[int] = []
        for literal in effect.literals:
            place = self._places.get(negated(literal), -1)
            if place >= 0 and place not in taken and _is_given(negated(literal), given):
                takes.append(place)
                taken.add(place)
                self._is_taken[place] = True
                last = place
        gives = [self._places[x] for x in effect.literals if x in self._places]
        self._turns += [(number, last, place) for place in gives if 0 <= last != place]
        if takes or gives:
            self._trades[effect] = takes, gives
        before = taken.copy() if effect.is_choice else taken
        for part in effect.parts:
            update = self.ladders.update(part) if self._numbers and not effect.is_choice else None
            if update is None:
                own = before.copy() if effect.is_choice else taken
                self._note(number, part, given, own, last)
                if effect.is_choice:
                    taken.update(own)
            elif update.ladder in self._numbers:
                span = update.ladder.places([literal for each in given for literal in each])
                self._updates.append((effect, update, span))
                taken.add(self._numbers[update.ladder])

    def _charge(self, most: int) -> None:
        for effect, (takes, gives) in self._trades.items():
            if cost := self._weight(takes) - self._weight(gives):
                self.costs[effect] = float(cost)
        levels = {ladder: self._levels(ladder) for ladder in self._numbers}
        drops: dict[tuple[Update, int, int], int] = {}
        for effect, update, (lowest, highest) in self._updates:
            key, level = (update, lowest, highest), levels[update.ladder]
            if key not in drops:
                self.dynamics.budget.spend(30 * len(level))
                possible = [
                    level[before] - level[after]
                    for before, after in update.moves.items()
                    if lowest <= before <= highest and level[before] <= most
                ]
                drops[key] = min(possible, default=most + 1)
            self.costs[effect] = self.costs.get(effect, 0.0) + float(drops[key])

    def _levels(self, ladder: Ladder) -> list[int]:
        """The amount that a number makes up, at each of its places."""
        self.dynamics.budget.spend(100 * len(ladder.atoms))
        levels = [sum([self.weight_of(false_literal(atom)) for atom in ladder.atoms])]
        for atom in ladder.atoms:
            rise = self.weight_of(true_literal(atom)) - self.weight_of(false_literal(atom))
            levels.append(levels[-1] + rise)
        return levels

    def weight_of(self, literal: int) -> int:
        return self.weights[self._places[literal]] if literal in self._places else 0

    def _deepen_last_rungs(self) -> None:
        """Values that nothing tells apart share the last place. A step there counts in full."""
        for ladder, first in self._numbers.items():
            sign, level = self.literals[first] & 1, self._levels(ladder)
            end, lacking = len(ladder.atoms) * sign, 0
            for update, lowest, highest in {(x, *span) for _, x, span in self._updates}:
                if update.ladder is ladder:
                    self.dynamics.budget.spend(60 * len(level))
                    moves = [x for x in update.moves.items() if lowest <= x[0] <= highest]
                    full = min([level[x] - level[y] for x, y in moves if y != end], default=0)
                    cut = [full - level[x] for x, y in moves if y == end != x]
                    lacking = max([lacking, *cut])
            self.weights[self._places[2 * ladder.atoms[-sign] + sign]] += lacking

    def _chain_weights(self, jobs: Jobs) -> list[int]:
        """A circle of levels is broken where no job makes the turn, as at a refill."""
        weights = _heights(self._turns, self._is_taken)
        if not weights:
            turns = [turn for turn in self._turns if jobs.owner(turn[0]) >= 0]
            left = {before for _, before, _ in turns}
            weights = _heights(turns, [place in left for place in range(len(self.literals))])
        return weights if any(weights) or not self._turns else [1] * len(self.literals)

    def _cost_range(self, effect: Effect) -> tuple[float, float]:
        if effect.shared in self._ranges:
            return self._ranges[effect.shared]
        self.dynamics.budget.spend(100)
        ranges = [self._cost_range(part) for part in effect.parts]
        leasts, mosts = [each[0] for each in ranges], [each[1] for each in ranges]
        least = most = self.costs.get(effect, 0.0)
        least += min(leasts) if effect.is_choice else sum(leasts, 0.0)
        most += max(mosts) if effect.is_choice else sum(mosts, 0.0)
        if len(effect.condition):
            least, most = min(least, 0.0), max(most, 0.0)
        if effect.shared >= 0:
            self._ranges[effect.shared] = least, most
        return least, most


def _is_given(literal: i64, given: list[vec[i64]]) -> bool:
    return any(contains(literals, literal) for literals in given)


def _heights(turns: list[tuple[int, int, int]], is_taken: list[bool]) -> list[int]:
    """How many times over each literal can be taken or turned into another. Empty on a circle."""
    heights, turns_into = [0] * len(is_taken), empty_lists(len(is_taken))
    for _, before, after in turns:
        file_under(turns_into, before, after)
    for members in components(turns_into):
        if len(members) > 1:
            return []
        if is_taken[members[0]]:
            heights[members[0]] = 1 + max([0, *[heights[x] for x in turns_into[members[0]]]])
    return heights
