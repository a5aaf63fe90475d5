"""`regardless export`: verify a saved plan, then write it for a person or for another tool."""

import sys
from argparse import ArgumentParser, Namespace
from io import TextIOWrapper

from regardless.cli import common
from regardless.cli.exits import OK
from regardless.errors import missing_extra
from regardless.export.formats import FORMATS, SUMMED_UP, format_verified
from regardless.export.layout import has_graphviz
from regardless.files import STANDARD_STREAM, check_writable, replace_file


def add_arguments(parser: ArgumentParser) -> None:
    common.add_task_arguments(parser)
    common.add_plan_argument(parser)
    parser.add_argument("--to", required=True, choices=FORMATS, help="the format to write")
    parser.add_argument(
        "-o",
        "--output",
        default=STANDARD_STREAM,
        metavar="FILE",
        help="the file to write (default: standard output)",
    )
    common.add_limit_arguments(parser)


def run(args: Namespace) -> int:
    if args.output != STANDARD_STREAM:
        check_writable(args.output, (*common.task_files(args), args.plan))
    with common.Watched(args) as budget:
        problem = common.load_problem(args, budget)
        plan = common.verified(
            common.read_plan(args), problem, budget, shows_figures=args.to in SUMMED_UP
        )
        text = format_verified(problem, plan, args.to, budget)
    if args.to in ("html", "svg") and not has_graphviz():
        common.warn(args, f"drawn as a tree, since {missing_extra('a graph', 'pictures')}")
    if args.output != STANDARD_STREAM:
        replace_file(args.output, text)
    else:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # what each format's reader expects
        print(text, end="")
    return OK
