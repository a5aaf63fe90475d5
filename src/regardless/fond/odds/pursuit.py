"""Keeps the guarantee, and pursues each preference for as long as a safe path to it is left.

The task ends with one action, which charges for the preferences that are missed. The planner's
paths head for the goal with those that are within reach. A step that has let go of one says why
in its cube, so that no state that still has a chance of it takes that step.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.strategy import ENDLESS, Status
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import Step, Steps
from regardless.fond.dead_ends.generalisation import Generalisation
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.dead_ends.tolerance import Tolerance
from regardless.fond.odds.risky_paths import ANY_RISK
from regardless.fond.planner import Planner
from regardless.fond.weak_plans.finder import WeakPlanFinder
from regardless.fond.weak_plans.safe_moves import PathNode, SafeMoves
from regardless.fond.weak_plans.source import PathSource
from regardless.heuristics.ff import UNREACHED
from regardless.task.axioms import Derived
from regardless.task.bits import all_hold, holds
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, is_negative, negated
from regardless.task.outcomes import Outcome
from regardless.task.successors import Dynamics

LEAST_WORK: Final = 5_000_000
ESTIMATES: Final = 3000
"""A search for a preference gets this work, and this many relaxed explorations. Then it lets go."""

REJOINING_ESTIMATES: Final = 30
"""The way back after a mishap is short, or it is no better than a fresh path."""


def pursue(dead_ends: DeadEnds, final_schema: int) -> Controller | None:
    controller, moves = Controller(dead_ends.regression), SafeMoves(dead_ends)
    actions = dead_ends.dynamics.task.actions
    finish = next(n for n in range(len(actions)) if actions[n].schema == final_schema)
    status = Planner(moves, controller, Pursuit(moves, controller.steps, finish)).advance(ENDLESS)
    return controller if status is Status.SOLVED else None


@final
class Pursuit(PathSource):
    """A soft goal is the literal of a preference. An aim is a list of those."""

    def __init__(self, moves: SafeMoves, steps: Steps, finish: i64) -> None:
        super().__init__()
        self.moves = moves
        self.steps = steps
        self.dynamics = moves.dynamics
        self.relaxation = moves.dead_ends.relaxation
        self._learned = -1
        self.finish = finish
        self.goal = self.dynamics.task.actions[finish].precondition
        self.weights: dict[int, float] = {}
        self._note_soft_goals(self.dynamics.task.actions[finish].effect)
        self.soft_goals = sorted(self.weights, key=self.weights.__getitem__, reverse=True)
        self._outcome = Outcome(self.dynamics)
        self._plain = WeakPlanFinder(moves, steps)
        # What the path through each state is after, and all that some path was.
        self._aims: dict[int, list[int]] = {}
        self._pursued: dict[int, None] = {}
        self._causes: dict[int, list[vec[i64]]] = {}

    def _note_soft_goals(self, effect: Effect) -> None:
        if effect.cost > 0.0 and len(effect.condition) == 1:
            soft_goal = negated(effect.condition[0])
            self.weights[soft_goal] = self.weights.get(soft_goal, 0.0) + effect.cost
        for part in effect.parts:
            self._note_soft_goals(part)

    def find(self, root: i64, nearby: list[Step], deadline: i64) -> PathNode | None:
        self.exhausted = []
        self._catch_up()
        self.relaxation.explore(
            self.dynamics.state(root), vec[i64](list(self.goal) + self.soft_goals)
        )
        costs = self.relaxation.costs[:]
        within_reach = [soft_goal for soft_goal in self.soft_goals if costs[soft_goal] != UNREACHED]
        aim = self._aims.get(nearby[-1].state if nearby else root, [])
        end: PathNode | None = None
        if within_reach and all(costs[literal] != UNREACHED for literal in self.goal):
            if aim and all(soft_goal in within_reach for soft_goal in aim):
                end = self._rejoining(root, aim, nearby) or self._path(root, aim)
                end = end and self._cut(end, aim)
            if end is None:
                aim, end = self._choose(root, within_reach)
        if end is None:
            aim, end = [], self._plain.find(root, nearby, ENDLESS)
            self.exhausted = self._plain.exhausted
        if end is not None:
            self._pursued.update(dict.fromkeys(aim))
            for node in end.path()[:-1]:
                if node.state not in self._aims or self.steps.match(node.state) is None:
                    self._aims[node.state] = aim
                    self.steps.reasons[node.state] = self._reasons(node.state, aim)
        return end

    def _catch_up(self) -> None:
        """Let the relaxation know which moves have turned out to forfeit the guarantee."""
        if self.moves.dead_ends.nogood_count != self._learned:
            self._learned = self.moves.dead_ends.nogood_count
            self.relaxation = self._lucky(self.dynamics).relaxation

    def _lucky(self, dynamics: Dynamics) -> DeadEnds:
        """For a search that counts on any outcome, but keeps to the moves that may be safe."""
        real = self.moves.dead_ends
        lucky = DeadEnds(dynamics, [False] * len(real.unfair), Tolerance(ANY_RISK, vec[bool]()))
        lucky.inherit(real)
        return lucky

    def _choose(self, root: i64, soft_goals: list[int]) -> tuple[list[int], PathNode | None]:
        """The weightiest first, each joins the aim if there is a path that is worth its cost."""
        aim: list[int] = []
        best = self._path(root, aim)
        if best is None:
            return aim, None
        least = self._cost(best)
        for index, soft_goal in enumerate(soft_goals):
            # Soft goals of one weight often stand or fall together.
            peers = [x for x in soft_goals[index:] if self.weights[x] == self.weights[soft_goal]]
            is_first = index == 0 or self.weights[soft_goals[index - 1]] != self.weights[soft_goal]
            for more in [peers, [soft_goal]] if is_first and len(peers) > 1 else [[soft_goal]]:
                end = None if soft_goal in aim else self._path(root, aim + more)
                if end is not None and self._cost(end) <= least:
                    aim, best, least = aim + more, end, self._cost(end)
        return aim, self._cut(best, aim) if aim else None

    def _rejoining(self, root: i64, aim: list[int], nearby: list[Step]) -> PathNode | None:
        for step in nearby:
            if self._serves(step, aim):
                work = REJOINING_ESTIMATES * self.relaxation.graph.size()
                end = self._search(root, step.when.literals[:], work)
                if end is not None:
                    return end
        return None

    def _path(self, root: i64, aim: list[int]) -> PathNode | None:
        """To the very end."""
        goals = vec[i64](list(self.goal) + aim)
        end = self._search(root, goals, LEAST_WORK + ESTIMATES * self.relaxation.graph.size())
        outcomes = [] if end is None else self.moves.outcomes(end.state, self.finish)
        return PathNode(outcomes[0], end, self.finish) if outcomes else None

    def _search(self, root: i64, goals: vec[i64], work: i64) -> PathNode | None:
        """In a task of its own, since it must not end at a step that has let go of a soft goal."""
        task, budget = self.dynamics.task, self.dynamics.budget
        if all_hold(self.dynamics.state(root), goals):
            return PathNode(root, None, -1)
        view = task.with_actions(task.actions)
        view.goal = spelled_out(goals, self.dynamics.derived)
        lucky = self._lucky(Dynamics(view, budget, self.dynamics).starting_at(root))
        moves, deadline = SafeMoves(lucky), budget.work + work
        moves.blocked = self.moves.blocked
        while budget.work < deadline:
            end = WeakPlanFinder(moves, Steps(lucky.regression)).find(root, [], deadline)
            path = [] if end is None else end.path()
            refused = [
                path[place].action
                for place in range(1, len(path))
                if not self.moves.outcomes(path[place - 1].state, path[place].action)
            ]
            if not refused:
                return end
            for action in refused:  # Mostly it would have to be retried, where that is not allowed.
                lucky.require(action, vec[i64]())
        return None

    def _cut(self, end: PathNode, aim: list[int]) -> PathNode:
        """The path, up to the first step that is after as much."""
        for node in end.path()[1:]:
            step = self.steps.match(node.state)
            if step is not None and self._serves(step, aim):
                return node
        return end

    def _serves(self, step: Step, aim: list[int]) -> bool:
        theirs = self._aims.get(step.state, [])
        return not step.is_retracted and all(soft_goal in theirs for soft_goal in aim)

    def _cost(self, end: PathNode) -> float:
        total, path = 0.0, end.path()
        for index in range(1, len(path)):
            self._outcome.first(self.dynamics.state(path[index - 1].state), path[index].action)
            while self._outcome.successor() != path[index].state and self._outcome.advance():
                pass
            total += self._outcome.cost()
        return total

    def _reasons(self, number: i64, aim: list[int]) -> vec[i64]:
        """Why a state is not after more, and at the very end, that it has what it is after."""
        state = self.dynamics.state(number)
        reasons: list[int] = []
        if all_hold(state, self.goal) and all(holds(state, soft_goal) for soft_goal in aim):
            reasons += aim
        for soft_goal in self._pursued:
            if soft_goal not in aim:
                reasons += list(self._cause(state, soft_goal))
        return vec[i64](reasons)

    def _cause(self, state: vec[i64], soft_goal: i64) -> vec[i64]:
        """Literals that keep it out of reach even without deletes. None, if it is not that."""
        known = self._causes.setdefault(soft_goal, [])
        self.dynamics.budget.spend(20 * len(known))
        for cause in reversed(known):
            if all_hold(state, cause):
                return cause
        if self.relaxation.explore(state, vec[i64]([soft_goal])):
            return vec[i64]()
        nothing = vec[bool]([False] * self.relaxation.graph.literal_count)
        known.append(Generalisation(self.relaxation, nothing, soft_goal).cube)
        return known[-1]


def spelled_out(goals: vec[i64], derived: Derived) -> vec[i64]:
    """The same condition without an `or` that the rest implies, which would mislead a search."""
    needed = list(dict.fromkeys([int(literal) for literal in goals]))
    kept: list[int] = []
    for literal in needed:
        bodies = _bodies(literal, derived)
        if len(bodies) == 1:
            needed += [each for each in bodies[0] if each not in needed]
        else:
            kept.append(literal)
    sure = {literal for literal in kept if not _bodies(literal, derived)}
    return vec[i64]([i64(x) for x in kept if not any(map(sure.issuperset, _bodies(x, derived)))])


def _bodies(literal: i64, derived: Derived) -> list[list[int]]:
    if is_negative(literal) or atom_of(literal) < derived.task.basic_count:
        return []
    return [list(derived.rules[rule].body) for rule in derived.rules_of[atom_of(literal)]]
