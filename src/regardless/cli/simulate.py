"""`regardless simulate`: what running a saved plan is like."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from regardless.cli import common
from regardless.cli.exits import OK
from regardless.core.budget import Budget
from regardless.simulation.interactive import converse
from regardless.simulation.play import simulate_verified
from regardless.simulation.stages import stage_for


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_plan_argument(parser)
    parser.add_argument(
        "--runs", type=_count, default=100, metavar="N", help="how many random runs (default: 100)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the same seed gives the same runs"
    )
    parser.add_argument(
        "--max-actions",
        type=_count,
        metavar="N",
        help="cut a run of a cyclic plan off here (default: 10,000, or twice the plan's steps)",
    )
    parser.add_argument("--interactive", action="store_true", help="pick the outcomes yourself")
    common.add_limit_arguments(parser)


def run(args: Namespace) -> int:
    with common.Watched(args) as budget:
        problem = common.load_problem(args, budget)
        plan = common.load_verified_plan(args, problem, budget)
        if not args.interactive:
            found = simulate_verified(problem, plan, args.runs, args.seed, args.max_actions, budget)
    if args.interactive:
        converse(stage_for(problem, plan, Budget()), plan, input, print)
    else:
        print(found)
    return OK


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of 1 or more, not {text!r}")
    return int(text)
