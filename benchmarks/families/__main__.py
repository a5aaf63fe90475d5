"""Write every family and an index for `regardless bench`: python -m benchmarks.families FOLDER

The set `shapes` asks for strong-cyclic plans, and `bounded` for strong ones. `retries` asks for
strong plans where only cyclic ones exist. A family whose name ends in -none has no plan.
"""

import argparse
import csv
from pathlib import Path

from regardless.bench.index import COLUMNS

from . import derived, harm, local_flaw, prepare, side_effects, strong_jobs, strong_worlds
from .family import Family


def write(folder: Path, group: str, family: Family, solvable: bool) -> list[tuple[str, ...]]:
    """Write a family's solvable or unsolvable tasks, and return their rows of the index."""
    guarantee = "strong-cyclic" if group == "shapes" else "strong"
    expected = "plan" if solvable and group != "retries" else "none"
    suffix = "" if solvable else "-none"
    domain = f"{family.name}/domain.pddl"
    (folder / family.name).mkdir(parents=True, exist_ok=True)
    (folder / domain).write_text(family.domain_text())
    rows: list[tuple[str, ...]] = []
    for size in family.sizes:
        problem = f"{family.name}/p{size}{suffix}.pddl"
        (folder / problem).write_text(family.problem_text(size, solvable))
        rows.append((group, family.name + suffix, domain, problem, guarantee, "full", expected))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    shapes = [f for m in (prepare, harm, side_effects, derived, local_flaw) for f in m.FAMILIES]
    bounded = strong_jobs.FAMILIES + strong_worlds.FAMILIES
    rows = []
    for group, families in (("shapes", shapes), ("bounded", bounded)):
        for family in families:
            rows += write(folder, group, family, True) + write(folder, group, family, False)
    for family in shapes:
        if family.needs_retries:
            rows += write(folder, "retries", family, True)
    with open(folder / "index.csv", "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
    print(f"{len(rows)} tasks in {folder / 'index.csv'}")


main()
