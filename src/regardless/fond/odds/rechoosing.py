"""Raises the chance of a best-effort plan, by policy iteration among the states that it covers.

Weak plans are chosen one at a time, each as if it ran once. A step in a loop that runs a hundred
times may so take a risk that another action avoids. Here any action is open that keeps runs among
the plan's steps, so that every state met has a way on, and the search stays small.
"""

from math import inf
from typing import Final, final

from mypy_extensions import i64

from regardless.core.strategy import Status
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import STOP, Step
from regardless.fond.dead_ends.lost_causes import LostCauses
from regardless.search.mdp.envelope import EnvelopeSearch
from regardless.search.policy import Policy
from regardless.search.task_space import TaskSpace
from regardless.task.bits import all_hold
from regardless.task.match_index import CubeIndex
from regardless.task.outcomes import Outcome

DEPARTING_PART: Final = 8
"""Each departure opens states that must all be closed, and the first few gain most."""


@final
class CoveredSpace(TaskSpace):
    """The states of a finished controller. Unless it `may_depart`, with that one's actions only."""

    def __init__(self, controller: Controller) -> None:
        dynamics = controller.dynamics
        super().__init__(dynamics, [False] * len(dynamics.task.schemas))
        self.may_depart = True
        self.steps = controller.tighten()
        self.causes = LostCauses(controller.steps)
        self._index = CubeIndex(len(dynamics.task.atoms), dynamics.budget)
        for step in self.steps:
            self._index.add(step.when.literals)
        self._probe = Outcome(dynamics)
        self._state: i64 = -1
        self._action: i64 = STOP

    def step_for(self, state: i64) -> Step | None:
        count = self._index.match(self.dynamics.state(state))
        return self.steps[min(self._index.matches[:count])] if count else None

    def estimate(self, state: i64) -> float:
        step = self.step_for(state)
        return inf if step is None or step.lost_cause is not None else 0.0

    def allows(self, state: i64, action: i64) -> bool:
        if state != self._state:
            step = self.step_for(state)
            self._state, self._action = state, STOP if step is None else step.action
        if action == self._action or not self.may_depart:
            return action == self._action
        probe = self._probe
        probe.first_telling(self.dynamics.state(state), action)
        while True:
            after = probe.result()
            if not all_hold(after, self.dynamics.task.goal) and self._index.match(after) == 0:
                return False
            if not probe.advance():
                return True

    def gives_up_rightly(self, policy: Policy) -> bool:
        """Whether each state where the policy ends short of the goal is known to be lost."""
        acting = {int(state) for state in policy.states}
        for place in range(len(policy.states)):
            for state in self._probe.successors(
                i64(policy.states[place]), i64(policy.actions[place])
            ):
                if state not in acting and not self.is_goal(state):
                    if not self.causes.is_lost(state):
                        return False
        return True


def rechosen(controller: Controller, to_beat: float, work: i64) -> Policy | None:
    """It departs from the plan at first, and then keeps to it, so that the policy closes."""
    space = CoveredSpace(controller)
    search = EnvelopeSearch(space, risks=True, guided=True)
    search.advance(work // DEPARTING_PART)
    space.may_depart = False
    if search.advance(work) is not Status.SOLVED or search.solution().chance(space.start) < to_beat:
        return None
    policy = search.solution().policy()
    return policy if policy is not None and space.gives_up_rightly(policy) else None
