"""States from which no plan wins, and the nogoods that keep actions from leading there.

A dead end is generalised to a cube and regressed through each action that can cause it. The action
then gets a nogood as an extra precondition, in the search and in the relaxation alike. So the
heuristic plans the precautions, and finds the dead ends that lie one step further back.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.fond.controller.regression import PartialState, Regression
from regardless.fond.dead_ends.generalisation import Generalisation
from regardless.fond.dead_ends.tolerance import Tolerance
from regardless.fond.tuning import FEW_OUTCOMES, MOST_REASONS
from regardless.heuristics.determinization import determinized_relaxation
from regardless.heuristics.ff import UNREACHED, FFHeuristic
from regardless.heuristics.h2 import Mutexes
from regardless.heuristics.prices import PlainPrices, Prices
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.task.achievers import Setters
from regardless.task.bits import all_hold, assign, contains, holds
from regardless.task.literals import atom_of, negated
from regardless.task.outcomes import (
    MANY,
    MOST_OUTCOMES,
    Outcome,
    TooManyOutcomes,
    outcome_count,
    too_many_outcomes,
)
from regardless.task.successors import Dynamics


@final
class DeadEnds:
    """What the searches on one task have learned. `unfair` has a flag for each schema."""

    def __init__(
        self, dynamics: Dynamics, unfair: list[bool], tolerance: Tolerance | None = None
    ) -> None:
        self.dynamics = dynamics
        self.unfair = unfair
        self.tolerance = tolerance
        graph = RelaxedTask(dynamics) if tolerance else determinized_relaxation(dynamics, unfair)
        self.relaxation = FFHeuristic(dynamics, graph)
        # The work of an exploration before any nogood adds to it.
        self.task_size: i64 = graph.size()
        self.regression = Regression(dynamics)
        self.setters = Setters(dynamics.task, dynamics.budget)
        self.picks = self.relaxation.graph.picks
        self.nogoods: dict[int, vec[vec[i64]]] = {}
        self.nogood_count: i64 = 0
        # Each dead state, with the cubes that explain it, if any are known.
        self.dead: dict[int, list[vec[i64]]] = {}
        # False once some are only presumed, or hold for a stricter request than the user's.
        self.are_proved = True
        # Set once an action has been passed over for its size.
        self.refusal: TooManyOutcomes | None = None
        self._widths = vec[i64]([0] * len(dynamics.task.actions))
        self._outcome = Outcome(dynamics)
        self._checked: dict[int, int] = {}
        self._mutexes: Mutexes | None = None
        self._plain_prices: PlainPrices | None = None

    def status_if_lost(self) -> Status:
        """What it shows that a search which obeys these dead ends has lost the start."""
        return Status.REFUTED if self.are_proved else Status.FAILED

    def tolerates(self, outcome: Outcome) -> bool:
        return self.tolerance is not None and self.tolerance.covers(outcome)

    def mutexes(self) -> Mutexes:
        if self._mutexes is None:
            self._mutexes = Mutexes(self.dynamics, self.relaxation.graph)
        return self._mutexes

    def new_prices(self, graph: RelaxedTask | None = None) -> Prices:
        """For the relaxation, or for another of the same task."""
        if self._plain_prices is None:
            self._plain_prices = PlainPrices(self.dynamics.task)
        return Prices(self._plain_prices, graph or self.relaxation.graph)

    def allows(self, state: vec[i64], action: i64) -> bool:
        if self.relaxation.graph.is_guarded[action]:
            nogoods = self.nogoods[action]
            self.dynamics.budget.spend(20 * len(nogoods))
            for nogood in nogoods:
                if not _any_holds(state, nogood):
                    return False
        return True

    def _width(self, action: i64) -> i64:
        if self._widths[action] == 0:
            effect = self.dynamics.task.actions[action].effect
            self._widths[action] = outcome_count(effect, vec[i64]())
        return self._widths[action]

    def is_wide(self, action: i64) -> bool:
        """Whether it has many outcomes in some state."""
        return self._width(action) > MANY

    def is_determinized(self, state: vec[i64], action: i64) -> bool:
        """Whether searches follow only the outcome that the relaxation has settled on."""
        ground = self.dynamics.task.actions[action]
        if self._width(action) <= FEW_OUTCOMES or not self.unfair[ground.schema]:
            return False
        return outcome_count(ground.effect, state) > FEW_OUTCOMES

    def first_followed(self, outcome: Outcome, state: vec[i64], action: i64) -> None:
        """Set the cursor to visit the outcomes that searches follow, or a sample of those."""
        if self.is_determinized(state, action):
            outcome.only(state, action, self.picks)
        else:
            outcome.first_sample(state, action)

    def picked_successor(self, state: i64, action: i64) -> i64:
        """Where the action leads in the determinization that the relaxation uses."""
        self._outcome.only(self.dynamics.state(state), action, self.picks)
        return self._outcome.successor()

    def admits(self, state: i64, action: i64) -> bool:
        """Like `allows`, but a sample of many outcomes is checked before anyone lists them all."""
        dynamics = self.dynamics
        before = dynamics.state(state)
        if not self.allows(before, action):
            return False
        if not self.is_wide(action):
            return True
        count = outcome_count(dynamics.task.actions[action].effect, before)
        if count > MANY and self._has_fatal_sample(state, action):
            return False
        if count > MOST_OUTCOMES:
            self.are_proved = False
            self.refusal = too_many_outcomes(dynamics.task, action)
        return count <= MOST_OUTCOMES

    def _has_fatal_sample(self, state: i64, action: i64) -> bool:
        dynamics = self.dynamics
        before = dynamics.state(state)
        outcome = Outcome(dynamics)
        outcome.first_sample(before, action)
        samples = [(outcome.picks(), outcome.successor())]
        while outcome.advance():
            samples.append((outcome.picks(), outcome.successor()))
        is_fatal = False
        for picks, successor in samples:
            if self.check(successor, state):
                outcome.replay(before, action, picks)
                self.forbid_outcome(outcome, successor)
                is_fatal = is_fatal or not self.tolerates(outcome)
        return is_fatal

    def is_dead(self, state: i64) -> bool:
        return state in self.dead

    def declare(self, state: i64) -> None:
        """Record a state that a search has shown to be dead."""
        self.dead.setdefault(state, [])

    def presume(self, state: i64) -> None:
        """Give up, without proof, on a state and on every action that is seen to lead there."""
        self.are_proved = False
        self.dead[state] = [vec[i64]()]

    def check(self, state: i64, parent: i64) -> bool:
        """Whether the state is dead as far as the relaxation can tell by now."""
        if state not in self.dead and self._checked.get(state, -1) != self.nogood_count:
            self._checked[state] = self.nogood_count
            if not self.relaxation.explore(self.dynamics.state(state), self.dynamics.task.goal):
                self.learn_from_exploration(state, parent, self.dynamics.task.goal)
        return state in self.dead

    def learn_from_exploration(self, state: i64, parent: i64, goals: vec[i64]) -> None:
        """The last exploration, from this state, did not reach one of these goals."""
        cubes: list[vec[i64]] = []
        if state != self.dynamics.start:
            is_ruled_out = self._ruled_out(self.dynamics.state(parent), self.dynamics.state(state))
            explained: set[int] = set()
            for goal in goals:
                if self.relaxation.costs[goal] == UNREACHED and goal not in explained:
                    cut = Generalisation(self.relaxation, is_ruled_out, goal)
                    cubes.append(cut.cube)
                    explained.update([each for each in goals if cut.is_member[each]])
                    if len(cubes) == MOST_REASONS:
                        break
        self._learn(state, cubes)

    def learn_from_atoms(self, state: i64, atoms: vec[i64]) -> None:
        """The state is dead because of the values of these atoms alone."""
        words = self.dynamics.state(state)
        kept = {atom for atom in atoms if atom < self.dynamics.task.basic_count}
        lacking = [
            x for x in self.relaxation.graph.tested if atom_of(x) in kept and not holds(words, x)
        ]
        self._learn(state, [vec[i64]([negated(literal) for literal in lacking])])

    def _learn(self, state: i64, cubes: list[vec[i64]]) -> None:
        self.dead[state] = cubes
        if state != self.dynamics.start:
            for cube in cubes:
                self._forbid_everywhere(self.dynamics.state(state), cube)

    def _ruled_out(self, before: vec[i64], after: vec[i64]) -> vec[bool]:
        graph = self.relaxation.graph
        mutexes = self.mutexes()
        gained = [x for x in graph.tested if holds(after, x) and not holds(before, x)]
        compatible = mutexes.compatible_with(vec[i64](gained))
        self.dynamics.budget.spend(5 * graph.literal_count)
        return vec[bool]([not mutexes.allows(compatible, x) for x in range(graph.literal_count)])

    def forbid_outcome(self, outcome: Outcome, dead_state: i64) -> None:
        """Learn from an outcome that leads to a dead state."""
        for cube in self.dead[dead_state]:
            self._forbid(outcome, cube)

    def _forbid(self, outcome: Outcome, dead: vec[i64]) -> None:
        """Several conditional effects may each do the harm, and then each gets a nogood."""
        variant: i64 = 0
        variants: i64 = 0 if self.tolerates(outcome) else 1
        while variant < variants:
            cube = PartialState(outcome.before)
            variants = self.regression.regress(cube, outcome, dead, variant)
            self._add_nogood(outcome.action, cube)
            variant += 1

    def _add_nogood(self, action: i64, cube: PartialState) -> None:
        precondition = self.dynamics.task.actions[action].precondition
        mutexes = self.mutexes()
        compatible = mutexes.compatible_with(precondition)
        nogood = vec[i64]()
        for literal in cube.literals:
            if contains(precondition, negated(literal)) or not mutexes.allows(compatible, literal):
                return
            if mutexes.allows(compatible, negated(literal)) and not contains(precondition, literal):
                nogood = append(nogood, negated(literal))
        for other in self.nogoods.get(action, vec[vec[i64]]()):
            self.dynamics.budget.spend(15)
            if _is_refuted(other, cube):
                return
        self.require(action, nogood)

    def inherit(self, other: "DeadEnds") -> None:
        """Take over what has been learned about the same request, or an easier one."""
        self.are_proved = other.are_proved
        self.dead.update(other.dead)
        for action, nogoods in other.nogoods.items():
            for nogood in nogoods:
                self.require(action, nogood)

    def stricter(self, unfair: list[bool]) -> "DeadEnds":
        """A copy for a search that asks for more than the user did, whose failure is no proof."""
        other = DeadEnds(self.dynamics, unfair)
        other.inherit(self)
        other.are_proved = False
        return other

    def require(self, action: i64, nogood: vec[i64]) -> None:
        """From now on the action needs one of these literals."""
        self.nogoods[action] = append(self.nogoods.get(action, vec[vec[i64]]()), nogood)
        self.nogood_count += 1
        self.relaxation.graph.require(action, nogood)

    def _forbid_everywhere(self, dead_state: vec[i64], dead: vec[i64]) -> None:
        """Try each action that makes a literal of the cube true, from a state like the dead one."""
        dynamics = self.dynamics
        actions, outcome = dynamics.task.actions, self._outcome
        tried = vec[bool]([False] * len(actions))
        cube = PartialState(dead_state)
        self.regression.include_all(cube, dead)
        for cause in dead:
            if self.setters.is_automatic(cause):
                continue  # no action is more to blame for it than another
            dynamics.budget.spend(4 + 8 * len(self.setters.of(cause)))
            for number in self.setters.of(cause):
                if tried[number]:
                    continue
                tried[number] = True
                action = actions[number]
                if cube.refutes_any(action.effect.literals):
                    continue  # every outcome leaves the cube
                before = dead_state[:]
                for literal in action.precondition:
                    assign(before, literal)
                dynamics.derived.derive(before)
                if not self.allows(before, number):
                    continue
                self.first_followed(outcome, before, number)
                while True:
                    if all_hold(outcome.result(), dead):
                        self._forbid(outcome, dead)
                    if not outcome.advance():
                        break


def _any_holds(state: vec[i64], literals: vec[i64]) -> bool:
    for literal in literals:
        if holds(state, literal):
            return True
    return False


def _is_refuted(nogood: vec[i64], cube: PartialState) -> bool:
    for literal in nogood:
        if not cube.refutes(literal):
            return False
    return True
