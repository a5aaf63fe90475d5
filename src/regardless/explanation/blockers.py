"""Traces a goal that can never hold back to its root, which is most often a slip in the model.

The grounder's fixpoint says which literals can ever hold. The actions that would make the others
true were never grounded, so they are instantiated here from the syntax, backward from the goal.
"""

from collections.abc import Iterator
from copy import copy
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from regardless.core.budget import Budget
from regardless.explanation.model import Explanation
from regardless.grounding.grounder import draft_of
from regardless.grounding.reachability import Reachable
from regardless.model import syntax
from regardless.verifier.semantics.bindings import required_atoms
from regardless.verifier.semantics.formulas import atom_name
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Change, Condition

CIRCLE = "the way to it goes in a circle"
CUT_OFF = "every way to it is blocked"


class Link(NamedTuple):
    """`literal` would come from `source`, an action or "its rule", one of `ways` in all."""

    literal: int
    source: str
    ways: int


def blocked_goal(
    model: syntax.Model, budget: Budget, where: str = " at the start"
) -> Explanation | None:
    blockers = _Blockers(model, budget)
    found = blockers.root()
    if found is None:
        return None
    chain, root, fault = found
    name = blockers.instance.literal_name
    literals = [name(link.literal) for link in chain] + [name(root)]
    summary = f"The goal needs {literals[0]}"
    if chain and chain[0].literal != root:
        summary += f", which needs {literals[-1]}"
    details = [
        f"  {literals[n]} would come from {link.source}, which needs {literals[n + 1]}."
        + {1: "", 2: " The other way is blocked too."}.get(
            link.ways, f" The other {link.ways - 1:,} ways are blocked too."
        )
        for n, link in enumerate(chain)
    ]
    if len(details) > 8:
        details[4:-3] = [f"  ... {len(details) - 7:,} more such steps ..."]
    summary += f", which does not hold{where}, and {fault}."
    return Explanation(
        "unreachable goal", summary, tuple(details), facts=tuple(dict.fromkeys(literals))
    )


class _Blockers:
    def __init__(self, model: syntax.Model, budget: Budget) -> None:
        self.model = model = copy(model)
        model.has_metric = False  # an action that never applies need not have a price
        self.budget = budget
        self.instance = Instance(model, budget)
        self.changing = self.instance.varying
        self.instance.keep_static_atoms()
        draft = draft_of(model, budget)
        self.possible = Reachable(draft.task, draft.rules, len(draft.keys), budget).possible
        budget.spend(200 * len(draft.keys))
        objects, predicates = draft.task.objects, draft.task.predicates
        self.drafted = {
            "(" + " ".join([predicates[key[0]], *(objects[n] for n in key[1:])]) + ")": number
            for number, key in enumerate(draft.keys)
            if 0 <= key[0] < len(model.arities)
        }

    def root(self) -> tuple[list[Link], int, str] | None:
        """The simplest chain of needs from the goal, the literal at its end, and what is wrong."""
        turns = count()
        goal = self.blocked(self.instance.condition(self.model.goal, {}, value=True))
        queue = [(0.0, next(turns), list[Link](), literal, "") for literal in goal]
        seen = set()
        while queue:
            cost, _, chain, literal, fault = heappop(queue)
            while fault == CUT_OFF and chain and self.is_walk(chain[-1].literal, literal):
                chain, literal = chain[:-1], chain[-1].literal
            if fault:
                return chain, literal, fault
            if literal in seen:
                continue
            seen.add(literal)
            ways = self.ways(literal)
            if not ways:
                is_static = self.predicate(literal) not in self.changing
                ending = (cost + 4 * is_static, next(turns), chain, literal, self.fault(literal))
                heappush(queue, ending)
            for source, blocked in ways.items():
                longer = [*chain, Link(literal, source, len(ways))]
                for need in blocked:
                    self.budget.spend(300 + 20 * len(chain))
                    is_walk = self.is_walk(literal, need)
                    more = (0.01 if is_walk else 1) + 3 * (len(blocked) - 1)
                    fault = ""
                    if any(link.literal == need for link in longer):
                        more, fault = more + (8 if is_walk else 2), CUT_OFF if is_walk else CIRCLE
                    heappush(queue, (cost + more, next(turns), longer, need, fault))
        return None

    def predicate(self, literal: int) -> str:
        return self.instance.names[literal >> 1][1:-1].split()[0]

    def is_walk(self, literal: int, need: int) -> bool:
        """A step along a map, from one place to the next, explains little."""
        return self.predicate(need) == self.predicate(literal)

    def is_possible(self, literal: int) -> bool:
        if literal >> 1 in self.instance.quantities.comparisons:
            return True
        number = self.drafted.get(self.instance.names[literal >> 1])
        if number is None or self.predicate(literal) not in self.changing:
            return self.instance.initially[literal >> 1] != bool(literal & 1)
        return self.possible[2 * number + (literal & 1)]

    def blocked(self, condition: Condition) -> list[int]:
        """Literals that can never hold, and that keep the condition from holding."""
        self.budget.spend(200 * len(condition.literals))
        found = [[] if self.is_possible(x) else [x] for x in condition.literals]
        found += map(self.blocked, condition.parts)
        if condition.every:
            return list(dict.fromkeys(x for some in found for x in some))

        def effort(some: list[int]) -> int:
            return sum(1 if self.predicate(x) in self.changing else 4 for x in some)

        return min(found, key=effort, default=[])

    def ways(self, literal: int) -> dict[str, list[int]]:
        """Whatever could make the literal true, and what blocks each."""
        instance = self.instance
        if instance.strata[literal >> 1] >= 0:
            blocked = [] if literal & 1 else self.blocked(instance.rule(literal >> 1))
            return {"its rule": blocked} if blocked else {}
        found = {}
        for schema, binding, free in self.achievers(literal):
            guards = required_atoms(schema.precondition, value=True)
            for full in instance.binder.extend(binding, free, guards):
                self.budget.spend(2000)
                arguments = [full[parameter.name] for parameter in schema.parameters]
                action = instance.action(f"({' '.join([schema.name, *arguments])})")
                for node in action.setters_of(literal) or []:
                    found[action.name] = self.blocked(_needs(action.precondition, node))
        return found

    def achievers(
        self, literal: int
    ) -> Iterator[tuple[syntax.Schema, dict[str, str], list[syntax.Variable]]]:
        """Each schema with an effect that matches, the parameters that this binds, and the rest."""
        predicate, *values = self.instance.names[literal >> 1][1:-1].split()
        for schema in self.model.schemas:
            self.budget.spend(500)
            parameters = {parameter.name: parameter for parameter in schema.parameters}
            for effect, hidden in assignments(schema.effect, set()):
                if (effect.atom.predicate, effect.value) != (predicate, not literal & 1):
                    continue
                pairs = [
                    p for p in zip(effect.atom.terms, values, strict=True) if p[0] not in hidden
                ]
                binding = {term: value for term, value in pairs if term in parameters}
                fits = all(self.instance.binder.fits(binding[t], parameters[t]) for t in binding)
                if fits and all(binding.get(term, term) == value for term, value in pairs):
                    yield schema, binding, [p for p in schema.parameters if p.name not in binding]

    def fault(self, literal: int) -> str:
        """What is wrong with a literal that has no way at all."""
        if self.instance.strata[literal >> 1] >= 0:
            return "its rules never make it so"
        for schema, binding, free in self.achievers(literal):
            terms = [binding.get(p.name, p.name) for p in schema.parameters]
            call = f"({' '.join([schema.name, *terms])})"
            for guard in required_atoms(schema.precondition, value=True):
                open_ones = [p for p in free if p.name in guard.terms]
                is_static = guard.predicate not in self.changing
                if (
                    is_static
                    and open_ones
                    and not self.instance.binder.extend(binding, open_ones, [guard])
                ):
                    return (
                        f"{call} would need {atom_name(guard, binding)}, but there is no such fact"
                    )
            return f"no {call} that can apply makes it so"
        return "no action makes it so"


def _needs(precondition: Condition, node: Change | None) -> Condition:
    parts = [precondition]
    while node is not None:
        parts.append(node.condition)
        node = node.parent
    return Condition(every=True, literals=[], parts=parts)


def assignments(
    effect: syntax.Effect, hidden: set[str]
) -> Iterator[tuple[syntax.Assign, set[str]]]:
    """Each atom that the effect sets, with the variables that a `forall` binds there."""
    if isinstance(effect, syntax.Assign):
        yield effect, hidden
    elif isinstance(effect, syntax.ForEach):
        yield from assignments(effect.body, hidden | {v.name for v in effect.variables})
    elif isinstance(effect, syntax.When):
        yield from assignments(effect.body, hidden)
    elif isinstance(effect, syntax.Together | syntax.OneOf):
        for part in effect.parts if isinstance(effect, syntax.Together) else effect.branches:
            yield from assignments(part, hidden)
