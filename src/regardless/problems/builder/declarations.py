"""The types, objects, symbols and actions that a task has named, and their words in PDDL."""

import builtins
from collections.abc import Iterable
from typing import Any

from regardless.core.checked_callbacks import brief
from regardless.errors import BadProblem
from regardless.pddl.messages import suggestion
from regardless.problems.builder.expressions import (
    Atom,
)
from regardless.problems.builder.vocabulary import (
    Names,
    Object,
    Symbol,
    Type,
    Use,
    Variable,
)
from regardless.problems.builder.writer import Document
from regardless.problems.callbacks import listed


class Declarations:
    """`owner` is the task, by which its types and symbols are told from another's."""

    def __init__(self, owner: object, document: Document) -> None:
        self._owner = owner
        self._document = document
        self._objects = Names()
        self.names = Names()
        self.words: dict[str, str] = {}
        self._declared: set[tuple[str, str]] = set()
        self._actions: dict[str, Symbol[Atom]] = {}

    def type(self, name: str, objects: Iterable[Object], parent: Type[Any] | None) -> Type[Object]:
        self._require_types(name, [] if parent is None else [parent])
        members = listed(objects, f"the objects of {name}")
        ancestors = [] if parent is None else parent.lineage
        known = ancestors[-1].words if ancestors else {}
        for member in members:
            if member in known and self._document.objects[known[member]] not in ancestors:
                other = self._document.objects[known[member]].name
                raise BadProblem(f"{brief(member)} is a {other}, so it cannot be a {name} too")
        kind: Type[Object] = Type(name, self.declare("type", name), parent, self._owner)
        self._document.types.append(kind)
        added = {member for member in members if member not in known}
        for member in members:
            word = known.get(member) or self._objects.coin(member, kind.word)
            self._document.objects[word] = kind
            for ancestor in kind.lineage:
                ancestor.words[member] = word
        self._document.start.extend_to(kind, added)
        return kind

    def symbol(
        self, name: str, types: tuple[Type[Any], ...], use: builtins.type[Use], initially: Any
    ) -> Symbol[Use] | Use:
        self._require_types(name, types)
        symbol = Symbol(name, self.declare("predicate or number", name), types, use, self._owner)
        symbols = self._document.predicates if use is Atom else self._document.numbers
        symbols.append(symbol)
        self._document.start.tabulate(symbol, initially)
        return symbol if types else symbol()

    def action(self, name: str, variables: list[Variable]) -> str:
        word, types = self.declare("action", name), tuple(v.type for v in variables)
        self._actions[name] = Symbol(name, word, types, Atom, self._owner)
        return word

    def decode(self, text: str) -> tuple[Any, ...]:
        try:
            head, *objects = text.strip("()").split()
            return self.names.meanings[head], *(self._objects.meanings[one] for one in objects)
        except (AttributeError, KeyError, ValueError):
            raise BadProblem(f"{brief(text)} is not an action or an atom of this task") from None

    def encode(self, name: str, objects: tuple[Any, ...]) -> str:
        if name not in self._actions:
            hint = suggestion(str(name), self._actions)
            raise BadProblem(f"the task has no action {brief(name)}{hint}")
        return self._actions[name](*objects).pddl

    def declare(self, noun: str, name: str) -> str:
        """The name's word. An action may share it with a predicate, as `open` often does."""
        if not isinstance(name, str) or not name:
            raise BadProblem(f"expected a name for the {noun}, not {brief(name)}")
        if (noun, name) in self._declared:
            raise BadProblem(f"the task already has the {noun} {name!r}")
        self._declared.add((noun, name))
        self._document.forget_model()
        if name not in self.words:
            self.words[name] = self.names.coin(name, "the")
        return self.words[name]

    def _require_types(self, name: str, types: Iterable[Any]) -> None:
        for kind in types:
            if not isinstance(kind, Type) or kind.owner is not self._owner:
                raise BadProblem(f"{name} needs types from this task's `type`, not {brief(kind)}")
