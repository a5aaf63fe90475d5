"""A factored task, declared call by call."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias, overload

from regardless.core.checked_callbacks import brief
from regardless.errors import BadProblem
from regardless.files import replace_file
from regardless.model.syntax import Model
from regardless.problems.builder.checks import Check, is_about_the_run
from regardless.problems.builder.declarations import Declarations
from regardless.problems.builder.expressions import (
    Amount,
    Atom,
    Fluent,
    Formulas,
    all_of,
    exact,
    group,
    numeral,
)
from regardless.problems.builder.ltl import Future, Past
from regardless.problems.builder.operators import extra_cost, nothing
from regardless.problems.builder.start import Start
from regardless.problems.builder.vocabulary import (
    Names,
    Object,
    Symbol,
    Type,
    Variable,
    checked_variables,
    split_names,
    typed,
)
from regardless.problems.builder.writer import Action, Document
from regardless.problems.pddl import Observability, PddlProblem, require_observability

Facts: TypeAlias = bool | Iterable[Any] | Callable[..., object]
Values: TypeAlias = "Amount | Mapping[Any, Amount] | Callable[..., Amount | None] | None"


class Task(PddlProblem):
    """A task of objects, facts and actions, which everything that takes a PDDL task takes too.

    Its plans test only the facts that matter, so they stay small where states are too many to list.

    >>> import regardless as rg
    >>> task = Task("lamps")
    >>> Lamp = task.type("lamp", ["desk", "hall"])
    >>> lit, lamp = task.predicate("lit", Lamp), Lamp.variable("lamp")
    >>> task.action("flick", lamp, effect=rg.maybe(lit(lamp)))
    >>> task.goal(lit(each) for each in Lamp)
    >>> sorted(rg.solve(task).trusted)
    ['(flick desk)', '(flick hall)']
    """

    def __init__(self, name: str = "task", *, observability: Observability | None = None) -> None:
        require_observability(observability)
        self._document = Document(Names().coin(name, "task"), observability)
        self._declared = Declarations(self, self._document)
        self._derived: set[str] = set()

    def type(
        self, name: str, objects: Iterable[Object] = (), *, parent: Type[Any] | None = None
    ) -> Type[Object]:
        """A type, with its objects: any hashable values, such as texts, cells or an enum's."""
        return self._declared.type(name, objects, parent)

    @overload
    def predicate(self, name: str, /, *, initially: bool = False) -> Atom: ...
    @overload
    def predicate(
        self, name: str, first: Type[Any], /, *types: Type[Any], initially: Facts = False
    ) -> Symbol[Atom]: ...
    def predicate(self, name: str, /, *types: Type[Any], initially: Facts = False) -> Any:
        """A fact about objects of these types. At the start it is false, unless `initially` is
        True, lists the arguments, or is a function that accepts them."""
        return self._declared.symbol(name, types, Atom, initially)

    @overload
    def predicates(self, names: str, /) -> tuple[Atom, ...]: ...
    @overload
    def predicates(
        self, names: str, first: Type[Any], /, *types: Type[Any]
    ) -> tuple[Symbol[Atom], ...]: ...
    def predicates(self, names: str, /, *types: Type[Any]) -> tuple[Any, ...]:
        """Several at once: `held, lost = task.predicates("held lost", Parcel)`."""
        return tuple(self.predicate(name, *types) for name in split_names(names))

    @overload
    def number(self, name: str, /, *, initially: Values = 0) -> Fluent: ...
    @overload
    def number(
        self, name: str, first: Type[Any], /, *types: Type[Any], initially: Values = 0
    ) -> Symbol[Fluent]: ...
    def number(self, name: str, /, *types: Type[Any], initially: Values = 0) -> Any:
        """A quantity. `initially` is one value, or a mapping or function from the arguments."""
        return self._declared.symbol(name, types, Fluent, initially)

    def action(
        self,
        name: str,
        *parameters: Variable,
        requires: Formulas = nothing,
        effect: Formulas = nothing,
        cost: "Amount | None" = None,
        observes: Formulas = nothing,
    ) -> None:
        """An action, for all objects of its parameters' types. Its `cost` is 1 if left out.

        A task with an action that `observes` atoms is partly hidden: plans branch only on those.
        """
        variables = checked_variables(parameters, f"the action {name}")
        check = Check(self, f"the action {name}", variables)
        fields = {":precondition": all_of(requires), ":effect": all_of(effect)}
        check.condition(fields[":precondition"])
        check.effect(fields[":effect"])
        if (sensed := all_of(observes)).conjuncts:
            for atom in sensed.conjuncts:
                if not isinstance(atom, Atom):
                    raise check.fault(atom, "is not an atom, so it cannot be observed: see derive")
            check.condition(sensed)
            fields[":observe"] = sensed
        charge = None if cost is None else extra_cost(cost)
        if charge is not None:
            check.effect(charge)
        self._forbid_derived(check.usage.changed, f"the action {name}")
        for word in self._document.in_domain.changing_costs(check.usage):
            number = self._declared.names.meanings[word]
            raise BadProblem(f"in the action {name}: a cost reads {number}, so it cannot change")
        word = self._declared.action(name, variables)
        self._document.actions.append(Action(word, variables, fields, charge))
        self._document.in_domain.update(check.usage)

    def derive(self, atom: Atom, *condition: Formulas) -> None:
        """The atom, whose arguments are variables, holds wherever one of its conditions does."""
        if not isinstance(atom, Atom):
            raise BadProblem(f"derive takes an atom and then its condition, not {brief(atom)}")
        document, body = self._document, all_of(*condition)
        variables = checked_variables(atom.parts, f"the derived atom {atom}")
        check = Check(self, f"the rule for {atom}", variables)
        check.condition(atom & body)
        if atom.head in document.in_domain.changed | document.start.predicates:
            raise check.fault(atom, "is set at the start or by an action, so it cannot be derived")
        self._derived.add(atom.head)
        document.rules.append(f"(:derived {group(atom.head, [typed(variables)])} {body})")
        document.in_domain.update(check.usage)
        self._document.forget_model()

    def initially(self, *facts: Formulas) -> None:
        """What holds at the start: atoms, negated atoms and `number == value`.

        `maybe`, `one_of` and `|` say what is not known. With chances, the start is drawn and seen.
        """
        start = Start()
        start.add(all_of(*facts), Check(self, "the start"))
        self._forbid_derived(start.predicates, "the start")
        self._document.start.update(start)
        self._document.forget_model()

    def goal(self, *conditions: Formulas) -> None:
        """What must hold where the plan stops, or a constraint. Further calls add to it."""
        parts = all_of(*conditions).conjuncts
        self.constraint(part for part in parts if is_about_the_run(part))
        ends = [part for part in parts if not is_about_the_run(part)]
        self._document.goals += self._conjuncts(ends, "the goal", Past) or [nothing.pddl]

    def constraint(self, *conditions: Formulas) -> None:
        """What must be true of every run, in the operators of `rg.ltl`."""
        whole = all_of(*conditions)
        for rule in whole.conjuncts:
            check = Check(self, "a constraint")
            check.condition(rule, (Future, Past))
            if not check.usage.looks_ahead:
                raise check.fault(rule, "does not say when it holds: use ltl.always, or goal")
        self._document.constraints += self._conjuncts([whole], "a constraint", Future, Past)

    def prefer(
        self, condition: Formulas, *, penalty: "Amount | None" = None, name: str = ""
    ) -> None:
        """A goal to meet where it can be met. To miss it costs the `penalty`; without one, its
        chance comes before any cost, and before the preferences that follow."""
        document = self._document
        text = group("and", self._conjuncts([condition], "a preference"))
        if penalty is not None and exact(penalty, "a penalty") < 0:
            raise BadProblem(f"a penalty cannot be negative, as {penalty} is")
        name = name or f"preference-{len(document.preferences) + 1}"
        word = self._declared.declare("preference", name)
        document.preferences.append(f"(preference {word} {text})")
        if penalty is not None:
            document.penalties.append(f"(* {numeral(exact(penalty))} (is-violated {word}))")

    def decode(self, text: str) -> tuple[Any, ...]:
        """An action or an atom of a plan, as your name for it followed by your objects."""
        return self._declared.decode(text)

    def encode(self, name: str, *objects: Any) -> str:
        """An action as plans spell it: the reverse of `decode`."""
        return self._declared.encode(name, objects)

    def to_pddl(self) -> tuple[str, str]:
        """The texts of the domain and the problem."""
        return self._document.domain(), self._document.problem()

    def save(self, domain_path: str | PathLike[str], problem_path: str | PathLike[str]) -> None:
        """Write the two files that `load_pddl` and the command line read."""
        for path, text in zip((domain_path, problem_path), self.to_pddl(), strict=True):
            replace_file(path, text)

    @property
    def model(self) -> Model:  # type: ignore[override]
        return self._document.problem_read.model

    def action_names(self, names: Iterable[str]) -> tuple[str, ...]:
        given = [names] if isinstance(names, str) else names
        return self._document.problem_read.action_names(
            self._declared.words.get(name, name) for name in given
        )

    def __reduce__(self) -> tuple[object, ...]:
        return self._document.problem_read.__reduce__()

    def __repr__(self) -> str:
        return f"<Task {self._document.word}>"

    def _conjuncts(self, conditions: Iterable[Formulas], place: str, *times: Any) -> list[str]:
        whole, check = all_of(*conditions), Check(self, place)
        check.condition(whole, times)
        self._document.in_problem.update(check.usage)
        self._document.forget_model()
        return list(map(str, whole.conjuncts))

    def _forbid_derived(self, predicates: set[str], setter: str) -> None:
        for word in sorted(predicates & self._derived):
            name = self._declared.names.meanings[word]
            raise BadProblem(f"{name} is derived, so {setter} cannot set it")
