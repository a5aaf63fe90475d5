"""Under hidden state: the fewest possible worlds that already leave no plan, and why they do."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from regardless.core.budget import Allowance, Budget
from regardless.core.subsets import fewest
from regardless.errors import InvalidPlan
from regardless.explanation.causes import causes, trusting
from regardless.explanation.games.game import SIDE_WORK, Game
from regardless.explanation.model import Explanation, listing
from regardless.plan.model import Plan
from regardless.plan.wording import show


class Worlds:
    """A problem with hidden state. A world is one true state, and `None` stands for all starts."""

    budget: Budget

    def solve(self, worlds: list[Any] | None) -> Plan | None:
        """A plan that may retry anything, for an agent that is in one of these worlds."""
        raise NotImplementedError

    def verify(self, worlds: list[Any] | None, plan: Plan, as_asked: bool) -> None:
        raise NotImplementedError

    def fewest_starts(self) -> list[Any]:
        """Starts that together have no plan, none of which can be left out. Empty if not found."""
        raise NotImplementedError

    def game(self, world: Any) -> Game:
        """The problem from this world, with everything in view."""
        raise NotImplementedError

    def moves(self, world: Any) -> dict[Any, dict[Any, list[Any]]]:
        """For each action that applies: what may be observed, and the outcomes that give it."""
        raise NotImplementedError

    def describe(self, worlds: list[Any]) -> list[str]:
        """Each world, by what sets it apart."""
        raise NotImplementedError

    def fewest(self, worlds: list[Any]) -> list[Any]:
        """Of worlds that together have no plan, some that still have none."""
        return fewest(worlds[::-1], lambda some: bool(some) and not self.solve(some))[::-1]


def hidden_causes(problem: Worlds, forbids_retries: bool, is_brief: bool) -> Iterator[Explanation]:
    if forbids_retries and (plan := problem.solve(None)) is not None:
        yield (hint := trusting(plan.trusted))
        try:
            problem.verify(None, plan, as_asked=True)
        except InvalidPlan as failure:
            yield hint._replace(run=failure.run, run_title="A run of that plan that loops")
        return
    worlds, run = problem.fewest_starts(), list[str]()
    if len(worlds) == 1:
        game = problem.game(worlds[0])
        if not game.wins(game.start, as_asked=False):
            start = problem.describe(worlds)[0]
            prefix = f"If it starts with {start}, " if start else ""
            prefix += "seeing everything would not help. "
            prefix = prefix[0].upper() + prefix[1:]
            yield Explanation("unknown", prefix.strip())
            for draft in causes(game, forbids_retries=False, is_brief=is_brief):
                yield draft._replace(summary=prefix + draft.summary)
            return
        yield Explanation("hidden state", "There would be one if every outcome could be seen.")
        worlds, run = _unseen_outcomes(problem, worlds[0])
    if worlds:
        yield from _confusion(problem, worlds, run)


def _unseen_outcomes(problem: Worlds, start: Any) -> tuple[list[Any], list[str]]:
    """A shortest run to outcomes that look alike and have plans, but no plan in common."""
    runs: dict[Any, list[str]] = {start: []}
    states = [start]
    for state in states:
        for action, seen in problem.moves(state).items():
            outcomes = [outcome for alike in seen.values() for outcome in alike]
            if len(outcomes) > 1 and all(problem.solve([outcome]) for outcome in outcomes):
                for alike in seen.values():
                    if len(alike) > 1 and problem.solve(alike) is None:
                        return problem.fewest(alike), [*runs[state], show(action)]
            for outcome in outcomes:
                if outcome not in runs:
                    runs[outcome] = [*runs[state], show(action)]
                    states.append(outcome)
    return [], []


def _confusion(problem: Worlds, worlds: list[Any], run: list[str]) -> Iterator[Explanation]:
    names = problem.describe(worlds)
    which = listing([f"[{name}]" for name in names], most=4)
    number, every = ("two", "both") if len(worlds) == 2 else (str(len(worlds)), "them all")
    after = f" after {run[-1]}" if run else ""
    summary = (
        f"Each of {number} possible worlds{after} has a plan, but no plan suits {every}: {which}."
    )
    draft = Explanation("hidden state", summary, (), tuple(run), facts=tuple(names))
    yield draft
    with Allowance(problem.budget, 4 * SIDE_WORK):
        tests = _telling_actions(problem, worlds)
        line = "No sensor ever tells them apart."
        if tests:
            line = f"{show(tests[0])} could tell some of them apart, but that does not suffice."
        draft = draft._replace(summary=f"{summary} {line}", actions=tuple(tests))
    yield draft
    plan = problem.solve(worlds[:1])
    for world, name in zip(worlds[1:], names[1:], strict=True):
        try:
            assert plan is not None
            problem.verify([world], plan, as_asked=False)
        except InvalidPlan as failure:
            # The verifier numbers the steps of a plan that is not shown, and ends on its reason.
            reason = re.sub(r"^step \d+ does", "it does", str(failure))
            events = tuple(x for x in failure.run if not x.endswith(str(failure)))
            line = f"For example, a plan for [{names[0]}] fails in [{name}]: {reason}."
            title = draft.run_title if run else "The run up to there"
            yield draft._replace(details=(line,), run=draft.run or events, run_title=title)
            return


def _telling_actions(problem: Worlds, worlds: list[Any]) -> list[Any]:
    """An action after which what may be observed depends on the start, if there is any.

    The worlds are run side by side, through every action that applies in all of them.
    """
    found = [tuple(worlds)]
    seen = set(found)
    for states in found:
        moves = [problem.moves(state) for state in states]
        for action in moves[0]:
            if any(action not in other for other in moves):
                continue
            views = [other[action] for other in moves]
            if any(view.keys() != views[0].keys() for view in views):
                return [action]
            for observation in views[0]:
                for after in product(*(view[observation] for view in views)):
                    problem.budget.spend(300)
                    if after not in seen:
                        seen.add(after)
                        found.append(after)
    return []
