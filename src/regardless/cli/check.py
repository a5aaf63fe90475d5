"""`regardless check`: does a saved plan keep its guarantee on this task?"""

from argparse import ArgumentParser, Namespace

from regardless.cli import common
from regardless.cli.exits import OK
from regardless.errors import InvalidPlan
from regardless.plan.text import summary_line
from regardless.verifier.claims import false_fields


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_plan_argument(parser)
    common.add_limit_arguments(parser)


def run(args: Namespace) -> int:
    with common.Watched(args) as budget:
        problem = common.load_problem(args, budget)
        claimed = common.read_plan(args)
        plan = common.verified(claimed, problem, budget, shows_figures=True)
        faults = false_fields(problem.model, claimed, plan, budget)
    if faults:
        mend = "Solve again, or save what `rg.verify` returns."
        raise InvalidPlan("its steps hold, but its file says what is false", (*faults, mend))
    print(summary_line(plan))
    return OK
