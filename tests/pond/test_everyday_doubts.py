"""Everyday models with a hidden state: the size and cost of their plans, and the counted work."""

import importlib
from pathlib import Path

import pytest

import regardless as rg
from regardless.core.budget import Budget
from regardless.objective import Objective
from regardless.solvers.pipeline import solve_within


@pytest.fixture
def solve(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])

    def solved(name, size, millions):
        family, budget = importlib.import_module(f"benchmarks.everyday.tuned.{name}"), Budget()
        problem = rg.parse_pddl(*family.make(size))
        try:
            return solve_within(problem, Objective(family.GUARANTEE), budget)
        finally:
            assert budget.work < millions * 10**6

    return solved


def test_the_checks_behind_a_sign_off_are_met_in_an_order_that_lasts(solve):
    assert len(solve("head_bolts", 24, millions=40).steps) <= 7 * 24


def test_a_table_of_unknowns_needs_no_branch_for_each_assignment(solve):
    assert len(solve("key_ring", 8, millions=150).steps) <= 2 * 8 * 8


def test_a_lost_robot_finds_a_landmark_and_does_not_wander(solve):
    assert solve("kidnapped", 10, millions=40).expected_cost < 5 * 10
    assert solve("kidnapped", 40, millions=150).expected_cost < 5 * 40


def test_a_search_by_feel_does_not_count_on_luck(solve):
    assert solve("peg_search", 3, millions=100).expected_cost < 12 * 3


def test_one_flag_for_all_harm_does_not_tie_the_jobs_together(solve):
    assert solve("playbook", 32, millions=150).worst_case == 7 * 32


def test_one_job_that_no_retry_can_settle_is_refuted(solve):
    with pytest.raises(rg.NoPlan):
        solve("webhook", 5, millions=600)


def test_a_shortage_in_the_worst_world_is_counted(solve):
    with pytest.raises(rg.NoPlan):
        solve("banquet", 14, millions=2000)
