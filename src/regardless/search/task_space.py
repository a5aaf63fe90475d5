"""A ground PDDL task as a Space."""

from mypy_extensions import i64

from regardless.search.space import Space
from regardless.task.bits import has
from regardless.task.outcomes import (
    Outcome,
)
from regardless.task.successors import Dynamics


class TaskSpace(Space):
    """`unfair` says for each action schema whether it is."""

    def __init__(self, dynamics: Dynamics, unfair: list[bool]) -> None:
        super().__init__(dynamics.budget)
        self.dynamics = dynamics
        self.unfair_schemas = unfair
        self.outcome = Outcome(dynamics)
        self.start = dynamics.start

    def size(self) -> i64:
        return self.dynamics.states.size()

    def is_goal(self, state: i64) -> bool:
        return self.dynamics.is_goal(state)

    def applicable(self, state: i64) -> list[int]:
        return sorted(self.dynamics.applicable(self.dynamics.state(state)))

    def allows(self, state: i64, action: i64) -> bool:
        """False for an action that a search is to pass over."""
        return True

    def successor(self) -> i64:
        """The state for the outcome that the cursor is at."""
        return self.outcome.successor()

    def generate(self, state: i64) -> None:
        dynamics = self.dynamics
        budget = self.budget
        expanded, generated = budget.expanded, budget.generated
        before = dynamics.state(state)
        for action in self.applicable(state):
            if self.allows(state, action):
                self.outcome.first_telling(before, action)
                while True:
                    self.add_outcome(self.successor(), self.outcome.cost(), self.outcome.chance())
                    if not self.outcome.advance():
                        break
                self.end_choice(action, self.unfair_schemas[dynamics.task.actions[action].schema])
        budget.spend(150 * self.edge_count)
        # `expand` does the counting.
        budget.expanded, budget.generated = expanded, generated

    def release(self, mark: i64) -> None:
        self.dynamics.states.truncate(mark)

    def state_value(self, state: i64) -> object:
        """The true atoms, among those that change and that matter to the goal."""
        task = self.dynamics.task
        words = self.dynamics.state(state)
        return frozenset([task.atom_name(a) for a in range(task.basic_count) if has(words, a)])

    def action_value(self, action: i64) -> object:
        return self.dynamics.task.action_name(action)
