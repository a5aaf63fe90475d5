"""Verifies a plan for a fully observable PDDL task, and reports what it guarantees."""

from regardless.errors import GaveUp
from regardless.plan.model import GIVE_UP, Branch, Plan, Step
from regardless.verifier.controller import STOP, Controller
from regardless.verifier.fond.cases import Unproved
from regardless.verifier.fond.hope import Hope
from regardless.verifier.fond.proof import Proof
from regardless.verifier.graph import components, finishing_order, longest
from regardless.verifier.report import Report


def check_policy(controller: Controller, plan: Plan) -> Report:
    """A plan that claims less but has no loop is reported as strong, in a strong plan's order."""
    hope = Hope(controller.instance) if controller.may_give_up else None
    if hope is None and controller.instance.derivations:
        controller.instance.keep_to(controller.actions)
    try:
        proof = Proof(controller)
        gives_up = hope is not None and _prove_giving_up(proof, hope)
    except Unproved as failure:
        report = _by_runs(controller, failure, hope)
    else:
        report = _by_proof(proof, plan, gives_up=gives_up)
    return report


def _prove_giving_up(proof: Proof, hope: Hope) -> bool:
    """What is known on a branch that gives up must rule out hope. Says whether any is taken."""
    if GIVE_UP in proof.firsts:
        raise Unproved("it gives up at the start")
    tests = {
        (*fork.tests[branch].literals, *proof.known_after(step)): step
        for step, fork in enumerate(proof.controller.forks)
        for branch in proof.branches[step]
        if fork.targets[branch] == GIVE_UP
    }
    for literals, step in tests.items():
        if not hope.rules_out(list(literals)):
            raise Unproved(f"at step {step}, the test for giving up leaves some hope", step)
    for step in sorted(proof.doubtful - {GIVE_UP}):
        hope.budget.spend(50 * len(tests))
        excluded = {literal ^ 1 for literal in proof.controller.whens[step].literals}
        if any(excluded.isdisjoint(literals) for literals in tests):
            raise Unproved(f"at step {step}, `when` may hold where the plan gives up", step)
    return bool(tests)


def _by_proof(proof: Proof, plan: Plan, *, gives_up: bool) -> Report:
    controller = proof.controller
    # Node 0 is the end, and step s is node s + 1.
    successors: list[list[int]] = [[]]
    for step, branches in enumerate(proof.branches):
        targets = controller.forks[step].targets
        successors.append([max(STOP, targets[branch]) + 1 for branch in branches])
    steps = list(range(STOP, len(proof.branches)))
    starts = [target + 1 for target in proof.firsts]
    report, order = _report(controller, steps, successors, [[]] + proof.costs, starts, by_step=True)
    report.gives_up = gives_up
    if report.guarantee == "strong" and not controller.claims_strong:
        forks = controller.forks
        if any(target >= step for step in steps[1:] for target in forks[step].targets):
            kept = [node - 1 for node in order if successors[node]]
            report.reordered = _reordered(plan, proof, kept)
    return report


def _by_runs(controller: Controller, failure: Unproved, hope: Hope | None) -> Report:
    from regardless.verifier.fond.runs import Runs

    runs = Runs(controller, as_policy=False, suspect=failure.step, hope=hope)
    policy = Runs(controller, as_policy=True, suspect=failure.step, hope=hope)
    try:
        runs.explore()
        if controller.is_policy:
            policy.explore()
    except GaveUp as limit:
        message = f"{limit}. No failing run was found, but the plan is unproved: {failure}"
        raise GaveUp(message, limit.limit, limit.stats) from None
    report = _report(
        controller, runs.steps, runs.successors, runs.costs, runs.starts, by_step=False
    )[0]
    report.gives_up = runs.gives_up or policy.gives_up
    retried = _retried(controller, policy.steps, policy.successors)
    return Report(trusted=tuple(retried)) if retried and report.guarantee == "strong" else report


def _report(
    controller: Controller,
    steps: list[int],
    successors: list[list[int]],
    costs: list[list[float]],
    starts: list[int],
    *,
    by_step: bool,
) -> tuple[Report, list[int]]:
    """Read the guarantee off a graph whose nodes stand for `steps`; also its loop-free part."""
    order = finishing_order(successors, [True] * len(steps), controller.instance.budget)
    if len(order) < len(steps):
        return Report(trusted=tuple(_retried(controller, steps, successors))), order
    ones = [[1.0] * len(targets) for targets in successors]
    lengths, totals = longest(successors, ones, order), longest(successors, costs, order)
    worst_case = max([lengths[start] for start in starts])
    report = Report(worst_case, max([totals[start] for start in starts]))
    if by_step:
        report.rests_on_steps(lengths, totals)
    return report, order


def _retried(controller: Controller, steps: list[int], successors: list[list[int]]) -> list[str]:
    """The actions with an outcome that makes no progress and can lead back to them."""
    budget = controller.instance.budget
    needs_all = [step != STOP and controller.is_unfair[step] for step in steps]
    ranks = list(range(len(steps)))
    if not all(_advances(node, successors[node], needs_all[node]) for node in ranks):
        for rank, node in enumerate(finishing_order(successors, needs_all, budget)):
            ranks[node] = rank
    component = components(successors, budget)
    retried = {
        steps[node]
        for node, targets in enumerate(successors)
        for target in targets
        if component[target] == component[node] and ranks[target] >= ranks[node]
    }
    names = [controller.actions[step].name for step in sorted(retried, reverse=True)]
    return list(dict.fromkeys(names))


def _advances(node: int, targets: list[int], needs_all: bool) -> bool:
    return not targets or (max(targets) if needs_all else min(targets)) < node


def _reordered(plan: Plan, proof: Proof, order: list[int]) -> tuple[tuple[Branch, ...], list[Step]]:
    """Keep these steps in this order, without the branches that are never taken."""
    places: dict[int | None, int | None] = {None: None}
    for place, old in enumerate(order):
        places[old] = place
    steps: list[Step] = []
    for old in order:
        step = plan.steps[old]
        taken = [step.then[branch] for branch in proof.branches[old]]
        then = tuple([Branch(branch.test, places[branch.goto]) for branch in taken])
        steps.append(Step(step.action, step.when, then))
    entry = tuple([Branch(b.test, places[b.goto]) for b in plan.entry if b.goto in places])
    return entry, steps
