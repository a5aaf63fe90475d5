"""A goal's jobs in a fixed order, each with the few actions that bear on it."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, is_negative, negated

MOST_ACTIONS: Final = 600
"""Of one stage. With more, the jobs are too entangled to be taken one at a time."""


@final
class Stage:
    """Until `goal` holds, only `actions` are taken. They and the goal read just the `atoms`."""

    def __init__(self, goal: list[int], supports: set[int]) -> None:
        self.goal = vec[i64](goal)
        self.supports = supports  # the literals on which the goal rests
        self.actions: set[int] = set()
        self.atoms: set[int] = set()


@final
class Staging:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self.task = jobs.task
        self.budget = jobs.dynamics.budget
        self._needs: dict[int, list[int]] = {}
        self._subjects: dict[int, set[int]] = {}

    def stages(self, last_uses: dict[str, int]) -> list[Stage]:
        """In the order in which a plan ends the jobs, and then one for the whole goal.

        `last_uses` has that plan's actions, each with the number of steps that may come after it.
        The result is empty if a stage is too large.
        """
        own = {thing: self._stage(goal) for thing, goal in self.jobs.goals.items()}
        ends = {thing: self._end(stage, last_uses) for thing, stage in own.items()}
        order = [thing for _, thing in sorted([(-ends[thing], thing) for thing in own])]
        covered = {int(literal) for stage in own.values() for literal in stage.goal}
        last = self._stage([int(x) for x in self.task.goal if x not in covered])
        stages = [own[thing] for thing in order] + [last]
        for place, stage in enumerate(stages):
            # The job before may have left something to put down, or a room to leave.
            if not self._fill(stage, set(order[max(0, place - 1) : place + 1])):
                return []
        return stages

    def _stage(self, goal: list[int]) -> Stage:
        supports, waiting = set(goal), goal[:]
        for literal in waiting:
            for each in self._below(literal):
                if each not in supports:
                    supports.add(each)
                    waiting.append(each)
        return Stage(goal, supports)

    def _below(self, literal: int) -> list[int]:
        """What may make a derived literal hold."""
        if atom_of(literal) < self.task.basic_count:
            return []
        derived = self.jobs.dynamics.derived
        below = [x for n in derived.rules_of[atom_of(literal)] for x in derived.rules[n].body]
        self.budget.spend(20 * len(below))
        return [int(negated(x) if is_negative(literal) else x) for x in below]

    def _end(self, stage: Stage, last_uses: dict[str, int]) -> int:
        actions = {int(number) for x in stage.supports for number in self.jobs.setters.of(x)}
        self.budget.spend(100 * len(actions))
        uses = [last_uses.get(self.task.action_name(number), -1) for number in actions]
        return min([use for use in uses if use >= 0], default=-1)

    def _fill(self, stage: Stage, things: set[int]) -> bool:
        """Backward relevance, which stops at the actions that are about other jobs."""
        wanted, waiting = set(stage.supports), sorted(stage.supports)
        for literal in waiting:
            more = self._below(literal)
            for number in self.jobs.setters.of(literal):
                self.budget.spend(30)
                if number not in stage.actions:
                    if literal in stage.supports or self._subjects_of(number) <= things:
                        stage.actions.add(number)
                        more += self._needs_of(number)
            if len(stage.actions) > MOST_ACTIONS:
                return False
            self.budget.spend(20 * len(more))
            for each in more:
                if each not in wanted:
                    wanted.add(each)
                    waiting.append(each)
        stage.atoms = {int(atom_of(literal)) for literal in wanted}
        return True

    def _needs_of(self, number: int) -> list[int]:
        if number not in self._needs:
            action = self.task.actions[number]
            self._needs[number] = [int(x) for x in action.precondition] + _conditions(action.effect)
        return self._needs[number]

    def _subjects_of(self, number: int) -> set[int]:
        """The jobs that it names, but for places that it only moves something between."""
        if number not in self._subjects:
            action = self.task.actions[number]
            things = {int(thing) for thing in action.arguments if thing in self.jobs.goals}
            changed: dict[tuple[int, bool], set[int]] = {}
            for literal in action.effect.all_literals(vec[i64]()) if things else vec[i64]():
                self.budget.spend(60)
                atom = self.task.atoms[atom_of(literal)]
                changed.setdefault((atom[0], is_negative(literal)), set()).update(atom[1:])
            for (predicate, is_deleted), objects in changed.items():
                if is_deleted and (predicate, False) in changed:
                    things -= objects ^ changed[predicate, False]
            self._subjects[number] = things
        return self._subjects[number]


def _conditions(effect: Effect) -> list[int]:
    """With both signs, since an effect may be wanted or feared."""
    found = [int(literal ^ sign) for literal in effect.condition for sign in range(2)]
    for part in effect.parts:
        found += _conditions(part)
    return found
