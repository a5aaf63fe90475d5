"""Finds the resources of a task, and bounds how much a run can take from each.

Where actions give to a pool, they mostly use up something else: a loan, a box, a grant. That source
then joins the resource, weighed by what it yields, until no action raises the amount. Failing that,
a run may have only so many occasions to fill the pool. Pools that can stand in for each other are
also counted as one.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.dead_ends.counting.deadlines import deadlines
from regardless.fond.dead_ends.counting.jobs import Jobs, common_needs
from regardless.fond.dead_ends.counting.ladders import TALLEST_LADDER, Ladders
from regardless.fond.dead_ends.counting.resources import Resource
from regardless.fond.dead_ends.projection import Projection
from regardless.search.task_space import TaskSpace
from regardless.task.achievers import Setters
from regardless.task.literals import atom_of, negated
from regardless.task.outcomes import TooManyOutcomes
from regardless.task.successors import Dynamics

MOST_SOURCES: Final = 10
"""Tried for one pool. Chains longer than store, van and hand are rare."""

MOST_SUBSETS: Final = 6
"""Of one pool: those that most jobs want, for their size."""

MOST_BLENDS: Final = 12
"""Sets of pools that are counted as one. That covers every set of four pools."""

MOST_FILLINGS: Final = 4
"""A pool that can be filled more often can most likely be filled for ever."""

FILLING_WORK: Final = 5_000_000
"""For counting those. What bars the way back is a flag or two."""


@final
class Supply:
    """No run that reaches the goal takes more than `amount` of the resource, outside its givers.

    `pool` has the literals that the jobs draw on, and `sources` those of each thing that feeds it.
    """

    def __init__(
        self, pool: list[int], sources: list[list[int]], resource: Resource, amount: int
    ) -> None:
        self.pool = pool
        self.sources = sources
        self.resource = resource
        self.amount = amount
        # Whether there is more of its kind, which is left out.
        self.is_part = False
        # If any: only these goals are counted, and only up to their deadline.
        self.due: dict[int, list[int]] = {}
        # If any: the supplies that it is the sum of. Its unit is then one use of any of them.
        self.blended: list[Supply] = []

    def dose(self) -> int:
        """The least that an action uses."""
        return min([self.resource.most_taken(number) for number in self.resource.takers])


@final
class Supplies:
    def __init__(self, dynamics: Dynamics, setters: Setters, jobs: Jobs) -> None:
        self.dynamics = dynamics
        self.setters = setters
        self.jobs = jobs
        self.ladders = Ladders(dynamics, setters)
        self._groups = self._literal_groups()
        self._group_of = {x: number for number, group in enumerate(self._groups) for x in group}
        self._resources: dict[int, Resource] = {}

    def all(self) -> Iterator[Supply | None]:
        """Those that several jobs draw on, with None wherever the search may be suspended."""
        stocks: list[Supply] = []
        for number in range(len(self._groups)):
            whole = self._resource(number)
            yield None
            for pool in self._pools(whole):
                for supply in self._supplies(pool):
                    if supply is not None:
                        supply.is_part = pool is not whole
                        if pool is whole and supply.resource.takers and not supply.resource.givers:
                            stocks.append(supply)
                    yield supply
        for due, time, most in deadlines(self.ladders, self.jobs):
            supply = Supply(time.literals, [], time, most)
            supply.due = due
            yield supply
        yield from self._blends(stocks)

    def _literal_groups(self) -> list[list[int]]:
        """The literals of each function, and then of each predicate, for either sign."""
        task = self.dynamics.task
        self.dynamics.budget.spend(120 * task.basic_count)
        groups: dict[tuple[bool, str, int], list[int]] = {}
        for literal in range(2 * task.basic_count):
            predicate = task.atoms[literal >> 1][0]
            is_plain = predicate not in task.thresholds
            if is_plain or literal >> 1 in self.ladders.of_atom:
                key = is_plain, task.predicates[predicate], literal & 1
                groups.setdefault(key, []).append(literal)
        return [groups[key] for key in sorted(groups, key=lambda key: key[0])]

    def _resource(self, group: int) -> Resource:
        if group not in self._resources:
            self._resources[group] = Resource(self.ladders, self.jobs, self._groups[group])
        return self._resources[group]

    def _pools(self, whole: Resource) -> Iterator[Resource]:
        """It, and the parts to which some jobs are confined: a shortage there hides in the sum."""
        strands = whole.strands() if whole.takers else []
        wants: dict[tuple[int, int], set[int]] = {}
        wanted_by: dict[int, set[int]] = {}
        for number, places in whole.takers.items():
            owner = self.jobs.owner(number)
            for place in places if owner >= 0 else set[int]():
                schema = int(self.dynamics.task.actions[number].schema)
                wants.setdefault((owner, schema), set()).add(strands[place])
                wanted_by.setdefault(place, set()).add(owner)
        if all(len(owners) < 2 for owners in wanted_by.values()):
            return
        yield whole
        parts: dict[frozenset[int], set[int]] = {}
        for (owner, _), wanted in wants.items():
            parts.setdefault(frozenset(wanted), set()).add(owner)
        for place, owners in wanted_by.items():
            if atom_of(whole.literals[place]) in self.ladders.of_atom:
                parts[frozenset([strands[place]])] = owners
        count = len(set(strands))
        shared = [part for part in parts if len(parts[part]) > 1 and len(part) < count]
        for part in sorted(shared, key=lambda part: len(part) / len(parts[part]))[:MOST_SUBSETS]:
            literals = [x for place, x in enumerate(whole.literals) if strands[place] in part]
            yield Resource(self.ladders, self.jobs, literals)

    def _supplies(self, pool: Resource) -> Iterator[Supply | None]:
        """Breadth first over the chains of sources."""
        chains: list[tuple[Resource, list[list[int]]]] = [(pool, [])]
        for resource, sources in chains:
            if not resource.givers:
                yield Supply(pool.literals, sources, resource, resource.supply)
                continue
            action = self.dynamics.task.actions[min(resource.givers)]
            used = [x for x in action.precondition if action.effect.sets(negated(x))]
            counted = set(resource.literals)
            used = [literal for literal in used if negated(literal) not in counted]
            for group in dict.fromkeys([self._group_of.get(x, -1) for x in used]):
                if group >= 0 and len(chains) <= MOST_SOURCES:
                    fed = self._fed(resource, self._resource(group))
                    if fed is not None:
                        chains.append((fed, [*sources, self._groups[group]]))
                    yield None
        if pool.givers:
            literals, weights = pool.literals, pool.weights
            pool = Resource(self.ladders, self.jobs, literals, weights, pool.unit, may_grow=True)
            fillings = self._fillings(pool)
            yield Supply(literals, [], pool, fillings * sum(weights)) if fillings else None

    def _fed(self, resource: Resource, source: Resource) -> Resource | None:
        """Both as one. Each strand of the source weighs as much as a giver can make of it."""
        strands, rates = source.strands(), dict[int, Fraction]()
        for number, gain in resource.givers.items():
            self.dynamics.budget.spend(1000)
            for place in source.takers.get(number, set()):
                rate = Fraction(gain, source.most_taken(number))
                rates[strands[place]] = max(rate, rates.get(strands[place], rate))
        scale = lcm(*[rate.denominator for rate in rates.values()])
        whole_rates = {strand: int(rate * scale) for strand, rate in rates.items()}
        weights = {x: scale * resource.weights[n] for n, x in enumerate(resource.literals)}
        for place, literal in enumerate(source.literals):
            if strands[place] in rates:
                added = whole_rates[strands[place]] * source.weights[place]
                weights[literal] = weights.get(literal, 0) + added
        return self._weighed(weights, scale * resource.unit) if rates else None

    def _weighed(self, weights: dict[int, int], unit: int) -> Resource | None:
        if sum(weights.values()) > TALLEST_LADDER:
            return None
        return Resource(self.ladders, self.jobs, list(weights), list(weights.values()), unit)

    def _blends(self, stocks: list[Supply]) -> Iterator[Supply | None]:
        """A job that has a choice of pools needs none by itself. The smallest sets come first."""
        blends = [[number] for number in range(len(stocks))]
        takers = [set(stock.resource.takers) for stock in stocks]
        for blend in blends:
            for other in range(blend[-1] + 1, len(stocks)):
                # A pool that is only ever used along with another cannot stand in for it.
                self.dynamics.budget.spend(10 * len(blend) * len(takers[other]))
                is_nested = any(
                    takers[x] <= takers[other] or takers[x] > takers[other] for x in blend
                )
                if not is_nested and len(blends) < len(stocks) + MOST_BLENDS:
                    blends.append([*blend, other])
                    yield self._blended([stocks[number] for number in blends[-1]])

    def _blended(self, parts: list[Supply]) -> Supply | None:
        """A use of each weighs the same, whatever it is measured in."""
        unit, weights = lcm(*[part.dose() for part in parts]), dict[int, int]()
        for part in parts:
            rate = unit // part.dose()
            for place, literal in enumerate(part.resource.literals):
                weights[literal] = weights.get(literal, 0) + rate * part.resource.weights[place]
        resource = self._weighed(weights, unit)
        if resource is None or resource.givers:
            return None
        supply = Supply([x for part in parts for x in part.pool], [], resource, resource.supply)
        supply.blended = parts
        return supply

    def _fillings(self, pool: Resource) -> int:
        """The most stretches of taking that a run can have, with givers between them. 0 if many."""
        dynamics, budget = self.dynamics, self.dynamics.budget
        gates = common_needs(dynamics, list(pool.givers)) + common_needs(
            dynamics, list(pool.takers)
        )
        counted = {atom_of(literal) for literal in pool.literals}
        gates = [literal for literal in gates if atom_of(literal) not in counted]
        for literal in [x for gate in gates for x in (gate, negated(gate))]:
            gates += common_needs(dynamics, list(self.setters.of(literal)))
        projection = Projection(dynamics, self.setters).keep_only(vec[i64](gates))
        if not gates or projection.is_too_large():
            return 0
        for number in [*pool.givers, *pool.takers]:
            projection.is_involved[number] = True
        task = projection.task(dynamics.state(dynamics.start), vec[i64]())
        space = TaskSpace(Dynamics(task, budget), [False] * len(task.schemas))
        deadline, origins = budget.work + FILLING_WORK, projection.origins()
        waiting = [(int(space.start), True, 0)]
        seen = set(waiting)
        for state, is_full, count in waiting:
            if count > MOST_FILLINGS or budget.work > deadline:
                return 0
            try:
                space.expand(state)
            except TooManyOutcomes:
                return 0
            for choice in range(space.choice_count):
                number = origins[space.action(choice)]
                gives = number in pool.givers
                opens = is_full and not gives and number in pool.takers
                for edge in range(i64(space.first_edge[choice]), i64(space.first_edge[choice + 1])):
                    after = (
                        int(space.targets[edge]),
                        gives or (is_full and not opens),
                        count + opens,
                    )
                    if after not in seen:
                        seen.add(after)
                        waiting.append(after)
        return max([count for _, _, count in waiting])
