"""A ground task: atoms are numbers, and every condition is a conjunction of literals.

A disjunction becomes a derived atom without a name, with one rule for each case. Conditions thus
keep their size, and searches need only one notion for `or`, `exists` and derived predicates.
Atoms that never change are gone. Effects keep their tree, and choices are not multiplied out.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from regardless.model.numeric import Exact, spell
from regardless.task.bits import contains


@final
class Effect:
    """If `condition` held before the action: set `literals`, pay `cost`, and go on to `parts`.

    Nature picks one of the parts if `is_choice`, and those have no condition of their own.
    Otherwise all apply. Adds win over deletes.
    A large effect that many actions have in common is stored once, and has a number in `shared`.
    """

    def __init__(
        self,
        condition: vec[i64],
        literals: vec[i64],
        parts: "vec[Effect]",
        is_choice: bool,
        cost: float,
    ) -> None:
        self.condition = condition
        self.literals = literals
        self.parts = parts
        self.is_choice = is_choice
        self.cost = cost
        self.shared: i64 = -1
        self.chances = vec[float]()  # of a choice's parts; empty if they are even

    def chance(self, branch: i64) -> float:
        """The chance that nature picks this part of a choice."""
        return self.chances[branch] if len(self.chances) else 1.0 / float(len(self.parts))

    def is_idle(self) -> bool:
        return len(self.literals) == 0 and len(self.parts) == 0 and self.cost == 0.0

    def all_literals(self, literals: vec[i64]) -> vec[i64]:
        """`literals`, followed by all that it may set."""
        for literal in self.literals:
            literals = append(literals, literal)
        for part in self.parts:
            literals = part.all_literals(literals)
        return literals

    def sets(self, literal: i64) -> bool:
        """Whether it may set the literal, under some condition and choice."""
        if contains(self.literals, literal):
            return True
        for part in self.parts:
            if part.sets(literal):
                return True
        return False


Picks = dict[Effect, int]
"""A determinization: for some choices, the one branch that nature is taken to pick."""


def possible_parts(effect: Effect, picks: Picks) -> vec[Effect]:
    if effect.is_choice and effect in picks:
        return effect.parts[picks[effect] : picks[effect] + 1]
    return effect.parts


@final
class Action:
    """Its effect has no condition at the root, and there costs 1 if the task has no metric."""

    def __init__(
        self,
        schema: i64,
        arguments: vec[i64],
        precondition: vec[i64],
        effect: Effect,
        observes: vec[i64],
    ) -> None:
        self.schema = schema
        self.arguments = arguments
        self.precondition = precondition
        self.effect = effect
        self.observes = observes  # atoms, as they are after the effect


@final
class Rule:
    """Atom `head` is true if `body` holds. A derived atom is true only if rules make it so."""

    def __init__(self, head: i64, body: vec[i64]) -> None:
        self.head = head
        self.body = body


@final
class Stratum:
    """Rules that read earlier strata and, if `is_recursive`, their own heads, never negated."""

    def __init__(self, rules: vec[Rule], is_recursive: bool) -> None:
        self.rules = rules
        self.is_recursive = is_recursive


@final
class Threshold:
    """Its atoms say that a fluent is at least `value`. If it is not, it is at most `below`."""

    def __init__(self, below: Exact, value: Exact) -> None:
        self.below = below
        self.value = value


@final
class Task:
    """What the grounder makes of a model. No planner changes it."""

    def __init__(self, objects: list[str], predicates: list[str], schemas: list[str]) -> None:
        self.objects = objects
        self.predicates = predicates
        self.schemas = schemas
        # A predicate and its arguments for each atom; empty for one that has no name.
        self.atoms = vec[vec[i64]]()
        # Atoms below this number make up a state. The rest are derived.
        self.basic_count: i64 = 0
        self.strata = vec[Stratum]()
        self.actions = vec[Action]()
        self.goal = vec[i64]()
        # The atoms that are true at the start, and those that may be either.
        self.initial = vec[i64]()
        self.uncertain = vec[i64]()
        # Literals that hold at the start, and groups of literals of which exactly one does.
        self.constraints = vec[i64]()
        self.exactly_one = vec[vec[i64]]()
        # Effects have `shared` numbers below this.
        self.shared_count: i64 = 0
        # The predicates that stand for a function and one of its values.
        self.thresholds: dict[int, Threshold] = {}
        # The fluents of which some values are left out, so that there may be more plans than here.
        self.narrowed: list[str] = []

    def ladders(self) -> list[list[int]]:
        """For each fluent, its threshold atoms from the lowest up."""
        found: dict[str, list[int]] = {}
        for atom in range(self.basic_count if self.thresholds else 0):
            parts = self.atoms[atom]
            if parts[0] in self.thresholds:
                found.setdefault(self._phrase(self.predicates[parts[0]], parts[1:]), []).append(
                    atom
                )
        return list(found.values())

    def is_threshold(self, atom: i64) -> bool:
        return atom < self.basic_count and self.atoms[atom][0] in self.thresholds

    def with_actions(self, actions: vec[Action]) -> "Task":
        """The same fully observable task, with other actions over the same atoms."""
        task = Task(self.objects, self.predicates, self.schemas)
        task.atoms, task.basic_count, task.strata = self.atoms, self.basic_count, self.strata
        task.goal, task.initial, task.shared_count = self.goal, self.initial, self.shared_count
        task.thresholds, task.narrowed, task.actions = self.thresholds, self.narrowed, actions
        return task

    def atom_name(self, atom: i64) -> str:
        return self.literal_name(2 * atom)

    def literal_name(self, literal: i64) -> str:
        parts = self.atoms[literal >> 1]
        name = self._phrase(self.predicates[parts[0]], parts[1:])
        threshold = self.thresholds.get(parts[0])
        if threshold is None:
            return f"(not {name})" if literal & 1 else name
        if literal & 1:
            return f"(<= {name} {spell(threshold.below)})"
        return f"(>= {name} {spell(threshold.value)})"

    def action_name(self, index: i64) -> str:
        action = self.actions[index]
        return self._phrase(self.schemas[action.schema], action.arguments)

    def _phrase(self, head: str, arguments: vec[i64]) -> str:
        return "(" + " ".join([head] + [self.objects[index] for index in arguments]) + ")"
