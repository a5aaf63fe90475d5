"""The proof that a fully observable plan wins, one step at a time.

In every state that matches a step's `when`: the precondition holds; every outcome takes a branch
whose target's `when` holds, or the goal if it stops; and some outcome stops or leads to an earlier
step. In a strong plan, or at an unfair step, every outcome does. By induction on the order of the
steps, the plan then wins both as a controller and as a policy.
"""

from typing import final

from regardless.verify.cases import Cases, Unproved
from regardless.verify.controller import STOP, Controller
from regardless.verify.terms import ALWAYS, Change, Condition
from regardless.verify.twins import Twins
from regardless.verify.valuation import FALSE, TRUE, UNKNOWN, Valuation
from regardless.verify.world import State, World


@final
class Proof:
    """Raises Unproved, or holds the branches that can be taken, and the most that each costs."""

    def __init__(self, controller: Controller) -> None:
        instance = controller.instance
        self.controller = controller
        self.cases = Cases(instance, Twins(instance, list(dict.fromkeys(controller.actions[::-1]))))
        self.reasons = self.cases.reasons
        self.branches: list[list[int]] = []
        self.costs: list[list[float]] = []
        # The question in hand: if `assumed` held before and `taken` holds after, does `needed`?
        self.assumed = self.taken = self.needed = self.conjunct = ALWAYS
        self.moment: Valuation = self.cases.before
        self.is_possible = False
        self.open_variable = 0
        # The walk down one step's branches: how many are checked at each depth of the splitting,
        # and the highest cost of those that can be taken.
        self.fork = controller.entry
        self.checked: list[int] = []
        self.dearest: dict[int, float] = {}
        self.highest_cost = 0.0
        if not controller.is_policy:
            raise Unproved("a step has no `when`")
        world = World(instance)
        self.firsts = {self._enter(world, state) for state in controller.starts()}
        for step in range(len(controller.actions)):
            self.branches.append([])
            self.costs.append([])
            try:
                self._prove(step)
            except Unproved as failure:
                raise Unproved(f"at step {step}, {failure}", step) from None

    def _enter(self, world: World, state: State) -> int:
        entry = self.controller.entry
        branch = world.first_match(entry.tests, state)
        if branch < 0 or not world.holds(self.controller.needs(entry.targets[branch]), state):
            raise Unproved("`start` does not lead to a step whose `when` holds")
        return entry.targets[branch]

    def _prove(self, step: int) -> None:
        controller, cases = self.controller, self.cases
        action, fork = controller.actions[step], controller.forks[step]
        when, strata = controller.whens[step].literals, controller.instance.strata
        derived = [literal for literal in when if strata[literal >> 1] >= 0]
        basic = [literal for literal in when if strata[literal >> 1] < 0] if derived else when
        self.assumed, self.taken = Condition(True, derived, []), ALWAYS
        if not cases.begin(action, basic):
            return
        if self._can_fail(cases.before, _without(action.precondition, derived)):
            raise Unproved("`when` does not ensure the precondition")
        if not self.is_possible:
            return
        self.fork, self.checked, self.dearest = fork, [], {}
        if cases.exists(self._is_uncovered):
            raise Unproved("an outcome may match no branch")
        setbacks: list[Condition] = []
        advances: list[Condition] = []
        for branch in sorted(self.dearest):
            self.branches[step].append(branch)
            self.costs[step].append(self.dearest[branch])
            literals = fork.tests[branch].literals
            if fork.targets[branch] < step:
                advances.append(Condition(True, literals, setbacks.copy()))
            else:
                setbacks.append(Condition(False, [literal ^ 1 for literal in literals], []))
        if setbacks and (controller.claims_strong or controller.is_unfair[step]):
            raise Unproved("an outcome may not lead to an earlier step")
        self.needed = Condition(False, [], advances)
        if setbacks and cases.exists(self._is_stuck):
            raise Unproved("it may be that no outcome leads to an earlier step")

    def _is_uncovered(self) -> int:
        """Walk down the branches: check one, then go on in the cases where its test fails.

        Each case takes the walk up where the case that it was split from left it.
        """
        cases, reasons, tests = self.cases, self.reasons, self.fork.tests
        depth = len(cases.splits)
        del self.checked[depth:]
        self.checked.append(self.checked[-1] if depth else 0)
        assumed = cases.before.value(self.assumed)
        if assumed != TRUE:
            return assumed
        relied_on = 0
        while True:
            branch = self.checked[depth]
            reasons.cases = reasons.missing = 0
            value = cases.after.value(tests[branch - 1]) if branch else FALSE
            if value != FALSE:
                reasons.cases |= relied_on
                reasons.kept = relied_on
                return TRUE - value
            if branch == len(tests):
                return TRUE
            relied_on |= self._check_branch(branch)
            self.checked[depth] = branch + 1

    def _check_branch(self, branch: int) -> int:
        """Prove the target's needs wherever the test holds. Returns the cases relied on."""
        target = self.fork.targets[branch]
        self.taken = self.fork.tests[branch]
        if self._premises() == FALSE:
            return self.reasons.cases
        needs = self.controller.needs(target)
        if needs.every:
            needs = Condition(True, self.cases.not_carried_over(needs.literals), needs.parts)
        if self._can_fail(self.cases.after, needs):
            needed = "the goal" if target == STOP else f"the `when` of step {target}"
            raise Unproved(f"branch {branch} does not ensure {needed}")
        relied_on = self.reasons.cases
        if self.is_possible:
            self.dearest[branch] = self._cost(self.dearest.get(branch, -1.0))
        return relied_on | self.reasons.cases

    def _premises(self) -> int:
        assumed = self.cases.before.value(self.assumed)
        return FALSE if assumed == FALSE else min(assumed, self.cases.after.value(self.taken))

    def _can_fail(self, moment: Valuation, needed: Condition) -> bool:
        """Also sets `is_possible`: whether the premises can hold at all."""
        self.moment, self.needed, self.is_possible = moment, needed, False
        return self.cases.exists(self._fails)

    def _fails(self) -> int:
        premises = self._premises()
        if premises != TRUE:
            return premises
        self.is_possible = True
        self.reasons.cases = 0
        needed = self.needed
        value = self.moment.value(needed)
        if value != UNKNOWN:
            return TRUE - value
        # One conjunct at a time, so that their cases add up and do not multiply.
        conjuncts = [Condition(True, [literal], []) for literal in needed.literals] + needed.parts
        relied_on = 0
        for conjunct in conjuncts if needed.every else [needed]:
            self.conjunct = conjunct
            if self.cases.exists(self._conjunct_fails):
                return TRUE
            relied_on |= self.reasons.cases
        self.reasons.cases = relied_on
        return FALSE

    def _conjunct_fails(self) -> int:
        return TRUE - self.moment.value(self.conjunct)

    def _is_stuck(self) -> int:
        """Whether no outcome advances. The state is split here, and the choices further in."""
        assumed = self.cases.before.value(self.assumed)
        if assumed != TRUE:
            return assumed
        self.open_variable = 0
        if self.cases.exists(self._advances):
            return FALSE
        self.reasons.missing = self.open_variable
        return UNKNOWN if self.open_variable else TRUE

    def _advances(self) -> int:
        value = self.cases.after.value(self.needed)
        if value == UNKNOWN and self.reasons.missing > 0:
            self.open_variable = self.open_variable or self.reasons.missing
            return FALSE
        return value

    def _cost(self, so_far: float) -> float:
        """The most that the action costs where the premises hold, by branch and bound."""
        action = self.cases.after.action
        if not action.cost_varies:
            return action.effect.cost
        self.highest_cost = so_far
        self.cases.exists(self._raise_cost)
        return self.highest_cost

    def _raise_cost(self) -> int:
        if self._premises() == FALSE:
            return FALSE
        self.reasons.cases = 0
        bound = self._cost_bound(self.cases.after.action.effect)
        if bound > self.highest_cost and self.reasons.missing:
            return UNKNOWN
        self.highest_cost = max(self.highest_cost, bound)
        return FALSE

    def _cost_bound(self, node: Change) -> float:
        reasons = self.reasons
        bound = node.cost
        for part in node.parts:
            missing = reasons.missing
            cost = self._cost_bound(part)
            if cost == 0 or self.cases.after.is_taken(part) == FALSE:
                reasons.missing = missing
            else:
                bound = max(bound, cost) if node.choice >= 0 else bound + cost
        return bound


def _without(condition: Condition, given: list[int]) -> Condition:
    if not given or not condition.every:
        return condition
    literals = [literal for literal in condition.literals if literal not in given]
    return Condition(True, literals, condition.parts)
