"""Picks the command, and turns whatever it raises into a message and an exit code."""

import argparse
import gc
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from regardless.cli.exits import BAD_INPUT, CLOSED_PIPE, EXPECTED, report
from regardless.errors import missing_extra
from regardless.version import VERSION, is_compiled

# Each is a module here with `add_arguments(parser)` and `run(args) -> int`, imported when used.
COMMANDS = {
    "solve": "find a plan that reaches the goal whatever happens, or prove that there is none",
    "check": "verify a saved plan",
    "demo": "run one of the textbook's worlds",
    "simulate": "run a saved plan: at random, at its worst, or with outcomes that you pick",
    "explain": "tell why there is no plan",
    "export": "write a saved plan as a web page, a picture, code, or another tool's format",
    "bench": "run an index of tasks under limits, beside other planners",
}
OPERANDS = {
    "solve": "DOMAIN [PROBLEM]",
    "check": "DOMAIN [PROBLEM] PLAN",
    "demo": "[NAME]",
    "simulate": "DOMAIN [PROBLEM] PLAN",
    "explain": "DOMAIN [PROBLEM]",
    "export": "DOMAIN [PROBLEM] PLAN --to FORMAT",
    "bench": "INDEX.csv",
}

SELDOM = 1_000_000
"""Allocations between collections. At Python's own rate they take half of a large simulation."""


def run() -> NoReturn:
    """The whole life of the process."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:]
    if argv[:1] in (["solve"], ["check"], ["export"]):
        gc.disable()  # These keep nearly all that they allocate, so collecting only costs time.
    else:
        gc.set_threshold(SELDOM)
    if argv[:1] != ["bench"]:
        # Only bench starts processes, which it must stop. For the rest, tidying up is a delay.
        os._exit(main(argv, abrupt=os.name == "posix"))
    code = main(argv)
    if code in (BAD_INPUT, CLOSED_PIPE):
        # Or Python would try again to write what could not be written, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(code)


def main(argv: list[str], abrupt: bool = False) -> int:
    """Run a command. If `abrupt`, a limit or Ctrl-C ends the process at once."""
    args = argparse.Namespace(abrupt=abrupt, json=False, warnings=[])
    try:
        try:
            code = int(_parse(argv, args).run(args))
        except SystemExit as stop:  # from argparse
            code = int(stop.code or 0)
        print(end="", flush=True)
        return code
    except EXPECTED as cause:
        return report(cause, args)


def _parse(argv: list[str], args: argparse.Namespace) -> argparse.Namespace:
    if argv and argv[0] in COMMANDS:
        command = _load(argv[0])
        description = COMMANDS[argv[0]].capitalize() + "."
        parser = argparse.ArgumentParser(
            f"regardless {argv[0]}",
            usage=f"%(prog)s {OPERANDS[argv[0]]} [options]",
            description=description,
            formatter_class=_formatter,
        )
        command.add_arguments(parser)
        parser.set_defaults(run=command.run)
        # Intermixed, since options may come between DOMAIN and the optional PROBLEM.
        return parser.parse_intermixed_args(argv[1:], args)
    parser = argparse.ArgumentParser(
        "regardless",
        description="Plans that reach the goal whatever happens: verified, or proved not to exist.",
        epilog="Run 'regardless COMMAND --help' for a command's options.",
    )
    parser.add_argument("--version", action="version", version=_version())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    parser.error("the command goes first")


def _load(command: str) -> ModuleType:
    try:
        return import_module(f"regardless.cli.{command}")
    except ModuleNotFoundError as error:
        if command == "bench" and str(error.name).partition(".")[0] in ("psutil", "rich"):
            raise missing_extra("this command", "bench") from None
        raise


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Without a width argparse imports shutil and its compressors, which a tiny run would notice.
    return argparse.HelpFormatter(prog, width=80)


def _version() -> str:
    compiled = is_compiled(os.path.dirname(os.path.dirname(__file__)))
    return f"regardless {VERSION} ({'compiled' if compiled else 'interpreted, and much slower'})"
