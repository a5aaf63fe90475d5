"""The parts of a task that have been given so far, and their text in PDDL."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from regardless.errors import BadProblem
from regardless.problems.builder.checks import Usage
from regardless.problems.builder.expressions import Formula, group
from regardless.problems.builder.operators import TOTAL_COST
from regardless.problems.builder.start import Start
from regardless.problems.builder.vocabulary import Symbol, Type, Variable, typed
from regardless.problems.pddl import Observability, PddlProblem, PddlText

_REQUIREMENTS = {
    ":non-deterministic": {"oneof", "labeled-oneof"},
    ":probabilistic-effects": {"probabilistic"},
    ":numeric-fluents": {"<", "<=", ">", ">=", "decrease", "assign"},
}


class Action(NamedTuple):
    """An action schema. `fields` are by PDDL's keywords, and `cost` is an effect."""

    word: str
    parameters: list[Variable]
    fields: dict[str, Formula]
    cost: Formula | None

    def text(self, has_costs: bool) -> str:
        fields = dict(self.fields)
        if has_costs:
            one = Formula("increase", TOTAL_COST, "1")
            fields[":effect"] &= one if self.cost is None else self.cost
        lines = [f":parameters ({typed(self.parameters)})"]
        lines += [f"{key} {formula}" for key, formula in fields.items()]
        return _section(f":action {self.word}", lines)


class Document:
    """What a Task has been told, ready to print as a domain and a problem."""

    def __init__(self, word: str, observability: Observability | None) -> None:
        self.word = word
        self.observability = observability
        self.types: list[Type[Any]] = []
        self.objects: dict[str, Type[Any]] = {}
        self.predicates: list[Symbol[Any]] = []
        self.numbers: list[Symbol[Any]] = []
        self.rules: list[str] = []
        self.actions: list[Action] = []
        self.in_domain = Usage()
        self.in_problem = Usage()
        self.start = Start()
        self.goals: list[str] = []
        self.preferences: list[str] = []
        self.penalties: list[str] = []
        self.constraints: list[str] = []

    @property
    def has_costs(self) -> bool:
        return self.in_domain.has_costs or bool(self.penalties)

    def domain(self) -> str:
        types = [f"{kind.word} - {_parent(kind)}" for kind in self.types]
        functions = [*map(_declaration, self.numbers), *([TOTAL_COST] if self.has_costs else [])]
        sections = [
            group(":requirements", self._requirements()),
            _section(":types", types),
            _section(":constants", self._objects(in_domain=True)),
            _section(":predicates", map(_declaration, self.predicates)),
            _section(":functions", functions),
            *self.rules,
            *(action.text(self.has_costs) for action in self.actions),
        ]
        return _definition(f"(domain {self.word})", sections)

    def problem(self) -> str:
        if not (self.goals or self.constraints or self.preferences):
            raise BadProblem("the task has no goal: call its goal method")
        start = self.start.lines()
        metric = group("+", [TOTAL_COST, *self.penalties]) if self.penalties else TOTAL_COST
        if self.has_costs:
            start.append(f"(= {TOTAL_COST} 0)")
        sections = [
            f"(:domain {self.word})",
            _section(":objects", self._objects(in_domain=False)),
            _section(":init", start) or "(:init)",
            f"(:goal {_section('and', self.goals + self.preferences) or '(and)'})",
            f"(:constraints {_section('and', self.constraints)})" if self.constraints else "",
            f"(:metric minimize {metric})" if self.has_costs else "",
        ]
        return _definition(f"(problem {self.word})", sections)

    def forget_model(self) -> None:
        vars(self).pop("problem_read", None)

    @cached_property
    def problem_read(self) -> PddlProblem:
        texts = PddlText("<domain>", self.domain()), PddlText("<problem>", self.problem())
        try:
            read = PddlProblem(*texts, self.observability)
        except BadProblem as error:
            raise self._without_place(error) from None
        read.model.blame = dict.fromkeys(read.model.blame, _without_value)
        return read

    def _without_place(self, error: BadProblem) -> BadProblem:
        """An error of the reader's, with the action in place of a line that the user never saw."""
        found = re.match(r"<(domain|problem)>:(\d+):\d+: (.*)", str(error))
        if found is None:
            return error
        before = self.domain().splitlines()[: int(found[2])] if found[1] == "domain" else []
        actions = [line.split()[1] for line in before if line.startswith("  (:action")]
        return BadProblem(f"in the action {actions[-1]}, {found[3]}" if actions else found[3])

    def _objects(self, *, in_domain: bool) -> list[str]:
        return [
            f"{word} - {kind.word}"
            for word, kind in self.objects.items()
            if (word in self.in_domain.words) == in_domain
        ]

    def _requirements(self) -> list[str]:
        used = self.in_domain.operators | self.in_problem.operators
        needs = {name: bool(used & operators) for name, operators in _REQUIREMENTS.items()}
        needs[":numeric-fluents"] |= any(n.word in self.in_domain.changed for n in self.numbers)
        needs |= {
            ":action-costs": self.has_costs,
            ":derived-predicates": bool(self.rules),
            ":contingent": any(":observe" in action.fields for action in self.actions),
            ":preferences": bool(self.preferences),
            ":constraints": bool(self.constraints),
        }
        return [":adl", *(name for name, is_needed in needs.items() if is_needed)]


def _without_value(message: str) -> BadProblem:
    advice = "give it one, or let the action require what rules those arguments out"
    return BadProblem(f"{message.replace(':init', 'initially')}: {advice}")


def _parent(kind: Type[Any]) -> str:
    return kind.lineage[1].word if len(kind.lineage) > 1 else "object"


def _declaration(symbol: Symbol[Any]) -> str:
    places = enumerate(symbol.types, 1)
    return group(symbol.word, [f"?x{place} - {kind.word}" for place, kind in places])


def _section(head: str, lines: Iterable[str]) -> str:
    body = "\n    ".join(lines)
    return f"({head}\n    {body})" if body else ""


def _definition(title: str, sections: Iterable[str]) -> str:
    return "\n  ".join([f"(define {title}", *filter(None, sections)]) + ")\n"
