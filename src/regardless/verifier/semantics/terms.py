"""Ground conditions, effects and actions, as the verifier sees them.

Atoms are numbers. Literal `2 * a` says that atom `a` is true, and `2 * a + 1` that it is false.
"""

from typing import Final, final

from mypy_extensions import i64

from regardless.model.numeric import Update


@final
class Condition:
    """All of the literals and parts hold if `every`, else at least one of them."""

    def __init__(self, every: bool, literals: list[int], parts: "list[Condition]") -> None:
        self.every = every
        self.literals = literals
        self.parts = parts


ALWAYS: Final = Condition(every=True, literals=[], parts=[])
NEVER: Final = Condition(every=False, literals=[], parts=[])


def join(every: bool, parts: list[Condition]) -> Condition:
    """The `and` or the `or` of parts, flattened. If it is constant it is ALWAYS or NEVER."""
    joined = Condition(every, [], [])
    for part in parts:
        size = len(part.literals) + len(part.parts)
        if part.every == every or size == 1:
            joined.literals.extend(part.literals)
            joined.parts.extend(part.parts)
        elif size == 0:
            return NEVER if every else ALWAYS
        else:
            joined.parts.append(part)
    if not joined.literals and not joined.parts:
        return ALWAYS if every else NEVER
    if not joined.literals and len(joined.parts) == 1:
        return joined.parts[0]
    if len(joined.literals) == 1 and not joined.parts:
        joined.every = True
    return joined


def negation(condition: Condition) -> Condition:
    parts = [negation(part) for part in condition.parts]
    opposite = Condition(not condition.every, [x ^ 1 for x in condition.literals], parts)
    return join(opposite.every, [opposite])


@final
class Change:
    """If `condition` held before the action: set `literals`, pay `cost`, and go on to `parts`.

    All parts apply, unless this is a choice: then nature picks one. Adds win over deletes.
    A choice has no condition, literals or cost of its own, and its parts are as written.
    """

    def __init__(self, parent: "Change | None", condition: Condition) -> None:
        self.parent = parent
        self.condition = condition
        self.literals: list[int] = []
        self.updates: list[int] = []  # numbered as in `Numbers.updates`
        self.cost = 0.0
        self.parts: list[Change] = []
        self.position: i64 = 0 if parent is None else len(parent.parts)
        # The innermost choice around it, or -1, and the branch of that which it lies in.
        self.within: i64 = -1
        self.branch: i64 = -1
        if parent is not None:
            is_branch = parent.choice >= 0
            self.within = parent.choice if is_branch else parent.within
            self.branch = self.position if is_branch else parent.branch
        # A choice's number within its action, or -1. Only `labeled-oneof` has name and labels.
        self.choice: i64 = -1
        self.name = ""
        self.labels: list[str] = []
        self.chances: list[float] = []  # of a choice's parts, if the model states them

    def chance(self, branch: int) -> float:
        """The chance that nature picks this part of a choice, at even odds if none are stated."""
        return self.chances[branch] if self.chances else 1.0 / len(self.parts)

    def assumes_even_odds(self) -> bool:
        return self.choice >= 0 and len(self.parts) > 1 and not self.chances


def _ancestry(node: Change) -> list[Change]:
    nodes = [node]
    while (parent := nodes[-1].parent) is not None:
        nodes.append(parent)
    return nodes


def reaching(node: Change) -> Condition:
    """The condition under which some outcome includes the node."""
    return join(every=True, parts=[each.condition for each in _ancestry(node)])


def may_coincide(first: Change, second: Change) -> bool:
    """False if they lie in different branches of one choice."""
    branches = {node.within: node.branch for node in _ancestry(first)}
    return all(branches.get(node.within, node.branch) == node.branch for node in _ancestry(second))


@final
class GroundAction:
    """Without a metric, the root of the effect costs 1 and the rest nothing."""

    def __init__(self, name: str, schema: str, precondition: Condition) -> None:
        self.name = name
        self.schema = schema
        self.precondition = precondition
        self.effect = Change(None, ALWAYS)
        self.choices: list[Change] = []
        self.observes: list[int] = []  # atoms
        # Parts that other actions may have too, each as an action of its own. The root of each is
        # a part of `effect`, but has no parent. Nothing else in the action sets the same atoms.
        self.shared: list[GroundAction] = []
        self.setters: dict[int, list[Change]] = {}  # by literal, without the shared parts
        self.cost_varies = False
        self.updates: dict[str, list[tuple[Change, Update]]] = {}  # by fluent
        # Where one of these holds, an update is undefined. The precondition rules them out.
        self.faults: list[Condition] = []

    def setters_of(self, literal: int) -> list[Change] | None:
        for part in self.shared:
            nodes = part.setters.get(literal)
            if nodes is not None:
                return nodes
        return self.setters.get(literal)

    def set_literals(self) -> list[int]:
        """All that it may set."""
        return [literal for part in (self, *self.shared) for literal in part.setters]
