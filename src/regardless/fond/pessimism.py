"""Puts the worst outcome of each unfair action first, where the relaxation and the search look.

Any pick is sound, since a plan must win against all. The one whose literals lie furthest from the
goal makes the best guide: a path that survives it usually has the lucky outcomes as short cuts.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.fond.graph import RelaxedGraph
from regardless.ground.dynamics import Dynamics
from regardless.ground.task import Effect

USELESS: Final = 1 << 30


def put_worst_first(dynamics: Dynamics, unfair: vec[bool]) -> None:
    task = dynamics.task
    distances = _distances(RelaxedGraph(dynamics, vec[bool]([False] * len(unfair))), task.goal)
    entered = vec[bool]([False] * task.shared_count)
    for action in task.actions:
        dynamics.budget.spend(30)
        if unfair[action.schema]:
            _reorder(action.effect, action.precondition, distances, entered)


def _distances(graph: RelaxedGraph, goal: vec[i64]) -> vec[i64]:
    """For each fact, the length of the shortest chain of operators by which it serves the goal."""
    distances = vec[i64]([USELESS] * len(graph.users))
    is_done = vec[bool]([False] * len(graph.needs))
    queue = goal[:]
    for fact in goal:
        distances[fact] = 0
    done: i64 = 0
    while done < len(queue):
        for operator in graph.achievers(queue[done]):
            if not is_done[operator]:
                is_done[operator] = True
                for fact in graph.needs[operator]:
                    if distances[fact] == USELESS:
                        distances[fact] = distances[queue[done]] + 1
                        queue = append(queue, fact)
        done += 1
    return distances


def _reorder(effect: Effect, given: vec[i64], distances: vec[i64], entered: vec[bool]) -> None:
    if effect.shared >= 0:
        if entered[effect.shared]:
            return
        entered[effect.shared] = True
    parts = effect.parts
    for part in parts:
        _reorder(part, given, distances, entered)
    if effect.is_choice:
        gains = [_gains(part, given, distances) for part in parts]
        worst = gains.index(max(gains))
        parts[0], parts[worst] = parts[worst], parts[0]


def _gains(effect: Effect, given: vec[i64], distances: vec[i64]) -> list[int]:
    """The distances of what the effect achieves, least first. The greater the list, the worse."""
    gains: list[int] = [distances[x] for x in effect.literals if x not in given]
    for part in effect.parts:
        gains += _gains(part, given, distances)
        if effect.is_choice:
            break
    return sorted([gain for gain in gains if gain < USELESS]) + [USELESS]
