"""Writes a finished controller as a Plan, with the shortest branch tests that are safe.

Branches go to earlier steps first. A test either rules out an outcome that belongs further down,
or checks whatever that outcome leaves open of the target's `when`; then taking it does no harm.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.fond.controller.controller import Controller
from regardless.fond.controller.nodes import STOP, Link, Step
from regardless.fond.controller.regression import PartialState
from regardless.plan import model
from regardless.task.bits import assign, bit, contains, has, holds, lowest_bit
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, false_literal, negated, true_literal
from regardless.task.outcomes import (
    Outcome,
)
from regardless.task.successors import Dynamics


@final
class LinkResult:
    """What a link's outcome leads to: the atoms in `known` have their values in `state`."""

    def __init__(self, state: vec[i64], known: vec[i64], target: Step) -> None:
        self.state = state
        self.known = known
        self.target = target


def extract(controller: Controller) -> model.Plan:
    return Extraction(controller).plan()


@final
class Extraction:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.dynamics: Dynamics = controller.dynamics
        self._outcome = Outcome(self.dynamics)
        self.steps = [step for step in controller.tighten() if step.lost_cause is None]
        self.positions: dict[int, int] = {}
        self.names = [""] * (2 * len(self.dynamics.task.atoms))
        self.disjunctions = disjunctions = controller.regression.disjunctions
        self.basic = self.dynamics.empty_state()
        self.testable = self.basic[:] if disjunctions is None else disjunctions.atoms[:]
        for atom in range(self.dynamics.task.basic_count):
            assign(self.basic, true_literal(atom))
            assign(self.testable, true_literal(atom))

    def plan(self) -> model.Plan:
        acting = [step for step in self.steps if step.action != STOP]
        for position, step in enumerate(self.steps):
            self.positions[step.number] = position - len(self.steps) + len(acting)
        first = self.controller.root.target
        assert first is not None
        task = self.dynamics.task
        steps = [
            model.Step(
                task.action_name(step.action), self._named(step.when.literals), self._branches(step)
            )
            for step in acting
        ]
        return model.Plan((model.Branch((), self._goto(first)),), steps, "literals")

    def _goto(self, step: Step) -> int | None:
        return None if step.action == STOP else self.positions[step.number]

    def _named(self, literals: vec[i64]) -> tuple[str, ...]:
        self.dynamics.budget.spend(10 * len(literals))
        names = self.names
        for literal in literals:
            if not names[literal]:
                names[literal] = self._name(literal)
        return tuple([names[literal] for literal in literals])

    def _name(self, literal: i64) -> str:
        if self.disjunctions is None:
            return self.dynamics.task.literal_name(literal)
        return self.disjunctions.spell(literal)

    def _branches(self, step: Step) -> tuple[model.Branch, ...]:
        """One that gives up comes first, and tests all that the step leaves open of the cause."""
        groups: dict[int, list[Link]] = {}
        giving_up: dict[model.Branch, None] = {}
        for link in step.links:
            assert link.target is not None
            if link.target.lost_cause is None:
                groups.setdefault(self.positions[link.target.number], []).append(link)
            else:
                cause = link.target.when.literals
                test = vec[i64]([x for x in cause if not self._always_holds_after(step, x)])
                giving_up[model.Branch(self._named(test), model.GIVE_UP)] = None
        return (*giving_up, *self._onward_branches(step, groups))

    def _always_holds_after(self, step: Step, literal: i64) -> bool:
        effect = self.dynamics.task.actions[step.action].effect
        is_given = contains(effect.literals, literal) or step.when.refutes(negated(literal))
        return is_given and not effect.sets(negated(literal))

    def _onward_branches(
        self, step: Step, groups: dict[int, list[Link]]
    ) -> tuple[model.Branch, ...]:
        if not groups:
            return ()
        last = max(groups)
        if last < 0 or len(groups) == 1:
            return (model.Branch((), None if last < 0 else last),)
        results = [[self._result(step, link) for link in groups[key]] for key in sorted(groups)]
        self.dynamics.budget.spend(len(groups) * len(step.links) * len(step.when.state))
        # Side cases make a decision list, whose tests are shortest with the first case first.
        if any(self._is_listed(link) for link in step.links) and _are_all_distinct(results):
            results.reverse()
        branches = []
        for position, own in enumerate(results):
            test = _test(own, results[position + 1 :], self.testable)
            branches.append(model.Branch(self._named(test), self._goto(own[0].target)))
            if len(test) == 0:
                break
        return tuple(branches)

    def _is_listed(self, link: Link) -> bool:
        """Whether it is a side case, other than the way out of a loop that uses up a number."""
        task = self.dynamics.task
        return link.excused >= 0 and task.atoms[atom_of(link.excused)][0] not in task.thresholds

    def _result(self, step: Step, link: Link) -> LinkResult:
        dynamics = self.dynamics
        when = step.when
        after = dynamics.state(link.state)
        self._outcome.replay(when.state, step.action, link.picks)
        known = when.atoms[:]
        is_sure: list[bool] = []
        for position in range(self._outcome.fired_count):
            effect = self._outcome.fired[position]
            outer = self._outcome.enclosing[position]
            is_sure.append((outer < 0 or is_sure[outer]) and _is_settled(effect.condition, when))
            if is_sure[position]:
                for literal in effect.literals:
                    assign(known, true_literal(atom_of(literal)))
        for position in range(self._outcome.fired_count):
            if not is_sure[position]:
                for literal in self._outcome.fired[position].literals:
                    assign(known, false_literal(atom_of(literal)))
        for skipped in self._outcome.skipped():
            if not when.refutes_any(skipped.condition):
                _forget(skipped, after, known)
        assert link.target is not None
        for index in range(len(link.tested)):
            known[index] |= link.tested[index]
        for index in range(len(known)):
            known[index] &= self.basic[index]
            known[index] |= link.target.when.atoms[index] & self.testable[index]
        return LinkResult(after, known, link.target)


def _is_settled(condition: vec[i64], when: PartialState) -> bool:
    for literal in condition:
        if not has(when.atoms, atom_of(literal)):
            return False
    return True


def _forget(effect: Effect, after: vec[i64], known: vec[i64]) -> None:
    for literal in effect.literals:
        if not holds(after, literal):
            assign(known, false_literal(atom_of(literal)))
    for part in effect.parts:
        _forget(part, after, known)


def _common(own: list[LinkResult]) -> vec[i64]:
    """The atoms that are known, and alike, in all these results."""
    state = own[0].state
    common = own[0].known[:]
    for result in own:
        for index in range(len(state)):
            common[index] &= result.known[index] & ~(result.state[index] ^ state[index])
    return common


def _are_all_distinct(groups: list[list[LinkResult]]) -> bool:
    """Whether some atom tells each group from every result before it, so that order is free."""
    for position, own in enumerate(groups):
        common = _common(own)
        for group in groups[:position]:
            for result in group:
                if _difference(own[0].state, common, result, common, common) < 0:
                    return False
    return True


def _test(own: list[LinkResult], later: list[list[LinkResult]], testable: vec[i64]) -> vec[i64]:
    state = own[0].state
    common = _common(own)
    needed = own[0].target.when
    tested = vec[i64]([0] * len(state))
    if later and (atom := _telling_atom(own[0], common, later)) >= 0:
        return vec[i64]([2 * atom + (0 if has(state, atom) else 1)])
    for group in later:
        for result in group:
            atom = _difference(state, common, result, tested, needed.atoms)
            if atom >= 0:
                tested[atom >> 6] |= bit(atom)
            else:
                for index in range(len(tested)):
                    tested[index] |= needed.atoms[index] & testable[index] & ~result.known[index]
    literals: list[int] = []
    for index in range(len(tested)):
        while tested[index]:
            atom = 64 * index + lowest_bit(tested[index])
            tested[index] ^= bit(atom)
            literals.append(2 * atom + (0 if has(state, atom) else 1))
    return vec[i64](literals)


def _telling_atom(own: LinkResult, common: vec[i64], later: list[list[LinkResult]]) -> i64:
    """An atom that surely differs in every one of the later results, or -1."""
    state, telling = own.state, common[:]
    for group in later:
        for result in group:
            for index in range(len(state)):
                telling[index] &= result.known[index] & (state[index] ^ result.state[index])
    return _difference(state, telling, later[0][0], telling, own.target.when.atoms)


def _difference(
    state: vec[i64], common: vec[i64], other: LinkResult, tested: vec[i64], needed: vec[i64]
) -> i64:
    """An atom that surely differs, or -1: best one tested already, or that the target needs."""
    best: i64 = -1
    best_merit: i64 = -1
    for index in range(len(state)):
        differing = common[index] & other.known[index] & (state[index] ^ other.state[index])
        while differing:
            atom = 64 * index + lowest_bit(differing)
            differing ^= bit(atom)
            merit: i64 = 4 if has(tested, atom) else 0
            merit += (2 if has(needed, atom) else 0) + (1 if has(state, atom) else 0)
            if merit > best_merit:
                best, best_merit = atom, merit
    return best
