"""States from which no plan wins, and the clauses that keep actions from leading there.

A dead end is generalised to a cube and regressed through each action that can cause it. The action
then gets a clause as an extra precondition, in the search and in the relaxation alike. So the
heuristic plans the precautions, and finds the dead ends that lie one step further back.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.cuts import Cut
from regardless.fond.mutexes import Mutexes
from regardless.fond.regression import Cube, Regression
from regardless.fond.relaxation import UNREACHED, Relaxation
from regardless.ground.bits import all_hold, assign, has, holds
from regardless.ground.dynamics import Dynamics
from regardless.ground.interner import empty_lists, file_under
from regardless.ground.task import Effect

MOST_CUTS: Final = 8
"""For one dead end. Each unreachable goal may have a reason of its own."""


@final
class DeadEnds:
    def __init__(self, dynamics: Dynamics, relaxation: Relaxation, regression: Regression) -> None:
        self.dynamics = dynamics
        self.relaxation = relaxation
        self.regression = regression
        self.clauses: dict[int, list[vec[i64]]] = {}
        self.clause_count: i64 = 0
        self.has_clauses = vec[bool]([False] * len(dynamics.task.actions))
        # Each dead state, with the cubes that explain it, if any are known.
        self.dead: dict[int, list[vec[i64]]] = {}
        self._checked: dict[int, int] = {}
        self._mutexes: Mutexes | None = None
        self._setters = vec[vec[i64]]()
        self._tried = vec[i64]()
        self._clock: i64 = 0

    def mutexes(self) -> Mutexes:
        if self._mutexes is None:
            self._mutexes = Mutexes(self.dynamics, self.relaxation.graph.tested)
        return self._mutexes

    def allows(self, state: vec[i64], action: i64) -> bool:
        if self.has_clauses[action]:
            for clause in self.clauses[action]:
                if not _any_holds(state, clause):
                    return False
        return True

    def is_dead(self, state: i64) -> bool:
        return state in self.dead

    def declare(self, state: i64) -> None:
        """Record a state that a search has shown to be dead."""
        self.dead.setdefault(state, [])

    def check(self, state: i64) -> bool:
        """Whether the state is dead as far as the relaxation can tell by now."""
        if state not in self.dead and self._checked.get(state, -1) != self.clause_count:
            self._checked[state] = self.clause_count
            if not self.relaxation.explore(self.dynamics.state(state), self.dynamics.task.goal):
                self.learn_from_exploration(state, self.dynamics.task.goal)
        return state in self.dead

    def learn_from_exploration(self, state: i64, goals: vec[i64]) -> None:
        """The last exploration, from this state, did not reach one of these goals."""
        cubes: list[vec[i64]] = []
        self.dead[state] = cubes
        if state == self.dynamics.start:
            return
        words = self.dynamics.state(state)
        cut = Cut(self.relaxation, self.mutexes(), words)
        covered = vec[bool]([False] * len(cut.costs))
        for goal in goals:
            if cut.costs[goal] == UNREACHED and not covered[goal] and len(cubes) < MOST_CUTS:
                cubes.append(cut.around(goal))
                for fact in cut.members:
                    covered[fact] = True
        for cube in cubes:
            self._forbid_everywhere(words, cube)

    def blame(self, before: vec[i64], action: i64, dead_state: i64) -> None:
        """The outcome that Dynamics is at leads from `before` to a dead state."""
        for cube in self.dead[dead_state]:
            self._forbid(before, action, cube)

    def _forbid(self, before: vec[i64], action: i64, dead: vec[i64]) -> None:
        cube = Cube(before)
        self.regression.regress(cube, dead)
        precondition = self.dynamics.task.actions[action].precondition
        mutexes = self.mutexes()
        company = mutexes.beside(precondition)
        clause = vec[i64]()
        for literal in cube.literals:
            if mutexes.allows(company, literal ^ 1) and literal not in precondition:
                if literal ^ 1 in precondition:
                    return
                clause = append(clause, literal ^ 1)
        known = self.clauses.setdefault(action, [])
        for other in known:
            self.dynamics.budget.spend(5)
            if _is_refuted(other, cube):
                return
        known.append(clause)
        self.has_clauses[action] = True
        self.clause_count += 1
        self.relaxation.graph.require(action, clause)

    def _forbid_everywhere(self, dead_state: vec[i64], dead: vec[i64]) -> None:
        """Try each action that makes a literal of the cube true, from a state like the dead one."""
        dynamics = self.dynamics
        actions = dynamics.task.actions
        if len(self._setters) == 0:
            self._index_setters()
        self._clock += 1
        cube = Cube(dead_state)
        self.regression.include_all(cube, dead)
        for cause in dead:
            dynamics.budget.spend(4 + 8 * len(self._setters[cause]))
            for number in self._setters[cause]:
                if self._tried[number] == self._clock:
                    continue
                self._tried[number] = self._clock
                action = actions[number]
                if _escapes(action.effect, cube):
                    continue
                before = dead_state[:]
                for literal in action.precondition:
                    assign(before, literal)
                dynamics.derived.derive(before)
                if not self.allows(before, number):
                    continue
                dynamics.first_outcome(before, number)
                while True:
                    if all_hold(dynamics.result(), dead):
                        self._forbid(before, number, dead)
                    if not dynamics.next_outcome():
                        break

    def _index_setters(self) -> None:
        task = self.dynamics.task
        self._setters = empty_lists(2 * len(task.atoms))
        self._tried = vec[i64]([0] * len(task.actions))
        for number in range(len(task.actions)):
            self._file_setter(number, task.actions[number].effect)

    def _file_setter(self, action: i64, effect: Effect) -> None:
        if effect.shared < 0:
            for literal in effect.literals:
                file_under(self._setters, literal, action)
            for part in effect.parts:
                self._file_setter(action, part)


def _any_holds(state: vec[i64], literals: vec[i64]) -> bool:
    for literal in literals:
        if holds(state, literal):
            return True
    return False


def _is_refuted(clause: vec[i64], cube: Cube) -> bool:
    for literal in clause:
        if not has(cube.atoms, literal >> 1) or holds(cube.state, literal):
            return False
    return True


def _escapes(effect: Effect, cube: Cube) -> bool:
    """Whether every outcome plainly leaves the cube."""
    for literal in effect.literals:
        if has(cube.atoms, literal >> 1) and not holds(cube.state, literal):
            return True
    return False
