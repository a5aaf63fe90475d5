"""Small random tasks with a hidden state, and brute force over their explicit beliefs.

A formula is an atom or ("and" | "or" | "not", ...). An effect is ("set", atom, value),
("and" | "oneof", ...) or ("when", formula, effect). A state is the set of its true atoms.
"""

import random
from functools import cache
from itertools import product
from math import inf

MOST_BELIEFS = 120
"""The listing of beliefs stops here, and a task that gets so far must be skipped."""


class HiddenTask:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.results, self.beliefs = cache(self.results), cache(self.beliefs)
        self.atoms = [f"p{n}" for n in range(rng.randint(3, 7))]
        self.readable = list(self.atoms)
        self.rule = self.formula(2) if rng.random() < 0.25 else None
        self.readable += ["d"] if self.rule else []
        self.chance = rng.choice([0, 0.2, 0.4])
        self.uncertain = rng.sample(self.atoms, rng.randint(0, 3))
        self.facts = [a for a in self.atoms if a not in self.uncertain and rng.random() < 0.3]
        self.one_of = self.uncertain if len(self.uncertain) > 1 and rng.random() < 0.4 else []
        self.clause = ("and",)
        if len(self.uncertain) > 1 and rng.random() < 0.3:
            self.clause = ("or", *(self.literal(self.uncertain) for _ in range(2)))
        sensing = rng.choice([0, 0.4, 0.7])
        self.actions = {}
        for number in range(rng.randint(3, 8)):
            seen = rng.sample(self.readable, rng.choice([1, 1, 2])) * (rng.random() < sensing)
            effect = ("and",) if seen and rng.random() < 0.5 else self.effect(3)
            needs = self.formula(1) if rng.random() < 0.5 else ("and",)
            self.actions[f"a{number}"] = (needs, effect, seen)
        self.goal = (
            "and",
            *(self.formula(rng.choice([0, 0, 1])) for _ in range(rng.randint(1, 3))),
        )

    def literal(self, atoms):
        atom = self.rng.choice(atoms)
        return atom if self.rng.random() < 0.65 else ("not", atom)

    def formula(self, depth):
        if depth == 0 or self.rng.random() < 0.5:
            return self.literal(self.readable)
        return (self.rng.choice(["and", "or"]), self.formula(depth - 1), self.formula(depth - 1))

    def effect(self, depth):
        rng = self.rng
        if depth == 0 or (depth < 3 and rng.random() < 0.5):
            return ("set", rng.choice(self.atoms), rng.random() < 0.65)
        if rng.random() < self.chance:
            others = [self.effect(depth - 1) for _ in range(rng.choice([0, 0, 1, 2]))]
            return ("oneof", self.effect(depth - 1), *(others or [("and",)]))
        if rng.random() < 0.5:
            return ("when", self.formula(1), self.effect(depth - 1))
        return ("and", self.effect(depth - 1), self.effect(depth - 1))

    def pddl(self):
        actions = "".join(
            f"\n(:action {name} :precondition {text(needs)} :effect {text(effect)}"
            + (f" :observe {text(('and', *seen))})" if seen else ")")
            for name, (needs, effect, seen) in self.actions.items()
        )
        rule = f"(:derived (d) {text(self.rule)})" if self.rule else ""
        predicates = " ".join(map(text, self.readable))
        start = [text(atom) for atom in self.facts] + [f"(unknown ({a}))" for a in self.uncertain]
        start += [text(("oneof", *self.one_of))] if self.one_of else []
        start += [text(self.clause)] if len(self.clause) > 1 else []
        return (
            f"(define (domain d) (:predicates {predicates}) {rule} {actions})",
            f"(define (problem p) (:domain d) (:init {' '.join(start)}) (:goal {text(self.goal)}))",
        )

    def holds(self, formula, state):
        if isinstance(formula, str):
            return self.holds(self.rule, state) if formula == "d" else formula in state
        values = [self.holds(part, state) for part in formula[1:]]
        return {"and": all(values), "or": any(values), "not": not any(values)}[formula[0]]

    def starts(self):
        found = []
        for values in product([False, True], repeat=len(self.uncertain)):
            chosen = {atom for atom, value in zip(self.uncertain, values, strict=True) if value}
            state = frozenset(chosen | set(self.facts))
            if self.holds(self.clause, state) and (not self.one_of or len(chosen) == 1):
                found.append(state)
        return frozenset(found)

    def firings(self, effect, state):
        if effect[0] == "set":
            return [[effect[1:]]]
        if effect[0] == "when":
            return self.firings(effect[2], state) if self.holds(effect[1], state) else [[]]
        parts = [self.firings(part, state) for part in effect[1:]]
        if effect[0] == "oneof":
            return [firing for part in parts for firing in part]
        return [[change for part in chosen for change in part] for chosen in product(*parts)]

    def results(self, action, state):
        return {
            state - {a for a, value in firing if not value} | {a for a, value in firing if value}
            for firing in self.firings(self.actions[action][1], state)
        }

    def beliefs(self):
        """For each reachable belief but the goals: for each action, the beliefs that may follow."""
        graph, waiting = {}, [self.starts()]
        while waiting and len(graph) < MOST_BELIEFS:
            belief = waiting.pop()
            if belief in graph or all(self.holds(self.goal, state) for state in belief):
                continue
            graph[belief] = {}
            for action, (needs, _, seen) in self.actions.items():
                if all(self.holds(needs, state) for state in belief):
                    split = {}
                    for after in {s for state in belief for s in self.results(action, state)}:
                        split.setdefault(tuple(self.holds(a, after) for a in seen), set()).add(
                            after
                        )
                    graph[belief][action] = [frozenset(part) for part in split.values()]
                    waiting += graph[belief][action]
        return graph

    def least_worst_case(self):
        graph = self.beliefs()
        steps, last = dict.fromkeys(graph, inf), None
        while steps != last:
            last = dict(steps)
            for belief, options in graph.items():
                worst = [1 + max(last.get(b, 0) for b in after) for after in options.values()]
                steps[belief] = min(worst, default=inf)
        return steps.get(self.starts(), 0)

    def has_cyclic_plan(self):
        graph = self.beliefs()
        lost = set()
        while True:
            hopeful, size = set(), -1
            while len(hopeful) != size:
                size = len(hopeful)
                for belief, options in graph.items():
                    for action, after in options.items():
                        for state in belief if lost.isdisjoint(after) else []:
                            pairs = product(after, self.results(action, state))
                            if any(
                                s in b and (b not in graph or (b, s) in hopeful) for b, s in pairs
                            ):
                                hopeful.add((belief, state))
            worse = {b for b in graph if any((b, state) not in hopeful for state in b)}
            if worse <= lost:
                return self.starts() not in lost
            lost |= worse

    def judge(self, plan):
        """The most actions in a run: infinite for a fair loop, and None for a plan that fails."""
        graph = {}
        first = [(plan.entry[0].goto, state) for state in self.starts()]
        waiting = list(first)
        while waiting:
            number, state = node = waiting.pop()
            if node in graph:
                continue
            graph[node] = []
            action = None if number is None else plan.steps[number].action.strip("()")
            if not self.holds(self.actions[action][0] if action else self.goal, state):
                return None
            for after in self.results(action, state) if action else []:
                taken = [b.goto for b in plan.steps[number].then if self.passes(b.test, after)]
                if not taken:
                    return None
                graph[node].append((taken[0], after))
            waiting += graph[node]
        depths = _depths(graph, lambda node: True)
        if len(depths) == len(graph):
            return max(depths[node] for node in first)
        fair = _depths(graph, lambda node: plan.steps[node[0]].action.strip("()") in plan.unfair)
        return inf if len(fair) == len(graph) and plan.guarantee != "strong" else None

    def passes(self, test, state):
        return all(self.holds(x.split("(")[-1].strip(")"), state) != ("not" in x) for x in test)


def _depths(graph, is_hostile):
    depths, size = {node: 0 for node, after in graph.items() if not after}, -1
    while size != len(depths):
        size = len(depths)
        for node, after in graph.items():
            known = [depths[other] for other in after if other in depths]
            if node not in depths and known and (len(known) == len(after) or not is_hostile(node)):
                depths[node] = 1 + max(known)
    return depths


def text(term):
    if isinstance(term, str):
        return f"({term})"
    if term[0] == "set":
        return f"({term[1]})" if term[2] else f"(not ({term[1]}))"
    return f"({' '.join([term[0], *map(text, term[1:])])})"
