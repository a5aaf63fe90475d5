"""The arguments that commands share, and what is made from them."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import nullcontext
from math import inf
from time import monotonic
from typing import TypeVar

from regardless.cli.exits import report
from regardless.cli.progress import Progress
from regardless.cli.watchdog import Watchdog
from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.files import STANDARD_STREAM
from regardless.limits import Limits
from regardless.plan.model import Plan
from regardless.problems.pddl import PddlProblem, PddlText, read_file, read_files

Answer = TypeVar("Answer")

MEANINGS = {
    "strong": "a bounded number of steps",
    "strong-cyclic": "retries are allowed (the default)",
    "best-effort": "where there is no guarantee, a good chance",
}


def add_task_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("domain", metavar="DOMAIN", help="the PDDL domain file")
    parser.add_argument(
        "problem", nargs="?", metavar="PROBLEM", help="the PDDL problem file, if it is another"
    )
    goals = parser.add_mutually_exclusive_group()
    goals.add_argument(
        "--goal",
        metavar="FORMULA",
        help="replace the problem's goal, as in 'F(on_a_b & F(on_b_c))'",
    )
    goals.add_argument("--goal-file", metavar="FILE", help="the same, from a file")
    parser.add_argument(
        "--observability",
        choices=["full", "partial"],
        help="whether the agent sees the whole state (default: as the files suggest)",
    )


def task_files(args: Namespace) -> tuple[str, ...]:
    """The files named by `add_task_arguments`."""
    return tuple(filter(None, (args.domain, args.problem, args.goal_file)))


def add_plan_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "plan", metavar="PLAN", help="a plan file, as saved by 'solve -o'; - is standard input"
    )


def add_guarantee_arguments(
    parser: ArgumentParser, guarantees: tuple[str, ...] = ("strong", "strong-cyclic")
) -> None:
    parser.add_argument(
        "--guarantee",
        choices=guarantees,
        default="strong-cyclic",
        help="; ".join(f"{name}: {MEANINGS[name]}" for name in guarantees),
    )
    parser.add_argument(
        "--unfair",
        action="append",
        default=[],
        metavar="ACTION",
        help="an action whose worst outcome may repeat for ever; may be given several times",
    )


def add_limit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit", type=positive, metavar="SECONDS", help="give up after this long"
    )
    parser.add_argument(
        "--memory-limit",
        type=positive,
        metavar="MB",
        help="give up at this much memory (default: before the machine runs out)",
    )


def positive(text: str) -> float:
    try:
        if 0 < float(text) < inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a positive number, not {text!r}")


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number, at least 1, not {text!r}")
    return int(text)


def warn(args: Namespace, warning: str) -> None:
    """Print it now, and keep it for `--json`."""
    args.warnings.append(warning)
    print(f"warning: {warning}", file=sys.stderr)


class Watched:
    """`with Watched(args) as budget:` applies the limits given, and shows progress meanwhile.

    All of a command's work goes inside the block, and only the writing of its result after it.
    """

    def __init__(self, args: Namespace) -> None:
        seconds, memory = getattr(args, "time_limit", None), getattr(args, "memory_limit", None)
        self.progress = Progress()
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self.budget = Budget(
            Limits(seconds=seconds, memory_mb=memory), self.progress.show if on_terminal else None
        )
        self.budget.memory_before = 0  # The whole process is ours.
        self.args = args
        self.watchdog: Watchdog | None = None

    def __enter__(self) -> Budget:
        if self.args.abrupt:
            self.watchdog = Watchdog(self.budget, self._report)
        return self.budget

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self.watchdog is not None:
            self.watchdog.dismiss()
        self.progress.clear()
        if isinstance(error, MemoryError):
            raise self.budget.out_of_memory() from None

    def untimed(self, talk: Callable[[str], Answer]) -> Callable[[str], Answer]:
        """`talk`, with the clock stopped while it waits for the user."""

        def paused(text: str) -> Answer:
            with self.watchdog.ending if self.watchdog else nullcontext():
                self.progress.clear()
                began = monotonic()
                try:
                    return talk(text)
                finally:
                    self.budget.started += monotonic() - began

        return paused

    def _report(self, cause: BaseException) -> int:
        self.progress.clear()
        return report(cause, self.args)


def load_problem(args: Namespace, budget: Budget | None = None) -> PddlProblem:
    """The task named by `add_task_arguments`. Its warnings are printed."""
    if args.problem is None and getattr(args, "plan", "").endswith(".pddl"):
        raise BadProblem(f"PLAN is missing: after {args.plan}, name a file saved by 'solve -o'")
    goal = None if args.goal is None else PddlText("--goal", args.goal)
    if args.goal_file is not None:
        goal = read_file(args.goal_file)
    task = PddlProblem(*read_files(args.domain, args.problem), args.observability, budget, goal)
    for warning in task.warnings:
        warn(args, warning)
    return task


def read_plan(args: Namespace) -> Plan:
    """The plan named by `add_plan_argument`, with its claims."""
    from regardless.plan.file import load_plan, plan_from_json

    if args.plan != STANDARD_STREAM:
        return load_plan(args.plan)
    if getattr(args, "interactive", False):
        raise BadProblem("standard input is needed for your answers; name a file for the plan")
    with open(0, "rb", closefd=False) as stream:
        return plan_from_json(stream.read(), "standard input")


def verified(plan: Plan, problem: PddlProblem, budget: Budget, *, shows_figures: bool) -> Plan:
    """The plan with what is proved of it, or `InvalidPlan`."""
    from regardless.verifier.check import THOROUGH, verify_plan

    figures_work = THOROUGH if shows_figures else 0
    plan = verify_plan(problem.model, plan, budget, figures_work).certified(plan)
    plan.stats = budget.stats()
    return plan
