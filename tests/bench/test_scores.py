from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from regardless.bench.attempt import Result
from regardless.bench.index import Task
from regardless.bench.plot import plot_svg
from regardless.bench.scores import Scores
from regardless.bench.table import remarks

PLANNERS = ("regardless", "a", "<b>&")
TIMEOUT = Result("timeout", 16.3)


def scores(*rows):
    """Each row has a family, the expected verdict, and a result for each planner."""
    tasks, results = [], {}
    for number, (family, expected, *outcomes) in enumerate(rows):
        task = Task("", family, "d", f"p{number}", "strong", "", expected, Path())
        tasks.append(task)
        results |= {(task, name): result for name, result in zip(PLANNERS, outcomes, strict=True)}
    return Scores(tasks, PLANNERS[1:], results, 16.0)


def plan(seconds, steps=None):
    return Result("plan", seconds, steps)


def test_speedup_takes_the_fastest_peer_and_weighs_families_alike():
    table = scores(
        ("x", "plan", plan(1), plan(2), plan(9)),
        ("x", "plan", plan(1), plan(9), plan(8)),
        ("y", "", plan(1), TIMEOUT, Result("crash", 0.1)),
    )
    assert table.speedup(table.tasks[:2]) == pytest.approx(4)
    assert table.speedup(table.tasks[2:]) == pytest.approx(16)
    assert table.speedup(table.tasks) == pytest.approx(8)


def test_our_failures_and_wrong_verdicts_cost_the_limit_too():
    table = scores(
        ("x", "plan", Result("error", 0.1), plan(4), TIMEOUT),
        ("y", "plan", plan(2), Result("none", 0.1), TIMEOUT),
    )
    assert [table.speedup([task]) for task in table.tasks] == pytest.approx([0.25, 8])
    assert {"  a says none: p1", "  error: p0"} <= set(remarks(table))


def test_sizes_compare_only_where_both_have_a_plan():
    table = scores(
        ("x", "", plan(1, 10), plan(1, 5), TIMEOUT),
        ("x", "", plan(1, 1), plan(1, 8), TIMEOUT),
        ("x", "", plan(1, 99), Result("none", 1), TIMEOUT),
    )
    assert table.size_ratio("a", table.tasks) == pytest.approx(0.5)
    assert table.size_ratio("<b>&", table.tasks) is None
    assert table.disputed() == table.tasks[2:]


@pytest.mark.parametrize("ours", [plan(0.05), TIMEOUT])
def test_the_plot_names_each_planner_with_its_count(ours):
    svg = fromstring(plot_svg(scores(("x", "", ours, TIMEOUT, TIMEOUT))))
    texts = {element.text for element in svg}
    assert {f"regardless ({int(ours != TIMEOUT)})", "<b>& (0)"} <= texts
