"""Carrying out a plan, one action at a time. This needs neither the problem nor the planner."""

from reprlib import repr as brief
from typing import Any

from regardless.errors import BadProblem, OffPlan
from regardless.plan.lookup import LOST, lookup_of
from regardless.plan.model import Plan


class Run:
    """Do `action`, pass what came of it to `observe`, and go on until `done`.

    An observation is the new state, or the percept under hidden state. For a PDDL plan it is the
    set of true atoms, such as {"(at a)"}; under hidden state, those that the action observes.

    step: the index of the present step in `plan.steps`, or None once the run is done.

    >>> import regardless as rg
    >>> run = rg.solve(rg.worlds.erratic_vacuum(), "strong").start()
    >>> run.action
    'Suck'
    >>> run.observe(7)
    >>> run.done
    True
    """

    def __init__(self, plan: Plan, *observation: Any) -> None:
        """Begin at the problem's start or, given an observation, at any state that is covered."""
        self.plan = plan
        self._lookup = lookup_of(plan)
        self.step: int | None = None
        self.action: Any = None
        if observation:
            self._go(self._lookup.follow(None, *observation), observation[0])
            return
        gotos = {branch.goto for branch in plan.entry}
        if len(gotos) != 1 and (not plan.entry or plan.entry[0].test):
            raise BadProblem("this plan's first step depends on the state: pass that to start()")
        self._go(plan.entry[0].goto, None)

    @property
    def done(self) -> bool:
        """Whether the goal is reached. `action` is then None."""
        return self.step is None

    def observe(self, observation: Any = None) -> None:
        """Go on to the next step, or raise OffPlan and stay at this one.

        A fully observable PDDL plan that is knocked off course rejoins at the first step whose
        `when` holds, so it raises OffPlan only in a state that it does not cover.
        """
        if self.step is None:
            raise OffPlan("the run is done: there is no action whose result could be observed")
        self._go(self._lookup.follow(self.step, observation), observation)

    def _go(self, step: int | None, seen: Any) -> None:
        if step == LOST:
            when = "at the start" if self.step is None else f"after {self.action}"
            shown = sorted(map(str, seen or ())) if self.plan.tests == "literals" else seen
            raise OffPlan(f"the plan does not cover what was observed {when}: {brief(shown)}")
        self.step = step
        self.action = None if step is None else self.plan.steps[step].action

    def __repr__(self) -> str:
        return "<Run: done>" if self.done else f"<Run: step {self.step}, do {self.action}>"
