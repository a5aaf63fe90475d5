"""Chance and expected cost on the `odds` set of an index, beside the optima that it lists.

    python benchmarks/odds.py INDEX.csv [--stride N] [--optima] [--seconds S]

It asks for best effort; with --optima, for each optimum that is known. Times are of the process.
"""

import argparse
import csv
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from regardless.cli.exits import BAD_INPUT

SHUTDOWN = 0.5
"""The seconds between the limit that the planner is given and the one that counts."""


def solve(folder: Path, row: dict[str, str], options: list[str], seconds: float) -> dict:
    files = [str(folder / row[part]) for part in ("domain", "problem")]
    command = [sys.executable, "-m", "regardless", "solve", *files, *options, "--json"]
    began = time.perf_counter()
    done = subprocess.run([*command, "--time-limit", str(seconds - SHUTDOWN)], capture_output=True)
    unsaid = {"verdict": "bad input" if done.returncode == BAD_INPUT else "crash"}
    return unsaid | json.loads(done.stdout or "{}") | {"seconds": time.perf_counter() - began}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--stride", type=int, default=1)
    parser.add_argument("--optima", action="store_true")
    parser.add_argument("--seconds", type=float, default=10.0)
    args = parser.parse_args()
    with open(args.index, newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["set"] == "odds"]
    rows = [row for row in rows if row["probability"] or not args.optima][:: args.stride]
    tally: Counter[str] = Counter()
    print("task,verdict,seconds,chance,best chance,expected cost,least expected cost")
    for row in rows:
        options = ["--guarantee", "best-effort"]
        if args.optima:
            options += ["--optimal", "--minimize", "expected"][: 3 if row["expected_steps"] else 1]
        found = solve(args.index.parent, row, options, args.seconds)
        verdict = found["verdict"] if found["seconds"] <= args.seconds else "late"
        if any("ruled out" in warning for warning in found.get("warnings", ())):
            verdict += " with the guarantee open"
        tally[verdict] += 1
        ours = found.get("probability"), found.get("expected_cost")
        best = row["probability"], row["expected_steps"]
        if verdict == "plan" and best[0]:
            pairs = [(x, float(y)) for x, y in zip(ours, best, strict=True) if y]
            is_best = all(x is not None and abs(x - y) <= 1e-5 * y for x, y in pairs)
            tally["at the optimum" if is_best else "off the optimum"] += 1
        figures = (f"{found['seconds']:.2f}", ours[0], best[0], ours[1], best[1])
        print(row["problem"], verdict, *figures, sep=",", flush=True)
    print(f"{len(rows)} tasks: {dict(tally)}", file=sys.stderr)


main()
