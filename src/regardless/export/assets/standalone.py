"""A plan, and all that is needed to run it. Written by regardless; needs only Python 3.

    run = start()
    while not run.done:
        run.observe(robot.do(run.action))

What `observe` takes depends on OBSERVES, below:
    "atoms":    all the atoms that are now true, such as {"(at hall)", "(holding cup)"}
    "sensors":  those of the atoms that the action observes that are true
    "states":   the new state
    "percepts": the percept
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

_UNSEEN = object()


class OffPlan(Exception):
    """An observation was made that the plan does not cover."""


class Run:
    """`action` is what to do next, or None when `done`."""

    def __init__(self, observation: Any = _UNSEEN) -> None:
        self.step: int | None = None
        if observation is not _UNSEEN:
            self.step = _next_step(START, observation)
        elif len(START) == 1:
            self.step = START[0][1]
        else:
            raise ValueError("this plan begins with a branch: give start() the first observation")

    @property
    def done(self) -> bool:
        return self.step is None

    @property
    def action(self) -> Any:
        return None if self.step is None else STEPS[self.step][0]

    def observe(self, observation: Any = ()) -> None:
        """Report how `action` turned out. After OffPlan the run is where it was."""
        if self.step is None:
            raise ValueError("the plan has ended")
        self.step = _next_step(STEPS[self.step][2], observation)


start = Run


def _next_step(branches: Any, observation: Any) -> int | None:
    seen = _true_atoms(observation) if OBSERVES in ("atoms", "sensors") else observation
    if OBSERVES == "atoms" and _holds(GOAL, seen):
        return None
    for test, goto in branches:
        if not test or _passes(test, seen):
            if OBSERVES != "atoms" or (goto is not None and _passes(STEPS[goto][1], seen)):
                return None if goto is None else int(goto)
            break
    # Knocked off course: rejoin at the step nearest the goal from which the plan still wins.
    for step, (_, when, _) in enumerate(STEPS):
        if when is not None and _passes(when, seen):
            return step
    raise OffPlan(f"the plan does not cover {observation!r}")


def _passes(test: Any, seen: Any) -> bool:
    if OBSERVES in ("atoms", "sensors"):
        return all(_is_true(literal, seen) for literal in test)
    return seen in test


def _is_true(literal: str, atoms: set[str]) -> bool:
    return literal[5:-1] not in atoms if literal.startswith("(not (") else literal in atoms


def _holds(formula: Any, atoms: set[str]) -> bool:
    if isinstance(formula, str):
        return _is_true(formula, atoms)
    return (all if formula[0] == "and" else any)(_holds(part, atoms) for part in formula[1:])


def _true_atoms(observation: Iterable[str]) -> set[str]:
    if isinstance(observation, str):
        raise TypeError(f"expected a set of atoms, such as {{{observation!r}}}")
    if isinstance(observation, Mapping):
        observation = [atom for atom, value in observation.items() if value]
    atoms = {"(" + " ".join(atom.lower().strip("() \t").split()) + ")" for atom in observation}
    atoms -= {atom for stratum in RULES for atom, _ in stratum}
    for stratum in RULES:
        size = -1
        while size < len(atoms):
            size = len(atoms)
            atoms.update(atom for atom, body in stratum if _holds(body, atoms))
    return atoms


# The plan. A step is (action, when, branches), and a branch is (test, next step or None to stop).
OBSERVES: str = "atoms"
GOAL: Any = ("and",)
RULES: Any = ()
START: Any = ()
STEPS: Any = ()
