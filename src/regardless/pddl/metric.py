"""Reads the metric: a weighted sum of functions, time and violated preferences, to be kept low."""

from typing import Final, final

from regardless.model.numeric import Exact, Fluent, linear
from regardless.model.syntax import Model
from regardless.pddl.arithmetic import expression
from regardless.pddl.conditions import Conditions
from regardless.pddl.messages import suggestion
from regardless.pddl.sections import Sections
from regardless.pddl.source import Source
from regardless.pddl.warnings import Warnings

TIME: Final = "total-time"
"""Without durations, it counts actions."""

UNDECLARED: Final = ("total-cost", "reward")
"""Functions that need neither a declaration nor a first value."""

GOAL: Final = ("goal-achieved", "goal-probability")
"""PPDDL's ways to ask for the goal."""


@final
class Metric:
    """What a rise by one costs: of the time, and of each ground fluent in `weights`."""

    def __init__(
        self, problem: Sections, conditions: Conditions, model: Model, warnings: Warnings
    ) -> None:
        self.conditions = conditions
        self.model = model
        self.warnings = warnings
        self.time_weight: Exact = 0
        self.weights: list[tuple[Fluent, Exact]] = []
        # For the name of a preference: what violating it costs, and where the metric says so.
        self.penalties: dict[str, tuple[Exact, int]] = {}
        # Functions that are not declared, which is an error unless an action increases them.
        self.unconfirmed: dict[str, int] = {}
        self._terms: dict[str, tuple[Fluent, int]] = {}
        for at in problem.each(":goal-reward"):
            self.note_rewards(problem.source, at + 1)
        section = problem.single(":metric")
        if section is not None:
            self._read(problem.source, section)

    def note_rewards(self, source: Source, at: int) -> None:
        self.model.has_rewards = True
        self.warnings.add(source, at, "rewards are ignored")

    def check_declared(self) -> None:
        for name, at in self.unconfirmed.items():
            hint = suggestion(name, [*self.conditions.vocabulary.functions, "total-cost", TIME])
            raise self.conditions.source.error(at, f"undeclared function '{name}'{hint}")

    def _read(self, source: Source, at: int) -> None:
        direction, target = source.exactly(at, 2, "(:metric minimize (total-cost))")
        sign = {"minimize": 1, "minimise": 1, "maximize": -1, "maximise": -1}.get(
            source.tokens[direction]
        )
        if sign is None:
            raise source.expected(direction, "'minimize' or 'maximize'")
        total = linear(expression(source, target, self._term))
        if total is None:
            raise source.unsupported(target, "numeric metrics that multiply or divide functions")
        for text, weight in total.weights.items():
            fluent, place = self._terms[text]
            if fluent.function == "reward":
                self.note_rewards(source, place)
            elif fluent.function in GOAL and sign * weight < 0:
                continue
            elif sign * weight < 0 and fluent.function in (TIME, "total-cost", "is-violated"):
                raise source.unsupported(direction, f"numeric metrics that reward {text}")
            elif fluent.function == "is-violated":
                self.penalties[fluent.terms[0]] = sign * weight, place
            elif fluent.function == TIME:
                self.time_weight = sign * weight
            else:
                self.weights.append((fluent, sign * weight))
        self.model.has_metric = bool(self.weights or self.penalties)

    def _term(self, at: int) -> Fluent:
        source, name = self.conditions.source, bare_function(self.conditions.source, at)
        if source.is_list(at) and source.head(at) == "is-violated":
            label = source.exactly(at, 1, "(is-violated NAME)")[0]
            fluent = Fluent("is-violated", (source.word(label, "the name of a preference"),))
        elif name and name not in self.conditions.vocabulary.functions:
            fluent = Fluent(name, ())
            if name != TIME and name not in UNDECLARED and name not in GOAL:
                self.unconfirmed[name] = at
        else:
            fluent = self.conditions.fluent(at)
        self._terms.setdefault(fluent.text, (fluent, at))
        return fluent


def bare_function(source: Source, at: int) -> str:
    """The name in `(name)` or `name`; nothing for anything else."""
    if not source.is_list(at):
        return source.tokens[at]
    return source.head(at) if source.after[at] == at + 3 else ""
