"""A goal's jobs in the order in which a plan ends them, each with the actions that bear on it."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.counting.jobs import Jobs
from regardless.task.bits import holds
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, is_negative, negated

MOST_ACTIONS: Final = 120
"""Of one stage. With more, its states are too many."""
FEW_VARIANTS: Final = 6
"""A schema with more actions for each job offers a choice of ways or spares, and not of methods."""


@final
class Stage:
    """Until `goal` holds, only `actions` are taken. They and the goal read just the `atoms`."""

    def __init__(self, things: set[int], goal: list[int], supports: set[int], end: int) -> None:
        self.things = things  # the objects that it is about
        self.goal = vec[i64](goal)
        self.supports = supports  # the literals on which the goal rests
        self.end = end  # the place of the plan's step that reaches it
        self.actions: set[int] = set()
        self.atoms: set[int] = set()


@final
class Staging:
    """`places` has a plan's actions, each with the places of its steps, counted from the goal."""

    def __init__(self, jobs: Jobs, places: dict[str, list[int]]) -> None:
        self.jobs = jobs
        self.task = jobs.task
        self.budget = jobs.dynamics.budget
        self.places = places
        self._needs: dict[int, list[int]] = {}
        self._subjects: dict[int, set[int]] = {}
        stages = self._split(self._landmarks())
        self._things = {thing for stage in stages for thing in stage.things}
        stages.sort(key=_earliness)
        covered = {int(literal) for stage in stages for literal in stage.goal}
        self.stages = [
            *stages,
            self._stage(set(), [int(x) for x in self.task.goal if x not in covered]),
        ]

    def fill(self, settled: set[int]) -> bool:
        """False if a stage is too large. Of `settled` schemas, only the plan's actions count."""
        for place, stage in enumerate(self.stages):
            if not self._fill(stage, self.stages[place - 1] if place else None, settled):
                return False
        return True

    def wide_schemas(self) -> set[int]:
        """Those of the plan that have many actions for each job, such as moves on a map."""
        counts: dict[int, int] = {}
        firsts: dict[int, int] = {}
        self.budget.spend(10 * len(self.task.actions))
        for number in range(len(self.task.actions)):
            schema = int(self.task.actions[number].schema)
            counts[schema] = counts.get(schema, 0) + 1
            firsts.setdefault(schema, number)
        used = {name[1:-1].partition(" ")[0] for name in self.places}
        return {
            schema
            for schema, count in counts.items()
            if self.task.schemas[schema] in used
            and count
            > FEW_VARIANTS * (len(self.stages) if self._subjects_of(firsts[schema]) else 1)
        }

    def _landmarks(self) -> dict[int, bool]:
        """The jobs' goals, and those before them that hold for good, such as a part of a part.

        With each, whether it is awaited by something that is about another object.
        """
        jobs, dynamics = self.jobs, self.jobs.dynamics
        found = {literal for own in jobs.goals.values() for literal in own}
        waiting = sorted(found.union([int(literal) for literal in self.task.goal]))
        seen, start, awaited = set(waiting), dynamics.state(dynamics.start), set[int]()
        for literal in waiting:
            if not holds(start, literal):
                is_basic = atom_of(literal) < self.task.basic_count
                if is_basic and len(jobs.setters.of(negated(literal))) == 0:
                    found.add(literal)
                needs = jobs.needs(literal)
                waiting += [each for each in needs if each not in seen]
                seen.update(needs)
                own = jobs.objects(atom_of(literal))[:1]
                awaited.update([x for x in needs if jobs.objects(atom_of(x))[:1] != own])
        return {literal: literal in awaited for literal in sorted(found)}

    def _split(self, landmarks: dict[int, bool]) -> list[Stage]:
        """By first object. One that is related to several others has a job for each of them."""
        groups: dict[tuple[int, ...], dict[tuple[int, ...], list[int]]] = {}
        for literal, is_awaited in landmarks.items():
            things = tuple(self.jobs.objects(atom_of(literal)))
            key = (things[0], int(is_awaited)) if things else (literal,)
            groups.setdefault(key, {}).setdefault(things, []).append(literal)
        stages: list[Stage] = []
        for parts in groups.values():
            if sum(len(things) > 1 for things in parts) > 1:
                stages += [self._stage(set(things), goal) for things, goal in parts.items()]
            else:
                goal = [literal for part in parts.values() for literal in part]
                stages.append(self._stage(set(next(iter(parts))[:1]), goal))
        return stages

    def _stage(self, things: set[int], goal: list[int]) -> Stage:
        supports, waiting = set(goal), goal[:]
        for literal in waiting:
            below = [each for each in self._below(literal) if each not in supports]
            supports.update(below)
            waiting += below
        actions = {int(number) for x in supports for number in self.jobs.setters.of(x)}
        places = [place for number in actions for place in self._places_of(number)]
        return Stage(things, goal, supports, min(places, default=-1))

    def _places_of(self, number: int) -> list[int]:
        self.budget.spend(100)
        return self.places.get(self.task.action_name(number), [])

    def _below(self, literal: int) -> list[int]:
        """What may make a derived literal hold."""
        if atom_of(literal) < self.task.basic_count:
            return []
        derived = self.jobs.dynamics.derived
        below = [x for n in derived.rules_of[atom_of(literal)] for x in derived.rules[n].body]
        self.budget.spend(20 * len(below))
        return [int(negated(x) if is_negative(literal) else x) for x in below]

    def _fill(self, stage: Stage, previous: Stage | None, settled: set[int]) -> bool:
        """Backward relevance, which stops at the actions that are about other jobs."""
        wanted, waiting = set(stage.supports), sorted(stage.supports)
        stage.actions = set()
        for literal in waiting:
            more = self._below(literal)
            for number in self.jobs.setters.of(literal):
                self.budget.spend(30)
                is_own = literal in stage.supports and stage is not self.stages[-1]
                if number not in stage.actions and (
                    is_own or self._belongs(number, stage, previous)
                ):
                    is_open = self.task.actions[number].schema not in settled
                    if is_open or self._is_planned(number, stage, previous):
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

    def _belongs(self, number: int, stage: Stage, previous: Stage | None) -> bool:
        """The job before may have left something to put down, as long as that does not undo it."""
        others, effect = self._subjects_of(number) - stage.things, self.task.actions[number].effect
        if not others or previous is None:
            return not others
        return others <= previous.things and not any(
            effect.sets(negated(literal)) for literal in previous.supports
        )

    def _is_planned(self, number: int, stage: Stage, previous: Stage | None) -> bool:
        """Whether the plan takes it for this job, or on the way from the one before."""
        places = self._places_of(number)
        if self._subjects_of(number):
            return bool(places)
        return any(stage.end <= x and (previous is None or x <= previous.end) for x in places)

    def _needs_of(self, number: int) -> list[int]:
        if number not in self._needs:
            action = self.task.actions[number]
            self._needs[number] = [int(x) for x in action.precondition] + _conditions(action.effect)
        return self._needs[number]

    def _subjects_of(self, number: int) -> set[int]:
        """The jobs that it names, but for places that it only moves something between."""
        if number not in self._subjects:
            action = self.task.actions[number]
            things = {int(thing) for thing in action.arguments if thing in self._things}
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


def _earliness(stage: Stage) -> int:
    return -stage.end


def _conditions(effect: Effect) -> list[int]:
    """With both signs, since an effect may be wanted or feared."""
    found = [int(literal ^ sign) for literal in effect.condition for sign in range(2)]
    for part in effect.parts:
        found += _conditions(part)
    return found
