"""The table by family, and the remarks below it."""

from collections.abc import Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from regardless.bench.attempt import OURS
from regardless.bench.index import Task, by_family
from regardless.bench.scores import Scores, is_decided, is_wrong

MOST_LISTED = 20


def family_table(scores: Scores) -> Table:
    """In Markdown's syntax, ready to be pasted."""
    headings = ["tasks", OURS.name, "slowest s", *scores.peers]
    if scores.peers:
        headings += ["speedup", *(f"size / {peer}" for peer in scores.peers)]
    columns = [Column(Text(heading), justify="right") for heading in headings]
    table = Table("set", "family", *columns, box=box.MARKDOWN)
    for names, tasks in [*by_family(scores.tasks).items(), (("", "all"), scores.tasks)]:
        table.add_row(*map(Text, [*names, *_cells(scores, tasks)]))
    return table


def _cells(scores: Scores, tasks: Sequence[Task]) -> list[str]:
    times = scores.times(OURS.name, tasks)
    cells = [str(len(tasks)), str(len(times)), _number(max(times, default=None))]
    cells += [str(len(scores.times(peer, tasks))) for peer in scores.peers]
    if scores.peers:
        cells.append(_number(scores.speedup(tasks)))
        cells += [_number(scores.size_ratio(peer, tasks)) for peer in scores.peers]
    return cells


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def remarks(scores: Scores) -> list[str]:
    lines = [f"Under each planner: the tasks that it decided within {scores.time_limit:g} s."]
    if scores.peers:
        lines += [
            "speedup: the fastest peer's time over ours. A failure counts as the time limit.",
            "size: our plan's steps over the peer's, where both have a plan.",
            "Both are geometric means: of a family's tasks, and in the last row of the families.",
        ]
    wrong = [
        f"{planner} says {scores.results[task, planner].verdict}: {task.problem}"
        for planner in scores.planners
        for task in scores.wrong(planner)
    ]
    ours = [(task, scores.results[task, OURS.name]) for task in scores.tasks]
    undecided = [
        f"{result.verdict}: {task.problem}"
        for task, result in ours
        if not is_decided(task, result) and not is_wrong(task, result)
    ]
    for title, items in (
        ("Verdicts that contradict the index, counted as failures", wrong),
        ("Tasks on which the planners disagree", [task.problem for task in scores.disputed()]),
        (f"Not decided by {OURS.name}", undecided),
    ):
        if items:
            lines += ["", f"{title} ({len(items)}):"]
            lines += [f"  {item}" for item in items[:MOST_LISTED]]
            lines += ["  ..."] * (len(items) > MOST_LISTED)
    return lines
