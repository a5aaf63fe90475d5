"""What is best done beforehand, although no path needs it and so no relaxed plan has it.

A variant of the planner takes these precautions for preconditions.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.store import DeadEnds
from regardless.task.bits import contains, holds
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, negated

CHEAP_REMEDY: Final = 3
"""A remedy is worth preparing for if each other costs this many times as much."""
MOST_KINDS: Final = 4
"""Trying a kind of precaution builds the relaxation anew."""
MOST_REMEDIES: Final = 16
"""What more actions can restore is no special harm."""

Precaution = tuple[int, tuple[int, ...]]
"""An action, and literals of which one is to hold before it."""


@final
class Precautions:
    def __init__(self, dead_ends: DeadEnds) -> None:
        self.dead_ends = dead_ends
        self.task = dead_ends.dynamics.task
        self.graph = dead_ends.relaxation.graph
        self.budget = dead_ends.dynamics.budget
        self._goal = {int(literal) for literal in self.task.goal}
        self._prices = dead_ends.new_prices()
        self._ensurers: dict[int, list[int]] = {}
        self._kinds: dict[tuple[int, int], dict[Precaution, None]] = {}

    def against_mishaps(self) -> DeadEnds | None:
        """Pin the stone that might be dislodged, and back up what might have to be restored."""
        for number in range(len(self.task.actions)):
            self._seek(number, self.task.actions[number].effect, [], is_drawn=False)
        return self._required()

    def against_running_out(self) -> DeadEnds | None:
        """Stock all that dead ends have lacked, before any action that ends the chance to."""
        start = self.dead_ends.dynamics.state(self.dead_ends.dynamics.start)
        self.budget.spend(100 * self.dead_ends.nogood_count)
        nogoods = [nogood for each in self.dead_ends.nogoods.values() for nogood in each]
        for literal in sorted({int(x) for nogood in nogoods for x in nogood} - self._goal):
            ensurers = self._ensurers_of(literal)
            if len(ensurers) == 1 and len(self.dead_ends.setters.of(negated(literal))):
                needs = self.task.actions[ensurers[0]].precondition
                own = negated(literal)
                if all(holds(start, need) for need in needs if need != own):
                    for need in [x for x in needs if x != own]:
                        for action in self._ensurers_of(negated(need)):
                            if action != ensurers[0]:
                                self._note(action, [literal])
        return self._required()

    def _required(self) -> DeadEnds | None:
        """With each kind that leaves the goal within reach, if there is one."""
        dynamics, kept = self.dead_ends.dynamics, list[Precaution]()
        found: DeadEnds | None = None
        for kind in list(self._kinds.values())[:MOST_KINDS]:
            trial = self.dead_ends.stricter(self.dead_ends.unfair)
            for action, literals in [*kept, *kind]:
                trial.require(action, vec[i64]([i64(literal) for literal in literals]))
            if trial.relaxation.explore(dynamics.state(dynamics.start), self.task.goal):
                found, kept = trial, [*kept, *kind]
        return found

    def _note(self, action: int, literals: list[int]) -> None:
        kind = self.task.actions[action].schema, self.task.atoms[atom_of(literals[0])][0]
        self._kinds.setdefault(kind, {})[action, tuple(literals)] = None

    def _seek(self, action: int, effect: Effect, guards: list[int], *, is_drawn: bool) -> None:
        """`guards` are the literals that would keep this effect from firing."""
        if effect.shared >= 0:
            return
        self.budget.spend(30 + 20 * len(effect.literals))
        if len(effect.condition):
            own = [int(negated(x)) for x in effect.condition if self._ensurers_of(negated(x))]
            guards = guards + own
        if is_drawn and (guards or not self._prices.are_uniform):
            lost = self._lost(action, effect, guards)
            if lost and guards:
                self._note(action, guards)
            for literal in lost:
                for need in self._cheap_remedy_needs(literal, effect):
                    self._note(action, [need])
        for part in effect.parts:
            self._seek(action, part, guards, is_drawn=is_drawn or effect.is_choice)

    def _lost(self, action: int, effect: Effect, guards: list[int]) -> list[int]:
        """Unless it reaches a goal: the goals that it undoes, and what else of use."""
        if any(literal in self._goal for literal in effect.literals):
            return []
        is_needed, precondition = self.graph.is_needed, self.task.actions[action].precondition
        undone = [negated(literal) for literal in effect.literals if literal not in guards]
        return [
            x for x in undone if x in self._goal or (is_needed[x] and not contains(precondition, x))
        ]

    def _cheap_remedy_needs(self, lost: int, mishap: Effect) -> list[int]:
        """What can be seen to beforehand, if one way to restore the literal is far the cheapest."""
        graph, price = self.graph, self._prices.of_operator
        operators = graph.achievers(lost)
        if not 1 < len(operators) <= MOST_REMEDIES:
            return []
        owned = [x for x in operators if x < len(graph.owners) and graph.owners[x] >= 0]
        remedies = sorted([(int(price[i64(graph.owners[x])]), int(x)) for x in owned])
        if len(remedies) < 2 or remedies[1][0] < CHEAP_REMEDY * remedies[0][0]:
            return []
        needs = [x for x in graph.preconditions[remedies[0][1]] if x < graph.literal_count]
        return [x for x in needs if self._ensurers_of(x) and not contains(mishap.literals, x)]

    def _ensurers_of(self, literal: int) -> list[int]:
        """The actions that set it whatever happens."""
        if literal not in self._ensurers:
            is_basic = atom_of(literal) < self.task.basic_count
            setters = self.dead_ends.setters.of(literal) if is_basic else vec[i64]()
            self.budget.spend(10 * len(setters))
            actions = self.task.actions
            self._ensurers[literal] = [
                n for n in setters if contains(actions[n].effect.literals, literal)
            ]
        return self._ensurers[literal]
