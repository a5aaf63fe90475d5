"""Turns a plan for the abstract task into one for the real task: looks become branches.

After a real action, the state has the literals of at least one of the steps that the action's
outcomes and the looks behind them lead to. The branches pick the earliest such step. A step's
`when` also lists the values of each variable that is yet to be looked at, unless all are possible.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import STOP, Link, Step
from regardless.fond.exogenous.abstraction import Abstraction
from regardless.fond.exogenous.variables import Variable
from regardless.plan import model
from regardless.task.bits import all_hold, contains, holds
from regardless.task.successors import Dynamics

Cube = tuple[int, int]
"""The atoms that are true, and those that are false, as bits."""
Ends = dict[Step, Cube]
"""Steps, each with what holds when it is the one to go to."""


@final
class Refinement:
    def __init__(self, controller: Controller, abstraction: Abstraction, real: Dynamics) -> None:
        self.abstraction = abstraction
        self.knowledge = abstraction.knowledge
        self.controller = controller
        self.real = real
        self.steps = controller.tighten()
        self._places = {step: place for place, step in enumerate(self.steps)}
        self._ends: dict[Step, Ends] = {}
        for step in self.steps:
            self._ends[step] = self._after(step) if self._view(step) else {step: self._cube(step)}
        self._names: dict[int, str] = {}

    def plan(self) -> model.Plan:
        first, start = self.controller.root.target, self.real.state(self.real.start)
        assert first is not None
        fitting = [x for x in self._ends[first] if all_hold(start, vec[i64](self._literals(x)))]
        waiting = [min(fitting, key=self._places.__getitem__)]
        entry = waiting[0]
        forks: dict[Step, list[tuple[Cube, Step]]] = {}
        while waiting:
            step = waiting.pop()
            if step.action != STOP and step not in forks:
                ends = self._after(step)
                forks[step] = _decisions(
                    [(ends[x], x) for x in sorted(ends, key=self._places.__getitem__)]
                )
                waiting += ends
        numbers = {step: n for n, step in enumerate([x for x in self.steps if x in forks])}
        variables = self.abstraction.variables
        ranges = [(self._range(x, x.values), self._range(x, x.untouched_values)) for x in variables]
        ahead = self._looks_ahead()
        steps: list[model.Step] = []
        for step in numbers:
            when = self._named(self._literals(step))
            pinned = {literal >> 1 for literal in self._literals(step)}
            given = {int(literal) for literal in step.when.literals}
            for number in _members(ahead[step]):
                values = ranges[number][self.knowledge.untouched(number) in given]
                if values and not pinned.issuperset(variables[number].atoms):
                    when.append(values)
            then = [model.Branch(self._test(test), numbers.get(to)) for test, to in forks[step]]
            steps.append(
                model.Step(self.real.task.action_name(step.action), tuple(when), tuple(then))
            )
        return model.Plan((model.Branch((), numbers.get(entry)),), steps, "literals")

    def _view(self, step: Step) -> tuple[int, ...]:
        """The variables that it looks at, if it is a look."""
        place = step.action - len(self.real.task.actions)
        return self.abstraction.views[place] if place >= 0 else ()

    def _literals(self, step: Step) -> list[int]:
        """Those of its cube that say something about the real state, and what follows from them."""
        knowledge, cube = self.knowledge, step.when.literals
        given = {int(literal) for literal in cube}
        self.real.budget.spend(100 * len(cube) + 20 * len(knowledge.variables))
        literals: list[int] = []
        for literal in cube:
            number = knowledge.variable_of.get(literal >> 1)
            if literal >> 1 < knowledge.real_count:
                if number is None or knowledge.known(number) in given:
                    literals.append(literal)
        # A whole value tells steps apart by one atom, which keeps the tests short.
        for number in self._in_view(step) if step.action != STOP else []:
            variable = knowledge.variables[number]
            values = [value for value in variable.values if variable.allows(value, cube)]
            if len(values) == 1 and knowledge.known(number) in given:
                literals += [x for x in variable.literals(values[0]) if x not in given]
        return literals

    def _in_view(self, step: Step) -> list[int]:
        state, knowledge = step.when.state, self.knowledge
        return [n for n in range(len(knowledge.variables)) if holds(state, knowledge.in_view(n))]

    def _cube(self, step: Step) -> Cube:
        return _cube_of(self._literals(step))

    def _seen(self, step: Step, link: Link) -> Cube:
        state = self.controller.dynamics.state(link.state)
        variables = [self.abstraction.variables[number] for number in self._view(step)]
        return _cube_of([x for each in variables for x in each.literals(each.value_in(state))])

    def _after(self, step: Step) -> Ends:
        ends: Ends = {}
        for link in step.links:
            assert link.target is not None
            # Forgetting covers every real outcome, so luck is needed only for progress.
            if step.action in self.abstraction.upsetting and link.picks[-1] == 0:
                if not link.is_progress:
                    continue
            seen = self._seen(step, link)
            self.real.budget.spend(300 * len(self._ends[link.target]))
            for end, cube in self._ends[link.target].items():
                true, false = cube[0] | seen[0], cube[1] | seen[1]
                if not true & false:  # A second look sees what the first did.
                    known = ends.get(end, (true, false))
                    ends[end] = true & known[0], false & known[1]
        return ends

    def _looks_ahead(self) -> dict[Step, int]:
        """For each step, a bit for each variable that it or a later one looks at, or follows."""
        ahead: dict[Step, int] = {}
        for step in self.steps:
            known = [
                n
                for n in self._in_view(step)
                if contains(step.when.literals, self.knowledge.known(n))
            ]
            ahead[step] = sum({1 << number for number in [*self._view(step), *known]})
        waiting = self.steps[::-1]
        while waiting:
            step = waiting.pop()
            self.real.budget.spend(100 * len(step.incoming))
            for link in step.incoming:
                if link.source is not None and ahead[step] & ~ahead[link.source]:
                    ahead[link.source] |= ahead[step]
                    waiting.append(link.source)
        return ahead

    def _range(self, variable: Variable, values: list[int]) -> str:
        if len(values) == 1 << len(variable.atoms):
            return ""
        cases = [" ".join(self._named(variable.literals(value))) for value in values]
        return "(or " + " ".join([f"(and {case})" for case in cases]) + ")"

    def _test(self, cube: Cube) -> tuple[str, ...]:
        true, false = _members(cube[0]), _members(cube[1])
        return tuple(self._named([2 * atom for atom in true] + [2 * atom + 1 for atom in false]))

    def _named(self, literals: list[int]) -> list[str]:
        self.real.budget.spend(50 * len(literals))
        for literal in literals:
            if literal not in self._names:
                self._names[literal] = self.real.task.literal_name(literal)
        return [self._names[literal] for literal in literals]


def _decisions(options: list[tuple[Cube, Step]]) -> list[tuple[Cube, Step]]:
    """Short tests that pick the first option whose cube holds, given that one does."""
    branches: list[tuple[Cube, Step]] = []
    waiting: list[tuple[Cube, list[tuple[Cube, Step]]]] = [((0, 0), options)]
    while waiting:
        (true, false), rest = waiting.pop()
        always = never = named = -1
        others = always, never
        for cube, _ in rest:
            others = always, never
            always, never, named = always & cube[0], never & cube[1], named & (cube[0] | cube[1])
        if telling := named & ~always & ~never:
            # Every option has a value for this atom. The fewer test for theirs.
            bit = telling & -telling
            yes, no = [x for x in rest if x[0][0] & bit], [x for x in rest if x[0][1] & bit]
            if len(yes) <= len(no):
                waiting += [((true, false), no), ((true | bit, false), yes)]
            else:
                waiting += [((true, false), yes), ((true, false | bit), no)]
        elif len(rest) > 2 and len(_members(others[0] & ~always | others[1] & ~never)) == 1:
            # Without the one literal that all the others need, only the last is left.
            last, step = rest[-1]
            branches.append(((true | others[1] & ~never, false | others[0] & ~always), step))
            rest = [*rest[:-1], ((last[0] | others[0], last[1] | others[1]), step)]
            waiting.append(((true, false), rest))
        else:
            cube, step = rest[0]
            own = cube[0] & ~always, cube[1] & ~never
            branches.append(((true | own[0], false | own[1]), step))
            if own[0] or own[1]:
                waiting.append(((true, false), rest[1:]))
    return branches


def _cube_of(literals: list[int]) -> Cube:
    bits = [0, 0]
    for literal in literals:
        bits[literal & 1] |= 1 << (literal >> 1)
    return bits[0], bits[1]


def _members(bits: int) -> list[int]:
    places: list[int] = []
    while bits:
        lowest = bits & -bits
        places.append(lowest.bit_length() - 1)
        bits ^= lowest
    return places
