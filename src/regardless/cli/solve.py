"""`regardless solve`: from two PDDL files to a verified plan, or a proof that there is none."""

import sys
from argparse import ArgumentParser, Namespace
from math import inf

from regardless.cli import common
from regardless.cli.exits import OK, print_json
from regardless.files import STANDARD_STREAM, check_writable
from regardless.objective import GUARANTEES, Objective
from regardless.plan.model import Plan


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_guarantee_arguments(parser, GUARANTEES)
    parser.add_argument(
        "--optimal",
        action="store_true",
        help="the least worst-case cost; for best-effort, the highest chance",
    )
    parser.add_argument(
        "--minimize",
        choices=["expected"],
        help="prove the least expected cost among guaranteed plans",
    )
    parser.add_argument(
        "--improve",
        type=common.positive,
        metavar="SECONDS",
        help="go on bettering the first plan for this long; Ctrl-C keeps the best so far",
    )
    common.add_limit_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save the plan, as JSON; - is standard output"
    )
    parser.add_argument(
        "--json", action="store_true", help="print the verdict and statistics as one JSON object"
    )


def run(args: Namespace) -> int:
    if args.output == STANDARD_STREAM and not args.json:
        return _pipe(_solve(args))
    if args.output is not None:
        check_writable(args.output, common.task_files(args))
    plan = _solve(args)
    if args.output is not None:
        from regardless.plan.writing import save_plan

        save_plan(plan, args.output)
    if args.json:
        if plan.is_guarantee_open:
            from regardless.plan.text import GUARANTEE_OPEN

            common.warn(args, GUARANTEE_OPEN)
        print_json(args, plan.stats, "plan", **_facts(plan))
    else:
        from regardless.plan.text import plan_text, summary_line

        print(plan_text(plan), summary_line(plan), sep="\n\n")
    return OK


def _pipe(plan: Plan) -> int:
    from regardless.plan.text import summary_line

    print(plan.to_json(), end="", flush=True)
    print(summary_line(plan), file=sys.stderr)
    return OK


def _solve(args: Namespace) -> Plan:
    with common.Watched(args) as budget:
        problem = common.load_problem(args, budget)
        from regardless.solvers.pipeline import solve_within

        objective = Objective.of(
            args.guarantee, args.optimal, args.unfair, args.minimize, args.improve
        )
        return solve_within(problem, objective, budget)


def _facts(plan: Plan) -> dict[str, object]:
    return {
        "guarantee": plan.guarantee,
        "worst_case": None if plan.worst_case == inf else plan.worst_case,
        "cost": None if plan.cost == inf else plan.cost,
        "bounds_exact": plan.bounds_exact,
        "probability": plan.probability,
        "expected_cost": plan.expected_cost,
        **({"preferences": plan.preferences} if plan.preferences else {}),
        "odds_assumed": plan.odds_assumed,
        "odds_estimated": plan.odds_estimated,
        "steps": len(plan.steps),
        "trusted": plan.trusted,
        "unfair": plan.unfair,
    }
