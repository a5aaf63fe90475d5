"""The cost of default plans for the everyday tasks, over the cost of a good plan.

    python benchmarks/costs.py FOLDER [--set tuned|held_out] [--seconds S]

FOLDER is what `python -m benchmarks.everyday` wrote. A strong plan is judged by its worst case, and
any other by its expected cost.
"""

import argparse
import csv
import warnings
from pathlib import Path

import regardless as rg

ACCEPTABLE = 1.3


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def cost_of(folder: Path, row: dict[str, str], seconds: float) -> float:
    files = folder / row["domain"], folder / row["problem"]
    problem = rg.load_pddl(*files, observability=row["observability"])
    plan = rg.solve(problem, row["guarantee"], limits=rg.Limits(seconds=seconds))
    return plan.cost if row["guarantee"] == "strong" else plan.expected_cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", default="tuned")
    parser.add_argument("--seconds", type=float, default=10.0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    good = {row["problem"]: row["good_cost"] for row in rows_of(options.folder / "good_costs.csv")}
    ratios = []
    for row in rows_of(options.folder / "index.csv"):
        if row["set"] == options.set and row["problem"] in good:
            try:
                cost = cost_of(options.folder, row, options.seconds)
            except rg.GaveUp:
                print(row["problem"], "gave up", flush=True)
                continue
            ratios.append(cost / float(good[row["problem"]]))
            print(row["problem"], f"{cost:.1f} {ratios[-1]:.2f}", flush=True)
    within = sum(ratio <= ACCEPTABLE for ratio in ratios)
    print(
        f"{within} of {len(ratios)} plans are within {ACCEPTABLE}; the worst is {max(ratios):.2f}."
    )


main()
