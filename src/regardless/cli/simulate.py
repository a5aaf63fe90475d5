"""`regardless simulate`: what running a saved plan is like."""

from argparse import ArgumentParser, Namespace

from regardless.cli import common
from regardless.cli.exits import OK
from regardless.simulation.interactive import converse
from regardless.simulation.play import simulate_verified
from regardless.simulation.runner import Runner


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_plan_argument(parser)
    parser.add_argument(
        "--runs",
        type=common.count,
        default=100,
        metavar="N",
        help="how many random runs (default: 100)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the same seed gives the same runs"
    )
    parser.add_argument(
        "--max-actions",
        type=common.count,
        metavar="N",
        help="cut a run of a cyclic plan off here (default: 10,000, or 20 for each step)",
    )
    parser.add_argument("--interactive", action="store_true", help="pick the outcomes yourself")
    common.add_limit_arguments(parser)


def run(args: Namespace) -> int:
    watched = common.Watched(args)
    with watched as budget:
        problem = common.load_problem(args, budget)
        plan = common.verified(common.read_plan(args), problem, budget, shows_figures=False)
        if args.interactive:
            converse(Runner(problem, plan, budget), watched.untimed(input), watched.untimed(print))
            return OK
        found = simulate_verified(problem, plan, args.runs, args.seed, args.max_actions, budget)
    print(found)
    return OK
