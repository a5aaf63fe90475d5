"""Picks the analysis for a PDDL task that has no plan."""

from collections.abc import Iterator
from copy import copy
from itertools import chain
from math import inf

from regardless.core.budget import Allowance
from regardless.engines.decide import decide
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.blockers import blocked_goal
from regardless.explanation.causes import causes
from regardless.explanation.effort import best_within
from regardless.explanation.games.task_game import TaskGame
from regardless.explanation.levels import short_of_levels
from regardless.explanation.model import Explanation, listing
from regardless.explanation.numbers import shortages
from regardless.explanation.one_goal import hopeless_part
from regardless.explanation.rules import rule_causes, with_rules
from regardless.explanation.slips import likely_slip
from regardless.explanation.supplies import short_supply

PART_WORK = 200_000_000
"""For the cause of one goal's failure, which mostly shows at once or not at all."""


def task_causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    """Straight after the proof, whose kind says where to look."""
    if request.has_preferences():
        request = _without_preferences(request)
    model, budget = request.original, request.budget
    proof = "" if model.partial or model.uncertain else budget.strategy
    work = (budget.allowed_work - budget.work) // 2
    shortage = short_supply(request, work) if proof == "shortage" else None
    if model.rules:
        yield from _ruled_causes(request, shortage, is_brief)
    elif shortage is not None:
        yield shortage
    elif proof == "one goal" and (part := hopeless_part(request, work)) is not None:
        yield from _part_causes(request, *part, is_brief)
    else:
        yield from _unruled_causes(request, is_brief)


def _without_preferences(request: PddlRequest) -> PddlRequest:
    """They never rule out a plan, and the step that weighs them is none of the user's."""
    model = copy(request.original)
    model.preferences = []
    return PddlRequest(model, request.objective, request.budget)


def _part_causes(
    request: PddlRequest, goals: list[str], part: PddlRequest, is_brief: bool
) -> Iterator[Explanation]:
    """The part has the shorter story. But with more goals, a dead end may be plainer to see."""
    budget, opening = request.budget, f"Even {listing(goals)} alone cannot be guaranteed."
    yield Explanation("unknown", opening, facts=tuple(goals))
    work = min(PART_WORK, (budget.allowed_work - budget.work) // 4)
    cause = best_within(_unruled_causes(part, is_brief), budget, work)
    if cause is not None:
        yield cause._replace(summary=f"{opening} For that goal: {cause.summary}")
    if cause is None or not (cause.actions or cause.facts):
        for cause in _unruled_causes(request, is_brief):
            yield cause._replace(summary=f"{opening} For the whole goal: {cause.summary}")


def _ruled_causes(
    request: PddlRequest, shortage: Explanation | None, is_brief: bool
) -> Iterator[Explanation]:
    if shortage is not None:
        yield shortage
    unruled = with_rules(request, [])
    if decide(unruled) is None:
        yield from task_causes(unruled, is_brief)
        return
    # The count says more than a run that breaks the rule, which may be one among very many.
    for cause in rule_causes(request, is_brief or shortage is not None, task_causes):
        if shortage is None:
            yield cause
        else:
            summary = f"{cause.summary} {shortage.summary}"
            yield cause._replace(summary=summary, details=shortage.details + cause.details)


def _unruled_causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    return (_numeric_causes if request.original.has_numbers else _causes)(request, is_brief)


def _numeric_causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    shortage = None
    for shortage in shortages(request):
        yield shortage
    # The other analyses need every value of every number, and the agent to know it.
    if request.task.narrowed or request.original.uncertain or request.original.partial:
        return
    if shortage is None:
        yield from _causes(request, is_brief)
    elif not is_brief:
        yield from _with_runs(shortage, _causes(request, is_brief))


def _with_runs(shortage: Explanation, drafts: Iterator[Explanation]) -> Iterator[Explanation]:
    for cause in drafts:
        if cause.run:
            details = (cause.summary, *cause.details)
            yield cause._replace(
                kind="shortage", summary=shortage.summary, details=details, facts=shortage.facts
            )


def _causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    objective, budget = request.objective, request.budget
    if request.original.partial:
        from regardless.explanation.hidden_state.task_worlds import hidden_task_causes

        yield from hidden_task_causes(request.model, objective, budget, is_brief)
    elif request.original.uncertain:
        from regardless.explanation.hidden_state.task_worlds import seen_start_causes

        yield from seen_start_causes(request.original, objective, budget, is_brief)
    else:
        yield from _observed_causes(request, is_brief)


def _observed_causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    objective, budget = request.objective, request.budget
    work = (budget.allowed_work - budget.work) // 2
    blocked = None
    if request.original.derivations:  # The game's estimate may hope in vain to falsify one.
        with Allowance(budget, work):
            blocked = blocked_goal(request.model, budget)
    if blocked is not None:
        yield blocked
        return
    shortage = short_supply(request, work // 8 if is_brief else work)
    if shortage is not None:
        yield shortage
        return
    game = TaskGame(request.model, request.task, objective, budget)
    drafts = causes(game, objective.forbids_retries, is_brief)
    if (shortage := short_of_levels(request, work)) is not None:
        yield shortage
        yield from () if is_brief else _with_runs(shortage, drafts)
        return
    if is_brief or game.estimate(game.start)[0] == inf:  # Then the blocked goal says it all.
        yield from drafts
        return
    yield (first := next(drafts))
    slip = None if first.kind == "loop" else likely_slip(request, work)
    for draft in chain([first], drafts):
        yield draft if slip is None else draft._replace(summary=f"{slip.sentence} {draft.summary}")
