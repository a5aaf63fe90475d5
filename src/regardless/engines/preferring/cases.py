"""With a hidden state, a preference that cannot be guaranteed is demanded case by case.

A case is a few facts of the start, or the absence of one mishap. The goal gains "in this case, meet
the preference", so the planner for hidden states finds out which case holds, and acts on it.
"""

from collections.abc import Callable
from copy import copy
from itertools import product
from typing import NamedTuple

from regardless.core.budget import Allowance
from regardless.core.subsets import fewest
from regardless.engines import pond
from regardless.engines.preferring.starts import Literal, Starts, start_with
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.heuristics.ff import FFHeuristic
from regardless.heuristics.relaxed_task import RelaxedTask
from regardless.model.syntax import Atom, Equal, Formula, Junction, Not, Preference, Quantified
from regardless.plan.model import Plan
from regardless.task.literals import atom_of, is_negative, negated
from regardless.transforms.restart import atom_named

FEW_STARTS = 64
PATIENCE = 6
"""Among more than a few starts, this many hopeless ones in a row end the search for cases."""

SETUP_WORK = 2_000_000
"""What it takes to set a search up, beside the work that it counts."""


class Demand(NamedTuple):
    """The preference must hold for these objects, if `start` held at first and `end` holds."""

    preference: Preference
    objects: tuple[str, ...]
    start: tuple[Literal, ...] = ()
    end: tuple[Literal, ...] = ()


class Cases:
    """`offer` is shown plans, and says of each whether it is the best so far.

    Each search gets `work`. `demands` holds what the best of them met.
    """

    def __init__(
        self, request: PddlRequest, starts: Starts, offer: Callable[[Plan], bool], work: int
    ) -> None:
        self.request, self.offer, self.work = request, offer, work
        self.demands: list[Demand] = []
        self.latest: Plan | None = None
        self.changing, self.mishaps = _changes(request)
        self.starts = starts.sample()

    def pursue(self, preference: Preference) -> None:
        """`latest` is then a plan that is still to be offered, if this found one."""
        model = self.request.original
        for objects in product(*map(model.objects_of, preference.variables)):
            demand = Demand(preference, objects)
            hopeless = self._hopeless(demand)
            if not hopeless and self._adopt(demand):
                continue
            if not self._in_some_starts(demand, hopeless) and not hopeless:
                self._but_for_a_mishap(demand)

    def _hopeless(self, demand: Demand) -> list[set[Literal]]:
        """The starts from which not even the relaxation meets it."""
        alone = self._request([demand])
        relaxation = FFHeuristic(alone.dynamics, RelaxedTask(alone.dynamics))
        return [
            set(start)
            for start in self.starts
            if not relaxation.explore(
                start_with(alone, {x for x, v in start if v}), alone.task.goal
            )
        ]

    def _in_some_starts(self, demand: Demand, hopeless: list[set[Literal]]) -> bool:
        def suffices(case: list[Literal]) -> bool:
            is_lost = any(start.issuperset(case) for start in hopeless)
            return not is_lost and self._plan(demand._replace(start=tuple(case))) is not None

        cases: list[set[Literal]] = []
        failures = 0
        for start in self.starts:
            if set(start) in hopeless or any(case.issubset(start) for case in cases):
                continue
            if not suffices(start):
                failures += 1
                if failures == PATIENCE and len(self.starts) > FEW_STARTS:
                    break
                continue
            # What speaks of the same objects is the likeliest to matter, so it is dropped last.
            case = fewest(sorted(start, key=lambda literal: _shared(literal[0], demand)), suffices)
            self._adopt(demand._replace(start=tuple(case)))
            cases.append(set(case))
            failures = 0
        return bool(cases)

    def _but_for_a_mishap(self, demand: Demand) -> None:
        """A plan might bring the mishap about to be excused, so each is judged by its figures."""
        mishaps = sorted(self.mishaps, key=lambda luck: -_shared(luck[0], demand))
        for name, value in mishaps[:PATIENCE]:
            excused = demand._replace(end=((name, not value),))
            plan = self._plan(excused)
            if plan is not None and self.offer(plan):
                self.demands.append(excused)
                self.latest = None
                return

    def _adopt(self, demand: Demand) -> bool:
        plan = self._plan(demand)
        if plan is not None:
            self.demands.append(demand)
            self.latest = plan
        return plan is not None

    def _plan(self, demand: Demand) -> Plan | None:
        """For the goal, the demands so far and this one."""
        with Allowance(self.request.budget, self.work):
            found = pond.solve(self._request([*self.demands, demand])).found
            return found if isinstance(found, Plan) else None
        return None

    def _request(self, demands: list[Demand]) -> PddlRequest:
        request = self.request
        model = copy(request.original)
        model.preferences, model.arities = [], dict(model.arities)
        model.uncertain, model.constraints = list(model.uncertain), list(model.constraints)
        copies: dict[str, Atom] = {}

        def at_start(name: str) -> Atom:
            atom = atom_named(name)
            if name in self.changing and name not in copies:
                # No name in a file has a space in it.
                copies[name] = kept = Atom(f" was {len(copies)}", ())
                model.arities[kept.predicate] = 0
                model.uncertain.append(kept)
                model.constraints += [_any(Not(kept), atom), _any(kept, Not(atom))]
            return copies.get(name, atom)

        parts = [model.goal]
        for preference, objects, start, end in demands:
            case = [(at_start(name), value) for name, value in start]
            case += [(atom_named(name), value) for name, value in end]
            others = [
                Not(Equal(x.name, y)) for x, y in zip(preference.variables, objects, strict=True)
            ]
            excuses = [Not(atom) if value else atom for atom, value in case]
            body = _any(*others, *excuses, preference.condition)
            parts.append(Quantified(every=True, variables=preference.variables, body=body))
        model.goal = Junction(every=True, parts=parts)
        request.budget.spend(SETUP_WORK)
        return PddlRequest(model, request.objective._replace(optimal=False), request.budget)


def _changes(request: PddlRequest) -> tuple[set[str], list[Literal]]:
    """The atoms that actions set; and what nature may bring about that no action undoes."""
    task, lucky, every = request.task, set[int](), set[int]()
    waiting = [(action.effect, False) for action in task.actions]
    for effect, is_chosen in waiting:
        request.budget.spend(300)
        every.update(effect.literals)
        lucky.update(effect.literals if is_chosen else ())
        waiting += [(part, is_chosen or effect.is_choice) for part in effect.parts]
    lasting = [
        (task.atom_name(atom_of(x)), not is_negative(x))
        for x in sorted(lucky)
        if negated(x) not in every
    ]
    own = [luck for luck in lasting if atom_named(luck[0]).predicate in request.original.arities]
    return {task.atom_name(atom_of(literal)) for literal in every}, own


def _any(*parts: Formula) -> Formula:
    return Junction(every=False, parts=list(parts))


def _shared(name: str, demand: Demand) -> int:
    return len(set(atom_named(name).terms).intersection(demand.objects))
