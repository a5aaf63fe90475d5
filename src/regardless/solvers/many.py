"""Many problems at once."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from regardless.errors import BadProblem, GaveUp, NoPlan
from regardless.objective import Objective
from regardless.plan.model import Guarantee, Plan
from regardless.problems.callbacks import require_count
from regardless.solvers.and_or import solve

if TYPE_CHECKING:  # It imports logging, which is slow to load.
    from concurrent.futures import Executor

Outcome = Plan | NoPlan | GaveUp | BadProblem


def solve_many(
    problems: Iterable[Any],
    guarantee: Guarantee = "strong-cyclic",
    optimal: bool = False,
    unfair: Any = (),
    *,
    jobs: int | None = None,
    executor: "Executor | None" = None,
    scheduler: str | None = None,
    **options: Any,
) -> list[Outcome]:
    """Do as `solve` does for each problem, and list the outcomes in the same order.

    Each is a verified `Plan`, or the `NoPlan`, `GaveUp` or `BadProblem` that `solve` raised.
    Every option of `solve`, such as `limits` or `heuristic`, holds for each problem.

    The work goes to `jobs` local processes, by default one a core; or to any `executor`, which is
    left open; or to the dask `scheduler` at an address. A dead worker's problem gets `GaveUp`.

    >>> import regardless as rg
    >>> problems = [rg.Problem.from_graph({"a": {"b": 1}, "c": {}}, "a", goal) for goal in "bc"]
    >>> [type(outcome).__name__ for outcome in rg.solve_many(problems)]
    ['Plan', 'NoPlan']
    """
    from inspect import signature

    from regardless.solvers import executors

    if sum(place is not None for place in (jobs, executor, scheduler)) > 1:
        raise BadProblem("give only one of jobs, executor and scheduler")
    if jobs is not None:
        jobs = require_count(jobs, "jobs", least=1)
    if not isinstance(problems, Iterable):
        raise BadProblem("solve_many takes a list of problems; solve takes one")
    # Bad options are raised here, once, and an iterator of names is read only once.
    unfair = Objective.of(guarantee, optimal, unfair).unfair
    options.update(guarantee=guarantee, optimal=optimal, unfair=unfair)
    signature(solve).bind(None, **options)
    problems = list(problems)
    solve_one = partial(_outcome, options)
    if scheduler is not None:
        results = executors.on_cluster(solve_one, problems, scheduler)
    elif hasattr(executor, "get_executor"):  # a dask client, whose own futures differ
        results = executors.on_client(solve_one, problems, executor)
    elif executor is not None:
        results = executors.on_executor(solve_one, problems, executor)
    else:
        results = executors.in_processes(solve_one, problems, jobs)
    outcomes: dict[int, Outcome] = {}
    try:
        for index, result in results if problems else ():
            outcomes[index] = _lost(result.reason) if isinstance(result, executors.Lost) else result
    except executors.ClusterLost as error:
        if not outcomes:
            raise
        outcomes = {index: _lost(str(error)) for index in range(len(problems))} | outcomes
    finally:
        results.close()
    return [outcomes[index] for index in range(len(problems))]


def _lost(reason: str) -> GaveUp:
    return GaveUp(f"gave up, since {reason}", "worker")


def _outcome(options: dict[str, Any], problem: Any) -> Outcome:
    try:
        return solve(problem, **options)
    except (NoPlan, GaveUp, BadProblem) as failure:
        # A traceback would keep the whole search in memory.
        return failure.with_traceback(None)
