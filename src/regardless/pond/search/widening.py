"""Forgets what is known, so that all branches meet between one goal and the next.

A plan that makes use of all that it knows needs a branch for each way that things have turned out.
A plan for a larger belief also serves the smaller, at the price of some tests made twice.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.bdd.order import disjoint
from regardless.pond.beliefs.factors import Factors
from regardless.pond.beliefs.store import Belief, BeliefStore
from regardless.pond.task import FlatTask
from regardless.task.literals import atom_of


def widened(beliefs: BeliefStore, belief: Belief, kept: vec[i64]) -> Belief:
    """Each part is as at the start but for the `kept` literals, if that leaves no state out."""
    diagrams, parts = beliefs.diagrams, list(belief.parts)
    for first in beliefs.start.parts:
        if parts[first.factor] is first:
            continue
        own = [x for x in kept if beliefs.factors.factor_of[atom_of(x)] == first.factor]
        states = first.states & diagrams.conjoin([beliefs.formula(belief, x) for x in own])
        if diagrams.within(parts[first.factor].states, states):
            parts[first.factor] = beliefs.part(first.factor, states)
    return beliefs.with_parts(belief, parts)


def loosened(factors: Factors) -> list[FlatTask]:
    """Where the `oneof`s of the start cross, as a table's rows and columns do, the task with only
    the rows and the one with only the columns. Each row is then a small factor of its own."""
    problem = factors.problem
    lists = [factors.hidden_in(literals) for literals in problem.exactly_one]
    rows = disjoint(lists)
    kept = {tuple(row) for row in rows}
    tasks: list[FlatTask] = []
    for lines in (rows, disjoint([each for each in lists if tuple(each) not in kept])):
        places = {atom: place for place, line in enumerate(lines) for atom in line}
        task = FlatTask(problem.task, problem.actions)
        task.exactly_one = [xs for xs in problem.exactly_one if not _crosses(xs, factors, places)]
        task.constraints = [x for x in problem.constraints if not _crosses([x], factors, places)]
        if task.exactly_one != problem.exactly_one or task.constraints != problem.constraints:
            tasks.append(task)
    return tasks


def _crosses(literals: list[int], factors: Factors, places: dict[int, int]) -> bool:
    return len({places[atom] for atom in factors.hidden_in(literals) if atom in places}) > 1
