"""Random tasks with numbers, and brute force over them. A state holds `("=", fluent, value)`s."""

import operator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from math import inf
from random import Random

from oracle import Action, Oracle, Task, text

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
UPDATES = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/", "assign": None}


class TooLarge(Exception):
    pass


@dataclass
class NumericTask(Task):
    functions: dict = field(default_factory=dict)  # arities

    @property
    def domain(self):
        heads = [(f, *(f"?v{i}" for i in range(n))) for f, n in self.functions.items()]
        return super().domain[:-2] + f"\n(:functions {' '.join(map(text, heads))}))\n"

    @property
    def problem(self):
        facts = [(*f[:2], str(float(f[2]))) if f[0] == "=" else f for f in self.initial]
        start = " ".join(sorted(map(text, facts)))
        return f"(define (problem p) (:domain random) (:init {start}) (:goal {text(self.goal)}))"


class NumericOracle(Oracle):
    """Raises TooLarge if it meets more than `most` states."""

    most = 200

    def closure(self, state):
        if len(self.closures) > self.most:
            raise TooLarge
        return super().closure(state)

    def value(self, tree, atoms, binding):
        if isinstance(tree, str):
            return Fraction(tree)
        if tree[0] in OPERATORS:
            left, right = (self.value(part, atoms, binding) for part in tree[1:])
            if left is None or right is None or (tree[0] == "/" and right == 0):
                return None
            if max(abs(left), left.denominator) > 10**30:
                raise TooLarge
            return OPERATORS[tree[0]](left, right)
        fluent = tuple(binding.get(term, term) for term in tree)
        return next((atom[2] for atom in atoms if atom[:2] == ("=", fluent)), None)

    def holds(self, formula, atoms, binding):
        if formula[0] not in RELATIONS:
            return super().holds(formula, atoms, binding)
        left, right = (self.value(side, atoms, binding) for side in formula[1:])
        return left is not None and right is not None and RELATIONS[formula[0]](left, right)

    def plain_atoms(self, formula, binding):
        return set()

    def ways(self, effect, atoms, binding):
        """For each outcome, the plain effects and updates in it, each with its binding."""
        head, *rest = effect
        if head == "oneof":
            return [way for part in rest for way in self.ways(part, atoms, binding)]
        if (parts := self.parts(effect, atoms, binding)) is None:
            return [[(effect, binding)]]
        ways = [[]]
        for part, inner in parts:
            ways = [way + more for way in ways for more in self.ways(part, atoms, inner)]
        return ways

    def outcomes(self, name, state):
        action, binding = self.actions[name]
        atoms = self.closure(state)
        if not self.holds(action.precondition, atoms, binding):
            return {}
        found = [self.after(way, state) for way in self.ways(action.effect, atoms, binding)]
        return {} if None in found else dict.fromkeys(found, 1)

    def after(self, way, state):
        """None if a new value is undefined, or two updates clash."""
        adds, deletes, updates = set(), set(), {}
        for effect, binding in way:
            if effect[0] in UPDATES:
                fluent = tuple(binding.get(term, term) for term in effect[1])
                amount = self.value(effect[2], state, binding)
                updates.setdefault(fluent, []).append((effect[0], amount))
            else:
                added, deleted, _ = self.firings(effect, state, binding)[0]
                adds.update(added)
                deletes.update(deleted)
        for fluent, changes in updates.items():
            kinds = {kind for kind, _ in changes}
            value = self.value(fluent, state, {})
            deletes.add(("=", fluent, value))
            agree = kinds == {"assign"} and len(set(changes)) == 1
            if len(changes) > 1 and not kinds <= {"increase", "decrease"} and not agree:
                return None
            for kind, amount in changes:
                if amount is None or (kind == "scale-down" and amount == 0):
                    return None
                value = OPERATORS[UPDATES[kind]](value, amount) if UPDATES[kind] else amount
            adds.add(("=", fluent, value))
        return state - deletes | adds


class Generator:
    def __init__(self, seed):
        self.random = Random(seed)
        self.unit = self.random.choice([1, 1, 1, Fraction(1, 2), Fraction(1, 10)])
        self.wildness = self.random.choice([0, 0, 0.1, 0.3])

    def amount(self, least=0, most=5):
        return str(float(self.unit * self.random.randint(least, most)))

    def fluent(self):
        return self.random.choice([("x",), ("x",), ("y",), ("z", "?o")])

    def expression(self):
        pick = self.random
        if pick.random() < self.wildness:
            other = pick.choice([self.fluent(), self.amount(1)])
            return pick.choice([self.fluent(), (pick.choice("+-*/"), self.fluent(), other)])
        return pick.choice([self.amount(), self.amount(1, 2), self.amount(1, 2), ("size", "?o")])

    def condition(self, depth=2):
        pick, roll = self.random, self.random.random()
        if depth and roll < 0.3:
            return (pick.choice(["and", "or"]), *(self.condition(depth - 1) for _ in range(2)))
        if depth and roll < 0.4:
            return ("not", self.condition(depth - 1))
        if roll < 0.6:
            return pick.choice([("p",), ("q",), ("not", ("p",))])
        sides = [self.fluent(), pick.choice([self.amount(), self.expression()])]
        return (pick.choice(list(RELATIONS)), *pick.sample(sides, 2))

    def effect(self, guards, depth=2):
        pick, roll = self.random, self.random.random()
        if depth and roll < 0.55:
            return (pick.choice(["and", "oneof"]), *(self.effect(guards, depth - 1) for _ in "ab"))
        if depth and roll < 0.7:
            inner = ("when", self.condition(1), self.effect(guards, depth - 1))
            return ("forall", ("?o", "object"), inner) if roll < 0.6 else inner
        if pick.random() < 0.35:
            return pick.choice([("p",), ("q",), ("not", ("p",)), ("not", ("q",))])
        kinds = ["increase", "decrease"] * 3 + ["assign"] + list(UPDATES) * (self.wildness > 0)
        kind, fluent = pick.choice(kinds), self.fluent()
        if kind != "assign" and pick.random() < 0.9:
            limit = (">", fluent, "0") if kind == "decrease" else ("<", fluent, self.amount(3, 6))
            guards.append(limit)
        return (kind, fluent, self.amount() if kind == "assign" else self.expression())

    def task(self):
        pick, actions = self.random, []
        for number in range(pick.randint(2, 5)):
            guards = [self.condition()] * pick.randint(0, 1)
            effect = self.effect(guards)
            actions.append(Action(f"a{number}", (("?o", "object"),), ("and", *guards), effect))
        fluents = [("x",), ("y",), ("z", "a"), ("z", "b"), ("size", "a"), ("size", "b")]
        defined = fluents[: pick.choice([5, 6, 6])]
        start = frozenset(("=", fluent, Fraction(self.amount(0, 3))) for fluent in defined)
        functions = {"x": 0, "y": 0, "z": 1, "size": 1}
        types, predicates = {"object": ["a", "b"]}, {"p": 0, "q": 0}
        return NumericTask(types, predicates, actions, start, self.goal(), functions=functions)

    def goal(self):
        return ("exists", ("?o", "object"), ("and", self.condition(1), self.condition(0)))


@cache
def small_task(seed):
    """The oracle of a task whose goal some run reaches, but not at once. None if it is large."""
    generator = Generator(seed)
    task = generator.task()
    explorer = NumericOracle(replace(task, goal=("or",)))
    explorer.most = 40
    with suppress(TooLarge):
        assert explorer.graph
    states = list(explorer.closures)
    for _ in range(8):
        oracle = NumericOracle(replace(task, goal=generator.goal()))
        with suppress(TooLarge):
            if not oracle.is_goal(task.initial) and any(map(oracle.is_goal, states)):
                assert oracle.graph
                oracle.most = inf
                return oracle
    return None
