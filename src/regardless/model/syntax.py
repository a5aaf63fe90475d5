"""A checked domain and problem. Every name is declared, in lower case, and has the right arity.

A term is an object's name, or a variable's, which starts with "?". An inner variable hides an
outer one of the same name.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, TypeAlias, final

from regardless.errors import BadProblem

if TYPE_CHECKING:
    from fractions import Fraction

Numbers: TypeAlias = "dict[str, int | Fraction]"

FIRST_MARGIN: Final = 16
"""Most numbers that have no bound of their own still stay close to those that they meet."""


@final
class Variable:
    def __init__(self, name: str, types: tuple[str, ...]) -> None:
        self.name = name
        self.types = types  # several for `either`


class Formula:
    """A condition. `imply` is read as `or`."""


@final
class Atom(Formula):
    def __init__(self, predicate: str, terms: tuple[str, ...]) -> None:
        self.predicate = predicate
        self.terms = terms


@final
class Equal(Formula):
    def __init__(self, left: str, right: str) -> None:
        self.left = left
        self.right = right


@final
class Not(Formula):
    def __init__(self, part: Formula) -> None:
        self.part = part


@final
class Junction(Formula):
    """`and` if `every`, else `or`."""

    def __init__(self, every: bool, parts: list[Formula]) -> None:
        self.every = every
        self.parts = parts


@final
class Quantified(Formula):
    """`forall` if `every`, else `exists`."""

    def __init__(self, every: bool, variables: list[Variable], body: Formula) -> None:
        self.every = every
        self.variables = variables
        self.body = body


class Effect:
    """Deletes apply before adds, and conditions see the state before the action."""


@final
class Assign(Effect):
    def __init__(self, atom: Atom, value: bool) -> None:
        self.atom = atom
        self.value = value


@final
class Together(Effect):
    def __init__(self, parts: list[Effect]) -> None:
        self.parts = parts


@final
class When(Effect):
    def __init__(self, condition: Formula, body: Effect) -> None:
        self.condition = condition
        self.body = body


@final
class ForEach(Effect):
    def __init__(self, variables: list[Variable], body: Effect) -> None:
        self.variables = variables
        self.body = body


@final
class OneOf(Effect):
    """Nature picks a branch. They are as written; only `labeled-oneof` has a name and labels.

    `chances` are positive and add up to 1. Without them the odds are unknown, and count as even.
    """

    def __init__(
        self,
        branches: list[Effect],
        name: str,
        labels: list[str],
        chances: list[float] | None = None,
    ) -> None:
        self.branches = branches
        self.name = name
        self.labels = labels
        self.chances: list[float] = chances or []


@final
class Charge(Effect):
    """Adds to the metric: the value of `function` if there is one, else `amount`."""

    def __init__(self, amount: float, function: Atom | None) -> None:
        self.amount = amount
        self.function = function


@final
class Schema:
    """An action. Two may share a name if their numbers of parameters differ."""

    def __init__(
        self,
        name: str,
        parameters: list[Variable],
        precondition: Formula,
        effect: Effect,
        observes: list[Atom],
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.precondition = precondition
        self.effect = effect
        self.observes = observes


@final
class Derivation:
    """A rule for a derived predicate. Its body negates only predicates of a lower stratum."""

    def __init__(
        self, predicate: str, parameters: list[Variable], body: Formula, stratum: int
    ) -> None:
        self.predicate = predicate
        self.parameters = parameters
        self.body = body
        self.stratum = stratum


@final
class Rule:
    """A formula that the whole run must meet, judged at its first state, and how it was written."""

    def __init__(self, formula: Formula, text: str) -> None:
        self.formula = formula
        self.text = text


@final
class Preference:
    """A soft goal for each binding of `variables`. Violating one costs `weight`.

    Without a weight, the chance of meeting it comes before any cost.
    """

    def __init__(
        self, name: str, variables: list[Variable], condition: Formula, weight: float | None
    ) -> None:
        self.name = name
        self.variables = variables
        self.condition = condition
        self.weight = weight


@final
class Window:
    """Planners follow a number for `margin` steps beyond those that it is set to or compared with.

    Leaving the window is forbidden, so any plan is real. If `is_hopeful` it counts in the agent's
    favour, so that any proof of no plan is real.
    """

    def __init__(self, margin: int, *, is_hopeful: bool) -> None:
        self.margin = margin
        self.is_hopeful = is_hopeful


@final
class Model:
    def __init__(self) -> None:
        self.domain_name = ""
        self.problem_name = ""
        # Each type's objects, those of its subtypes included. "object" lists them all.
        self.members: dict[str, list[str]] = {"object": []}
        self.arities: dict[str, int] = {}
        self.schemas: list[Schema] = []
        self.derivations: list[Derivation] = []
        self.goal: Formula = Junction(every=True, parts=[])
        self.preferences: list[Preference] = []
        self.rules: list[Rule] = []
        # Where the start lies in the middle of a run: the bits of the rules' monitor that are set.
        self.recalled: list[str] = []
        # At the start `facts` are true, `uncertain` atoms may be either, and the rest are false.
        self.facts: list[Atom] = []
        self.uncertain: list[Atom] = []
        # Over uncertain atoms and facts: each constraint holds, and exactly one of each group.
        self.constraints: list[Formula] = []
        self.exactly_one: list[list[Formula]] = []
        # The stated odds of the start. Draws are independent and share no atom. Their atoms are
        # among `uncertain`, and `constraints` allows just their results.
        self.draws: list[OneOf] = []
        self.partial = False
        # Whether there is any comparison or update. If so: the first value of each ground fluent
        # by its text, the functions that are updated, and those that something reads.
        self.has_numbers = False
        self.numbers: Numbers = {}
        self.changing: set[str] = set()
        self.read: set[str] = set()
        self.window = Window(FIRST_MARGIN, is_hopeful=False)
        # Without a metric each action costs 1, and a Charge means nothing.
        self.has_metric = False
        self.has_rewards = False
        self.values: dict[tuple[str, tuple[str, ...]], float] = {}
        # For a function that prices an action, makes an error that points to its use.
        self.blame: dict[str, Callable[[str], BadProblem]] = {}
        self.warnings: list[str] = []

    def price(self, function: str, arguments: tuple[str, ...]) -> float:
        value = self.values.get((function, arguments))
        if value is None:
            term = " ".join((function, *arguments))
            message = f"an action costs ({term}), but :init gives that no value"
            raise self.blame[function](message) if function in self.blame else BadProblem(message)
        return value

    def objects_of(self, variable: Variable) -> list[str]:
        if len(variable.types) == 1:
            return self.members[variable.types[0]]
        return list(dict.fromkeys([name for kind in variable.types for name in self.members[kind]]))


def leaves_of(effects: list[Effect]) -> list[Effect]:
    """The assignments, updates and charges within these effects."""
    leaves: list[Effect] = []
    waiting = effects.copy()
    while waiting:
        effect = waiting.pop()
        if isinstance(effect, Together):
            waiting.extend(effect.parts)
        elif isinstance(effect, OneOf):
            waiting.extend(effect.branches)
        elif isinstance(effect, (When, ForEach)):
            waiting.append(effect.body)
        else:
            leaves.append(effect)
    return leaves
