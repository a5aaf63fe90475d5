"""The actions and conditions that a plan names, read from its text and instantiated on demand.

This shares nothing with the grounder, so a fault in its pruning cannot hide.
"""

from typing import Any, final

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.model import syntax
from regardless.model.numeric import Comparison
from regardless.pddl.source import canonical
from regardless.plan import conditions
from regardless.verifier.semantics.effects import Effects
from regardless.verifier.semantics.formulas import Formulas, words_of
from regardless.verifier.semantics.terms import NEVER, Condition, GroundAction, join, negation


@final
class Instance(Formulas):
    def __init__(self, model: syntax.Model, budget: Budget) -> None:
        super().__init__(model, budget)
        self.objects = set(model.members["object"])
        self.schemas = {(schema.name, len(schema.parameters)): schema for schema in model.schemas}
        self.literals: dict[str, int] = {}
        self.actions: dict[str, GroundAction] = {}
        self._effects = Effects(self)
        goal = self.condition(model.goal, {}, value=True)
        self.goal = self._unfolded(model.goal, {}) if goal is NEVER else goal

    def literal(self, text: str) -> int:
        """Read "(at a)", or any ground condition. Raises BadProblem if the task has no such."""
        literal = self.literals.get(text)
        if literal is None and _is_compound(text):
            self.literals[text] = literal = self._compound(text)
        if literal is None:
            negated = text.count("(") == 2
            words = words_of(text)
            words = words[1:] if negated else words
            if not words or self.model.arities.get(words[0]) != len(words) - 1:
                raise _foreign(text, "the domain has no such predicate")
            self._check_objects(text, words[1:])
            literal = 2 * self.atom(syntax.Atom(words[0], tuple(words[1:])), {}) + int(negated)
            self.literals[text] = literal
        return literal

    def conjunction(self, texts: tuple[str, ...]) -> Condition:
        """A step's `when`, or a branch's test."""
        self.budget.spend(len(texts))
        return Condition(every=True, literals=[self.literal(text) for text in texts], parts=[])

    def action(self, text: str) -> GroundAction:
        """Read "(move a b)". Raises BadProblem if the task has no such action."""
        action = self.actions.get(text)
        if action is None:
            self.actions[text] = action = self._instantiate(text)
        return action

    def keep_to(self, actions: list[GroundAction]) -> None:
        """No other action will be taken, so rules can pass over atoms that none of these adds."""
        parts = {part: None for action in actions for part in (action, *action.shared)}
        added = {x: None for part in parts for x in part.setters if x & 1 == 0}
        words = [words_of(self.names[literal >> 1]) for literal in added]
        atoms = [syntax.Atom(each[0], tuple(each[1:])) for each in words]
        self.binder.assume_only(atoms, set(self.derivations))

    def _compound(self, text: str) -> int:
        """Any other condition of a plan is one literal too: if need be, of a new derived atom."""
        try:
            tree = conditions.parse(canonical(text))
            if not conditions.is_condition(tree):
                raise _foreign(text, "it is not a condition")
            condition = self._written(tree)
        except ValueError:
            raise _foreign(text, "it is not a condition") from None
        except KeyError as missing:
            raise _foreign(text, f"the problem has no number {missing.args[0]}") from None
        if len(condition.literals) == 1 and not condition.parts:
            return condition.literals[0]
        atom = self._new_atom(text, 1 + max([0] + [r.stratum for r in self.model.derivations]))
        self.rules[atom] = condition
        return 2 * atom

    def _written(self, tree: Any) -> Condition:
        if conditions.is_atom(tree):
            return Condition(every=True, literals=[self.literal(conditions.spell(tree))], parts=[])
        if tree[0] in conditions.COMPARISONS:
            left, right = self.quantities.read(tree[1]), self.quantities.read(tree[2])
            return self.comparison(Comparison(tree[0], left, right), {}, value=True)
        parts = [self._written(part) for part in tree[1:]]
        if tree[0] in ("not", "imply"):
            parts[0] = negation(parts[0])
        return join(tree[0] == "and", parts)

    def _instantiate(self, text: str) -> GroundAction:
        words = words_of(text)
        schema = self.schemas.get((words[0], len(words) - 1))
        if schema is None:
            raise _foreign(text, "the domain has no such action")
        self._check_objects(text, words[1:])
        binding = self.binder.bind(schema.parameters, words[1:])
        if binding is None:
            raise _foreign(text, "its arguments have the wrong types")
        precondition = self.condition(schema.precondition, binding, value=True)
        action = GroundAction("(" + " ".join(words) + ")", schema.name, precondition)
        action.effect.cost = 0.0 if self.model.has_metric else 1.0
        action.observes = [self.atom(atom, binding) for atom in schema.observes]
        if precondition is NEVER:
            action.precondition = self._unfolded(schema.precondition, binding)
        else:
            self._effects.give(schema.effect, binding, action)
            if action.faults:
                action.precondition = join(
                    every=True, parts=[precondition, *map(negation, action.faults)]
                )
        return action

    def _check_objects(self, text: str, names: list[str]) -> None:
        for name in names:
            if name not in self.objects:
                raise _foreign(text, f"the problem has no object '{name}'")


def _is_compound(text: str) -> bool:
    depth, head = text.count("("), words_of(text)[0]
    if depth == 2 and head == "not":
        head = [*words_of(text), ""][1]
    elif depth > 1:
        return True
    return head in conditions.COMPARISONS or head in ("and", "or")


def _foreign(text: str, reason: str) -> BadProblem:
    return BadProblem(f"the plan names {text}, but {reason}. Is it a plan for another task?")
