"""Jobs that must be done before a number passes a mark, from which it never comes back.

Up to then, a run is one that reaches just their goals and keeps within the mark, but for its last
action. So the jobs that are due first can be counted by themselves, however long the others have.
"""

from collections.abc import Iterator

from regardless.fond.dead_ends.counting.jobs import Jobs, common_needs
from regardless.fond.dead_ends.counting.ladders import Ladders
from regardless.fond.dead_ends.counting.resources import Resource
from regardless.task.bits import holds
from regardless.task.literals import atom_of

Goals = dict[int, list[int]]


def deadlines(ladders: Ladders, jobs: Jobs) -> Iterator[tuple[Goals, Resource, int]]:
    """For each mark: the goals that are due by then, the number, and how much they can take."""
    dynamics, setters = jobs.dynamics, jobs.setters
    start = dynamics.state(dynamics.start)
    marks = [
        (thing, goal, need)
        for thing, goals in jobs.goals.items()
        for goal in goals
        if ladders.all and not holds(start, goal)
        for need in common_needs(dynamics, list(setters.of(goal)))
        if atom_of(need) in ladders.of_atom and len(setters.of(need)) == 0
    ]
    for limit in sorted({mark for _, _, mark in marks}):
        ladder = ladders.of_atom[atom_of(limit)]
        dynamics.budget.spend(20 * len(marks) * len(ladder.atoms))
        due = {thing: [goal] for thing, goal, mark in marks if limit in ladder.implied_by(mark)}
        if len(due) > 1:
            literals = [2 * atom + (limit & 1) for atom in ladder.atoms]
            time = Resource(Ladders(dynamics, setters, limit), jobs, literals)
            most = time.supply
            for number in [int(x) for goals in due.values() for x in setters.of(goals[0])]:
                dynamics.budget.spend(30 * len(literals))
                needs = dynamics.task.actions[number].precondition
                left = max([sum(map(time.weight_of, ladder.implied_by(x))) for x in needs])
                most = max(most, time.supply - left + time.most_taken(number))
            if not time.givers:
                yield due, time, most
