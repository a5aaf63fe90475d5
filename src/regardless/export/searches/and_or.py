"""A problem's AND-OR graph as a picture, with a plan in bold."""

from copy import copy
from math import inf
from typing import Any

from regardless.errors import BadProblem, OffPlan
from regardless.export.diagram import Diagram, Edge, Emphasis, Node
from regardless.export.picture import MOST_EDGES, draw
from regardless.export.searches.and_or_tree import Choices, Tree
from regardless.limits import Limits
from regardless.plan.model import Plan
from regardless.plan.svg import Picture
from regardless.plan.wording import show
from regardless.problems.adapters import Outset
from regardless.problems.beliefs import BeliefProblem
from regardless.problems.callbacks import require_count
from regardless.problems.pddl import PddlProblem
from regardless.solvers.job import Job
from regardless.solvers.verify import verify_claims


def draw_and_or(
    problem: Any,
    plan: Plan | None = None,
    *,
    depth: int | None = None,
    limits: Limits | None = None,
) -> Picture:
    """Every state that can be reached before a goal, and every action. Goals are green.

    An action with several outcomes ends in a small circle, from which an arrow leads to each.
    With a `depth` in actions it is a tree, in which a state that is on its own path is a leaf.
    """
    with Job(problem, limits) as job:
        deepest = inf if depth is None else require_count(depth, "depth")
        values, choices = _explore(job.space, deepest)
        plan = None if plan is None else verify_claims(problem, plan, job.budget)
    used = set() if plan is None else _follow(problem, plan, values, choices)
    is_pddl = isinstance(problem, PddlProblem)
    labels = [" ".join(sorted(at)) if is_pddl else show(job.request.shown(at)) for at in values]
    if depth is not None:
        goals = set(filter(job.space.is_goal, range(len(values))))
        return Tree(labels, goals, choices, None if plan is None else used).draw(depth)
    reached = {0}.union(*(choices[state][choice][1] for state, choice in used))

    def looks(is_used: bool) -> Emphasis:
        return "plain" if plan is None else "bold" if is_used else "faint"

    nodes, edges = [], []
    for state, label in enumerate(labels):
        name = f"s{state}"
        nodes.append(
            Node(name, label, "box" if state in choices else "goal", looks(state in reached))
        )
        actions: dict[tuple[str, Emphasis], list[str]] = {}  # those alike share an arrow
        for choice, (action, outcomes) in enumerate(choices.get(state, ())):
            emphasis = looks((state, choice) in used)
            end = f"s{outcomes[0]}" if len(outcomes) == 1 else f"{name}_{choice}"
            actions.setdefault((end, emphasis), []).append(show(action))
            if len(outcomes) > 1:
                nodes.append(Node(end, "", "junction", emphasis))
                edges += [Edge(end, f"s{outcome}", "", emphasis) for outcome in outcomes]
        edges += [Edge(name, end, ", ".join(alike), how) for (end, how), alike in actions.items()]
    return draw(Diagram(nodes, edges))


def _explore(space: Any, deepest: float) -> tuple[list[Any], Choices]:
    """A space numbers its states in order of discovery, so counting up visits them all."""
    choices: Choices = {}
    state = arrows = 0
    depths = [0]
    while state < space.size() and depths[state] < deepest:
        if not space.is_goal(state):
            space.expand(state)
            depths += [depths[state] + 1] * (space.size() - len(depths))
            choices[state] = [(action, list(dict.fromkeys(to))) for action, to in space.choices()]
            arrows += sum(len(outcomes) + (len(outcomes) > 1) for _, outcomes in choices[state])
        if arrows > MOST_EDGES:
            raise BadProblem(f"a picture holds {MOST_EDGES} arrows, and this problem has more")
        state += 1
    return [space.state_value(state) for state in range(space.size())], choices


def _follow(problem: Any, plan: Plan, values: list[Any], choices: Choices) -> set[tuple[int, int]]:
    """The pairs of a state and a choice that some run of the plan takes."""
    is_hidden = isinstance(problem, BeliefProblem)
    if isinstance(problem, PddlProblem):
        # A space leaves out atoms that are constant or that mirror others. The plan may test the
        # former, and is followed without the checks that would miss the latter.
        constant = set(plan.task["start"]).difference(*values)
        values = [constant.union(state) for state in values]
        task, plan = plan.task.copy(), copy(plan)
        del task["goal"], task["preconditions"]
        plan.task = task
    plan, used = plan.over_keys(), set()
    if values[0] is Outset.STATE:
        used.add((0, 0))
        visits = [
            (plan.start(values[start]), start)
            for _, starts in choices.get(0, ())
            for start in starts
        ]
    else:
        visits = [(plan.start() if is_hidden else plan.start(values[0]), 0)]
    visited = {(run.step, state) for run, state in visits}
    for run, state in visits:
        for choice, (action, outcomes) in enumerate(choices.get(state, ())):
            if run.step is None or action != run.action:
                continue
            used.add((state, choice))
            seen = [(values[outcome], outcome) for outcome in outcomes]
            if is_hidden:
                beliefs = problem.observations(values[state], action)
                seen = [(percept, values.index(after)) for percept, after in beliefs.items()]
            for observation, outcome in seen:
                following = copy(run)
                try:
                    following.observe(observation)
                except OffPlan:
                    continue
                if (following.step, outcome) not in visited:
                    visited.add((following.step, outcome))
                    visits.append((following, outcome))
    return used
