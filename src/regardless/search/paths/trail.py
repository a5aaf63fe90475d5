"""What the path searches share: single outcomes, parent links, and the way back to actions.

A search records states only. The few actions on the final path are found again afterwards, which
saves storing one for every state.
"""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from regardless.core.checked_callbacks import brief
from regardless.core.stack import Stack
from regardless.errors import BadProblem
from regardless.search.policy import Policy
from regardless.search.space import Space

UNREACHED: Final = -2
ROOT: Final = -1
INFINITY: Final = float("inf")


def expand(space: Space, state: i64) -> None:
    """Expand a state, so that choice number i has the one edge number i."""
    space.expand(state)
    if space.edge_count != space.choice_count:
        require_single_outcomes(space, state)


def require_single_outcomes(space: Space, state: i64) -> None:
    for choice in range(space.choice_count):
        first = i64(space.first_edge[choice])
        target, cost = space.targets[first], space.costs[first]
        for edge in range(first, i64(space.first_edge[choice + 1])):
            if space.targets[edge] != target:
                raise BadProblem(
                    f"a path search needs one outcome for each action, but "
                    f"{brief(space.choice_value(choice))} has several in the state "
                    f"{brief(space.state_value(state))}: use solve, which plans for them all"
                )
            cost = max(cost, space.costs[edge])
        space.targets[choice] = target
        space.costs[choice] = cost


@final
class Trail:
    """For each state reached, the state that it was reached from, and at what total cost."""

    def __init__(self) -> None:
        self.parent = vec[i32]()
        self.cost = vec[float]()

    def cover(self, size: i64) -> None:
        if len(self.parent) < size:
            more = size - len(self.parent) + size // 4
            self.parent = extend(self.parent, vec[i32]([UNREACHED] * more))
            self.cost = extend(self.cost, vec[float]([INFINITY] * more))

    def link(self, state: i64, parent: i64, cost: float) -> None:
        self.parent[state] = i32(parent)
        self.cost[state] = cost

    def path_to(self, state: i64) -> Stack:
        backwards = Stack()
        while state != ROOT:
            backwards.push(state)
            state = i64(self.parent[state])
        path = Stack()
        while backwards.size > 0:
            path.push(backwards.pop())
        return path


def policy_along(space: Space, path: Stack) -> Policy:
    """The cheapest action for each step of a path. This is no part of the search's counts."""
    budget = space.budget
    counts = (budget.generated, budget.expanded, budget.reached, budget.most_states)
    space.on_expand = None
    budget.most_states = 1 << 62
    policy = Policy()
    for index in range(path.size - 1):
        state, target = path.at(path.size - 2 - index), path.at(path.size - 1 - index)
        mark = space.mark()
        expand(space, state)
        best: i64 = -1
        for choice in range(space.choice_count):
            if i64(space.targets[choice]) == target and (
                best < 0 or space.costs[choice] < space.costs[best]
            ):
                best = choice
        if best < 0:
            raise BadProblem(
                f"no action leads from {brief(space.state_value(state))} to "
                f"{brief(space.state_value(target))}, as the search was told: callbacks must "
                "answer the same each time, and predecessors, or reversible=True, must agree with "
                "the moves forward"
            )
        policy.add(state, space.action(best))
        space.release(mark)
    budget.generated, budget.expanded, budget.reached, budget.most_states = counts
    return policy
