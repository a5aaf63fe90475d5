"""Each strategy alone, and all through the scheduler with tiny turns, against brute force."""

import json
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from oracle import Action, Oracle, Task
from pddl_requests import request_for
from random_tasks import random_shifting_task, random_task, random_unfair
from seeds import seeds

import regardless as rg
from regardless.core.budget import Budget
from regardless.core.strategy import ENDLESS, Share, Status
from regardless.fond.controller.contested import statuses_of
from regardless.fond.controller.extraction import extract
from regardless.fond.dead_ends.store import DeadEnds
from regardless.fond.optimal.ldfs import LDFS
from regardless.fond.optimal.portfolio import may_be_free
from regardless.fond.portfolio import SHARES, Portfolio
from regardless.fond.strategies.partial_states import (
    PartialStateSearch,
    avoiding_stalls,
    with_disjunctions,
    with_hubs,
    without_retries,
)
from regardless.fond.tuning import TURN
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.heuristics.lm_cut import LMCut
from regardless.task.outcomes import TooManyOutcomes
from regardless.verifier.check import verify_plan
from regardless.verifier.controller import Controller
from regardless.verifier.fond.proof import Proof
from regardless.verifier.semantics.instance import Instance

SEEDS = seeds(400)
BATCH = 100


def attempt(request, shares, turn=TURN):
    """The status that these strategies reach by themselves, and their plan."""
    dead_ends = DeadEnds(request.dynamics, request.distrusted())
    scheduler = Portfolio(dead_ends, shares, turn).scheduler
    status = scheduler.advance(PATIENCE if len(shares) == 1 else ENDLESS)
    if dead_ends.refusal is not None:
        raise dead_ends.refusal
    winner = scheduler.winner
    WINNERS[winner and winner.share.name, status] += 1
    return status, winner.strategy.plan() if status is Status.SOLVED else None


def with_every_side_case(portfolio):
    search = PartialStateSearch(portfolio.dead_ends)
    dynamics = portfolio.dead_ends.dynamics
    atoms = list(range(dynamics.task.basic_count))
    search.controller.cases.allow(atoms, statuses_of(dynamics), portfolio.dead_ends.mutexes())
    search.finder.polish.postpones_forks = True
    return search


def never_a_retry(portfolio):
    return without_retries(portfolio.leader, set(range(len(portfolio.dead_ends.unfair))))


def whole_disjunctions(portfolio):
    return with_disjunctions(portfolio.leader)


def impatient(portfolio):
    search = avoiding_stalls(portfolio.leader)
    search.finder.patience = -1 if portfolio.budget.work % 2 else 0
    return search


PATIENCE = 300_000
WINNERS = Counter()
VARIANTS = [
    Share("every side case", with_every_side_case),
    Share("never a retry", never_a_retry),
    Share("whole disjunctions", whole_disjunctions),
    Share("impatient", impatient),
    Share("hubs at once", lambda portfolio: with_hubs(portfolio.leader)),
]
AT_ONCE = [Share(share.name, share.start) for share in SHARES] + VARIANTS


def check_request(problem, oracle, guarantee, unfair, seed):
    solvable = oracle.solvable(guarantee, unfair)
    request = request_for(problem, guarantee, unfair)
    rng = Random(seed)
    # Tiny turns suspend every search again and again, while its rivals add to the dead ends.
    together = [(SHARES, TURN), (SHARES, 50), (rng.sample(AT_ONCE, len(AT_ONCE)), 200)]
    alone = [([share], TURN) for share in AT_ONCE]
    checked = set()
    for shares, turn in together + alone:
        names = [share.name for share in shares]
        status, controller = attempt(request, shares, turn)
        assert status is not (Status.REFUTED if solvable else Status.SOLVED), names
        assert len(shares) == 1 or status in (Status.SOLVED, Status.REFUTED), names
        plan = controller and extract(controller)
        if plan and tuple(plan.steps) not in checked:
            checked.add(tuple(plan.steps))
            WINNERS["(or"] += any("(or " in text for step in plan.steps for text in step.when)
            plan.guarantee, plan.unfair = guarantee, tuple(unfair)
            # The local proof must succeed: the verifier's fall-back to runs would hide a fault.
            Proof(Controller(Instance(problem.model, Budget()), plan))
            assert oracle.accepts(plan), names


def check_bounded_search(problem, oracle, least):
    """Alone, since on small tasks the blind search would always finish first."""
    space = request_for(problem, "strong").space
    if any(may_be_free(action.effect) for action in space.dynamics.task.actions):
        return
    dead_ends = DeadEnds(space.dynamics, space.unfair_schemas)
    search = LDFS(dead_ends, LMCut(dead_ends.relaxation), least + 7.0)
    assert search.advance(ENDLESS) is Status.SOLVED
    plan = extract(search.plan())
    plan.guarantee = "strong"
    assert verify_plan(problem.model, plan, Budget()).cost == pytest.approx(least)
    assert oracle.accepts(plan)


def check_task(seed, make=random_task):
    task = make(seed)
    problem, oracle = rg.parse_pddl(task.domain, task.problem), Oracle(task)
    check_request(problem, oracle, "strong-cyclic", (), seed)
    check_request(problem, oracle, "strong", (), seed)
    check_request(problem, oracle, "strong-cyclic", random_unfair(seed, task), seed)
    if oracle.solvable("strong", ()):
        plan = rg.solve(problem, "strong", optimal=True)
        least = oracle.least_cost() if task.has_metric else oracle.least_worst_case()
        assert plan.cost == pytest.approx(least)
        assert oracle.worst_run(plan)[1 if task.has_metric else 0] == pytest.approx(least)
        check_bounded_search(problem, oracle, least)


def test_width_search_finds_a_path_wherever_there_is_a_plan():
    found = 0
    for task in map(random_task, range(150)):
        request = request_for(rg.parse_pddl(task.domain, task.problem), "strong-cyclic")
        finder, dynamics = PartialStateSearch(request.dead_ends()).finder, request.dynamics
        if not dynamics.is_goal(dynamics.start) and Oracle(task).solvable("strong-cyclic", ()):
            end = finder.by_width.race(dynamics.start, ENDLESS)
            assert dynamics.is_goal(end.state) and finder.moves.allows_path(end.path())
            found += 1
    assert found > 20


def test_a_path_may_pass_a_state_twice():
    problem = rg.parse_pddl(
        """(define (domain d) (:predicates (up) (done))
           (:action lift :precondition (not (up)) :effect (up))
           (:action drop :precondition (up) :effect (not (up)))
           (:action end :precondition (up) :effect (done)))""",
        "(define (problem p) (:domain d) (:init) (:goal (done)))",
    )
    request = request_for(problem, "strong")
    search, task = PartialStateSearch(request.dead_ends()), request.task
    numbers = {task.action_name(number): number for number in range(len(task.actions))}
    node = PathNode(request.dynamics.start, None, -1)
    for action in map(numbers.get, ["(lift)", "(drop)", "(lift)", "(end)"]):
        node = PathNode(search.finder.moves.outcomes(node.state, action)[0], node, action)
    search.planner._extend(request.dynamics.start, node)
    assert search.advance(ENDLESS) is Status.SOLVED
    assert [step.action for step in extract(search.plan()).steps] == ["(end)", "(lift)"]


def as_tuples(tree):
    return tuple(map(as_tuples, tree)) if isinstance(tree, list) else tree


def test_cubes_that_are_worked_out_anew_may_not_fit_and_are_then_left_as_they_were():
    saved = json.loads((Path(__file__).parent / "fixtures/refitted-cubes.json").read_text())
    fields = {name: as_tuples(value) for name, value in saved.items()}
    fields["actions"] = [Action(*action) for action in fields["actions"]]
    check_task(83922, lambda _: Task(**fields | {"initial": frozenset(fields["initial"])}))


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 20])
def test_every_strategy_agrees_with_brute_force_where_choices_are_wide(seed):
    check_task(seed, random_shifting_task)


@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_every_strategy_agrees_with_brute_force(first):
    too_large = []
    for seed in range(first, min(first + BATCH, SEEDS.stop)):
        try:
            check_task(seed)
        except TooManyOutcomes:
            too_large.append(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert len(too_large) <= 2, "too many tasks go unchecked, for their number of outcomes"


def test_the_random_tasks_are_decided_by_every_strategy_that_can_act_on_a_small_task():
    WINNERS.clear()
    for seed in range(60):
        check_task(seed)
    deciders = ("partial states", "explicit search", "depth first")
    for name in (*deciders, "hubs at once"):
        assert WINNERS[name, Status.SOLVED] and WINNERS[name, Status.REFUTED], name
    for name in ("last step", "projections"):
        assert WINNERS[name, Status.REFUTED] and not WINNERS[name, Status.SOLVED], name
    for name in ("never a retry", "impatient", "precautions"):
        assert WINNERS[name, Status.SOLVED], name
    assert WINNERS["(or"]
    assert WINNERS[None, Status.FAILED] and not WINNERS["never a retry", Status.REFUTED]
