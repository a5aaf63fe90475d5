"""Cuts a request down to the part of its goal that has no plan by itself."""

from regardless.core.budget import Allowance
from regardless.core.strategy import ENDLESS, Status
from regardless.engines.drivers.windows import favourable
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.rules import with_rules
from regardless.fond.portfolio import part_search
from regardless.fond.strategies.one_goal import OneGoalRefuter
from regardless.fond.tuning import TURN
from regardless.model.syntax import Atom, Formula, Junction, Not
from regardless.task.ground_task import Task


def hopeless_part(request: PddlRequest, work: int) -> tuple[list[str], PddlRequest] | None:
    """The names of those goals, and the request for them. None unless they are plain facts."""
    with Allowance(request.budget, work):
        version = next(favourable(request))
        refuter, task = OneGoalRefuter(version.dead_ends(), part_search, TURN), version.task
        if refuter.advance(ENDLESS) is Status.REFUTED:
            goals = refuter.culprits()
            if all(_is_fact(request, task, x) for x in goals):
                goal = Junction(every=True, parts=[_formula(task, literal) for literal in goals])
                return list(map(task.literal_name, goals)), with_rules(request, [], goal)
    return None


def _is_fact(request: PddlRequest, task: Task, literal: int) -> bool:
    name = task.atoms[literal >> 1]
    if len(name) == 0 or name[0] in task.thresholds:
        return False
    return task.predicates[name[0]] in request.original.arities


def _formula(task: Task, literal: int) -> Formula:
    predicate, *things = task.atoms[literal >> 1]
    atom = Atom(task.predicates[predicate], tuple(task.objects[thing] for thing in things))
    return Not(atom) if literal & 1 else atom
