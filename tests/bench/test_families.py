"""The generated tasks and their scrambled copies have the verdicts that their index states."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import regardless as rg
from regardless.bench.index import by_family, read_index

ROOT = Path(__file__).parents[2]


def script(*arguments):
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True)


@pytest.fixture(scope="module")
def smallest(tmp_path_factory):
    """An index of the smallest task of each family."""
    folder = tmp_path_factory.mktemp("families")
    script("-m", "benchmarks.families", folder)
    families = by_family(read_index(folder / "index.csv"))
    header, *rows = (folder / "index.csv").read_text().splitlines()
    assert len(rows) == 5 * len(families)
    (folder / "index.csv").write_text("\n".join([header, *rows[::5]]))
    return folder / "index.csv"


def verdict(task):
    problem = rg.load_pddl(task.folder / task.domain, task.folder / task.problem)
    assert not problem.warnings
    try:
        rg.solve(problem, guarantee=task.guarantee)
    except rg.NoPlan:
        return "none"
    return "plan"


def test_expected_verdicts(smallest):
    assert [task for task in read_index(smallest) if verdict(task) != task.expected] == []


def test_scrambling_changes_names_and_order_but_no_verdict(smallest, tmp_path):
    script("benchmarks/scramble.py", smallest, tmp_path)
    originals, copies = read_index(smallest), read_index(tmp_path / "index.csv")
    assert [verdict(copy) for copy in copies] == [task.expected for task in originals]

    def actions(task):
        return re.findall(rb":action (\S+)", task.contents()[0])

    def brackets(task):
        return [re.sub(rb"[^()]", b"", text) for text in task.contents()]

    pairs = list(zip(originals, copies, strict=True))
    assert not any(set(actions(task)) & set(actions(copy)) for task, copy in pairs)
    assert sum(brackets(task) != brackets(copy) for task, copy in pairs) > len(pairs) * 0.9
