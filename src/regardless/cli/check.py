"""`regardless check`: does a saved plan keep its guarantee on this task?"""

from argparse import ArgumentParser, Namespace

from regardless.cli import common
from regardless.cli.exits import OK
from regardless.plan.file import load_plan
from regardless.plan.text import summary_line


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_plan_argument(parser)
    common.add_limit_arguments(parser)


def run(args: Namespace) -> int:
    with common.Watched(args) as budget:
        problem = common.load_problem(args, budget)
        plan = load_plan(args.plan)
        if problem.partial:
            from regardless.verify.partial import verify_partial

            verify_partial(problem.model, plan, budget)
        else:
            from regardless.verify.pddl import verify_plan

            verify_plan(problem.model, plan, budget)
        plan.stats = budget.stats()
    print(summary_line(plan))
    return OK
