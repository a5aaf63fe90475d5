"""Beliefs as a Space, for the explicit solvers: cheapest plans, and loops that need memory."""

from contextlib import suppress
from math import inf
from typing import final

from mypy_extensions import i64

from regardless.core.budget import Allowance
from regardless.core.graphs import post_order
from regardless.errors import BadProblem, GaveUp
from regardless.pond.beliefs.store import Belief
from regardless.pond.heuristic.evaluator import Evaluator
from regardless.pond.search.regions import PlanNode
from regardless.pond.task import FlatAction
from regardless.pond.tuning import OPTIMAL_WORK
from regardless.search.andor.ao_star import Search as AoStar
from regardless.search.andor.hidden_state import solve_hidden
from regardless.search.space import Space
from regardless.task.literals import negated


def cheapest(evaluator: Evaluator) -> PlanNode | None:
    """The first node of a strong plan with the least worst-case cost."""
    space = BeliefSpace(evaluator, is_priced=True)
    policy = AoStar(space, cyclic=False, optimal=True, guided=True).run()
    if policy is None:
        return None
    nodes: dict[Belief, PlanNode] = {}
    for index in range(len(policy.states)):
        node = space.node(int(policy.states[index]), int(policy.actions[index]))
        node.targets = [nodes.get(each.belief) or space.end() for each in node.outcomes]
        nodes[node.belief] = node
    return nodes.get(evaluator.beliefs.start) or space.end()


def improved(first: PlanNode, evaluator: Evaluator, *, on_average: bool) -> PlanNode:
    """The plan with the least worst case, if a little work finds it and it beats this one."""
    has_loop = _price(first, on_average=False) == inf
    with Allowance(evaluator.beliefs.budget, OPTIMAL_WORK), suppress(BadProblem, GaveUp):
        best = None if has_loop else cheapest(evaluator)
        if best is not None and is_cheaper(best, first, on_average=on_average):
            return best
    return first


def is_cheaper(new: PlanNode, old: PlanNode, *, on_average: bool) -> bool:
    """Plans with loops are not priced, and the new one is then taken on trust."""
    price = _price(old, on_average=on_average)
    return price == inf or _price(new, on_average=on_average) < price


def _price(first: PlanNode, *, on_average: bool) -> float:
    """A plan's worst cost, or its mean with all states as likely. With loops it is infinite."""
    prices: dict[PlanNode | None, float] = {}
    for node in post_order([first], PlanNode.successors):
        later = [prices.get(target, inf) for target in node.targets]
        rest = max(later, default=0.0)
        if on_average and 0.0 < rest < inf:
            bits = [outcome.belief.bits() for outcome in node.outcomes]
            sizes = [2.0 ** (each - max(bits)) for each in bits]
            rest = sum([size * price for size, price in zip(sizes, later, strict=True)]) / sum(
                sizes
            )
        prices[node] = rest + (0.0 if node.action is None else node.action.cost)
    return prices[first]


def exhaustive(evaluator: Evaluator) -> PlanNode | None:
    """The first node of a strong-cyclic plan, found by listing every belief and its states."""
    space = BeliefSpace(evaluator, is_priced=False)
    controller = solve_hidden(space, space.width, space.follow)
    if controller is None:
        return None
    nodes = [space.node(*each) for each in zip(controller.beliefs, controller.actions, strict=True)]
    for node, successors in zip(nodes, controller.successors, strict=True):
        places = dict(successors)
        targets = [places[each.belief.number] for each in node.outcomes]
        node.targets = [space.end() if place < 0 else nodes[place] for place in targets]
    return nodes[0] if nodes else space.end()


@final
class BeliefSpace(Space):
    """Its states are the numbers of beliefs. `width` and `follow` tell of the states in them."""

    def __init__(self, evaluator: Evaluator, *, is_priced: bool) -> None:
        super().__init__(evaluator.beliefs.budget)
        self.evaluator = evaluator
        self.beliefs = beliefs = evaluator.beliefs
        self.start = beliefs.start.number
        self.is_priced = is_priced
        costs = [
            sum(each.cost for each in action.effects if each.is_sure) for action in beliefs.actions
        ]
        # Layers are a lower bound unless an axiom, or an action that costs less, takes up one.
        relaxed = evaluator.graph.relaxed
        is_bound = not relaxed.has_rules and min(costs, default=0.0) >= relaxed.layer_cost
        is_bound = is_bound and costs == [action.cost for action in beliefs.actions]
        self._layer_cost = relaxed.layer_cost if is_bound else 0.0
        self._members: dict[int, dict[Belief, int]] = {}
        self._listed: dict[int, list[Belief]] = {}

    def size(self) -> i64:
        return len(self.beliefs.all)

    def is_goal(self, state: i64) -> bool:
        return self.beliefs.all[state].knows_all(self.beliefs.goal)

    def estimate(self, state: i64) -> float:
        if not self.evaluator.explore_optimistically(self.beliefs.all[state], self.beliefs.goal):
            return inf
        return self._layer_cost * float(self.evaluator.graph.layer)

    def generate(self, state: i64) -> None:
        belief = self.beliefs.all[state]
        for number, action in enumerate(self.beliefs.actions):
            if belief.knows_all(action.precondition):
                cost = self._cost(belief, action) if self.is_priced else 1.0
                for outcome in self.beliefs.outcomes(belief, action):
                    self.add_outcome(outcome.belief.number, cost)
                self.end_choice(number, action.is_unfair)

    def node(self, state: int, number: int) -> PlanNode:
        belief, action = self.beliefs.all[state], self.beliefs.actions[number]
        return PlanNode(
            belief, action, self.beliefs.outcomes(belief, action), self.beliefs.diagrams.true
        )

    def end(self) -> PlanNode:
        return PlanNode(self.beliefs.start, None, [], self.beliefs.diagrams.true)

    def width(self, state: int) -> int:
        return len(self._states(state))

    def follow(self, state: int, number: int, member: int) -> list[int]:
        beliefs, action = self.beliefs, self.beliefs.actions[number]
        after = beliefs.after(self._states(state)[member], action)
        flat: list[int] = []
        for single in self._states(after.number):
            for outcome in beliefs.outcomes(beliefs.all[state], action):
                if all(single.knows(literal) for literal in outcome.seen):
                    number = int(outcome.belief.number)
                    self._states(number)
                    flat += [number, self._members[number][single]]
        return flat

    def _states(self, state: int) -> list[Belief]:
        if state not in self._listed:
            beliefs, belief = self.beliefs, self.beliefs.all[state]
            found: list[Belief] = []
            left = beliefs.states(belief)
            while left != beliefs.diagrams.false:
                found.append(beliefs.single(belief, left))
                left = left & ~beliefs.states(found[-1])
            self._listed[state] = found
            self._members[state] = {single: place for place, single in enumerate(found)}
        return self._listed[state]

    def _cost(self, belief: Belief, action: FlatAction) -> float:
        cost = 0.0
        for effect in action.effects:
            if effect.cost and not any(
                belief.knows(negated(literal)) for literal in effect.condition
            ):
                if effect.picks or not all(belief.knows(x) for x in effect.condition):
                    name = self.beliefs.problem.task.action_name(action.number)
                    raise BadProblem(
                        f"an optimal plan needs costs that the agent knows, but the cost of {name}"
                        " depends on something hidden"
                    )
                cost += effect.cost
        return cost
