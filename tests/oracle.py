"""Brute force over small tasks. It shares no code with the package, not even the reader.

Formulas and effects are nested tuples shaped like PDDL. An atom is `(predicate, *terms)`, a
quantifier is `("forall", (variable, type), body)`, and `("cost", n)` adds to the metric.
A state is the frozenset of its true basic atoms.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from math import inf


@dataclass
class Action:
    name: str
    parameters: tuple  # (variable, type) pairs
    precondition: tuple
    effect: tuple


@dataclass
class Task:
    types: dict  # each type's objects; "object" has them all, and the rest are disjoint
    predicates: dict  # arities, of derived predicates too
    actions: list
    initial: frozenset
    goal: tuple
    strata: list = field(default_factory=list)  # lists of (predicate, parameters, body)
    has_metric: bool = False

    @property
    def domain(self):
        kinds = [kind for kind in self.types if kind != "object"]
        typed = [f"{name} - {kind}" for kind in kinds for name in self.types[kind]]
        plain = [o for o in self.types["object"] if all(o not in self.types[k] for k in kinds)]
        heads = [(p, *(f"?v{i}" for i in range(n))) for p, n in self.predicates.items()]
        lines = ["(define (domain random) (:requirements :adl :non-deterministic)"]
        lines += [f"(:types {' '.join(kinds)})"] * bool(kinds)
        lines += [f"(:constants {' '.join(typed + plain)})"] * bool(typed + plain)
        lines += [f"(:predicates {' '.join(map(text, heads))})"]
        lines += ["(:functions (total-cost))"] * self.has_metric
        for name, parameters, body in (rule for stratum in self.strata for rule in stratum):
            lines.append(f"(:derived ({name} {_typed(parameters)}) {text(body)})")
        for a in self.actions:
            lines.append(f"(:action {a.name} :parameters ({_typed(a.parameters)})")
            lines.append(f"  :precondition {text(a.precondition)}\n  :effect {text(a.effect)})")
        return "\n".join(lines) + ")\n"

    @property
    def problem(self):
        facts = sorted(map(text, self.initial)) + ["(= (total-cost) 0)"] * self.has_metric
        metric = " (:metric minimize (total-cost))" * self.has_metric
        return (
            f"(define (problem random) (:domain random)\n(:init {' '.join(facts)})\n"
            f"(:goal {text(self.goal)}){metric})\n"
        )


def _typed(parameters):
    return " ".join(f"{variable} - {kind}" for variable, kind in parameters)


@cache
def tree_of(condition):
    stack = [[]]
    for token in condition.replace("(", " ( ").replace(")", " ) ").split():
        if token == "(":
            stack.append([])
        elif token == ")":
            closed = tuple(stack.pop())
            stack[-1].append(closed)
        else:
            stack[-1].append(token)
    return stack[0][0]


def text(tree):
    if isinstance(tree, str):
        return tree
    if tree[0] in ("forall", "exists"):
        return f"({tree[0]} ({_typed([tree[1]])}) {text(tree[2])})"
    if tree[0] == "cost":
        return f"(increase (total-cost) {tree[1]})"
    return f"({' '.join(map(text, tree))})"


class Oracle:
    def __init__(self, task):
        self.task = task
        self.closures = {}
        self.actions = {
            text((action.name, *binding.values())): (action, binding)
            for action in task.actions
            for binding in self.bindings(action.parameters)
        }

    def bindings(self, parameters):
        for values in product(*(self.task.types[kind] for _, kind in parameters)):
            yield {variable: value for (variable, _), value in zip(parameters, values, strict=True)}

    def holds(self, formula, atoms, binding):
        head, *rest = formula
        if head in ("and", "or"):
            return (all if head == "and" else any)(self.holds(f, atoms, binding) for f in rest)
        if head == "not":
            return not self.holds(rest[0], atoms, binding)
        if head == "imply":
            return not self.holds(rest[0], atoms, binding) or self.holds(rest[1], atoms, binding)
        if head in ("forall", "exists"):
            cases = (self.holds(rest[1], atoms, binding | b) for b in self.bindings(rest[:1]))
            return (all if head == "forall" else any)(cases)
        terms = [binding.get(term, term) for term in rest]
        return terms[0] == terms[1] if head == "=" else (head, *terms) in atoms

    def closure(self, state):
        """The state with its derived atoms."""
        if state not in self.closures:
            atoms = set(state)
            for stratum in self.task.strata:
                size = -1
                while size < len(atoms):
                    size = len(atoms)
                    for name, parameters, body in stratum:
                        for binding in self.bindings(parameters):
                            if self.holds(body, atoms, binding):
                                atoms.add((name, *binding.values()))
            self.closures[state] = atoms
        return self.closures[state]

    def is_goal(self, state):
        return self.holds(self.task.goal, self.closure(state), {})

    def matches(self, literals, state):
        atoms = self.closure(state)
        return all(self.holds(tree_of(literal), atoms, {}) for literal in literals)

    def parts(self, effect, atoms, binding):
        """Those that all apply, each with its binding; None for a plain effect."""
        head, *rest = effect
        if head == "when":
            return [(rest[1], binding)] * self.holds(rest[0], atoms, binding)
        if head == "forall":
            return [(rest[1], binding | more) for more in self.bindings(rest[:1])]
        return [(part, binding) for part in rest] if head == "and" else None

    def firings(self, effect, atoms, binding):
        """Every way for the effect to go, as (adds, deletes, cost)."""
        head, *rest = effect
        if head == "oneof":
            return [way for part in rest for way in self.firings(part, atoms, binding)]
        if head == "cost":
            return [((), (), rest[0])]
        if head == "not":
            return [((), self.firings(rest[0], atoms, binding)[0][0], 0)]
        if (parts := self.parts(effect, atoms, binding)) is None:
            return [(((head, *(binding.get(term, term) for term in rest)),), (), 0)]
        ways = [((), (), 0)]
        for part, inner in parts:
            more = self.firings(part, atoms, inner)
            both = ((a + x, d + y, c + z) for a, d, c in ways for x, y, z in more)
            ways = list({(tuple(sorted({*a})), tuple(sorted({*d})), c): 0 for a, d, c in both})
        return ways

    def outcomes(self, name, state):
        """Each next state with its highest cost. Empty if the action does not apply."""
        action, binding = self.actions[name]
        atoms, found = self.closure(state), {}
        if self.holds(action.precondition, atoms, binding):
            for adds, deletes, cost in self.firings(action.effect, atoms, binding):
                after = state.difference(deletes).union(adds)
                found[after] = max(found.get(after, 0), cost if self.task.has_metric else 1)
        return found

    def plain_atoms(self, formula, binding):
        """Atoms without which the formula is false: a quick first test."""
        head, *rest = formula
        if head == "and":
            return set().union(*(self.plain_atoms(part, binding) for part in rest))
        if head in ("or", "not", "imply", "forall", "exists", "="):
            return set()
        return {(head, *(binding.get(term, term) for term in rest))}

    @cached_property
    def graph(self):
        """{state: {action: outcomes}} over the reachable states. A goal has no actions."""
        graph, frontier = {}, [self.task.initial]
        needs = {n: self.plain_atoms(a.precondition, b) for n, (a, b) in self.actions.items()}
        while frontier:
            state = frontier.pop()
            if state not in graph:
                atoms = self.closure(state)
                names = [] if self.is_goal(state) else [n for n in needs if needs[n] <= atoms]
                graph[state] = {n: found for n in names if (found := self.outcomes(n, state))}
                frontier += [after for found in graph[state].values() for after in found]
        return graph

    def policy(self, guarantee="strong-cyclic", unfair=()):
        """{state: action} for every winning state, in order of progress. Goals map to None."""
        safe = self.graph
        while True:
            won = {state: None for state in safe if self.is_goal(state)}
            size = -1
            while size < len(won):
                size = len(won)
                for state in safe:
                    for name, found in () if state in won else self.graph[state].items():
                        strict = guarantee == "strong" or self.actions[name][0].name in unfair
                        advances = (all if strict else any)(after in won for after in found)
                        if advances and all(after in safe for after in found):
                            won.setdefault(state, name)
            if len(won) == len(safe):
                return won
            safe = won

    def solvable(self, guarantee="strong-cyclic", unfair=()):
        return self.task.initial in self.policy(guarantee, unfair)

    def least_worst_case(self):
        """The fewest actions that some strong plan never exceeds; infinite if there is none."""
        return self._least(lambda cost: 1)

    def least_cost(self):
        return self._least(lambda cost: cost)

    def _least(self, price):
        values = {state: 0 if self.is_goal(state) else inf for state in self.graph}
        changed = True
        while changed:
            changed = False
            for state, moves in self.graph.items():
                for found in moves.values():
                    value = max(price(cost) + values[after] for after, cost in found.items())
                    if value < values[state]:
                        values[state], changed = value, True
        return values[self.task.initial]

    def runs(self, plan, as_policy=False):
        """{(step, state): {next such pair: cost}} from the start on. None if some run fails."""

        def arrive(branches, state):
            if as_policy:
                gotos = [None] * self.is_goal(state)
                gotos += [n for n, step in enumerate(plan.steps) if self.matches(step.when, state)]
            else:
                gotos = [branch.goto for branch in branches if self.matches(branch.test, state)]
            return (gotos[0] if gotos else "lost", state)

        graph, frontier = {}, [arrive(plan.entry, self.task.initial)]
        while frontier:
            number, state = node = frontier.pop()
            if number == "lost" or (number is None and not self.is_goal(state)):
                return None
            if number is None:
                graph[node] = {}
            elif node not in graph:
                step = plan.steps[number]
                found = self.outcomes(step.action, state)
                if not found:
                    return None
                graph[node] = {arrive(step.then, after): cost for after, cost in found.items()}
                frontier += graph[node]
        return graph

    def accepts(self, plan):
        """Whether the plan keeps its guarantee, both by its branches and as a policy."""
        return all(self._ends(plan, self.runs(plan, as_policy)) for as_policy in (False, True))

    def _ends(self, plan, graph):
        if graph is None:
            return False
        left = {node for node in graph if graph[node]}
        while left:
            done = set()
            for node in left:
                name = self.actions[plan.steps[node[0]].action][0].name
                strict = plan.guarantee == "strong" or name in plan.unfair
                if (all if strict else any)(other not in left for other in graph[node]):
                    done.add(node)
            if not done:
                return False
            left -= done
        return True

    def worst_run(self, plan):
        """The most actions, and the highest cost, in any run of a strong plan."""
        graph, worst = self.runs(plan), {}
        while len(worst) < len(graph):
            for node, found in graph.items():
                if all(other in worst for other in found):
                    length = max((1 + worst[other][0] for other in found), default=0)
                    cost = max((c + worst[other][1] for other, c in found.items()), default=0)
                    worst[node] = length, cost
        return worst[next(iter(graph))]
