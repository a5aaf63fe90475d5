"""Reads a formula in the infix spellings of ltlf2dfa and Plan4Past, such as `F(a & X(b))`.

A bracket that starts with a predicate or a keyword is PDDL, and goes to the reader of conditions.
"""

import re
from typing import Final, final

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.model.syntax import Formula, Junction, Not, Rule
from regardless.model.temporal import FUTURE, PAST, Temporal, looks_ahead
from regardless.pddl.conditions import CONNECTIVES, MOST_LEVELS, PAST_HOLDS_FUTURE, Conditions
from regardless.pddl.goals.joined_names import JoinedNames
from regardless.pddl.messages import place_at
from regardless.pddl.source import Source, canonical
from regardless.pddl.vocabulary import TESTED, Vocabulary

MOST_CHARACTERS: Final = 1_000_000
MOST_TOKENS: Final = 200_000
"""Both sides of a `<->` count twice, since that is how they are read."""
LONGEST_WORD: Final = 500

TOKEN: Final = r"[;#][^\r\n]*|(<->|<=>|->|=>|&&|\|\||[<>]=|X\[!\]|\w(?:\w|-(?!>))*|\S)"
UNARY: Final = {
    "X": "next",
    "X[!]": "next",
    "WX": "weak-next",
    "F": "eventually",
    "G": "always",
    "Y": "yesterday",
    "WY": "weak-yesterday",
    "O": "once",
    "H": "historically",
    "!": "not",
    "~": "not",
}
BINARY: Final = {
    "<->": ("iff", 1),
    "<=>": ("iff", 1),
    "->": ("imply", 2),
    "=>": ("imply", 2),
    "|": ("or", 3),
    "||": ("or", 3),
    "&": ("and", 4),
    "&&": ("and", 4),
    "U": ("until", 5),
    "S": ("since", 5),
    "R": ("release", 6),
}
"""Each operator, and how tightly it binds."""


@final
class Infix:
    def __init__(self, name: str, text: str, vocabulary: Vocabulary, budget: Budget) -> None:
        if len(text) > MOST_CHARACTERS:
            raise BadProblem(f"{name}: longer than the limit of {MOST_CHARACTERS:,} characters")
        self.name = name
        self.text = text.removeprefix("\ufeff")
        self.vocabulary = vocabulary
        self.budget = budget
        self.names = JoinedNames(vocabulary)
        found = [match for match in re.finditer(TOKEN, self.text) if match.lastindex]
        self.tokens = [match.group() for match in found] + ["", ""]
        self.offsets = [match.start() for match in found] + [len(self.text.rstrip())] * 2
        self.at = 0
        self.size = 0
        self.spans: dict[Formula, tuple[int, int]] = {}

    def conjuncts(self) -> list[Rule]:
        formula = self._formula(0, 0)
        if self.tokens[self.at] == ")":
            raise self._error(self.at, "unbalanced parentheses: this ')' closes nothing")
        if self.tokens[self.at]:
            raise self._expected("an operator, such as & or U")
        rules: list[Rule] = []
        waiting = [(formula, self.spans[formula])]
        while waiting:
            formula, (start, stop) = waiting.pop()
            parts = formula.parts if isinstance(formula, Junction) and formula.every else []
            if parts and all(part in self.spans for part in parts):
                waiting.extend([(part, self.spans[part]) for part in reversed(parts)])
            else:
                rules.append(Rule(formula, " ".join(self.text[start:stop].split())))
        return rules

    def _formula(self, tightness: int, depth: int) -> Formula:
        """Reads on while operators bind tighter than this."""
        first, size_before = self.at, self.size
        formula = self._operand(depth)
        while self.tokens[self.at] in BINARY and BINARY[self.tokens[self.at]][1] > tightness:
            at = self.at
            operator, level = BINARY[self.tokens[at]]
            parts = [formula]
            while BINARY.get(self.tokens[self.at], ("", 0))[0] == operator:
                if len(parts) > 1 and operator in ("imply", "iff"):
                    raise self._error(self.at, "tools group this differently; add parentheses")
                self.at += 1
                leans_right = operator in FUTURE or operator in PAST
                parts.append(self._formula(level - leans_right, depth + 1))
            if operator == "iff":
                self._grow(self.size - size_before)
            formula = self._spanning(first, self._applied(at, operator, parts))
        return formula

    def _operand(self, depth: int) -> Formula:
        first, token = self.at, self.tokens[self.at]
        self._grow(1)
        if depth > MOST_LEVELS:
            raise self._error(
                first, f"this is nested deeper than the limit of {MOST_LEVELS} levels"
            )
        operators = self._unary_operators(token)
        if operators:
            self.at += 1
            # `F(a)` is one level, and not two.
            formula = self._operand(depth + len(operators) - (self.tokens[self.at] == "("))
            for operator in reversed(operators):
                formula = self._applied(first, UNARY[operator], [formula])
        elif token == "(" and self._starts_pddl():
            formula = self._pddl()
        elif token == "(":
            self.at += 1
            formula = self._formula(0, depth + 1)
            if not self.tokens[self.at]:
                raise self._error(first, "unbalanced parentheses: this '(' is never closed")
            if self.tokens[self.at] != ")":
                raise self._expected("an operator or ')'")
            self.at += 1
        else:
            formula = self._word()
        return self._spanning(first, formula)

    def _unary_operators(self, token: str) -> list[str]:
        """Several may be run together, as in `GF(a)`."""
        if token in UNARY:
            return [token]
        found: list[str] = re.findall(r"W?[XY]|[FGOH]", token)
        return found if "".join(found) == token and not self._is_predicate(token) else []

    def _starts_pddl(self) -> bool:
        head, following = self.tokens[self.at + 1], self.tokens[self.at + 2]
        word = canonical(head)
        symbol = self.vocabulary.predicates.get(word)
        if head in UNARY or self._unary_operators(head):
            objects = self.vocabulary.universe.written_type
            return symbol is not None and bool(symbol.slots) and canonical(following) in objects
        if head in ("<", "<=", "=", ">=", ">"):
            return True
        if following == "(":
            return word in FUTURE or word in PAST or word in CONNECTIVES.split()
        if symbol is not None and symbol.slots:
            return True
        return _is_word(head) and _is_word(following) and following not in BINARY

    def _pddl(self) -> Formula:
        first, opened = self.at, 0
        while self.at == first or opened:
            if not self.tokens[self.at]:
                raise self._error(first, "unbalanced parentheses: this '(' is never closed")
            opened += (self.tokens[self.at] == "(") - (self.tokens[self.at] == ")")
            self.at += 1
        self._grow(self.at - first)
        span = self.offsets[first], self.offsets[self.at - 1] + 1
        conditions = Conditions(
            Source(self.name, self.text, self.budget, span), self.vocabulary, in_domain=False
        )
        conditions.allows_time = True
        return conditions.formula(0)

    def _word(self) -> Formula:
        token = self.tokens[self.at]
        word = canonical(token)
        if not _is_word(token) or token in BINARY:
            raise self._expected("an atom, such as (on a b) or on_a_b")
        if len(token) > LONGEST_WORD:
            raise self._error(self.at, f"this word is longer than the limit of {LONGEST_WORD}")
        self.at += 1
        atoms = self.names.readings(word)
        if len(atoms) > 1:
            first, second = ["(" + " ".join((x.predicate, *x.terms)) + ")" for x in atoms[:2]]
            raise self._error(
                self.at - 1, f"'{token}' could be {first} or {second}; write that one"
            )
        if atoms:
            self.vocabulary.predicates[atoms[0].predicate].uses |= TESTED
            return atoms[0]
        if word in ("true", "tt", "false", "ff"):
            return Junction(word in ("true", "tt"), [])
        if word in ("last", "first", "start"):
            return Not(
                Temporal(
                    "next" if word == "last" else "yesterday", [Junction(every=True, parts=[])]
                )
            )
        if token.upper() in UNARY and self.tokens[self.at] == "(":
            raise self._error(
                self.at - 1, f"operators are capitals; did you mean '{token.upper()}'?"
            )
        if self.tokens[self.at] == "(" and self._is_predicate(token):
            raise self._error(self.at - 1, f"write this atom as ({word} a b) or {word}_a_b")
        raise self._error(self.at - 1, self.names.complaint(word))

    def _applied(self, at: int, operator: str, parts: list[Formula]) -> Formula:
        first, last = parts[0], parts[-1]
        if operator in ("and", "or"):
            return Junction(operator == "and", parts)
        if operator == "not":
            return Not(first)
        if operator == "imply":
            return Junction(every=False, parts=[Not(first), last])
        if operator == "iff":
            return Junction(
                every=False,
                parts=[Junction(every=True, parts=parts), Not(Junction(every=False, parts=parts))],
            )
        if operator == "weak-yesterday":
            return Not(self._applied(at, "yesterday", [Not(first)]))
        if operator in PAST:
            self.budget.spend(10 * self.size)
            if any(looks_ahead(part) for part in parts):
                raise self._error(at, PAST_HOLDS_FUTURE)
        return Temporal(operator, parts)

    def _is_predicate(self, token: str) -> bool:
        return canonical(token) in self.vocabulary.predicates

    def _spanning(self, first: int, formula: Formula) -> Formula:
        last = self.at - 1
        self.spans[formula] = self.offsets[first], self.offsets[last] + len(self.tokens[last])
        return formula

    def _grow(self, count: int) -> None:
        self.budget.spend(200)
        self.size += count
        if self.size > MOST_TOKENS:
            raise self._error(
                self.at, f"the formula has more parts than the limit of {MOST_TOKENS:,}"
            )

    def _expected(self, what: str) -> BadProblem:
        token = self.tokens[self.at]
        found = f"'{token[:60]}'" if token.isprintable() else ascii(token)
        hints = {"and": "&", "or": "|", "until": "U", "since": "S", "u": "U", "s": "S", "r": "R"}
        hint = f"; did you mean '{hints[token]}'?" if token in hints else ""
        return self._error(
            self.at, f"expected {what}, but found {found if token else 'the end'}{hint}"
        )

    def _error(self, at: int, message: str) -> BadProblem:
        return place_at(self.text, self.offsets[at]).error(self.name, message)


def _is_word(token: str) -> bool:
    return token[:1].isalnum() or token[:1] == "_"
