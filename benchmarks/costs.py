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
from regardless.bench.index import Task, read_index, select

ACCEPTABLE = 1.3


def cost_of(task: Task, seconds: float) -> float:
    files = task.folder / task.domain, task.folder / task.problem
    problem = rg.load_pddl(*files, observability=task.observability)
    plan = rg.solve(problem, task.guarantee, limits=rg.Limits(seconds=seconds))
    return plan.cost if task.guarantee == "strong" else plan.expected_cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", default="tuned")
    parser.add_argument("--seconds", type=float, default=10.0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = csv.DictReader((options.folder / "good_costs.csv").read_text().splitlines())
    good = {row["problem"]: float(row["good_cost"]) for row in rows}
    ratios = []
    for task in select(read_index(options.folder / "index.csv"), [options.set]):
        if task.problem in good:
            try:
                cost = cost_of(task, options.seconds)
            except rg.GaveUp:
                print(task.problem, "gave up", flush=True)
                continue
            ratios.append(cost / good[task.problem])
            print(task.problem, f"{cost:.1f} {ratios[-1]:.2f}", flush=True)
    within = sum(ratio <= ACCEPTABLE for ratio in ratios)
    print(
        f"{within} of {len(ratios)} plans are within {ACCEPTABLE}; the worst is {max(ratios):.2f}."
    )


main()
