"""The possible worlds of a partially observable PDDL task."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Any

from regardless.core.budget import Budget
from regardless.core.subsets import fewest
from regardless.engines.decide import decide
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.blockers import blocked_goal
from regardless.explanation.causes import causes
from regardless.explanation.games.game import Game
from regardless.explanation.games.task_game import TaskGame
from regardless.explanation.hidden_state.fewest_worlds import Worlds, hidden_causes
from regardless.explanation.model import Explanation
from regardless.grounding.grounder import ground
from regardless.model.syntax import Atom, Model, Not
from regardless.objective import ANY_PLAN, Objective
from regardless.plan.model import Plan
from regardless.transforms.restart import started_from
from regardless.verifier.check import verify_plan
from regardless.verifier.semantics.formulas import atom_name
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.layout import Layout
from regardless.verifier.semantics.starts import Starts
from regardless.verifier.semantics.terms import GroundAction
from regardless.verifier.semantics.world import START, State, World

MOST_STARTS = 256
MOST_ROUNDS = 4


def hidden_task_causes(
    model: Model, objective: Objective, budget: Budget, is_brief: bool
) -> Iterator[Explanation]:
    blocked = blocked_goal(model, budget)
    if blocked is not None:
        yield blocked
    else:
        worlds = TaskWorlds(model, objective, budget)
        yield from hidden_causes(worlds, objective.forbids_retries, is_brief)


def seen_start_causes(
    model: Model, objective: Objective, budget: Budget, is_brief: bool
) -> Iterator[Explanation]:
    """For an agent that sees everything, the start included: the first start that has no plan."""
    worlds = TaskWorlds(model, ANY_PLAN, budget)
    starts = Starts(worlds.instance)
    for start in map(starts.nth, range(starts.count())):
        game = worlds.game(start, objective)
        if not game.wins(game.start, as_asked=True):
            prefix = f"It may start with {worlds.describe([start])[0]}. "
            for draft in causes(game, objective.forbids_retries, is_brief):
                yield draft._replace(summary=prefix + draft.summary)
            return


class TaskWorlds(Worlds):
    def __init__(self, model: Model, objective: Objective, budget: Budget) -> None:
        self.model = model
        self.objective = objective
        self.budget = budget
        self.instance = Instance(model, budget)
        self.world = World(self.instance)

    def _variant(self, worlds: list[State] | None) -> Model:
        return self.model if worlds is None else started_from(self.model, self.world, worlds).model

    def _solve(self, model: Model) -> Plan | None:
        self.budget.spend(100_000)
        return decide(PddlRequest(model, ANY_PLAN, self.budget))

    def solve(self, worlds: list[State] | None) -> Plan | None:
        return self._solve(self._variant(worlds))

    def verify(self, worlds: list[State] | None, plan: Plan, as_asked: bool) -> None:
        plan = copy(plan)
        objective = self.objective if as_asked else ANY_PLAN
        plan.guarantee, plan.unfair = objective.guarantee, objective.unfair.listed
        verify_plan(self._variant(worlds), plan, self.budget, figures_work=0)

    def fewest_starts(self) -> list[State]:
        model = self.model
        for _ in range(MOST_ROUNDS):
            instance = Instance(model, self.budget)
            starts = Starts(instance)
            count = starts.count()
            if count <= MOST_STARTS:
                names = [{instance.names[a] for a in starts.nth(n)} for n in range(count)]
                literal = self.instance.literal
                few = self.fewest([frozenset(literal(a) >> 1 for a in sorted(s)) for s in names])
                return [self._plainest(few[0])] if len(few) == 1 else few
            model = self._narrowed(model, {instance.names[a] for a in starts.nth(count // 2)})
        return []

    def _plainest(self, start: State) -> State:
        """A start without a plan in which fewer atoms are true, so that its name is its fault."""
        groups = Layout(self.instance, []).groups

        def is_lost_start(true: list[int]) -> bool:
            state = frozenset(true)
            counts = (sum(self.world.holds(each, state) for each in group) for group in groups)
            return all(count == 1 for count in counts) and self.solve([state]) is None

        return frozenset(fewest(sorted(start), is_lost_start))

    def _narrowed(self, model: Model, example: set[str]) -> Model:
        """The task with as many atoms settled, as in this start, as still leave it no plan."""

        def freeing(free: list[Atom]) -> Model:
            variant, kept = copy(model), set(free)
            settled = [atom for atom in model.uncertain if atom not in kept]
            variant.constraints = model.constraints + [
                atom if atom_name(atom, {}) in example else Not(atom) for atom in settled
            ]
            return variant

        return freeing(fewest(model.uncertain, lambda free: not self._solve(freeing(free))))

    def game(self, world: State, objective: Objective = ANY_PLAN) -> Game:
        model = self._variant([world])
        model.partial = False
        return TaskGame(model, ground(model, self.budget), objective, self.budget)

    @cached_property
    def _actions(self) -> list[GroundAction]:
        task = ground(self.model, self.budget)
        return [self.instance.action(task.action_name(n)) for n in range(len(task.actions))]

    def moves(self, world: State) -> dict[Any, dict[Any, list[Any]]]:
        moves: dict[Any, dict[Any, list[Any]]] = {}
        self.budget.spend(30 * len(self._actions))
        for action in self._actions:
            if self.world.holds(action.precondition, world):
                for after in self.world.outcomes(action, world):
                    self.budget.spend(500)
                    seen = tuple(self.world.literal_of(atom, after) for atom in action.observes)
                    moves.setdefault(action.name, {}).setdefault(seen, []).append(after)
        return moves

    def describe(self, worlds: list[State]) -> list[str]:
        if len(worlds) == 1:
            true = self.world.changes(START, worlds[0])
            return [" ".join(true) or "no uncertain atom true" * bool(self.model.uncertain)]
        differing = sorted(frozenset.union(*worlds) - frozenset.intersection(*worlds))
        names = []
        for world in worlds:
            literals = sorted(self.world.literal_of(atom, world) for atom in differing)
            true = [literal for literal in literals if not literal.startswith("(not (")]
            names.append(" ".join(true or literals))
        return names
