"""The proof that a fully observable plan wins, one step at a time.

In every state that matches a step's `when`: the precondition holds; every outcome takes a branch
whose target's `when` holds, or the goal if it stops; and some outcome stops or leads to an earlier
step. In a strong plan, or at an unfair step, every outcome does. By induction on the order of the
steps, the plan then wins both as a controller and as a policy.

Giving up is progress for the controller. A policy gives up only where no `when` holds, so a step
that counts on that is doubtful: it must not match a state in which the plan gives up.
"""

from typing import Final, final

from regardless.plan.model import GIVE_UP
from regardless.verifier.controller import Controller
from regardless.verifier.fond.arithmetic import EndlessCases
from regardless.verifier.fond.cases import Cases, Unproved
from regardless.verifier.fond.invariants import Twins
from regardless.verifier.fond.questions import Questions
from regardless.verifier.fond.ranges import Ranges
from regardless.verifier.fond.statuses import statuses_in
from regardless.verifier.semantics.terms import ALWAYS, Condition
from regardless.verifier.semantics.valuation import FALSE, TRUE, UNKNOWN
from regardless.verifier.semantics.world import State, World

LONG_FORK: Final = 8


@final
class Proof:
    """Raises Unproved, or holds the branches that may be taken, and the most that each costs."""

    def __init__(self, controller: Controller) -> None:
        instance = controller.instance
        self.controller = controller
        twins = Twins(instance, list(dict.fromkeys(controller.actions[::-1])))
        ranges = Ranges(instance, list(zip(controller.actions, controller.whens, strict=True)))
        self.cases = Cases(instance, twins, ranges)
        self.ask = Questions(self.cases)
        self.branches: list[list[int]] = []
        self.costs: list[list[float]] = []
        # Giving up, and the steps that are not shown to have a way to the goal.
        self.doubtful = {GIVE_UP}
        # Of the step in hand: for each depth of splitting, how many branches are checked and which
        # of their tests are left as rivals; and for each branch that may be taken, its top cost.
        self.step = 0
        self.walks: list[tuple[int, list[Condition]]] = []
        self.dearest: dict[int, float] = {}
        self.open_needs: dict[int, Condition] = {}
        # Compound conditions of `when` that no outcome spoils.
        self.kept: list[int] = []
        self.has_setback = False
        # The branches whose test alone ensures what their target needs.
        self.self_evident: set[int] = set()
        if not controller.is_policy:
            raise Unproved("a step has no `when`")
        world = World(instance)
        self.firsts = {self._enter(world, state) for state in controller.starts()}
        for step in range(len(controller.actions)):
            try:
                self._prove_somehow(step)
            except (Unproved, EndlessCases) as failure:
                raise Unproved(f"at step {step}, {failure}", step) from None
            self.branches.append(sorted(self.dearest))
            self.costs.append([self.dearest[branch] for branch in self.branches[step]])

    def known_after(self, step: int) -> list[int]:
        """Basic literals that hold after a step, whatever its state and outcome."""
        controller, strata = self.controller, self.controller.instance.strata
        action = controller.actions[step]
        when = [x for x in controller.whens[step].literals if strata[x >> 1] < 0]
        self.cases.begin(action, when)
        return [x for x in when + action.set_literals() if self.cases.after.literal(x) == TRUE]

    def _enter(self, world: World, state: State) -> int:
        entry = self.controller.entry
        branch = world.first_match(entry.tests, state)
        if branch < 0 or not world.holds(self.controller.needs(entry.targets[branch]), state):
            raise Unproved("`start` does not lead to a step whose `when` holds")
        return entry.targets[branch]

    def _prove_somehow(self, step: int) -> None:
        """Few plans rest on statuses, so those are sought only once a proof has failed."""
        try:
            self._prove(step)
        except Unproved:
            before = self.cases.before
            statuses = {} if before.statuses else statuses_in(self.controller)
            if not statuses:
                raise
            self.cases = Cases(before.instance, before.twins, before.arithmetic.ranges)
            self.cases.before.statuses, self.ask = statuses, Questions(self.cases)
            self._prove(step)

    def _prove(self, step: int) -> None:
        self.step, self.walks, self.dearest = step, [(0, [])], {}
        self.open_needs, self.self_evident, self.has_setback = {}, set(), False
        controller, cases, ask = self.controller, self.cases, self.ask
        action, fork = controller.actions[step], controller.forks[step]
        when, strata = controller.whens[step].literals, controller.instance.strata
        derived = [literal for literal in when if strata[literal >> 1] >= 0]
        basic = [literal for literal in when if strata[literal >> 1] < 0] if derived else when
        if not cases.begin(action, basic):
            return
        self.kept = ask.assume(derived)
        if ask.can_fail(cases.before, _without(action.precondition, derived)):
            raise Unproved("`when` does not ensure the precondition")
        if cases.exists(self._is_uncovered):
            raise Unproved("an outcome may match no branch")
        onward = [branch for branch in self.dearest if fork.targets[branch] < step]
        if len(onward) < len(self.dearest):
            if controller.claims_strong or controller.is_unfair[step]:
                raise Unproved("an outcome may not lead to an earlier step")
        hopeful = [branch for branch in onward if fork.targets[branch] not in self.doubtful]
        if not self._can_take_one(set(hopeful)):
            if len(hopeful) == len(onward) or not self._can_take_one(set(onward)):
                raise Unproved("it may be that no outcome leads to an earlier step")
            self.doubtful.add(step)

    def _can_take_one(self, wanted: set[int]) -> bool:
        """Whether, in every state, some outcome of the step in hand takes one of these branches."""
        ask, tests = self.ask, self.controller.forks[self.step].tests
        no_other: list[Condition] = []
        taken: list[Condition] = []
        for branch in sorted(self.dearest):
            literals = tests[branch].literals
            if branch in wanted:
                taken.append(Condition(every=True, literals=literals, parts=no_other.copy()))
            else:
                no_other.append(
                    Condition(every=False, literals=[literal ^ 1 for literal in literals], parts=[])
                )
        # Some branch is taken, so an outcome that fails the test of every other takes one of them.
        if len(tests) > LONG_FORK and not ask.can_be_stuck(
            Condition(every=True, literals=[], parts=no_other)
        ):
            return True
        return not no_other or not ask.can_be_stuck(
            Condition(every=False, literals=[], parts=taken)
        )

    def _is_uncovered(self) -> int:
        """Walk down the branches: check one, then go on in the cases where its test fails.

        Each case takes the walk up where the case that it was split from left it. A test that
        could fail in several ways is not split on, but kept as a rival of the later branches.
        """
        cases, ask, reasons = self.cases, self.ask, self.cases.reasons
        tests = self.controller.forks[self.step].tests
        del self.walks[len(cases.splits) + 1 :]
        branch, rivals = self.walks[-1]
        relied_on = 0
        while True:
            reasons.cases = reasons.missing = 0
            value = cases.after.value(tests[branch - 1]) if branch else FALSE
            if value == UNKNOWN and self._is_better_rival(branch - 1):
                rivals = rivals + [tests[branch - 1]]
            elif value != FALSE:
                self.walks.append((branch, rivals))
                reasons.cases |= relied_on
                reasons.kept = relied_on
                return TRUE - value
            if branch == len(tests):
                ask.suppose(ALWAYS, rivals, is_exact=True)
                is_uncovered = ask.can_hold()
                reasons.cases |= relied_on
                return TRUE if is_uncovered else FALSE
            relied_on |= self._check(branch, rivals)
            branch += 1

    def _is_better_rival(self, branch: int) -> bool:
        """Splitting on a choice would walk down a long list of branches once for each pick."""
        tests = self.controller.forks[self.step].tests
        if self.cases.reasons.missing > 0:
            return self.ask.unknown_count(tests[branch]) > 1
        return len(tests) > LONG_FORK and branch in self.self_evident

    def _needs(self, branch: int) -> Condition:
        """What the target needs, without what the step's `when` or the tests so far settle."""
        needs = self.open_needs.get(branch)
        if needs is None:
            fork = self.controller.forks[self.step]
            needs = self.controller.needs(fork.targets[branch])
            if needs.every:
                literals = self.cases.not_carried_over(needs.literals)
                given = fork.tests[branch].literals + self.kept
                given += [x.literals[0] ^ 1 for x in fork.tests[:branch] if len(x.literals) == 1]
                needs = _without(Condition(every=True, literals=literals, parts=needs.parts), given)
            self.open_needs[branch] = needs
        return needs

    def _check(self, branch: int, rivals: list[Condition]) -> int:
        """Prove what the target needs, in the present case. Returns the cases relied on."""
        cases, ask, action = self.cases, self.ask, self.cases.after.action
        fork = self.controller.forks[self.step]
        target = fork.targets[branch]
        needs = self._needs(branch)
        if len(fork.tests) > LONG_FORK and not cases.splits and cases.after.value(needs) == TRUE:
            self.self_evident.add(branch)
        # Whether a setback can happen matters, but a long fork need not show that of them all.
        is_setback = target >= self.step
        is_news = is_setback and not (self.has_setback and len(fork.tests) > LONG_FORK)
        ask.suppose(fork.tests[branch], rivals, action.cost_varies or is_news)
        if ask.can_fail(cases.after, needs):
            raise Unproved(f"branch {branch} does not ensure what its target needs")
        relied_on = cases.reasons.cases
        if ask.is_possible:
            self.has_setback = self.has_setback or is_setback
            so_far = self.dearest.get(branch, -1.0)
            self.dearest[branch] = ask.cost(so_far) if action.cost_varies else action.effect.cost
        return relied_on | cases.reasons.cases


def _without(condition: Condition, given: list[int]) -> Condition:
    if not given or not condition.every:
        return condition
    known = set(given)
    literals = [literal for literal in condition.literals if literal not in known]
    return Condition(every=True, literals=literals, parts=condition.parts)
