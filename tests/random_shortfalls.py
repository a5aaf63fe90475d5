"""Random tasks on the edge of having a plan: jobs share a supply, or agents share jobs."""

from fractions import Fraction
from random import Random

from numeric_tasks import NumericTask
from oracle import Action, Task

JOB, UNIT, AGENT = ("?j", "job"), ("?u", "unit"), ("?a", "agent")
NOTHING = ("and",)


class Stock:
    """A supply, of which the start has `amount`.

    A clock counts up to a limit: one that each step checks, the goal does, or a job's last step.
    """

    def __init__(self, rng, kind, amount):
        self.rng = rng
        self.kind = kind.split()[0]
        self.step = rng.choice([1, 1, 2, Fraction(1, 2)])
        self.units = [f"u{n}" for n in range(4 if self.kind == "pool" else 2)]
        self.fluent = ("z", "?u") if self.kind == "tanks" else ("x",)
        self.limit = self.figure(amount)
        self.style = kind.partition(" ")[2] or "guard"
        in_time = [("<=", ("x",), self.limit)]
        self.goal, self.due = in_time * (self.style == "goal"), in_time * (self.style == "due")
        self.initial = {("left", each) for each in self.units[:amount] if self.kind == "pool"}
        start = 0 if self.kind == "clock" else amount
        values = {("x",): start, ("z", "u0"): rng.choice([1, 4]), ("z", "u1"): amount, ("y",): 2}
        self.initial |= {("=", name, Fraction(n * self.step)) for name, n in values.items()}

    def figure(self, steps):
        return str(float(steps * self.step))

    def draw(self):
        """Its need and its effect."""
        dose = self.figure(self.rng.choice([1, 1, 1, 2]))
        if self.kind == "pool":
            return ("left", "?u"), ("not", ("left", "?u"))
        if self.kind != "clock":
            return (">=", self.fluent, dose), ("decrease", self.fluent, dose)
        fits = self.rng.choice([("<=", ("+", ("x",), dose), self.limit), ("<", ("x",), self.limit)])
        return fits if self.style == "guard" else NOTHING, ("increase", ("x",), dose)

    def refill(self):
        dose = self.figure(self.rng.choice([1, 1, 2]))
        if self.kind == "pool":
            return self.rng.choice([NOTHING, ("not", ("left", "?u"))]), ("left", "?u")
        if self.kind == "clock":
            return (">=", ("x",), dose), ("decrease", ("x",), dose)
        room = ("<=", self.fluent, self.figure(self.rng.randint(0, 3)))
        return room, (self.rng.choice(["increase", "increase", "assign"]), self.fluent, dose)


def random_stock_task(seed, kinds, feeds, amount):
    """For one seed, the tasks differ only in the amount at the start."""
    rng = Random(seed)
    stock, jobs = Stock(rng, rng.choice(kinds), amount), ["j0", "j1"]
    feeds = rng.sample(feeds, min(len(feeds), rng.choice([1, 1, 2])))
    at_work = [("out",)] * ("gate" in feeds and rng.random() < 0.9)
    goals = [("done", each) for each in jobs]
    is_lent = "loan" in feeds and rng.random() < 0.6
    if is_lent:
        goals += [("imply", ("hurt", each), ("begun", each)) for each in jobs]
    actions = _jobs(rng, stock, at_work, is_lent) + [
        x for feed in feeds for x in _feed(rng, stock, feed)
    ]
    types = {"object": jobs + stock.units, "job": jobs, "unit": stock.units}
    predicates = dict.fromkeys(["begun", "hurt", "done", "left", "sealed", "fits"], 1)
    predicates |= {"out": 0, "been-out": 0}
    initial = stock.initial | {("sealed", x) for x in stock.units[: rng.randint(1, 2)]}
    initial |= {("fits", x) for x in stock.units[1:]}
    goal = ("and", *goals, *stock.goal)
    functions = {"x": 0, "y": 0, "z": 1}
    return NumericTask(types, predicates, actions, frozenset(initial), goal, functions=functions)


def _jobs(rng, stock, at_work, is_lent):
    begun, hurt, done = ((name, "?j") for name in ("begun", "hurt", "done"))
    mishap = ("and", hurt, *[("not", begun)] * rng.randint(0, 1))
    stages = [
        ("begin", ("not", begun), begun),
        (
            "try",
            ("and", begun, ("not", hurt)),
            ("oneof", done, mishap, *[NOTHING] * rng.randint(0, 1)),
        ),
        ("mend", ("and", begun, hurt), done),
    ]
    actions = []
    for name, before, effect in stages:
        draws = name == "begin" if is_lent else rng.random() < 0.7
        need, use = stock.draw() if draws else (NOTHING, NOTHING)
        if rng.random() < 0.1:
            use = rng.choice([("oneof", use, NOTHING), ("when", ("not", hurt), use)])
        picky = [("fits", "?u")] * (rng.random() < 0.5)
        needs = ("and", before, ("not", done), need, *picky, *at_work)
        if name != "begin" and rng.random() < 0.9:
            needs += tuple(stock.due)
        actions.append(Action(name, (JOB, UNIT), needs, ("and", effect, use)))
    return actions


def _feed(rng, stock, feed):
    need, gain = stock.refill()
    if rng.random() < 0.2:
        gain = ("oneof", gain, NOTHING)
    if feed == "gate":
        once = [("not", ("been-out",))] * (rng.random() < 0.7)
        return [
            Action("fill", (UNIT,), ("and", need, ("not", ("out",))), gain),
            Action("go", (), ("and", ("not", ("out",)), *once), ("and", ("out",), ("been-out",))),
            Action("return", (), ("out",), ("not", ("out",))),
        ]
    dose = stock.figure(rng.choice([1, 2]))
    sources = {
        "box": ((UNIT,), ("sealed", "?u"), ("not", ("sealed", "?u"))),
        "store": ((UNIT,), (">=", ("y",), dose), ("decrease", ("y",), dose)),
        "loan": ((JOB, UNIT), ("begun", "?j"), ("not", ("begun", "?j"))),
    }
    parameters, has, loss = sources[feed]
    if rng.random() < 0.15:
        loss = ("oneof", loss, NOTHING)
    return [Action(feed, parameters, ("and", need, has), ("and", gain, loss))]


def random_crew_task(seed):
    """Agents take up jobs one at a time. Some of what they do touches a lock, or each other."""
    rng = Random(seed)
    agents, jobs = ["a0", "a1"], ["j0", "j1"]
    idle, busy, done = ("idle", "?a"), ("busy", "?a", "?j"), ("done", "?j")
    own = [("fit", "?a"), ("armed", "?a")]
    shared = rng.choice([[], [], [("lock",)], [done], [("fit", "a0")], [("marked", "?j")]])

    def literal():
        atom = rng.choice(own + own + shared)
        return atom if rng.random() < 0.5 else ("not", atom)

    def change():
        return ("when", literal(), literal()) if rng.random() < 0.15 else literal()

    def action(name, needs, effect):
        needs = ("and", *needs, *(literal() for _ in range(rng.choice([0, 0, 1]))))
        effect = ("and", effect, *(change() for _ in range(rng.randint(0, 1))))
        if rng.random() < 0.45:
            effect = ("oneof", effect, change())
        return Action(name, (AGENT, JOB), needs, effect)

    actions = [
        action("take", [idle], ("and", busy, ("not", idle))),
        action("work", [busy, own[0]], done),
        action("drop", [busy], ("and", idle, ("not", busy))),
        action("tend", [rng.choice([idle, busy])], change()),
    ]
    if rng.random() < 0.3:
        luck = ("oneof", ("and", ("fit", "a0"), ("lock",)), ("and", ("fit", "a1"), ("lock",)))
        actions.append(Action("raffle", (), ("not", ("lock",)), luck))
    types = {"object": agents + jobs, "agent": agents, "job": jobs}
    predicates = dict.fromkeys(["idle", "done", "fit", "armed", "marked"], 1) | {
        "busy": 2,
        "lock": 0,
    }
    initial = {("idle", each) for each in agents}
    initial |= {(name, x) for name in ("fit", "armed") for x in agents if rng.random() < 0.5}
    home = [("idle", each) for each in agents] * rng.randint(0, 1)
    goal = ("and", *(("done", each) for each in jobs[: rng.choice([1, 2, 2])]), *home)
    return Task(types, predicates, actions, frozenset(initial), goal)
