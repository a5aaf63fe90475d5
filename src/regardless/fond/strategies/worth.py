"""What a finished controller costs, judged at each step's own state, and so which one to keep."""

from librt.vecs import append, vec

from regardless.core.markov import Chain
from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import Link, Step
from regardless.fond.tuning import DEAR_SETBACKS, SIZE_WEIGHT, TOLERATED_SETBACK
from regardless.task.outcomes import Outcome


def burden(controller: Controller, *, is_strong: bool) -> float:
    """What a run costs, at worst or on average, with a handicap for the plan's size."""
    size = float(len(controller.frontier.reachable()))
    return float(cost_of(controller, set(), is_strong=is_strong) * size**SIZE_WEIGHT)


def gambles(controller: Controller) -> set[int]:
    """The schemas whose mishaps set runs far back, if that makes up most of the expected cost."""
    steps = controller.frontier.reachable()
    setbacks = {link for step in steps for link in step.links if _is_far_back(step, link)}
    if not setbacks:
        return set()
    with_luck = cost_of(controller, setbacks, is_strong=False)
    if cost_of(controller, set(), is_strong=False) < DEAR_SETBACKS * with_luck:
        return set()
    actions = controller.dynamics.task.actions
    return {actions[link.source.action].schema for link in setbacks if link.source is not None}


def _is_far_back(step: Step, link: Link) -> bool:
    return link.target is not None and link.target.depth > step.depth + TOLERATED_SETBACK


def cost_of(controller: Controller, forgiven: set[Link], *, is_strong: bool) -> float:
    """The worst case, or else the expected cost. A forgiven link counts as a mere retry."""
    dynamics, steps = controller.dynamics, controller.frontier.reachable()
    places = {step.number: place for place, step in enumerate(steps)}
    outcome, chain = Outcome(dynamics), Chain(dynamics.budget)
    costs = vec[float]()
    for step in steps:
        links = [link for link in step.links if link.trunk is None]
        chances: list[float] = []
        mean, worst = 0.0, 0.0
        for link in links:
            assert link.target is not None
            outcome.replay(step.when.state, step.action, link.picks)
            chances.append(max(1e-12, outcome.chance()))
            mean += chances[-1] * outcome.cost()
            if is_strong:
                worst = max(worst, outcome.cost() + costs[places[link.target.number]])
        whole = sum(chances)
        for link, chance in zip(links, chances, strict=True):
            target = step if link in forgiven else link.target
            assert target is not None
            chain.add_edge(places[target.number], chance / whole)
        chain.end_node()
        costs = append(costs, worst if is_strong else mean)
    first = controller.root.target
    assert first is not None
    cost = (costs if is_strong else chain.totals(costs))[places[first.number]]
    return min(cost + 1e-9, 1e100)
