"""Ground effects, each instantiated once for the values of the parameters that it reads.

So is a large part of an effect, such as the ageing of all things or a monitor's bits, if it sets
predicates that the rest leaves alone. Many actions then share it, and it can be judged by itself.
"""

from typing import Final, final

from regardless.model import syntax
from regardless.model.numeric import Comparison, Number, Update, divisors_in
from regardless.verifier.semantics.bindings import Binding, required_atoms, terms_in
from regardless.verifier.semantics.formulas import Formulas
from regardless.verifier.semantics.numbers import clash
from regardless.verifier.semantics.terms import (
    ALWAYS,
    NEVER,
    Change,
    Condition,
    GroundAction,
    join,
    may_coincide,
    reaching,
)

FEWEST_SHARED: Final = 16
"""A part without `forall` that sets fewer atoms is cheaper to repeat."""

Key = tuple[syntax.Effect, tuple[tuple[str, str], ...]]


@final
class Effects:
    def __init__(self, formulas: Formulas) -> None:
        self.formulas = formulas
        self.quantities = formulas.quantities
        self._variables: dict[syntax.Effect, set[str]] = {}
        self._parts: dict[syntax.Effect, list[tuple[syntax.Effect, bool]]] = {}
        self._firsts: dict[Key, GroundAction] = {}
        # Choices are numbered within an action, so a part is also known by its first number.
        self._shared: dict[tuple[Key, int], GroundAction] = {}

    def give(self, effect: syntax.Effect, binding: Binding, action: GroundAction) -> None:
        first = self._firsts.setdefault(self._key(effect, binding), action)
        if first is not action:
            action.effect, action.choices, action.shared = first.effect, first.choices, first.shared
            action.setters, action.cost_varies = first.setters, first.cost_varies
            action.updates, action.faults = first.updates, first.faults
            return
        if effect not in self._parts:
            self._parts[effect] = _with_sharing(effect)
        for part, may_share in self._parts[effect]:
            shared = self._shared_part(part, binding, action) if may_share else None
            # What is set in any case belongs with the rest of that, which may mirror it.
            if shared is None or shared.effect.literals:
                self._add(part, binding, action.effect, action)
            else:
                action.shared.append(shared)
                action.effect.parts.append(shared.effect)
                action.choices += shared.choices[len(action.choices) :]

    def _key(self, effect: syntax.Effect, binding: Binding) -> Key:
        variables = self._variables_of(effect)
        return effect, tuple([pair for pair in binding.items() if pair[0] in variables])

    def _variables_of(self, effect: syntax.Effect) -> set[str]:
        if effect not in self._variables:
            self._variables[effect] = {term for term in terms_in(effect) if term[0] == "?"}
        return self._variables[effect]

    def _shared_part(
        self, part: syntax.Effect, binding: Binding, user: GroundAction
    ) -> GroundAction:
        key = self._key(part, binding), len(user.choices)
        shared = self._shared.get(key)
        if shared is None:
            shared = GroundAction("", "", ALWAYS)
            shared.choices = user.choices.copy()
            self._add(part, binding, shared.effect, shared)
            self._shared[key] = shared
        return shared

    def _add(
        self, effect: syntax.Effect, binding: Binding, node: Change, action: GroundAction
    ) -> None:
        self.formulas.budget.spend(20)
        if isinstance(effect, syntax.Assign):
            literal = 2 * self.formulas.atom(effect.atom, binding) + int(not effect.value)
            node.literals.append(literal)
            action.setters.setdefault(literal, []).append(node)
        elif isinstance(effect, syntax.Together):
            for part in effect.parts:
                self._add(part, binding, node, action)
        elif isinstance(effect, syntax.When):
            binding = binding if self._variables_of(effect) else {}
            condition = self.formulas.condition(effect.condition, binding, value=True)
            if condition is not NEVER:
                inner = node if condition is ALWAYS else _child(node, condition)
                self._add(effect.body, binding, inner, action)
        elif isinstance(effect, syntax.ForEach):
            body = effect.body
            needs = (
                required_atoms(body.condition, value=True) if isinstance(body, syntax.When) else []
            )
            for longer in self.formulas.binder.extend(binding, effect.variables, needs):
                self._add(body, longer, node, action)
        elif isinstance(effect, syntax.OneOf):
            choice = _child(node, ALWAYS)
            choice.choice, choice.name = len(action.choices), effect.name
            choice.labels, choice.chances = effect.labels, effect.chances
            action.choices.append(choice)
            for branch in effect.branches:
                self._add(branch, binding, _child(choice, ALWAYS), action)
        elif isinstance(effect, Update):
            self._add_update(self.quantities.ground_update(effect, binding), node, action)
        elif isinstance(effect, syntax.Charge) and self.formulas.model.has_metric:
            node.cost += self._amount(effect, binding)
            action.cost_varies = action.cost_varies or node is not action.effect

    def _add_update(self, update: Update | None, node: Change, action: GroundAction) -> None:
        if update is None:
            action.faults.append(reaching(node))
            return
        for divisor in divisors_in(update.applied_to(update.fluent)):
            is_zero = self.formulas.comparison(Comparison("=", divisor, Number(0)), {}, value=True)
            action.faults.append(join(every=True, parts=[reaching(node), is_zero]))
        sites = action.updates.setdefault(update.fluent.text, [])
        self.formulas.budget.spend(20 * len(sites))
        for other_node, other in sites:
            if clash(update, other) and may_coincide(node, other_node):
                action.faults.append(join(every=True, parts=[reaching(node), reaching(other_node)]))
        sites.append((node, update))
        self.quantities.updates.append(update)
        node.updates.append(-len(self.quantities.updates))

    def _amount(self, charge: syntax.Charge, binding: Binding) -> float:
        function = charge.function
        if function is None:
            return charge.amount
        terms = tuple([binding.get(term, term) for term in function.terms])
        return self.formulas.model.price(function.predicate, terms)


def _with_sharing(effect: syntax.Effect) -> list[tuple[syntax.Effect, bool]]:
    """The parts that all apply, in order, and whether each may be shared."""
    parts: list[syntax.Effect] = []
    waiting = [effect]
    while waiting:
        part = waiting.pop()
        if isinstance(part, syntax.Together):
            waiting += part.parts[::-1]
        else:
            parts.append(part)
    setters: dict[str, set[syntax.Effect]] = {}
    large: dict[syntax.Effect, set[str]] = {}
    for part in parts:
        leaves = syntax.leaves_of([part])
        assigned = [leaf.atom.predicate for leaf in leaves if isinstance(leaf, syntax.Assign)]
        for predicate in assigned:
            setters.setdefault(predicate, set()).add(part)
        is_large = isinstance(part, syntax.ForEach) or len(leaves) >= FEWEST_SHARED
        if is_large and len(assigned) == len(leaves) and parts.count(part) == 1:
            large[part] = set(assigned)
    return [(x, x in large and all(len(setters[name]) == 1 for name in large[x])) for x in parts]


def _child(parent: Change, condition: Condition) -> Change:
    child = Change(parent, condition)
    parent.parts.append(child)
    return child
