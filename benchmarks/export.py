"""Times `regardless export` in every format. The target is seconds, on a plan of 8,000 steps.

./run python benchmarks/export.py [DOMAIN PROBLEM]

The default task is a corridor in which each move may fail. Times include reading and verifying.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from regardless.export.formats import FORMATS

LENGTH = 8000
DOMAIN = """(define (domain corridor) (:predicates (at ?p) (next ?p ?q))
  (:action move :parameters (?p ?q) :precondition (and (at ?p) (next ?p ?q))
    :effect (oneof (and (not (at ?p)) (at ?q)) (and))))"""


def corridor(folder: str) -> list[str]:
    places = " ".join(f"p{n}" for n in range(LENGTH + 1))
    links = " ".join(f"(next p{n} p{n + 1})" for n in range(LENGTH))
    Path(folder, "domain.pddl").write_text(DOMAIN)
    Path(folder, "problem.pddl").write_text(
        f"(define (problem long) (:domain corridor) (:objects {places})"
        f" (:init (at p0) {links}) (:goal (at p{LENGTH})))"
    )
    return [f"{folder}/domain.pddl", f"{folder}/problem.pddl"]


def main() -> None:
    command = [sys.executable, "-m", "regardless"]
    with tempfile.TemporaryDirectory() as folder:
        task, plan = sys.argv[1:] or corridor(folder), f"{folder}/plan.json"
        subprocess.run([*command, "solve", *task, "-o", plan], check=True)
        for to in FORMATS:
            if to != "svg":  # a picture is for small plans
                started = perf_counter()
                text = subprocess.check_output([*command, "export", *task, plan, "--to", to])
                print(f"{to:16}{perf_counter() - started:6.2f} s {len(text) / 1e6:6.1f} MB")


if __name__ == "__main__":
    main()
