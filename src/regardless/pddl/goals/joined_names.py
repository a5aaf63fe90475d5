"""Atoms spelled as one word, such as `on_a_b`, where names may hold underscores of their own."""

from typing import final

from regardless.model.syntax import Atom
from regardless.pddl.messages import suggestion
from regardless.pddl.vocabulary import Symbol, Vocabulary


@final
class JoinedNames:
    """A `-` in a name may be written `_`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.universe = vocabulary.universe
        self.symbols = vocabulary.predicates
        self.functions = _by_spelling(list(vocabulary.functions))
        self.predicates = _by_spelling(list(vocabulary.predicates))
        self.objects = _by_spelling(list(self.universe.written_type))

    def readings(self, word: str) -> list[Atom]:
        """The atoms that it could name, or at least two of them."""
        pieces = word.replace("-", "_").split("_")
        found: list[Atom] = []
        for name, stop in self._prefixes(self.predicates, pieces, 0):
            symbol = self.symbols[name]
            found.extend([Atom(name, terms) for terms in self._arguments(symbol, pieces, stop)])
        return found

    def complaint(self, word: str) -> str:
        """Why a word names no atom."""
        pieces = word.replace("-", "_").split("_")
        heads = self._prefixes(self.predicates, pieces, 0)
        if not heads and (numbers := self._prefixes(self.functions, pieces, 0)):
            function = numbers[-1][0]
            return f"'{function}' is a number; compare it as in PDDL: (>= ({function} ...) 7)"
        if not heads:
            starts = ["_".join(pieces[:stop]) for stop in range(len(pieces[:5]), 0, -1)]
            hint = next(filter(None, [suggestion(start, self.symbols) for start in starts]), "")
            return f"'{word}' starts with no known predicate{hint}"
        name, start = heads[-1]
        count = 0
        while start < len(pieces):
            objects = self._prefixes(self.objects, pieces, start)
            if not objects:
                hint = suggestion(pieces[start], self.universe.written_type)
                return f"undeclared object '{pieces[start]}' in '{word}'{hint}"
            start, count = objects[-1][1], count + 1
        arity = len(self.symbols[name].slots)
        if count == arity:
            return f"the objects in '{word}' do not have the types that '{name}' needs"
        return f"'{name}' takes {arity} argument{'' if arity == 1 else 's'}, but has {count} here"

    def _arguments(self, symbol: Symbol, pieces: list[str], first: int) -> list[tuple[str, ...]]:
        ways: dict[int, list[tuple[str, ...]]] = {first: [()]}  # by the pieces used up
        for slot in symbol.slots:
            longer: dict[int, list[tuple[str, ...]]] = {}
            for start, rows in ways.items():
                for name, stop in self._prefixes(self.objects, pieces, start):
                    if name in slot.used_objects or self.universe.fits(
                        name, slot.types | slot.used_types
                    ):
                        longer.setdefault(stop, []).extend([row + (name,) for row in rows[:2]])
            ways = longer
        return ways.get(len(pieces), [])

    def _prefixes(
        self, names: dict[str, list[str]], pieces: list[str], start: int
    ) -> list[tuple[str, int]]:
        """The names that these pieces begin with, and where each stops."""
        self.universe.budget.spend(len(pieces) ** 2)
        return [
            (name, stop)
            for stop in range(start + 1, len(pieces) + 1)
            for name in names.get("_".join(pieces[start:stop]), [])
        ]


def _by_spelling(names: list[str]) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(name.replace("-", "_"), []).append(name)
    return spellings
