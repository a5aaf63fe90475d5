"""Splits a task in which any one of several agents must reach a goal into a task for each agent.

Each keeps only its agent's atoms, and no choice of nature's falls in two of them. So nature can
play all the games at once. Nothing undoes the goal, so the first agent to reach it sees what it
would see alone, and if each loses alone then they lose together. Their states are then added up,
where a search of the whole multiplies them.
"""

from collections.abc import Iterator

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.counting.jobs import common_needs
from regardless.fond.dead_ends.projection import Projection
from regardless.task.achievers import Setters
from regardless.task.bits import holds
from regardless.task.ground_task import Action, Effect, Task
from regardless.task.literals import atom_of, is_negative, negated
from regardless.task.successors import Dynamics


def alternatives(dynamics: Dynamics, setters: Setters) -> Iterator[list[Task]]:
    """Lists of tasks. If no task of a list has a plan, then the whole has none."""
    task, start = dynamics.task, dynamics.state(dynamics.start)
    landmarks: list[int] = [literal for literal in task.goal if not holds(start, literal)]
    for goal in landmarks:
        achievers: list[int] = list(setters.of(goal))
        needs = common_needs(dynamics, achievers)
        landmarks += [x for x in needs if not holds(start, x) and x not in landmarks]
        if not achievers or is_negative(goal) or len(setters.of(negated(goal))):
            continue
        lists = [task.actions[number].arguments for number in achievers]
        for place in range(min([len(each) for each in lists])):
            agents: list[int] = sorted({int(each[place]) for each in lists})
            tasks: list[Task] = []
            for agent in agents if len(agents) > 1 else []:
                if (alone := _alone(dynamics, setters, goal, agent, agents)) is None:
                    break
                tasks.append(alone)
            if len(tasks) == len(agents):
                yield tasks


def _alone(
    dynamics: Dynamics, setters: Setters, goal: int, agent: int, agents: list[int]
) -> Task | None:
    """None if the agent cannot be set apart from the others."""
    task = dynamics.task
    dynamics.budget.spend(60 * (task.basic_count + len(task.actions)))
    own = [
        atom for atom in range(task.basic_count) if _among(task.atoms[atom][1:], agents) == agent
    ]
    projection = Projection(dynamics, setters).keep_only(vec[i64]([2 * atom for atom in own]))
    if projection.is_too_large() or projection.is_kept[atom_of(goal)]:
        return None
    count, moves_it = len(projection.atoms), projection.is_involved[:]
    if projection.keep_only(vec[i64]([goal])).is_too_large() or len(projection.atoms) > count + 1:
        return None
    goals = sorted({goal, *task.goal})
    alone = projection.task(dynamics.state(dynamics.start), vec[i64](goals))
    reached, actions = projection.only_kept(vec[i64]([goal]))[0], list[Action]()
    for place, number in enumerate(projection.origins()):
        action = alone.actions[place]
        owner = _among(action.arguments, agents)
        is_contested = owner != agent and moves_it[number] and _has_choice(action.effect)
        if is_contested or (owner < 0 and action.effect.sets(reached)):
            return None
        if owner == agent or moves_it[number]:
            actions.append(action)
    return alone.with_actions(vec[Action](actions))


def _among(things: vec[i64], agents: list[int]) -> int:
    """The one agent among these objects, or -1."""
    found = {int(thing) for thing in things if thing in agents}
    return found.pop() if len(found) == 1 else -1


def _has_choice(effect: Effect) -> bool:
    return effect.is_choice or any(_has_choice(part) for part in effect.parts)
