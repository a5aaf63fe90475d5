"""Seeded random AND-OR graphs, and their verdicts by the plainest means."""

from itertools import product
from math import inf
from random import Random

import regardless as rg


class Graph:
    """`table[state][action]` maps each outcome to its cost. State 0 is the start."""

    def __init__(self, seed, most_states=9, most_outcomes=3, costs=(0, 1, 1, 2, 5)):
        self.random = random = Random(seed)
        self.states = states = range(random.randint(1, most_states))
        self.goals = {s for s in states if random.random() < (0.25 if s else 0.03)}

        def outcomes():
            count = random.randint(1, most_outcomes)
            return {random.choice(states): random.choice(costs) for _ in range(count)}

        self.table = {s: {a: outcomes() for a in "abc" if random.random() < 0.75} for s in states}
        self.problem = rg.Problem(
            0,
            actions=lambda s: self.table[s],
            results=lambda s, a: list(self.table[s][a]),
            cost=lambda s, a, t: self.table[s][a][t],
            is_goal=lambda s: s in self.goals,
        )

    def values(self, by_cost=True):
        """The least worst case from each state, by value iteration down from infinity."""
        value = {s: 0 if s in self.goals else inf for s in self.states}
        for _, state in product(self.states, self.states):
            for outcomes in self.table[state].values():
                worst = max(value[t] + (cost if by_cost else 1) for t, cost in outcomes.items())
                value[state] = min(value[state], worst)
        return value

    def retrying_wins(self, unfair=(), table=None):
        """The states with a strong-cyclic plan, by the nested fixpoint."""
        table = self.table if table is None else table
        safe = set(self.states)
        while True:
            won = set(self.goals)
            for _, state in product(self.states, table):
                for action, outcomes in table[state].items():
                    progress = all if action in unfair else any
                    if safe >= set(outcomes) and progress(t in won for t in outcomes):
                        won.add(state)
            if won == safe:
                return won
            safe = won

    def only(self, policy):
        return {s: {a: self.table[s][a]} for s, a in policy.items()}

    def admissible(self):
        """A heuristic that is never too high, and seldom consistent."""
        shares = (0, 0.5, 1, 1)
        return {
            s: self.random.choice([0, 3, inf]) if v == inf else v * self.random.choice(shares)
            for s, v in self.values().items()
        }.get


def outcome(solver, *arguments, **options):
    """The plan, or None for a proof that there is none."""
    try:
        return solver(*arguments, **options)
    except rg.NoPlan:
        return None
