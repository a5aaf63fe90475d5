"""Seeded random tasks, small enough for the oracle. The same seed gives the same task."""

from dataclasses import replace
from itertools import pairwise, product
from random import Random

from oracle import Action, Oracle, Task


def random_task(seed):
    """A task of one of three shapes. Its PDDL is in `.domain` and `.problem`."""
    rng = Random(seed)
    if seed % 3 == 2:
        return _journey(rng)
    return _Tangle(rng, is_lifted=seed % 3 == 1).task()


def random_unfair(seed, task):
    """The names of some of the task's actions."""
    rng = Random(f"unfair {seed}")
    return tuple(action.name for action in task.actions if rng.random() < 0.4)


class _Tangle:
    """A few atoms, and every construct of the language nested at random."""

    def __init__(self, rng, is_lifted):
        self.rng = rng
        self.types = {"object": ["a", "b"], "thing": ["a", "b"]}
        self.basic = {
            f"p{n}": 0 for n in range(rng.randint(1, 2) if is_lifted else rng.randint(3, 6))
        }
        self.readable = dict(self.basic)
        if is_lifted:
            self.types["object"] = ["a", "b", "c"][: rng.randint(2, 3)]
            self.basic |= {"u": 1} if len(self.types["object"]) == 3 else {"u": 1, "v": 1}
            self.readable = self.basic | {"edge": 2}
        # Each effect on "p0" also sets "twin", alike or oppositely.
        self.twin_is_alike = rng.choice([None, None, True, False, False])
        if self.twin_is_alike is not None:
            self.readable["twin"] = 0
        self.is_lifted = is_lifted
        self.has_metric = rng.random() < 0.3

    def task(self):
        rng = self.rng
        atoms = [
            (name, *terms)
            for name, arity in self.readable.items()
            for terms in product(self.types["object"], repeat=arity)
        ]
        initial = {atom for atom in atoms if rng.random() < 0.4}
        if self.twin_is_alike is not None and rng.random() < 0.9:
            initial.discard(("twin",))
            if (("p0",) in initial) == self.twin_is_alike:
                initial.add(("twin",))
        strata = [self.stratum(n) for n in range(rng.choice([0, 0, 1, 2]))]
        actions = [self.action(f"act{n}") for n in range(rng.randint(4, 7))]
        start = frozenset(initial)
        task = Task(self.types, self.readable, actions, start, ("or",), strata, self.has_metric)
        task.goal = self.goal(Oracle(task))
        return task

    def goal(self, oracle):
        """Mostly something that holds far from the start, so that plans have several steps."""
        states = [oracle.task.initial]
        for state in states:
            found = (after for name in oracle.actions for after in oracle.outcomes(name, state))
            states += [after for after in dict.fromkeys(found) if after not in states]
            if len(states) > 30:
                break
        far = oracle.closure(self.rng.choice(states[len(states) * 2 // 3 :]))
        start = oracle.closure(states[0])
        candidates = [self.formula(self.rng.choice([0, 0, 0, 2]), []) for _ in range(30)]
        there = [f for f in candidates if oracle.holds(f, far, {})]
        new = [f for f in there if not oracle.holds(f, start, {})]
        return ("and", *new[: self.rng.randint(1, 4)], *(there if new else candidates)[:1])

    def stratum(self, number):
        rng = self.rng
        heads = {f"d{number}{n}": rng.randint(0, self.is_lifted) for n in range(rng.randint(1, 2))}
        rules = []
        for name in [*heads, *rng.choices(list(heads), k=2)]:
            scope = ["?h"] * heads[name]
            body = self.formula(1, scope)
            if len(rules) >= len(heads):
                inner = scope + ["?r"] * self.is_lifted
                body = ("and", self.atom(heads, inner), self.formula(1, inner))
                if self.is_lifted:
                    body = (rng.choice(["exists", "exists", "forall"]), self.typed("?r"), body)
            rules.append((name, tuple(map(self.typed, scope)), body))
        self.readable = self.readable | heads
        return rules

    def action(self, name):
        scope = ["?x", "?y"][: self.rng.choice([0, 1, 1, 2]) * self.is_lifted]
        depths = self.rng.choices([0, 0, 2], k=self.rng.choice([0, 1, 1, 2]))
        precondition = ("and", *(self.formula(depth, scope) for depth in depths))
        effect = [self.effect(self.rng.choice([0, 1, 2, 3]), scope) for _ in range(2)]
        effect += [("cost", self.rng.randint(0, 5))] * self.has_metric
        return Action(name, tuple(map(self.typed, scope)), precondition, ("and", *effect))

    def typed(self, variable):
        return variable, self.rng.choice(["object", "object", "thing"])

    def term(self, scope):
        return self.rng.choice(
            scope if scope and self.rng.random() < 0.85 else self.types["object"]
        )

    def atom(self, predicates, scope):
        name = self.rng.choice(list(predicates))
        return (name, *(self.term(scope) for _ in range(predicates[name])))

    def formula(self, depth, scope):
        rng = self.rng
        kinds = ["atom", "and", "or", "or", "not", "imply"] + [
            "forall",
            "exists",
            "=",
        ] * self.is_lifted
        kind = rng.choice(kinds) if depth else "atom"
        if kind == "atom":
            atom = self.atom(self.readable, scope)
            return atom if rng.random() < 0.6 else ("not", atom)
        if kind == "=":
            return ("=", self.term(scope), self.term(scope))
        if kind in ("forall", "exists"):
            variable = rng.choice(["?q", "?x"])
            return (kind, self.typed(variable), self.formula(depth - 1, [*scope, variable]))
        return (kind, *(self.formula(depth - 1, scope) for _ in range(1 if kind == "not" else 2)))

    def effect(self, depth, scope):
        rng = self.rng
        kinds = ["set", "and", "oneof", "oneof", "when", "when"] + ["forall"] * self.is_lifted
        kind = rng.choice(kinds) if depth else "set"
        if kind == "when":
            return (
                "when",
                self.formula(rng.choice([0, 0, 2]), scope),
                self.effect(depth - 1, scope),
            )
        if kind == "forall":
            return ("forall", self.typed("?e"), self.effect(depth - 1, [*scope, "?e"]))
        if kind != "set":
            parts = [self.effect(depth - 1, scope) for _ in range(rng.choice([1, 2, 2, 3]))]
            return (kind, *parts, *[("and",)] * (rng.random() < 0.3))
        atom, value = self.atom(self.basic, scope), rng.random() < 0.6
        parts = [_literal(atom, value)]
        if atom == ("p0",) and self.twin_is_alike is not None:
            parts.append(_literal(("twin",), value == self.twin_is_alike))
        if self.has_metric and rng.random() < 0.3:
            parts.append(("cost", rng.randint(1, 4)))
        return parts[0] if len(parts) == 1 else ("and", *parts)


def _literal(atom, value):
    return atom if value else ("not", atom)


def _journey(rng):
    """Places joined by roads with various risks, a door, spare parts and parcels to collect."""
    places = [f"l{n}" for n in range(rng.randint(4, 8))]
    leave = [("not", ("at", "?a")), ("at", "?b")]
    go, harm = ("and", *leave), ("and", ("not", ("fit",)), ("broken",))
    slam = ("and", ("not", ("open",)), ("shut",))
    roads = {
        "walk": ((), go),
        "slip": ((), ("oneof", go, ("and",))),
        "rush": ((), ("and", go, ("oneof", ("and",), harm))),
        "leap": ((), ("oneof", go, ("not", ("at", "?a")))),
        "drift": ((), ("oneof", go, ("and", leave[0], ("at", rng.choice(places))))),
        "enter": ((("open",),), ("and", go, ("oneof", ("and",), slam))),
        "wade": ((), ("and", go, ("oneof", ("and",), ("when", ("not", ("boots",)), harm)))),
    }
    here, two = (("?a", "object"),), (("?a", "object"), ("?b", "object"))
    kinds = ["walk", *rng.sample(list(roads), 4)]
    actions = [
        Action(
            kind, two, ("and", (f"by-{kind}", "?a", "?b"), ("at", "?a"), ("fit",), *needs), effect
        )
        for kind, (needs, effect) in roads.items()
        if kind in kinds
    ]

    def local(name, needs, *effects):
        effect = ("and", *effects)
        effect = ("oneof", effect, ("and",)) if rng.random() < 0.2 else effect
        actions.append(Action(name, here, ("and", ("at", "?a"), *needs), effect))

    spent = [("not", ("spare", "?a"))] * rng.randint(0, 1)
    local("mend", [("spare", "?a"), ("broken",)], ("fit",), ("not", ("broken",)), *spent)
    local("unlock", [("switch", "?a"), ("shut",)], ("open",), ("not", ("shut",)))
    local("dress", [("shop", "?a")], ("boots",))
    local("collect", [("parcel", "?a")], ("not", ("parcel", "?a")))
    pairs = [(places[n], places[n + 1]) for n in range(len(places) - 1)]
    pairs += [(b, a) for a, b in pairs if rng.random() < 0.6]
    pairs += [rng.sample(places, 2) for _ in range(rng.randint(0, 3))]
    initial = {(f"by-{rng.choice(kinds)}", a, b) for a, b in pairs}
    initial |= {("at", places[0]), ("fit",), ("shut",)}
    parcels = [("parcel", place) for place in rng.sample(places, rng.randint(0, 2))]
    initial.update(parcels, [("spare", place) for place in rng.sample(places, 3)])
    initial.update((name, rng.choice(places[:3])) for name in ("switch", "shop"))
    goal = ("and", ("at", places[-1]), *(("not", parcel) for parcel in parcels))
    predicates = dict.fromkeys(["fit", "broken", "open", "shut", "boots"], 0)
    predicates |= dict.fromkeys(["at", "spare", "switch", "shop", "parcel"], 1)
    predicates |= {f"by-{kind}": 2 for kind in kinds}
    has_metric = rng.random() < 0.3
    for action in actions if has_metric else ():
        action.effect = ("and", action.effect, ("cost", rng.randint(0, 6)))
    return Task({"object": places}, predicates, actions, frozenset(initial), goal, [], has_metric)


def random_shifting_task(seed):
    """Nature may shift a mode that most actions name, so choices are wide and lists are long."""
    rng = Random(seed)
    modes = [f"m{n}" for n in range(rng.choice([4, 5, 7, 11]))]
    places = [f"l{n}" for n in range(3)]
    shifts = [
        ("when", ("link", "?m", new), ("and", ("not", ("mode", "?m")), ("mode", new)))
        for new in modes
    ]
    shift = ("oneof", *shifts, *[("and",)] * (rng.random() < 0.7))
    gone = rng.sample(modes, rng.randint(1, len(modes) // 2))
    cuts = [("not", ("link", a, b)) for a in modes for b in modes if a in gone or b in gone]
    mode, here, there = ("?m", "setting"), ("?a", "place"), ("?b", "place")
    local = (("mode", "?m"), ("at", "?a"))
    actions = [
        Action(
            "go",
            (mode, here, there),
            ("and", *local, ("road", "?m", "?a", "?b")),
            ("and", ("not", ("at", "?a")), ("at", "?b"), shift),
        ),
        Action(
            "collect",
            (mode, here),
            ("and", *local, ("parcel", "?a"), ("fine", "?m", "?a")),
            ("and", ("not", ("parcel", "?a")), *[shift] * rng.randint(0, 1)),
        ),
        Action("cut", (mode, here), ("and", *local, ("switch", "?a")), ("and", *cuts)),
    ]
    density = rng.choice([0.3, 0.9])
    initial = {("link", a, b) for a in modes for b in modes if rng.random() < density}
    roads = [(m, a, b) for m in modes for a in places for b in places if a != b]
    initial |= {("road", *road) for road in roads if rng.random() < 0.8}
    initial |= {("fine", m, a) for m in modes for a in places if rng.random() < 0.93}
    parcels = [("parcel", place) for place in rng.sample(places, 2)]
    initial |= {("mode", modes[0]), ("at", places[0]), ("switch", rng.choice(places)), *parcels}
    goal = ("and", ("at", places[-1]), *(("not", parcel) for parcel in parcels))
    types = {"object": modes + places, "setting": modes, "place": places}
    predicates = dict.fromkeys(["mode", "at", "parcel", "switch"], 1)
    predicates |= {"link": 2, "fine": 2, "road": 3}
    return Task(types, predicates, actions, frozenset(initial), goal, [], False)


def random_supply_task(seed):
    """Jobs draw on a pool or a count about as large as they need, and may give some back."""
    rng = Random(seed)
    jobs = [f"j{n}" for n in range(rng.choice([2, 2, 3]))]
    units = [f"u{n}" for n in range(rng.randint(2, 6))]
    job, unit, lower = ("?j", "job"), ("?u", "unit"), ("?v", "unit")
    is_pool = rng.random() < 0.5
    if is_pool:
        units = units[:4]
        supply = {("left", each) for each in units}
        draws, needs, takes = (job, unit), [("left", "?u")], [("not", ("left", "?u"))]
    else:
        supply = {("left", units[-1]), *(("below", a, b) for a, b in pairwise(units))}
        draws, needs = (job, unit, lower), [("left", "?u"), ("below", "?v", "?u")]
        takes = [("not", ("left", "?u")), ("left", "?v")]
    stages = ["ready", "half", "done"]

    def change():
        stage = (rng.choice(stages), "?j")
        effect = rng.choice([stage, stage, stage, ("not", stage), ("and",), ("shared",)])
        test = rng.choice([(rng.choice(stages), "?j"), ("not", ("half", "?j")), ("shared",)])
        return ("when", test, effect) if rng.random() < 0.25 else effect

    actions = []
    for number, stage in enumerate(stages + rng.sample(stages, 1)):
        before = [(stages[stages.index(stage) - 1], "?j")] * (stage != "ready")
        effect = ("and", (stage, "?j"), *[change()] * rng.randint(0, 1))
        if rng.random() < 0.4:
            effect = ("oneof", effect, ("and", change(), change()))
        if rng.random() < 0.35:
            actions.append(Action(f"act{number}", (job,), ("and", *before), effect))
        elif rng.random() < 0.8:
            effect = ("and", *takes, effect)
            actions.append(Action(f"act{number}", draws, ("and", *before, *needs), effect))
        else:
            effect = ("oneof", ("and", *takes, effect), change())
            actions.append(Action(f"act{number}", draws, ("and", *before, *needs), effect))
    if is_pool and rng.random() < 0.5:
        stage = (rng.choice(stages), "?j")
        effect = ("and", ("not", stage), ("left", "?u"), *[change()] * rng.randint(0, 1))
        actions.append(Action("undo", (job, unit), stage, effect))
    goal = ("and", *(("done", each) for each in jobs))
    if rng.random() < 0.2:
        actions.append(Action("report", (), goal, ("reported",)))
        goal = ("reported",)
    types = {"object": jobs + units, "job": jobs, "unit": units}
    predicates = dict.fromkeys([*stages, "left"], 1) | {"below": 2, "shared": 0, "reported": 0}
    initial = supply | {("ready", each) for each in jobs if rng.random() < 0.3}
    return Task(types, predicates, actions, frozenset(initial), goal, [], False)


def random_task_with_two_pools(seed):
    """As `random_supply_task`, but some actions have a twin that draws on a reserve instead."""
    rng, task = Random(seed), random_supply_task(seed)

    def renamed(form):
        if isinstance(form, tuple):
            return tuple(map(renamed, form))
        return "reserve" if form == "left" else form

    twins = [
        Action(f"{x.name}-twin", x.parameters, renamed(x.precondition), renamed(x.effect))
        for x in task.actions
        if renamed(x.effect) != x.effect and rng.random() < 0.8
    ]
    stock = sorted(atom for atom in task.initial if atom[0] == "left")
    initial = task.initial - {*stock[rng.randint(1, 2) :]} | {("reserve", rng.choice(["u0", "u1"]))}
    predicates = task.predicates | {"reserve": 1}
    return replace(task, actions=task.actions + twins, initial=initial, predicates=predicates)


def random_restless_task(seed):
    """A walk past four things that nature changes at each step, and that may have to be set."""
    rng = Random(seed)
    things = [f"t{n}" for n in range(4)]
    statuses = ["red", "amber", "green"][: rng.choice([1, 1, 2, 3])]
    here, there, each = ("?a", "object"), ("?b", "object"), ("?x", "object")

    def test(term):
        atom = (rng.choice(statuses), term)
        return atom if rng.random() < 0.6 else ("not", atom)

    def change(term):
        old, new = rng.choice(statuses), rng.choice(statuses)
        if old == new and len(statuses) < 3:
            return _literal((old, term), rng.random() < 0.5)
        return ("when", (old, term), ("and", ("not", (old, term)), (new, term)))

    def drift():
        branches = [change("?x") for _ in range(rng.randint(1, 3))]
        choice = ("oneof", *branches, *[("and",)] * (rng.random() < 0.7))
        neighbour = ("exists", ("?y", "object"), ("and", ("next", "?y", "?x"), test("?y")))
        guard = rng.choice([*[None] * 5, test("?x"), neighbour, ("not", ("at", "?x"))])
        return ("forall", each, ("when", guard, choice) if guard else choice)

    world = drift()
    hit = ("exists", each, ("and", ("at", "?x"), test("?x")))
    moves = ("and", ("not", ("at", "?a")), ("at", "?b"))
    if rng.random() < 0.3:
        moves = ("oneof", moves, rng.choice([("and",), change("?b")]))
    needs = rng.sample([test("?a"), test("?b"), ("not", hit), ("or", test("?a"), test("?b"))], 2)
    harm = [("when", test("?b"), ("dent",))] * (rng.random() < 0.3)
    road = ("and", ("at", "?a"), ("next", "?a", "?b"), *needs[: rng.randint(0, 2)])
    fix = rng.choice(
        [change("?a"), ("oneof", change("?a"), change("?a")), _literal((statuses[0], "?a"), True)]
    )
    take = (
        (rng.choice(statuses), "?a"),
        ("and", *[("not", (each, "?a")) for each in statuses], ("taken", "?a")),
    )
    actions = [
        Action("go", (here, there), road, ("and", moves, *harm, world)),
        Action("wait", (), ("and",), rng.choice([world, drift()])),
        Action(
            "fix",
            (here,),
            rng.choice([("and",), ("at", "?a"), test("?a")]),
            ("and", fix, *[world] * rng.randint(0, 1)),
        ),
    ]
    goals = [("at", things[-1]), ("not", ("dent",)), ("forall", each, test("?x"))]
    goal = ("and", *rng.choice([goals[:2], goals[:2], goals[2:], goals]))
    if seed % 3 == 0:
        actions.append(Action("take", (here,), *take))
        goal = ("and", rng.choice(goals), ("taken", things[0]), ("taken", things[2]))
    initial = {("at", things[0]), *(("next", a, b) for a, b in pairwise(things))}
    initial |= {(rng.choice(statuses), x) for x in things if statuses[1:] or rng.random() < 0.5}
    predicates = dict.fromkeys([*statuses, "at", "taken"], 1) | {"next": 2, "dent": 0}
    return Task({"object": things}, predicates, actions, frozenset(initial), goal, [], False)
