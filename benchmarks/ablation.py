"""Switches each strategy off in turn, under a limit of counted work.

python benchmarks/ablation.py INDEX.csv... [--sets A,B] [--sample N] [--work MILLIONS]

The sample is spread over each family. A task is run again without the strategy that decided it and,
if it is quick, without each of the others that began work on it.
"""

import argparse
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean

import regardless as rg
from regardless.bench.index import read_index, select
from regardless.core.budget import Allowance, Budget
from regardless.core.strategy import Share
from regardless.engines.decide import first_result
from regardless.engines.requests.opening import open_request
from regardless.fond.portfolio import SHARES
from regardless.objective import Objective
from regardless.pond.portfolio import CONFORMANT, CONTINGENT

TABLES = {"seen": SHARES, "sensed": CONTINGENT, "blind": CONFORMANT}
WHOLE = {kind: list(shares) for kind, shares in TABLES.items()}
QUICK = 100_000_000


def noted(kind, share, begun):
    def start(context):
        strategy = share.start(context)
        if strategy is not None:
            begun.add((kind, share.name))
        return strategy

    return Share(share.name, start, share.weight, share.after, share.most)


def attempt(problem, guarantee, without, limit):
    """The work that deciding took, up to the limit, the strategies that began, and the winner."""
    budget, begun = Budget(), set()
    for kind, shares in TABLES.items():
        shares[:] = [noted(kind, x, begun) for x in WHOLE[kind] if (kind, x.name) != without]
    with suppress(rg.GaveUp, rg.BadProblem), Allowance(budget, limit):
        first_result(open_request(problem, Objective(guarantee), budget))
        return budget.work, begun, budget.strategy
    return limit, begun, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", nargs="+", type=Path)
    parser.add_argument("--sets", type=lambda text: text.split(","), default=())
    parser.add_argument("--sample", type=int, default=1)
    parser.add_argument("--work", type=int, default=3000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    limit, results, decided = options.work * 10**6, defaultdict(list), []
    tasks = [task for index in options.indexes for task in read_index(index)]
    for task in select(tasks, options.sets, sample=options.sample):
        files = task.folder / task.domain, task.folder / task.problem
        problem = rg.load_pddl(*files, observability=task.observability)
        full, begun, winner = attempt(problem, task.guarantee, None, limit)
        decided.append(full < limit)
        for strategy in sorted(begun - {("seen", "partial states")}):
            if (has_won := strategy[1] == winner) or full < QUICK:
                work = attempt(problem, task.guarantee, strategy, limit)[0]
                results[strategy].append((work, full, has_won))
                print(task.problem, *strategy, work, full, has_won, sep=",", file=sys.stderr)
    print(f"With every strategy, {sum(decided)} of {len(decided)} are decided.\n")
    print(
        "| State | Switched off | Tasks | Won | Lost | Work | At most |", "|---" * 7 + "|", sep="\n"
    )
    for kind, name in [(key, share.name) for key, shares in WHOLE.items() for share in shares]:
        if runs := results[kind, name]:
            ratios = [work / full for work, full, _ in runs]
            won, lost = sum(won for *_, won in runs), sum(work >= limit for work, *_ in runs)
            work = f"{geometric_mean(ratios):.2f} | {max(ratios):.1f}"
            print(f"| {kind} | {name} | {len(runs)} | {won} | {lost} | {work} |")


if __name__ == "__main__":
    main()
