"""`regardless check`: does a saved plan keep its guarantee on this task?"""

from argparse import ArgumentParser, Namespace

from regardless.cli import common
from regardless.cli.exits import OK
from regardless.plan.text import summary_line


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_plan_argument(parser)
    common.add_limit_arguments(parser)


def run(args: Namespace) -> int:
    with common.Watched(args) as budget:
        plan = common.load_verified_plan(args, common.load_problem(args, budget), budget)
    print(summary_line(plan))
    return OK
