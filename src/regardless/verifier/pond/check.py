"""Verifies a plan for a partly hidden PDDL task, exactly and for all starts at once.

An observation is not a fair outcome, so loops are judged on pairs of a step and a true state: from
every pair that can be reached, a run must be able to leave the loop.
"""

from heapq import heappop, heappush
from math import inf

from regardless.bdd.diagrams import Bdd
from regardless.errors import InvalidPlan
from regardless.verifier.controller import STOP, Controller
from regardless.verifier.graph import components, finishing_order, longest
from regardless.verifier.pond.flow import Fault, Flow
from regardless.verifier.pond.witness import broken, trapped
from regardless.verifier.report import Report
from regardless.verifier.semantics.sets import States


def check_contingent(controller: Controller) -> Report:
    _check_tests(controller)
    try:
        flow = Flow(controller)
        try:
            flow.run()
        except Fault as fault:
            raise broken(flow, fault) from None
        return _report(flow)
    except MemoryError:
        raise controller.instance.budget.out_of_memory() from None


def _check_tests(controller: Controller) -> None:
    entry = controller.entry
    if not entry.tests or any(test.literals for test in entry.tests):
        raise InvalidPlan("`start` must be one branch without a test: nothing is observed by then")
    for step, action in enumerate(controller.actions):
        for test in controller.forks[step].tests:
            for literal in test.literals:
                if literal >> 1 not in action.observes:
                    name = controller.instance.names[literal >> 1]
                    raise InvalidPlan(
                        f"step {step} tests {name}, which {action.name} does not observe"
                    )


def _report(flow: Flow) -> Report:
    controller, graph = flow.controller, flow.successors()
    component = components(graph, flow.budget)
    members: dict[int, list[int]] = {}
    for step in flow.order:
        if any(component[target] == component[step + 1] for target in graph[step + 1]):
            members.setdefault(component[step + 1], []).append(step)
    trusted: list[str] = []
    for loop in members.values():
        every = _traps(flow, loop, set(loop))
        if not every:
            continue
        unfair = {step for step in loop if controller.is_unfair[step]}
        traps = _traps(flow, loop, set())
        if traps:
            raise trapped(flow, traps, "the plan can get into a loop with no way out")
        if controller.claims_strong:
            raise trapped(flow, every, "the plan can loop, so it is not strong")
        traps = _traps(flow, loop, unfair) if unfair else {}
        if traps:
            raise trapped(flow, traps, "an unfair action can keep the plan in a loop for ever")
        retried = [controller.actions[step] for step in loop if step not in unfair]
        trusted += [action.name for action in retried if action.choices]
    if trusted:
        return Report(trusted=tuple(dict.fromkeys(trusted)))
    worst_case, lengths, is_exact = _dearest_run(flow, graph, is_priced=False)
    cost, totals = worst_case, lengths
    if controller.instance.model.has_metric:
        cost, totals, is_reached = _dearest_run(flow, graph, is_priced=True)
        is_exact = is_exact and is_reached and not any(a.cost_varies for a in controller.actions)
    report = Report(worst_case, cost)
    report.rests_on_steps(lengths, totals)
    report.bounds_exact = is_exact
    return report


def _traps(flow: Flow, loop: list[int], hostile: set[int]) -> dict[int, Bdd]:
    """The states at each step from which a run cannot leave, if nature is against it at the
    `hostile` steps and helps at the others. Empty if there are none."""
    sets, diagrams = flow.sets, flow.sets.diagrams
    leaving = dict.fromkeys(loop, diagrams.false)
    used: dict[int, list[Bdd]] = {}
    changed = True
    while changed:
        changed = False
        for step in loop[::-1]:
            visit = flow.last[step]
            onward = [leaving.get(target, diagrams.true) for target, _ in visit.branches]
            if onward == used.get(step):
                continue
            changed, used[step], wanted = True, onward, diagrams.false
            for place, (target, test) in enumerate(visit.branches):
                states = onward[place]
                if target in leaving:
                    over = flow.last[target].passage.before
                    states = sets.restricted(states, over, visit.passage.after)
                wanted = wanted | (test & states)
            leaving[step] = sets.leading_to(visit.passage, wanted, step in hostile)
    traps = {step: flow.last[step].passage.before.diagram & ~leaving[step] for step in loop}
    return traps if any(trap != diagrams.false for trap in traps.values()) else {}


def _dearest_run(
    flow: Flow, graph: list[list[int]], is_priced: bool
) -> tuple[float, list[float], bool]:
    """The most that a run of a strong plan costs, by best-first search from the graph's longest
    path, which no start may take. Where that is too much work, the bound reached so far.
    Then the longest path from each node, and whether the search came to its end."""
    prices = {step: visit.passage.cost if is_priced else 1.0 for step, visit in flow.last.items()}
    order = finishing_order(graph, [True] * len(graph), flow.budget)
    costs = [[prices.get(node - 1, 0.0)] * len(targets) for node, targets in enumerate(graph)]
    has_loops = len(order) < len(graph)
    bounds = [0.0] + [inf] * (len(graph) - 1) if has_loops else longest(graph, costs, order)
    entered = [target for targets in graph for target in targets if target]
    if not has_loops and len(entered) == len(set(entered)):
        return bounds[flow.first + 1], bounds, True
    start = flow.sets.projected(flow.start, flow.live[flow.first])
    reached: dict[tuple[int, float], States] = {(flow.first, 0.0): start}
    waiting = [(-bounds[flow.first + 1], 0.0, flow.first)]
    patience = (2000 + len(flow.visits) // 4) // (1 + start.diagram.node_count() // 2000) ** 2
    dearest = 0.0
    while waiting:
        key, spent, step = heappop(waiting)
        states = reached.pop((step, spent))
        patience -= 1
        if not has_loops and (step == STOP or patience < 0):
            return -key, bounds, step == STOP
        dearest = max(dearest, -spent)
        for target, after in [] if step == STOP else flow.arrivals(flow.take(step, states)):
            entry = (target, spent - prices[step])
            if entry in reached:
                after = flow.sets.union(reached[entry], after)
            else:
                key = -entry[1] if has_loops else entry[1] - bounds[target + 1]
                heappush(waiting, (key, entry[1], target))
            reached[entry] = after
    return dearest, bounds, True
