"""A fully observable PDDL task, as a game. States and actions are those of the ground task.

Every run that is shown is first replayed on the verifier's own reading of the syntax.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property
from math import inf
from typing import Any

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.explanation.blockers import blocked_goal
from regardless.explanation.games.facts import clashing_goals, clashing_needs, never, ruinous_facts
from regardless.explanation.games.game import Game, Move, Path
from regardless.explanation.model import Explanation, listing
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.decision import find_plan
from regardless.grounding.grounder import ground
from regardless.heuristics.ff import UNREACHED, FFHeuristic
from regardless.heuristics.h2 import Mutexes
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.model.syntax import Model
from regardless.objective import ANY_PLAN, Objective
from regardless.plan.model import Plan
from regardless.search.task_space import TaskSpace
from regardless.task.bits import assign
from regardless.task.ground_task import Task
from regardless.task.successors import Dynamics
from regardless.transforms.restart import started_from
from regardless.verifier.check import verify_plan
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.layout import atoms_in
from regardless.verifier.semantics.world import START, State, World


class TaskGame(Game):
    def __init__(self, model: Model, task: Task, objective: Objective, budget: Budget) -> None:
        super().__init__(budget)
        self.model = model
        self.task = task
        self.dynamics = Dynamics(task, budget)
        self.start = self.dynamics.start
        self.unfair = [objective.distrusts(name) for name in task.schemas]
        self.fair = [False] * len(task.schemas)
        self.space = TaskSpace(self.dynamics, self.fair)
        self._wins: dict[tuple[int, bool], bool] = {}

    @cached_property
    def relaxation(self) -> FFHeuristic:
        return self._optimistic_relaxation()

    def _optimistic_relaxation(self) -> FFHeuristic:
        """The planner's own leaves out luck that no plan may count on. A lucky run may."""
        return FFHeuristic(self.dynamics, RelaxedTask(self.dynamics))

    @cached_property
    def mutexes(self) -> Mutexes:
        return Mutexes(self.dynamics, self.relaxation.graph)

    @cached_property
    def world(self) -> World:
        return World(Instance(self.model, self.budget))

    def is_goal(self, state: int) -> bool:
        return self.dynamics.is_goal(state)

    def choices(self, state: int) -> list[tuple[Any, list[Any]]]:
        space = self.space
        space.expand(state)
        edges, targets = space.first_edge, space.targets
        return [
            (space.action(n), list(dict.fromkeys(targets[edges[n] : edges[n + 1]])))
            for n in range(space.choice_count)
        ]

    def estimate(self, state: int) -> tuple[float, Collection[Any]]:
        self.budget.spend(1000)
        length = self.relaxation.estimate(self.dynamics.state(state), self.task.goal)
        return (
            (inf, ()) if length == UNREACHED else (float(length), set(self.relaxation.relaxed_plan))
        )

    def wins(self, state: int, as_asked: bool) -> bool:
        if (state, as_asked) not in self._wins:
            self._wins[state, as_asked] = self._solve(state, as_asked) is not None
        return self._wins[state, as_asked]

    def _solve(self, state: int, as_asked: bool) -> Plan | None:
        self.budget.spend(10_000)
        unfair = self.unfair if as_asked else self.fair
        return find_plan(DeadEnds(self.dynamics.starting_at(state), unfair))

    def trusted(self) -> tuple[Any, ...] | None:
        plan = self._solve(self.start, as_asked=False)
        if plan is None:
            return None
        plan.guarantee = "strong-cyclic"
        return verify_plan(self.model, plan, self.budget, figures_work=0).trusted

    def is_unfair(self, action: int) -> bool:
        return self.unfair[self.task.actions[action].schema]

    def name(self, action: int) -> str:
        return self.task.action_name(action)

    def needed(self, actions: list[Any]) -> list[Any]:
        if self._is_lost_without(actions):
            return [self.name(action) for action in actions]
        schemas = dict.fromkeys(self.task.actions[action].schema for action in actions)
        self.budget.spend(20 * len(self.task.actions))
        alike = [n for n, action in enumerate(self.task.actions) if action.schema in schemas]
        names = [f"({self.task.schemas[schema]} ...)" for schema in schemas]
        return super().needed(actions) or (names if self._is_lost_without(alike) else [])

    def _is_lost_without(self, actions: list[int]) -> bool:
        relaxation = self._optimistic_relaxation()
        for action in actions:
            relaxation.graph.require(action, vec[i64]())
        return not relaxation.explore(self.dynamics.state(self.start), self.task.goal)

    def results(self, path: Path) -> list[str]:
        states = self._replay(path)
        return list(map(self.world.changes_text, states, states[1:]))

    def _replay(self, path: Path) -> list[State]:
        world, task, states = self.world, self.task, [START]
        tracked = {task.atom_name(atom) for atom in range(task.basic_count)}
        for move in path:
            self.budget.spend(2000 + 20 * len(self._threshold_names))
            action, before = world.instance.action(self.name(move.action)), states[-1]
            assert world.holds(action.precondition, before)
            changes, was = self._changed(move), self._thresholds(before, world)
            for after in world.outcomes(action, before):
                names = {world.instance.names[atom] for atom in before ^ after} & tracked
                if names | (was ^ self._thresholds(after, world)) == changes:
                    states.append(after)
                    break
        assert len(states) == len(path) + 1
        return states

    def _changed(self, move: Move) -> set[str]:
        """The names of the basic atoms whose value the move changes."""
        before, after = self.dynamics.state(move.before), self.dynamics.state(move.after)
        differs = int.from_bytes(before, "little") ^ int.from_bytes(after, "little")
        return {self.task.atom_name(a) for a in atoms_in(differs) if a < self.task.basic_count}

    @cached_property
    def _threshold_names(self) -> list[str]:
        return [self.task.atom_name(atom) for ladder in self.task.ladders() for atom in ladder]

    def _thresholds(self, state: State, world: World) -> set[str]:
        """Those of the task that hold in the verifier's state."""
        names = self._threshold_names
        return {n for n in names if world.holds(world.instance.conjunction((n,)), state)}

    def unreachable(self) -> Iterator[Explanation]:
        yield Explanation(
            "unreachable goal", "No run reaches the goal, however its actions turn out."
        )
        if self.estimate(self.start)[0] == inf:
            blocked = blocked_goal(self.model, self.budget)
            if blocked is not None:
                yield blocked
                return
        if facts := clashing_goals(self):
            summary = f"The goal needs {never(self.task, facts)}, however actions turn out."
            names = tuple(map(self.task.literal_name, facts))
            yield (draft := Explanation("unreachable goal", summary, facts=names))
            yield draft._replace(details=tuple(clashing_needs(self, facts)))

    def has_clash(self) -> bool:
        return self.clash(list(self.task.goal))

    def clash(self, literals: list[int]) -> bool:
        """Whether one of the literals, or a pair of them, is in no reachable state."""
        self.budget.spend(20 * len(literals))
        cube = vec[i64](literals)
        return not self.mutexes.allows_all(self.mutexes.compatible_with(cube), cube)

    def ruin(self, path: Path) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        *_, before, after = self._replay(path)
        # The facts must hold for states that only pointless actions reach, so none is pruned.
        unpruned = copy(self.model)
        unpruned.partial = True
        whole = TaskGame(self.model, ground(unpruned, self.budget), ANY_PLAN, self.budget)
        facts: tuple[str, ...] = ()
        with suppress(BadProblem):  # too many outcomes, now that all of them count
            facts = ruinous_facts(whole, *(whole.number(self.world, s) for s in (before, after)))
        line = f"The goal is out of reach whenever {listing(list(facts), most=8)}."
        lines = (line,) if facts else ()
        yield facts, lines
        blocked = blocked_goal(started_from(self.model, self.world, [after]).model, self.budget, "")
        if blocked is not None:
            yield facts, (*lines, "From there t" + blocked.summary[1:], *blocked.details)

    def number(self, world: World, state: State) -> int:
        atoms = world.true_atoms(state) | self._thresholds(state, world)
        words = self.dynamics.state(self.start)[:]
        for atom in range(self.task.basic_count):
            assign(words, 2 * atom + (self.task.atom_name(atom) not in atoms))
        self.dynamics.derived.derive(words)
        return self.dynamics.store(words)
