"""A plan in words: the plan itself, and one line that sums it up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from regardless.core.budget import Budget
from regardless.plan.notation import book_notation
from regardless.plan.program import awaited, program_lines
from regardless.plan.wording import count, show

if TYPE_CHECKING:
    from regardless.plan.model import Plan

MOST_STEPS = 60
MOST_CHARACTERS = 10_000
MOST_NAMES = 5
MOST_LOOPS = 3
ESTIMATE_DIGITS, DIGITS, MOST_DIGITS = 2, 5, 15
GUARANTEE_OPEN = "stopped before a guaranteed plan was found or ruled out"


def plan_text(plan: Plan) -> str:
    """The book's notation for a Python problem. For PDDL a program, or an outline if it is long."""
    if plan.tests != "literals":
        return book_notation(plan)
    if len(plan.steps) <= MOST_STEPS:
        text = "\n".join(program_lines(plan, Budget()))
        if len(text) <= MOST_CHARACTERS:
            return text
    uses = Counter(_bare_name(step.action) for step in plan.steps)
    forks = sum(len(step.then) > 1 for step in plan.steps)
    return (
        f"The plan is too long to print: {count(len(plan.steps), 'step')}, "
        f"{forks:,} with branches.\n"
        f"Its actions: {_some(f'{name} ({times:,})' for name, times in uses.most_common())}.\n"
        "Save it with `-o plan.json`, and see it with `regardless export --to text` or `html`."
    )


def whole_text(plan: Plan, budget: Budget) -> str:
    """The plan however long it is, under the line that sums it up."""
    lines = program_lines(plan, budget) if plan.tests == "literals" else [book_notation(plan)]
    return "\n".join([summary_line(plan, timed=False), *lines]) + "\n"


def summary_line(plan: Plan, timed: bool = True) -> str:
    """The guarantee and what it rests on, what the odds say, the size and the time."""
    parts = [promise(plan), _preferences(plan), _odds(plan)]
    if unreached := vars(plan).get("unreached"):
        runs = "sampled run" if plan.odds_estimated else "run"
        parts.append(f"no {runs} ends with {_some(unreached)}")
    if plan.is_guarantee_open:
        parts.append(GUARANTEE_OPEN)
    parts += [count(len(plan.steps), "step"), f"{plan.stats.seconds:.2f} s" if timed else ""]
    return f"Verified {plan.guarantee} plan: {'; '.join(filter(None, parts))}"


def promise(plan: Plan) -> str:
    """The worst case, or the outcomes that the plan's loops wait for."""
    if plan.guarantee == "best-effort":
        return "gives up only where no run reaches the goal"
    if plan.guarantee == "strong":
        cost = f", cost {plan.cost:,.10g}" if plan.cost != plan.worst_case else ""
        caveat = "" if plan.bounds_exact else " at most"
        return f"worst case {count(plan.worst_case, 'action')}{cost}{caveat}"
    shown = list(plan.trusted[:MOST_LOOPS])
    outcomes = [""] * len(shown)
    for number in reversed(range(len(plan.steps))):
        if (action := plan.steps[number].action) in shown:
            outcomes[shown.index(action)] = outcomes[shown.index(action)] or awaited(plan, number)
            if all(outcomes):
                break
    loops = [
        f"{show(action)} until {outcome or 'it succeeds'}"
        for action, outcome in zip(shown, outcomes, strict=True)
    ]
    rest = len(plan.trusted) - len(shown)
    return f"retries {', '.join(loops)}".strip() + (f" and {rest:,} more" if rest else "")


def _preferences(plan: Plan) -> str:
    if not plan.preferences:
        return ""
    chances = (f"{name} with chance {_chance(plan, x)}" for name, x in plan.preferences.items())
    return f"meets {_some(chances)}"


def _chance(plan: Plan, chance: float) -> str:
    digits = ESTIMATE_DIGITS if plan.odds_estimated else DIGITS
    # A chance just short of 1 must not read as 1.
    while digits < MOST_DIGITS and float(f"{chance:.{digits}g}") == 1:
        digits += 1
    return f"{'about ' if plan.odds_estimated else ''}{chance:.{digits}g}"


def _odds(plan: Plan) -> str:
    """Nothing where the figure is unknown, or only repeats the worst case."""
    about = "about " if plan.odds_estimated else ""
    digits = ESTIMATE_DIGITS if plan.odds_estimated else DIGITS
    if plan.guarantee == "best-effort" and plan.probability is not None:
        figure = f"chance {_chance(plan, plan.probability)}"
    elif plan.expected_cost is not None and plan.expected_cost != plan.cost:
        figure = f"expected cost {about}{float(f'{plan.expected_cost:.{digits}g}'):,.15g}"
    else:
        return ""
    basis = " at even odds" if plan.odds_assumed else ""
    return figure + basis + (", by sampled runs" if plan.odds_estimated else "")


def _bare_name(action: str) -> str:
    return action.removeprefix("(").removesuffix(")").partition(" ")[0]


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = len(listed) - MOST_NAMES
    return ", ".join(listed[:MOST_NAMES]) + (f" and {rest:,} more" if rest > 0 else "")
