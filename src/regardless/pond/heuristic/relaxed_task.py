"""A task without deletes, in which to ask what can become true and what can become known.

*Facts* are literals, helpers for disjunctions, and for each factor the fact "ruled out". An
operator needs some facts to be *known*, as a precondition does. It then gives its targets to each
world that has its *conditions*. A sensing operator rules worlds out instead. An operator takes
layers in proportion to its cost, so that the first achiever of a fact is a cheap one.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.pond.beliefs.factors import CERTAIN
from regardless.pond.beliefs.store import BeliefStore
from regardless.pond.heuristic.sensors import Conditions, Sensors
from regardless.pond.heuristic.shares import set_ups, wholesale
from regardless.pond.task import FlatAction
from regardless.pond.tuning import LEAST_LAYERS, MOST_LAYERS
from regardless.task.literals import atom_of, false_literal, negated, true_literal

NO_ACTION: Final = -1


@final
class LabelledFact:
    def __init__(self, group: i64) -> None:
        self.group = group  # its factor, or the number of factors if it is certain
        self.precondition_of = vec[i64]()
        self.condition_of = vec[i64]()


@final
class LabelledOperator:
    def __init__(
        self, action: i64, preconditions: vec[i64], conditions: vec[i64], targets: vec[i64]
    ) -> None:
        self.action = action
        self.preconditions = preconditions
        self.conditions = conditions
        self.targets = targets
        self.delay: i64 = 0  # the layers that it takes, beyond one
        self.senses = False  # its one condition is then the fact observed

    def sated_by(self) -> i64:
        """A fact that leaves it nothing to give once every world has it, or -1."""
        if self.senses:
            return self.conditions[0] if len(self.conditions) else i64(-1)
        return self.targets[0] if len(self.targets) == 1 else i64(-1)


@final
class RelaxedBeliefTask:
    """The facts and `all` the operators. Axioms become operators of no action."""

    def __init__(self, beliefs: BeliefStore, *, may_loop: bool) -> None:
        self.factors = factors = beliefs.factors
        self.certain: i64 = len(factors.groups)
        self.facts = vec[LabelledFact]()
        self.all = vec[LabelledOperator]()
        self.sensing = vec[i64]()
        self.has_rules = False
        self._actions = beliefs.actions
        self._may_loop = may_loop
        costs = {self._price(each, e.chance) for each in beliefs.actions for e in each.effects}
        costs.discard(0.0)
        self.layer_cost = min(costs, default=1.0)
        self._shared = (set_ups(beliefs) if len(costs) > 1 else {}) | wholesale(beliefs)
        if len(costs) > 1 or (costs and self._shared):
            self.layer_cost = max(min(costs) / LEAST_LAYERS, max(costs) / MOST_LAYERS)
        self.sensors = Sensors(beliefs.actions, factors)
        self._disjunctions: dict[tuple[object, ...], int] = {}
        for factor in factors.factor_of:
            for _ in range(2):
                self._fact(self.certain if factor == CERTAIN else factor)
        self.ruled_out = vec[i64]([self._fact(group) for group in range(self.certain + 1)])
        settable = {
            x for action in beliefs.actions for each in action.effects for x in each.literals
        }
        # Once one of these is set, in any world, the goal is out of reach.
        self._fatal = {
            negated(literal)
            for literal in beliefs.problem.goal
            if literal not in settable and atom_of(literal) < factors.basic_count
        }
        self.read = self._read(beliefs)
        for number, action in enumerate(beliefs.actions):
            beliefs.budget.spend(100 + 100 * len(action.effects))
            self._add_action(number, action)
        for atom in factors.derived:
            self._add_rules(atom)
        self._add_questions(beliefs.actions)

    def layers(self, cost: float) -> int:
        return max(1, int(cost / self.layer_cost))

    def _price(self, action: FlatAction, chance: float) -> float:
        """The expected cost of getting an effect, if the action can be retried."""
        return action.cost / chance if self._may_loop else action.cost

    def _read(self, beliefs: BeliefStore) -> vec[bool]:
        """The literals that something depends on."""
        read = vec[bool]([False] * len(self.facts))
        either = self.factors.below(self.factors.derived)
        for literal in beliefs.goal:
            read[literal] = True
        for action in beliefs.actions:
            for literal in action.precondition:
                read[literal] = True
            either.extend(action.observes)
            for effect in action.effects:
                for literal in effect.condition:
                    read[literal] = True
                if not self._fatal.isdisjoint(effect.literals):
                    either.extend([atom_of(literal) for literal in effect.condition])
        for atom in either:
            read[true_literal(atom)] = read[false_literal(atom)] = True
        return read

    def _add_action(self, number: i64, action: FlatAction) -> None:
        preconditions = action.precondition
        for effect in action.effects if self._fatal else []:
            if not self._fatal.isdisjoint(effect.literals):
                preconditions = append(
                    preconditions[:], self._any([negated(literal) for literal in effect.condition])
                )
        chances: dict[int, float] = {}  # of the literals that it sets under no condition
        for effect in action.effects:
            targets = [literal for literal in effect.literals if self.read[literal]]
            if not effect.condition:
                for literal in targets:
                    chances[literal] = min(1.0, chances.get(literal, 0.0) + effect.chance)
            elif targets:
                self._add(number, preconditions, effect.condition, targets, effect.chance)
        for chance in dict.fromkeys(chances.values()):
            targets = [literal for literal in chances if chances[literal] == chance]
            self._add(number, preconditions, [], targets, chance)
        for atom in action.observes:
            factor = self.factors.factor_of[atom]
            for literal in (true_literal(atom), false_literal(atom)) if factor != CERTAIN else ():
                self.sensing = append(self.sensing, len(self.all))
                self._add(number, preconditions, [literal], [self.ruled_out[factor]]).senses = True

    def _add_questions(self, actions: list[FlatAction]) -> None:
        """Where one observed atom answers several questions, give each its own fact. In the
        atom's mask the answers run together, and would point to the wrong actions."""
        numbers = {action: number for number, action in enumerate(actions)}
        for question in [each for each in self.sensors.questions if each.shares_atom]:
            atom, first, reader = question.atom, question.actions[0], question.actions[-1]
            if atom >= self.factors.basic_count:
                result, needs = self._either(question.conditions), question.needs
            else:
                result = self._either(question.conditions, numbers[first], tuple(question.needs))
                needs = reader.precondition
            out = [int(self.ruled_out[self.factors.factor_of[atom]])]
            self._add(numbers[reader], needs, [result], out).senses = True

    def _add_rules(self, atom: int) -> None:
        """Bodies that share a setting are taken together, since few settings hold at a time."""
        failures: list[int] = []
        for setting, bodies in self.sensors.by_setting(self.factors.bodies.get(atom, [])).items():
            is_grouped = bool(setting) and len(bodies) > 1
            for body in [[self._either(bodies)]] if is_grouped else bodies:
                self._add(NO_ACTION, vec[i64](), [*setting, *body], [true_literal(atom)])
            if atom in self.factors.recursive:
                continue
            unset = [negated(literal) for literal in setting]
            if is_grouped:
                none = [self._any([negated(literal) for literal in body]) for body in bodies]
                failures.append(self._either([[literal] for literal in unset] + [none]))
            else:
                failures.extend([self._any(unset + [negated(x) for x in body]) for body in bodies])
        self._add(NO_ACTION, vec[i64](), failures, [false_literal(atom)])

    def _any(self, literals: list[int]) -> int:
        return self._either([[literal] for literal in literals])

    def _either(
        self, conditions: Conditions, action: int = NO_ACTION, needs: tuple[int, ...] = ()
    ) -> int:
        """A fact that the action, if any, gives to each world that meets one of the conditions."""
        if action == NO_ACTION and len(conditions) == 1 and len(conditions[0]) == 1:
            return conditions[0][0]
        key: tuple[object, ...] = (action, needs, *[tuple(each) for each in conditions])
        if key not in self._disjunctions:
            groups = [self.facts[each].group for condition in conditions for each in condition]
            self._disjunctions[key] = fact = self._fact(min([self.certain, *groups]))
            for condition in conditions:
                self._add(action, vec[i64](list(needs)), condition, [fact])
        return self._disjunctions[key]

    def _fact(self, group: i64) -> i64:
        self.facts = append(self.facts, LabelledFact(group))
        return len(self.facts) - 1

    def _add(
        self,
        action: i64,
        preconditions: vec[i64],
        reads: list[int],
        targets: list[int],
        chance: float = 1.0,
    ) -> LabelledOperator:
        conditions = vec[i64]()
        for fact in reads:
            if self.facts[fact].group == self.certain:
                preconditions = append(preconditions[:], fact)
            else:
                conditions = append(conditions, fact)
        number: i64 = len(self.all)
        self.has_rules = self.has_rules or action == NO_ACTION
        for need in preconditions:
            self.facts[need].precondition_of = append(self.facts[need].precondition_of, number)
        for each in conditions:
            self.facts[each].condition_of = append(self.facts[each].condition_of, number)
        operator = LabelledOperator(action, preconditions, conditions, vec[i64](targets))
        if action != NO_ACTION:
            flat = self._actions[action]
            operator.delay = self.layers(self._price(flat, chance) / self._shared.get(flat, 1)) - 1
        self.all = append(self.all, operator)
        return operator
