"""Picks the analysis for a PDDL task that has no plan."""

from collections.abc import Iterator
from itertools import chain
from math import inf

from regardless.engines.decide import decide
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.causes import causes
from regardless.explanation.games.task_game import TaskGame
from regardless.explanation.model import Explanation
from regardless.explanation.slips import likely_slip
from regardless.explanation.supplies import short_supply


def task_causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    if request.original.rules:
        from regardless.explanation.rules import rule_causes, with_rules

        unruled = with_rules(request, [])
        if decide(unruled) is None:
            yield from task_causes(unruled, is_brief)
        else:
            yield from rule_causes(request, is_brief, task_causes)
    elif request.original.has_numbers:
        yield from _numeric_causes(request, is_brief)
    else:
        yield from _causes(request, is_brief)


def _numeric_causes(request: PddlRequest, is_brief: bool) -> Iterator[Explanation]:
    from regardless.explanation.numbers import shortages

    shortage = None
    for shortage in shortages(request):
        yield shortage
    # The other analyses need every value of every number, and the agent to know it.
    if request.task.narrowed or request.original.uncertain or request.original.partial:
        return
    if shortage is None:
        yield from _causes(request, is_brief)
    elif not is_brief:
        for cause in _causes(request, is_brief):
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
    is_counted = budget.strategy == "shortage"
    shortage = short_supply(request.dead_ends(), work if is_counted or not is_brief else work // 8)
    if shortage is not None:
        yield shortage
        return
    game = TaskGame(request.model, request.task, objective, budget)
    drafts = causes(game, objective.forbids_retries, is_brief)
    if is_brief or game.estimate(game.start)[0] == inf:  # Then the blocked goal says it all.
        yield from drafts
        return
    yield (first := next(drafts))
    slip = None if first.kind == "loop" else likely_slip(request, work)
    for draft in chain([first], drafts):
        yield draft if slip is None else draft._replace(summary=f"{slip.sentence} {draft.summary}")
