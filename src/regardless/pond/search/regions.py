"""The nodes of a plan in the making, each with the states from which it is known to win.

That *region* is found by regression when all the node's branches are planned. It says only what
the rest of the plan relies on, so it is far larger than the belief that the node was made for, and
any later belief inside it shares the node.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.bdd.diagrams import Bdd
from regardless.pond.beliefs.factors import CERTAIN
from regardless.pond.beliefs.paths import Paths, some_state
from regardless.pond.beliefs.store import Belief, BeliefStore, Successor
from regardless.pond.task import FlatAction
from regardless.pond.tuning import REGION_NODES
from regardless.task.literals import atom_of, false_literal, is_negative, negated, true_literal


@final
class PlanNode:
    """An action, and a next node for each outcome. A node without an action ends the plan."""

    def __init__(
        self, belief: Belief, action: FlatAction | None, outcomes: list[Successor], states: Bdd
    ):
        self.belief = belief
        self.action = action
        self.outcomes = outcomes
        self.targets: list[PlanNode | None] = [None] * len(outcomes)
        self.is_closed = False
        # The region: values of certain atoms, and a set over the hidden ones. `implied` lists
        # literals that hold throughout the set, which makes most comparisons quick.
        self.literals: set[int] = set()
        self.states = states
        self.implied: set[int] = set()
        self.implied_list = vec[i64]()
        self.required = vec[i64]()
        self.depth: i64 = 0
        # While it is open: Tarjan's index and low-link among the open nodes.
        self.place: i64 = 0
        self.low: i64 = 0

    def successors(self) -> "list[PlanNode]":
        return [target for target in self.targets if target is not None]


@final
class Regions:
    """The closed nodes, indexed so that those which a belief can join are quickly found."""

    def __init__(self, beliefs: BeliefStore) -> None:
        self.beliefs = beliefs
        self.diagrams = beliefs.diagrams
        self.closed: list[PlanNode] = []
        self._watching: dict[int, list[PlanNode]] = {}
        self._always: list[PlanNode] = []
        self._verdicts: dict[Bdd, dict[Bdd, bool]] = {}
        self._examples: dict[Bdd, vec[bool]] = {}
        self._paths = Paths()

    def find(self, belief: Belief) -> PlanNode | None:
        """A closed node that wins from the belief: the nearest to the goal."""
        beliefs = self.beliefs
        if belief.knows_all(beliefs.goal):
            end = PlanNode(belief, None, [], self.diagrams.true)
            end.is_closed = True
            if beliefs.senses:
                end.states = self._require(end, belief, beliefs.problem.goal)
            return end
        found = [node for node in self._always if belief.knows_all(node.required)]
        for literal, nodes in self._watching.items():
            if belief.knows(literal):
                beliefs.budget.spend(5 * len(nodes))
                found.extend([node for node in nodes if belief.knows_all(node.required)])
        best: PlanNode | None = None
        for node in found:
            if (best is None or node.depth < best.depth) and self.covers(node.states, belief):
                best = node
        return best

    def covers(self, region: Bdd, belief: Belief) -> bool:
        states = self.beliefs.states(belief)
        verdicts = self._verdicts.get(states)
        if verdicts is None:
            self._verdicts[states] = verdicts = {}
            self._examples[states] = some_state(states)
        verdict = verdicts.get(region)
        if verdict is None:
            self.beliefs.budget.spend(200 + len(self.beliefs.factors.atoms))
            if verdict := self._paths.holds(region, self._examples[states]):
                self.diagrams.spend(100 + 10 * len(self.beliefs.factors.atoms))
                verdict = self.diagrams.within(states, region)
            verdicts[region] = verdict
        return verdict

    def close(self, nodes: list[PlanNode]) -> None:
        """Give regions to one node whose targets are closed, or to nodes that form loops."""
        if not self.beliefs.senses:
            for node in nodes:
                node.is_closed = True
            return
        if any(target is not None and not target.is_closed for s in nodes for target in s.targets):
            self._settle_loops(nodes)
        else:
            self._regress(nodes[0])
        for node in nodes:
            node.is_closed = True
            self._file(node)

    def before(self, node: PlanNode, sets: list[Bdd], *, every: bool, own: bool) -> Bdd:
        """The states from which some outcome of the node's action, or `every` one, is in the set
        for the branch that it takes. If `own`, only states of the node's belief matter."""
        beliefs, diagrams = self.beliefs, self.diagrams
        assert node.action is not None
        states = diagrams.false
        for place, outcome in enumerate(node.outcomes):
            tests = [beliefs.formula(outcome.belief, literal) for literal in outcome.seen]
            states = states | (diagrams.conjoin(tests) & sets[place])
        factored = beliefs.factored(node.action)
        for factor in factored.effects:
            transition = beliefs.transition(node.belief, factored, factor)
            is_large = own or transition.is_local or len(transition.pieces) > 1
            among = node.belief.parts[factor].states if is_large else diagrams.true
            states = (transition.must_reach if every else transition.may_reach)(states, among)
        diagrams.spend(500 + 10 * len(beliefs.factors.atoms))
        return states

    def finishing(
        self, nodes: list[PlanNode], bounds: list[Bdd], *, own: bool
    ) -> dict[PlanNode, Bdd]:
        """For open nodes, the states in bounds from which a run can reach a closed node."""
        true, false = self.diagrams.true, self.diagrams.false
        found = dict.fromkeys(nodes, false)
        used: dict[PlanNode, list[Bdd]] = {}
        changed = True
        while changed:
            changed = False
            for place in range(len(nodes) - 1, -1, -1):
                node = nodes[place]
                sets = [false if to is None else found.get(to, true) for to in node.targets]
                if sets != used.get(node) and node.action is not None:
                    used[node] = sets
                    found[node] = (
                        self.before(node, sets, every=node.action.is_unfair, own=own)
                        & bounds[place]
                    )
                    changed = True
        return found

    def _settle_loops(self, nodes: list[PlanNode]) -> None:
        """The largest regions that no run leaves, and from which each run can still finish."""
        changed = True
        while changed:
            changed = False
            for node in nodes[::-1]:
                states, count = node.states, len(node.literals)
                self._regress(node)
                changed = changed or states != node.states or count != len(node.literals)
            if not changed:
                finishing = self.finishing(nodes, [node.states for node in nodes], own=False)
                for node in nodes:
                    changed = changed or finishing[node] != node.states
                    node.states = finishing[node]

    def _regress(self, node: PlanNode) -> None:
        beliefs, belief, action = self.beliefs, node.belief, node.action
        assert action is not None
        targets = node.successors()
        node.depth = 1 + max([target.depth for target in targets])
        after = set().union(*[target.literals for target in targets])
        for outcome in node.outcomes:
            after.update(
                self._context(outcome.belief, [atom_of(literal) for literal in outcome.seen])
            )
        factored = beliefs.factored(action)
        node.literals |= after.difference(beliefs.fired(belief, factored))
        for effect in factored.certain:
            if any(x in after or negated(x) in after for x in effect.literals):
                node.literals.update(self._context(belief, [atom_of(x) for x in effect.condition]))
        implied = targets[0].implied.intersection(*[target.implied for target in targets[1:]])
        for factor, effects in factored.effects.items():
            implied -= {y for each in effects for x in each.literals for y in (x, negated(x))}
            if factored.context[factor]:
                node.literals.update(self._context(belief, factored.context[factor]))
        node.implied = implied
        states = self.before(node, [target.states for target in targets], every=True, own=False)
        states = states & self._require(node, belief, [int(x) for x in action.precondition])
        if states != targets[0].states and states.node_count() > REGION_NODES:
            states = states & beliefs.states(belief)
        node.states = node.states & states

    def _require(self, node: PlanNode, belief: Belief, literals: list[int]) -> Bdd:
        """Add what these literals ask of certain atoms to the node, and return the rest."""
        factors = self.beliefs.factors
        node.literals.update(self._context(belief, [atom_of(literal) for literal in literals]))
        hidden = [literal for literal in literals if factors.factor_of[atom_of(literal)] != CERTAIN]
        node.implied.update([literal for literal in hidden if factors.slots[atom_of(literal)] >= 0])
        return self.diagrams.conjoin([self.beliefs.formula(belief, literal) for literal in hidden])

    def _context(self, belief: Belief, atoms: list[int]) -> list[int]:
        """The belief's literals for the certain atoms that decide these."""
        factors = self.beliefs.factors
        sources = [source for atom in atoms for source in factors.cone(atom)]
        return [
            true_literal(atom) if belief.values[atom] else false_literal(atom)
            for atom in sources
            if factors.slots[atom] < 0
        ]

    def _file(self, node: PlanNode) -> None:
        """Index a node under one of its literals, one that few others are under."""
        literals = sorted(node.implied) + sorted(node.literals)
        node.required = vec[i64](literals)
        node.implied_list = node.required[: len(node.implied)]
        self.closed.append(node)
        self.beliefs.budget.spend(200 + 30 * len(literals))
        if not literals:
            self._always.append(node)
            return
        watching = self._watching
        _, _, literal = min(
            [(is_negative(x), len(watching.get(x, self._always)), x) for x in literals]
        )
        watching.setdefault(literal, []).append(node)
