"""Reads terms, atoms and conditions, and checks each name as it goes."""

from typing import Final, final

from regardless.errors import BadProblem
from regardless.model.numeric import MIRRORED, Comparison, Fluent, fluents_in
from regardless.model.syntax import Atom, Equal, Formula, Junction, Not, Quantified, Variable
from regardless.model.temporal import FUTURE, PAST, Temporal, looks_ahead
from regardless.pddl.arithmetic import expression
from regardless.pddl.messages import suggestion
from regardless.pddl.numbers import is_numeral
from regardless.pddl.source import Source
from regardless.pddl.vocabulary import DERIVED, INITIAL, SET, TESTED, Symbol, Vocabulary

MOST_LEVELS: Final = 200
"""How deep a condition or an effect may be. Later stages rely on this to recurse safely."""

MOST_TIME: Final = 500
"""In an operator such as `within`. Each action that is counted takes a bit of memory."""

PAST_HOLDS_FUTURE: Final = "an operator about the past cannot hold one about the future"

CONNECTIVES: Final = "and or not imply forall exists when oneof probabilistic increase unknown"


@final
class Conditions:
    def __init__(self, source: Source, vocabulary: Vocabulary, in_domain: bool) -> None:
        self.source = source
        self.vocabulary = vocabulary
        self.universe = vocabulary.universe
        self.in_domain = in_domain
        self.scope: dict[str, Variable] = {}
        self.allows_time = False

    def formula(self, at: int, depth: int = 0) -> Formula:
        source = self.source
        keyword = self.keyword(at, depth, "a condition")
        depth += 1
        if keyword == "":
            return self.atom(at, TESTED)
        if keyword == "and" or keyword == "or":
            parts = [self.formula(part, depth) for part in source.flattened(at, keyword)]
            return Junction(keyword == "and", parts)
        if keyword == "not":
            return Not(self.formula(source.exactly(at, 1, "(not CONDITION)")[0], depth))
        if keyword == ")":
            return Junction(every=True, parts=[])
        if keyword == "=":
            left, right = source.exactly(at, 2, "(= TERM TERM)")
            if self._is_number(left) or self._is_number(right):
                return self._comparison(at)
            return Equal(self.term(left), self.term(right))
        if keyword == "imply" or keyword == "implies":
            left, right = source.exactly(at, 2, "(imply CONDITION CONDITION)")
            premise = self.formula(left, depth)
            return Junction(every=False, parts=[Not(premise), self.formula(right, depth)])
        if keyword == "forall" or keyword == "exists":
            left, right = source.exactly(at, 2, f"({keyword} (VARIABLES) CONDITION)")
            outer = self.scope
            variables = self.bind(source.items(left))
            body = self.formula(right, depth)
            self.scope = outer
            return Quantified(keyword == "forall", variables, body)
        if keyword in MIRRORED:
            return self._comparison(at)
        if keyword == "preference":
            raise source.unsupported(at + 1, "preferences outside the top of the :goal")
        if keyword in ("oneof", "when", "probabilistic", "increase"):
            hint = {"oneof": "; did you mean 'or'?", "when": "; did you mean 'imply'?"}
            message = f"'{keyword}' makes an effect, not a condition{hint.get(keyword, '')}"
            raise source.error(at + 1, message)
        if keyword == "at" and source.tokens[at + 2] == "end":
            keyword = "at end"
        if keyword in FUTURE or keyword in PAST:
            last = source.after[at] - 2
            if source.tokens[last] == ")" or source.is_list(at + 2) or self.is_bare_atom(last):
                return self._temporal(at, keyword, depth)
        if self.allows_time and keyword in ("true", "false") and source.after[at] == at + 3:
            return Junction(keyword == "true", [])
        return self.atom(at, TESTED)

    def _temporal(self, at: int, operator: str, depth: int) -> Formula:
        source = self.source
        if not self.allows_time:
            raise source.error(at + 1, f"'{operator}' belongs in :constraints or in the :goal")
        time_count, part_count = FUTURE.get(operator) or PAST[operator]
        form = [*operator.split(), *["TIME"] * time_count, *["CONDITION"] * part_count]
        items = source.exactly(at, len(form) - 1, f"({' '.join(form)})")
        times = [self._time(item) for item in items[:time_count]]
        if len(times) == 2 and times[0] >= times[1]:
            raise source.error(items[1], "the second time must be later than the first")
        parts = [self.formula(item, depth) for item in items[-part_count:]]
        if operator in PAST:
            source.budget.spend(source.after[at] - at)
            if any(looks_ahead(part) for part in parts):
                raise source.error(at + 1, PAST_HOLDS_FUTURE)
        return Temporal(operator, parts, tuple(times))

    def _time(self, at: int) -> int:
        whole, _, fraction = self.source.tokens[at].partition(".")
        if not (whole.isascii() and whole.isdecimal()) or fraction.strip("0"):
            raise self.source.expected(at, "a time, which is a whole number of actions")
        if float(whole) > MOST_TIME:
            raise self.source.error(at, f"this time is over the limit of {MOST_TIME} actions")
        return int(float(whole))

    def keyword(self, at: int, depth: int, what: str) -> str:
        """The head of this list, or nothing for an atom, whose predicate may be named `when`."""
        source = self.source
        if not source.is_list(at):
            if self.is_bare_atom(at):
                return ""
            raise source.expected(at, f"{what} in parentheses")
        if depth > MOST_LEVELS:
            raise source.error(at, f"this is nested deeper than the limit of {MOST_LEVELS} levels")
        head = source.tokens[at + 1]
        if head == "(":
            raise source.error(at, f"expected {what}, but found '(('; is an 'and' missing?")
        if head not in self.vocabulary.predicates or source.is_list(at + 2):
            return head
        return head if source.tokens[source.after[at] - 2] == ")" else ""

    def is_bare_atom(self, at: int) -> bool:
        """Whether this is a predicate without arguments, written without parentheses."""
        symbol = self.vocabulary.predicates.get(self.source.tokens[at])
        return symbol is not None and not symbol.slots

    def bind(self, items: list[int]) -> list[Variable]:
        """Opens a scope. The caller closes it, by putting back the one before."""
        variables = self.universe.variables(self.source, items)
        inner: dict[str, Variable] = {}
        for variable in variables:
            if variable.name in inner:
                at = [item for item in items if self.source.tokens[item] == variable.name][1]
                raise self.source.error(at, f"the variable '{variable.name}' is listed twice")
            inner[variable.name] = variable
        self.source.budget.spend(len(self.scope))
        self.scope = self.scope | inner
        return variables

    def atom(self, at: int, use: int) -> Atom:
        source = self.source
        if source.is_list(at):
            symbol = self.vocabulary.predicate(source, at + 1, source.after[at] - at - 3)
            atom = self.apply(symbol, at)
        elif self.is_bare_atom(at):
            symbol = self.vocabulary.predicates[source.tokens[at]]
            atom = Atom(symbol.name, ())
        else:
            raise source.expected(at, "an atom in parentheses")
        if symbol.uses & DERIVED and use & (SET | INITIAL):
            setter = "an action" if use == SET else ":init"
            raise source.error(at + 1, f"'{symbol.name}' is derived, so {setter} cannot set it")
        symbol.uses |= use
        if not self.in_domain:
            self.vocabulary.check_fact(source, at, atom, symbol)
        return atom

    def fluent(self, at: int) -> Fluent:
        """A function with its arguments. One that takes none may be written bare."""
        source = self.source
        if source.is_list(at):
            symbol = self.vocabulary.function(source, at + 1)
            return Fluent(symbol.name, self.apply(symbol, at).terms)
        name = source.tokens[at]
        if name.startswith("?") or not self._is_number(at):
            hint = suggestion(name, self.vocabulary.functions)
            raise source.error(at, f"expected a number or a function, but found '{name}'{hint}")
        if self.vocabulary.function(source, at).slots:
            raise source.expected(at, "a function in parentheses, with its arguments")
        return Fluent(name, ())

    def _is_number(self, at: int) -> bool:
        word = self.source.tokens[at]
        if word in self.universe.written_type or word in self.universe.constants:
            return False
        return word == "(" or is_numeral(word) or word in self.vocabulary.functions

    def _comparison(self, at: int) -> Comparison:
        source, relation = self.source, self.source.head(at)
        sides = source.exactly(at, 2, f"({relation} NUMBER NUMBER)")
        left, right = [expression(source, side, self.fluent) for side in sides]
        self.vocabulary.has_comparisons = True
        self.vocabulary.compared.update([f.function for f in fluents_in(left) + fluents_in(right)])
        return Comparison(relation, left, right)

    def apply(self, symbol: Symbol, at: int) -> Atom:
        source = self.source
        count = source.after[at] - at - 3
        source.budget.spend(20 + 10 * count)
        for index in range(count):
            if source.is_list(at + 2 + index):
                raise self._nested(symbol, at, at + 2 + index)
        if count != len(symbol.slots):
            raise self.wrong_arity(symbol, at, count)
        terms = [self.term(at + 2 + index) for index in range(count)]
        if self.in_domain:
            for index, term in enumerate(terms):
                variable = self.scope.get(term)
                if variable is None:
                    symbol.slots[index].used_objects.add(term)
                else:
                    for kind in variable.types:
                        symbol.slots[index].used_types.add(kind)
        return Atom(symbol.name, tuple(terms))

    def term(self, at: int) -> str:
        source = self.source
        name = source.tokens[at]
        if name in self.scope or name in self.universe.constants:
            return name
        objects = self.universe.written_type
        if name not in objects:
            if name.startswith("?"):
                raise source.error(at, f"unbound variable '{name}'{suggestion(name, self.scope)}")
            if name == "-":
                raise source.error(at, "a type cannot be given here, only where names are declared")
            hint = suggestion(name, list(self.scope) + list(objects))
            raise source.error(at, f"undeclared object '{name}'{hint}")
        if self.in_domain:
            slip = "the domain uses an object that only the problem declares"
            self.vocabulary.warnings.add(source, at, slip, name)
        return name

    def _nested(self, symbol: Symbol, at: int, inner: int) -> BadProblem:
        source = self.source
        if symbol.name == "at" and source.tokens[at + 2].replace(".", "").isdigit():
            return source.unsupported(at + 1, "timed initial literals")
        if symbol.declared:
            message = f"the arguments of '{symbol.name}' cannot be lists; is a ')' missing?"
            return source.error(inner, message)
        if symbol.name in CONNECTIVES.split():
            return source.error(at + 1, f"expected an atom, but found '{symbol.name}'")
        operators = [*FUTURE, *PAST] if self.allows_time else []
        hint = suggestion(symbol.name, CONNECTIVES.split() + operators)
        return source.error(at + 1, f"unknown keyword '{symbol.name}' is not supported{hint}")

    def wrong_arity(self, symbol: Symbol, at: int, count: int) -> BadProblem:
        arity = len(symbol.slots)
        takes = "takes" if symbol.declared else "is undeclared, and was first used with"
        message = f"'{symbol.name}' {takes} {arity} argument{'' if arity == 1 else 's'}"
        if "-" in self.source.tokens[at : at + count + 2]:
            return self.source.error(at + 1, f"{message}, and types cannot be given here")
        return self.source.error(at + 1, f"{message}, but has {count} here")
