"""Plans with loops that do not count on luck: each goal in turn, as a Markov decision process.

The states are beliefs, and an observation is as likely as its share of the belief's states. Only
the nearest and the smallest beliefs are explored, since a good plan keeps its doubts few. The best
policy among those may trust an observation that some true state never gives. That choice is then
barred, and the process is solved again.
"""

from math import inf
from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.bdd.diagrams import Bdd
from regardless.core.graphs import post_order
from regardless.core.heap import Heap
from regardless.core.strategy import Status, Strategy
from regardless.pond.beliefs.factors import CERTAIN
from regardless.pond.beliefs.store import Belief, Part, Successor
from regardless.pond.heuristic.evaluator import Evaluator
from regardless.pond.heuristic.goal_agenda import agenda
from regardless.pond.heuristic.samples import Sample
from regardless.pond.search.regions import PlanNode, Regions
from regardless.pond.search.widening import widened
from regardless.pond.task import FlatAction
from regardless.pond.tuning import FIRST_BELIEFS, MOST_BARRED, SETTLED_GAIN
from regardless.search.andor.graph import Graph
from regardless.search.mdp.solution import Solution
from regardless.search.space import Space
from regardless.task.literals import atom_of


@final
class Stage(Space):
    """The way from one belief to any that knows `goal`. Unexplored beliefs have no actions."""

    def __init__(self, evaluator: Evaluator, entry: Belief, goal: vec[i64]) -> None:
        super().__init__(evaluator.beliefs.budget)
        self.evaluator = evaluator
        self.beliefs = evaluator.beliefs
        self.goal = goal
        self.all: list[Belief] = []
        self.options: dict[int, dict[FlatAction, list[Successor]]] = {}
        self.due = FIRST_BELIEFS  # how many are to be explored before it is solved
        self._numbers: dict[Belief, int] = {}
        self._nearest, self._smallest = Heap(), Heap()
        self._samples: dict[Part, Sample] = {}
        self._meet(entry, 0.0)

    def size(self) -> i64:
        return len(self.all)

    def is_goal(self, state: i64) -> bool:
        return self.all[state].knows_all(self.goal)

    def generate(self, state: i64) -> None:
        for action, outcomes in self.options.get(state, {}).items():
            most = max([outcome.belief.bits() for outcome in outcomes])
            for each in outcomes:
                share = 2.0 ** max(-40.0, each.belief.bits() - most)
                self.add_outcome(self._numbers[each.belief], action.cost, share)
            self.end_choice(action.number, unfair=False)
            self.budget.spend(300)

    def is_explored(self) -> bool:
        return self._nearest.size == 0

    def explore_more(self) -> None:
        for queue in (self._nearest, self._smallest):
            while queue.size:
                state = queue.pop()
                if state not in self.options:
                    self._open(state)
                    break

    def best(self) -> tuple[float, list[PlanNode]]:
        """The cost and the nodes of the best policy in which no state is trapped, if there is one.
        The entry comes first. Outcomes that know the goal have no target."""
        for _ in range(MOST_BARRED):
            graph = Graph(self, loops=True, guided=False)
            graph.explore()
            solution = Solution(graph, hopeful=False, earlier=None)
            policy = solution.policy() if solution.has_hope(self.start) else None
            if policy is None:
                break
            nodes: dict[Belief, PlanNode] = {}
            for index in range(len(policy.states)):
                state, action = (
                    int(policy.states[index]),
                    self.beliefs.actions[policy.actions[index]],
                )
                belief, true = self.all[state], self.beliefs.diagrams.true
                nodes[belief] = PlanNode(belief, action, self.options[state][action], true)
            for node in nodes.values():
                node.targets = [nodes.get(outcome.belief) for outcome in node.outcomes]
            trap = _trap(Regions(self.beliefs), list(nodes.values()))
            if trap is None or trap.action is None:
                first = nodes.pop(self.all[self.start])
                return solution.costs.value[self.start], [first, *nodes.values()]
            del self.options[self._numbers[trap.belief]][trap.action]
        return inf, []

    def _meet(self, belief: Belief, estimate: float) -> None:
        if belief not in self._numbers:
            self._numbers[belief] = number = len(self.all)
            self.all.append(belief)
            if not belief.knows_all(self.goal):
                self._nearest.push(0.0, number)
                self._smallest.push(1000.0 * belief.bits() + estimate, number)

    def _open(self, state: int) -> None:
        belief, beliefs = self.all[state], self.beliefs
        self.options[state] = options = dict[FlatAction, list[Successor]]()
        evaluation = self.evaluator.evaluate(belief, belief, self.goal, self._samples)
        if evaluation is None:
            return
        planned = {beliefs.actions[number] for number in evaluation.relaxed_plan}
        factors = {factor for action in planned for factor in self._factors(action)} - {CERTAIN}
        applicable = beliefs.applicable(belief)
        # The heuristic knows what to do to the plain facts, but not how to narrow a doubt.
        free = [action for action in applicable if factors.issuperset(self._factors(action))]
        others = [action for action in applicable if action in planned and action not in free]
        for action in free + self._best_of_each_kind(belief, others):
            options[action] = beliefs.outcomes(belief, action)
            for outcome in options[action]:
                self._meet(outcome.belief, float(evaluation.estimate))

    def _best_of_each_kind(self, belief: Belief, actions: list[FlatAction]) -> list[FlatAction]:
        """Each of the others would open a copy of the whole process."""
        kinds: dict[int, list[FlatAction]] = {}
        for action in actions:
            schema = self.beliefs.problem.task.actions[action.number].schema
            kinds.setdefault(schema, []).append(action)

        def estimate(action: FlatAction) -> float:
            return self.evaluator.optimistic_estimate(self.beliefs.after(belief, action), self.goal)

        return [min(kind, key=estimate) if len(kind) > 1 else kind[0] for kind in kinds.values()]

    def _factors(self, action: FlatAction) -> list[int]:
        """Those that it changes or shows."""
        self.budget.spend(30 + 10 * len(action.effects))
        atoms = [atom_of(x) for effect in action.effects for x in effect.literals]
        return [int(self.beliefs.factors.factor_of[atom]) for atom in atoms + action.observes]


def _trap(regions: Regions, nodes: list[PlanNode]) -> PlanNode | None:
    """A node on a loop that some state never leaves: the first of those that such runs end in."""
    beliefs, true = regions.beliefs, regions.diagrams.true
    end = PlanNode(beliefs.start, None, [], true)
    for node in nodes:
        node.targets = [target or end for target in node.targets]
    finishing = regions.finishing(nodes[::-1], [true] * len(nodes), own=True)
    trapped = {node: ~finishing[node] & beliefs.states(node.belief) for node in nodes}
    onward: dict[PlanNode, list[PlanNode]] = {}
    for node, states in trapped.items():
        if states != regions.diagrams.false:
            onward[node] = [
                to for to in node.successors() if _leads(regions, node, states, to, trapped)
            ]
    beliefs.budget.spend(50 * len(onward) ** 2)
    return min(onward, key=lambda node: len(post_order([node], lambda x: onward[x])), default=None)


def _leads(
    regions: Regions, node: PlanNode, states: Bdd, to: PlanNode, trapped: dict[PlanNode, Bdd]
) -> bool:
    false = regions.diagrams.false
    sets = [trapped.get(to, false) if each is to else false for each in node.targets]
    return regions.before(node, sets, every=False, own=True) & states != false


@final
class OddsSearch(Strategy):
    """If SOLVED, the plan starts at `first`. All actions must be fair. It proves nothing."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.beliefs = beliefs = evaluator.beliefs
        self.agenda = vec[i64](agenda(evaluator))
        self.first: PlanNode | None = None
        self._reached: i64 = 0  # the most goals of the agenda that a stage has aimed at
        self._entries: dict[Belief, PlanNode] = {}
        # A node to lead on from one of its outcomes, the next last.
        self._root = PlanNode(
            beliefs.start, None, [Successor([], beliefs.start)], beliefs.diagrams.true
        )
        self._open: list[tuple[PlanNode, int]] = [(self._root, 0)]
        self._stage: Stage | None = None
        self._cost = inf
        self._nodes: list[PlanNode] = []

    def advance(self, work: i64) -> Status:
        budget = self.beliefs.budget
        end = budget.work + work
        while self._open and budget.work < end:
            if self._stage is None:
                self._begin()
            elif not self._work_on(self._stage):
                return Status.FAILED
        if self._open:
            return Status.UNDECIDED
        self.first = self._root.targets[0]
        return Status.SOLVED

    def finish(self, work_per_goal: i64) -> PlanNode | None:
        """The plan, unless some goal takes too long."""
        budget = self.beliefs.budget
        began, before = budget.work, self._reached
        while (left := began + work_per_goal * (1 + self._reached - before) - budget.work) > 0:
            if self.advance(left) is not Status.UNDECIDED:
                break
        return self.first

    def _begin(self) -> None:
        beliefs, (node, place) = self.beliefs, self._open[-1]
        belief, met = node.outcomes[place].belief, 0
        while met < len(self.agenda) and belief.knows(self.agenda[met]):
            met += 1
        if belief.knows_all(beliefs.goal):
            self._entries[belief] = PlanNode(belief, None, [], beliefs.diagrams.true)
        else:
            belief = widened(beliefs, belief, self.agenda[:met])
        if belief in self._entries:
            node.targets[place] = self._entries[belief]
            self._open.pop()
        else:
            self._stage = Stage(self.evaluator, belief, self.agenda[: met + 1])
            self._cost, self._nodes = inf, []
            self._reached = max(self._reached, met + 1)

    def _work_on(self, stage: Stage) -> bool:
        """Solve it each time that it has doubled, until that gains little. False if it fails."""
        if not stage.is_explored() and len(stage.options) < stage.due:
            stage.explore_more()
            return True
        stage.due = 2 * len(stage.options)
        before, (cost, nodes) = self._cost, stage.best()
        if cost < before:
            self._cost, self._nodes = cost, nodes
        nodes = self._nodes
        if nodes and (stage.is_explored() or self._cost > SETTLED_GAIN * before):
            self._entries[nodes[0].belief], self._stage = nodes[0], None
            for node in nodes:
                ends = [place for place, to in enumerate(node.targets) if to and not to.action]
                self._open.extend([(node, place) for place in ends])
        return bool(nodes) or not stage.is_explored()
