"""What a benchmark's results say: who decided what, how fast, and with how large a plan."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean
from typing import NamedTuple

from regardless.bench.attempt import OURS, Result
from regardless.bench.index import Task, by_family

DECISIVE = ("plan", "none")


def is_wrong(task: Task, result: Result) -> bool:
    """It contradicts the index. A failure to answer, or to read the task, does not."""
    return result.verdict in DECISIVE and task.expected not in ("", result.verdict)


def is_decided(task: Task, result: Result) -> bool:
    """It gave a verdict that the index allows, which for a faulty task is to refuse it."""
    return result.verdict in ((task.expected,) if task.expected else DECISIVE)


class Scores(NamedTuple):
    tasks: Sequence[Task]
    peers: Sequence[str]
    results: dict[tuple[Task, str], Result]
    time_limit: float

    @property
    def planners(self) -> list[str]:
        return [OURS.name, *self.peers]

    def times(self, planner: str, tasks: Iterable[Task]) -> list[float]:
        """Of the tasks that it decided, the quickest first."""
        results = ((task, self.results[task, planner]) for task in tasks)
        return sorted(result.seconds for task, result in results if is_decided(task, result))

    def speedup(self, tasks: Iterable[Task]) -> float | None:
        """The fastest peer's time over ours, task by task. A failure counts as the time limit."""

        def charged(task: Task, planner: str) -> float:
            return min(self.times(planner, [task]), default=self.time_limit)

        return _mean_of_families(
            [min(charged(t, peer) for peer in self.peers) / charged(t, OURS.name) for t in family]
            for family in by_family(task for task in tasks if task.expected != "error").values()
        )

    def size_ratio(self, peer: str, tasks: Iterable[Task]) -> float | None:
        """Our plan's steps over the peer's, where both have a plan with steps."""

        def ratios(family: list[Task]) -> list[float]:
            pairs = [
                (self.results[t, OURS.name].steps, self.results[t, peer].steps) for t in family
            ]
            return [ours / theirs for ours, theirs in pairs if ours and theirs]

        return _mean_of_families(map(ratios, by_family(tasks).values()))

    def wrong(self, planner: str) -> list[Task]:
        return [task for task in self.tasks if is_wrong(task, self.results[task, planner])]

    def disputed(self) -> list[Task]:
        """Tasks without an expected verdict on which two planners contradict each other."""
        return [
            task
            for task in self.tasks
            if not task.expected
            and {self.results[task, planner].verdict for planner in self.planners} >= set(DECISIVE)
        ]


def _mean_of_families(families: Iterable[list[float]]) -> float | None:
    """Geometric, with each family weighing the same however many tasks it has."""
    means = [geometric_mean(ratios) for ratios in families if ratios]
    return geometric_mean(means) if means else None
