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
from regardless.explanation.model import Explanation, listing
from regardless.explanation.possible import possible_literals
from regardless.grounding.grounder import draft_of
from regardless.model import syntax
from regardless.verifier.semantics.bindings import required_atoms
from regardless.verifier.semantics.formulas import atom_name
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Change, Condition

CIRCLE = "the way to it goes in a circle"
CUT_OFF = "every way to it is blocked"


class Link(NamedTuple):
    """`literal` would come from `source`, an action or "its rule", one of `ways` in all.

    That has the next link's literal as a need because of the static facts that are `given`.
    """

    literal: int
    source: str
    ways: int
    given: list[int]


Blocked = dict[int, list[int]]
"""Literals that can never hold, each with the static facts but for which it is not needed."""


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
        f"  {literals[n]} would come from {link.source}, which needs {literals[n + 1]}"
        + f"{blockers.given([link])}."
        + {1: "", 2: " The other way is blocked too."}.get(
            link.ways, f" The other {link.ways - 1:,} ways are blocked too."
        )
        for n, link in enumerate(chain)
    ]
    if len(details) > 8:
        details[4:-3] = [f"  ... {len(details) - 7:,} more such steps ..."]
    if fault == CIRCLE:
        fault += blockers.circle(chain[[link.literal for link in chain].index(root) :])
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
        self.possible = possible_literals(draft, budget)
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
        onward: dict[int, tuple[Link, int] | None] = {}
        while queue:
            cost, _, chain, literal, fault = heappop(queue)
            while fault == CUT_OFF and chain and self.is_walk(chain[-1].literal, literal):
                chain, literal = chain[:-1], chain[-1].literal
            if fault:
                return chain, literal, fault
            if literal in onward:
                continue
            onward[literal] = None
            ways = self.ways(literal)
            if not ways:
                is_static = self.predicate(literal) not in self.changing
                ending = (cost + 4 * is_static, next(turns), chain, literal, self.fault(literal))
                heappush(queue, ending)
            for source, blocked in ways.items():
                for need, given in blocked.items():
                    longer = [*chain, Link(literal, source, len(ways), given)]
                    onward[literal] = onward[literal] or (longer[-1], need)
                    self.budget.spend(300 + 20 * len(chain))
                    is_walk = self.is_walk(literal, need)
                    more = (0.01 if is_walk else 1) + 3 * (len(blocked) - 1)
                    fault = ""
                    if any(link.literal == need for link in longer):
                        more, fault = more + (8 if is_walk else 2), CUT_OFF if is_walk else CIRCLE
                    heappush(queue, (cost + more, next(turns), longer, need, fault))
        # No one chain closes a circle that was entered at several places.
        links: dict[int, Link] = {}
        literal = next(iter(goal), -1)
        while literal not in links and (step := onward.get(literal)):
            links[literal], literal = step
        return (list(links.values()), literal, CIRCLE) if literal in links else None

    def circle(self, links: list[Link]) -> str:
        """Its members, but for derived atoms, which only pass a need on."""
        members = [x.literal for x in links if not self.is_derived(x.literal)]
        names = list(map(self.instance.literal_name, members + members[:1]))
        if len(names) > 6:
            names[3:-1] = [f"{len(names) - 4:,} more in turn, the last of"]
        if len(members) < 2:
            return self.given(links)
        rest = ", which needs ".join(names[1:]).replace(" of, which", " of which")
        return f": {names[0]} needs {rest}{self.given(links)}"

    def given(self, links: list[Link]) -> str:
        facts = dict.fromkeys(self.instance.literal_name(x) for link in links for x in link.given)
        return f", because of {listing(list(facts))}" if facts else ""

    def is_derived(self, literal: int) -> bool:
        return self.instance.strata[literal >> 1] >= 0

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

    def blocked(self, condition: Condition, sign: int = 0) -> Blocked:
        """What keeps the condition from holding, or with a `sign` of 1 from failing."""
        self.budget.spend(200 * len(condition.literals))
        literals = [literal ^ sign for literal in condition.literals]
        found: list[Blocked] = [{} if self.is_possible(x) else {x: []} for x in literals]
        found += [self.blocked(part, sign) for part in condition.parts]
        if condition.every != sign:
            return {x: given for some in found for x, given in some.items()}

        def effort(some: Blocked) -> int:
            return sum(1 if self.predicate(x) in self.changing else 4 for x in some)

        best = min(found, key=effort, default={})
        facts = [x ^ 1 for x in literals if x & 1 and self.predicate(x) not in self.changing]
        return {x: [fact for fact in facts if fact != x ^ 1] + best[x] for x in best}

    def ways(self, literal: int) -> dict[str, Blocked]:
        """Whatever could make the literal true, and what blocks each."""
        instance = self.instance
        if self.is_derived(literal):
            blocked = self.blocked(instance.rule(literal >> 1), literal & 1)
            # Derived atoms cannot keep each other true, so that circle would be no cause.
            basic = {x: blocked[x] for x in blocked if literal & 1 and not self.is_derived(x)}
            return {"its rule": basic or blocked} if blocked else {}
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
        if self.is_derived(literal):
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
