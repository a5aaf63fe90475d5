"""Times a tiny `regardless solve` beside Python's own start-up. The target is a ratio under 2.5.

./run python benchmarks/start_up.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

ROUNDS = 40
TASK = [Path(__file__).parent.parent / f"examples/robot/{n}.pddl" for n in ("domain", "problem")]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "plan.json")
        commands = {
            "import argparse, json": ["-c", "import argparse, json"],
            "solve": ["-m", "regardless", "solve", *TASK],
            "solve -o": ["-m", "regardless", "solve", *TASK, "-o", plan],
            "check": ["-m", "regardless", "check", *TASK, plan],
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(ROUNDS):
            for name, arguments in commands.items():
                started = perf_counter()
                subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
                times[name].append(perf_counter() - started)
    python = median(times["import argparse, json"])
    for name, samples in times.items():
        print(f"{name:24}{1000 * median(samples):6.1f} ms {median(samples) / python:6.2f}x")


if __name__ == "__main__":
    main()
