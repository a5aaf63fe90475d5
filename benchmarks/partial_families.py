"""Scalable tasks with a hidden state, whose verdicts are known by construction.

    python benchmarks/partial_families.py FOLDER [SIZE ...]
    regardless bench FOLDER/index.csv

Each family takes a size, and a flaw that leaves no plan. The flaw is at one place, two thirds of
the way along, so that nothing near the start or the goal gives it away.
"""

import csv
import sys
from pathlib import Path


def task(predicates, actions, objects, init, goal):
    return (
        f"(define (domain d) (:predicates {predicates})\n{actions})",
        f"(define (problem p) (:domain d) (:objects {' '.join(objects)})\n"
        f"(:init {chr(10).join(init)})\n(:goal {goal}))",
    )


def rooms(size):
    """A one-way corridor: its objects, its facts, and the number of the flawed room."""
    names = [f"r{n}" for n in range(size + 1)]
    return names, ["(at r0)"] + [f"(next r{n} r{n + 1})" for n in range(size)], 2 * size // 3


def one_of_three(predicate, size):
    return [
        "(oneof " + " ".join(f"({predicate} r{n} {x})" for x in "abc") + ")" for n in range(size)
    ]


ABC = ["(item a)", "(item b)", "(item c)"]
PASS = """(:action pass :parameters (?r ?s) :precondition (and (at ?r) (next ?r ?s) (open ?r))
  :effect (and (not (at ?r)) (at ?s)))"""


def boxes(size, flawed):
    """Each room's key is in one of three boxes. Two can be looked in; the third is inferred."""
    names, init, bad = rooms(size)
    init += [f"(glass r{n} {x})" for n in range(size) for x in "ab"[: 2 - (flawed and n == bad)]]
    actions = f"""{PASS}
    (:action look :parameters (?r ?b) :precondition (and (at ?r) (glass ?r ?b))
      :observe (key ?r ?b))
    (:action take :parameters (?r ?b) :precondition (and (at ?r) (key ?r ?b))
      :effect (and (not (key ?r ?b)) (open ?r)))"""
    predicates = "(at ?r) (next ?r ?s) (open ?r) (key ?r ?b) (glass ?r ?b)"
    init += one_of_three("key", size)
    return task(predicates, actions, [*names, *"abc"], init, f"(at r{size})")


def wires(size, flawed):
    """Bombs in any order, each with three wires. Cutting a wrong one is the end."""
    names, _, bad = rooms(size)
    init = [f"(probe r{n} {x})" for n in range(size) for x in "ab"[: 2 - (flawed and n == bad)]]
    init += ABC + one_of_three("live", size) + [f"(bomb r{n})" for n in range(size)]
    actions = """
    (:action test :parameters (?r ?w) :precondition (probe ?r ?w) :observe (live ?r ?w))
    (:action cut :parameters (?r ?w) :precondition (and (bomb ?r) (item ?w))
      :effect (and (when (live ?r ?w) (safe ?r)) (when (not (live ?r ?w)) (blown))))"""
    goal = "(and (not (blown)) (forall (?r) (imply (bomb ?r) (safe ?r))))"
    predicates = "(bomb ?r) (item ?w) (probe ?r ?w) (live ?r ?w) (safe ?r) (blown)"
    return task(predicates, actions, [*names, *"abc"], init, goal)


def locks(size, flawed):
    """Nothing can be seen. Three codes are tried on each lock; the flawed one allows two tries."""
    names, init, bad = rooms(size)
    init += ABC + one_of_three("code", size) + [f"(tries r{n} a)" for n in range(size)]
    init += ["(then a b)", "(then b c)", "(then c r0)"]
    if flawed:
        init[init.index(f"(tries r{bad} a)")] = f"(tries r{bad} b)"
    actions = f"""{PASS}
    (:action try :parameters (?r ?x ?n ?m)
      :precondition (and (at ?r) (item ?x) (tries ?r ?n) (then ?n ?m))
      :effect (and (not (tries ?r ?n)) (tries ?r ?m) (when (code ?r ?x) (open ?r))))"""
    predicates = "(at ?r) (next ?r ?s) (open ?r) (code ?r ?x) (item ?x) (tries ?r ?n) (then ?n ?m)"
    return task(predicates, actions, [*names, *"abc"], init, f"(at r{size})")


def cards(size, flawed):
    """One of three cards may open each door when swiped, and only the door can be seen."""
    names, init, bad = rooms(size)
    init += one_of_three("good", size)
    init += [f"(has r{n} {x})" for n in range(size) for x in "abc"[: 3 - (flawed and n == bad)]]
    actions = f"""{PASS}
    (:action swipe :parameters (?r ?c) :precondition (and (at ?r) (has ?r ?c))
      :effect (when (good ?r ?c) (oneof (open ?r) (and))) :observe (open ?r))"""
    predicates = "(at ?r) (next ?r ?s) (open ?r) (good ?r ?c) (has ?r ?c)"
    return task(predicates, actions, [*names, *"abc"], init, f"(at r{size})")


def repairs(size, flawed):
    """Find each machine's fault, then mend and check until it runs. A flawed mend may wreck it."""
    names, _, bad = rooms(size)
    init = ABC + one_of_three("fault", size) + [f"(machine r{n})" for n in range(size)]
    init += [f"(brittle r{bad} c)"] * flawed
    actions = """
    (:action test :parameters (?r ?f) :precondition (and (machine ?r) (item ?f))
      :observe (fault ?r ?f))
    (:action check :parameters (?r) :precondition (machine ?r) :observe (runs ?r))
    (:action mend :parameters (?r ?f) :precondition (and (fault ?r ?f) (not (wrecked ?r)))
      :effect (oneof (runs ?r) (when (brittle ?r ?f) (wrecked ?r))))
    (:action open-up :precondition (forall (?r) (imply (machine ?r) (runs ?r))) :effect (done))"""
    predicates = (
        "(machine ?r) (item ?f) (fault ?r ?f) (runs ?r) (brittle ?r ?f) (wrecked ?r) (done)"
    )
    return task(predicates, actions, [*names, *"abc"], init, "(done)")


def forks(size, flawed):
    """Left or right at each fork. A sign tells only whether the way differs from the last."""
    names, init, bad = rooms(size)
    init += ["(left r0)"] + [f"(lit r{n})" for n in range(1, size) if not (flawed and n == bad)]
    for n in range(1, size):
        last, this, sign = f"(left r{n - 1})", f"(left r{n})", f"(sign r{n})"
        for a, b, c in ((0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 1, 1)):
            atoms = [f"(not {x})" if no else x for x, no in ((last, a), (this, b), (sign, c))]
            init.append(f"(or {' '.join(atoms)})")
    actions = (
        "(:action read :parameters (?r) :precondition (and (at ?r) (lit ?r)) :observe (sign ?r))"
    )
    for way, need in (("left", "(left ?r)"), ("right", "(not (left ?r))")):
        actions += f"""(:action go-{way} :parameters (?r ?s)
          :precondition (and (at ?r) (next ?r ?s) {need}) :effect (and (not (at ?r)) (at ?s)))"""
    predicates = "(at ?r) (next ?r ?s) (left ?r) (sign ?r) (lit ?r)"
    return task(predicates, actions, names, init, f"(at r{size})")


def tools(size, flawed):
    """Some rooms may be dark, and the lamp for each must be packed before setting out."""
    names, init, bad = rooms(size)
    needy = [n for n in range(1, size) if n % 5 == 0 or n == bad]
    init += [f"(unknown (dark r{n}))" for n in needy] + one_of_three("key", size)
    init += [f"(stocked r{n})" for n in needy if not (flawed and n == bad)]
    actions = f"""{PASS}
    (:action pack :parameters (?r) :precondition (and (at r0) (stocked ?r)) :effect (lamp ?r))
    (:action peer :parameters (?r) :precondition (at ?r) :observe (dark ?r))
    (:action light :parameters (?r) :precondition (and (at ?r) (lamp ?r)) :effect (not (dark ?r)))
    (:action look :parameters (?r ?b) :precondition (and (at ?r) (not (dark ?r)))
      :observe (key ?r ?b))
    (:action take :parameters (?r ?b) :precondition (and (at ?r) (key ?r ?b)) :effect (open ?r))"""
    predicates = "(at ?r) (next ?r ?s) (open ?r) (key ?r ?b) (dark ?r) (lamp ?r) (stocked ?r)"
    return task(predicates, actions, [*names, *"abc"], init, f"(at r{size})")


def doses(size, flawed):
    """A test shows each patient's illness on one shared strip. A wrong drug harms until undone."""
    names, _, bad = rooms(size)
    init = ABC + one_of_three("ill", size) + [f"(patient r{n})" for n in range(size)]
    init += [f"(kit r{n} {x})" for n in range(size) for x in "ab"[: 2 - (flawed and n == bad)]]
    actions = """
    (:action test :parameters (?r ?x) :precondition (kit ?r ?x)
      :effect (and (when (ill ?r ?x) (strip)) (when (not (ill ?r ?x)) (not (strip)))))
    (:action read :observe (strip))
    (:action dose :parameters (?r ?x) :precondition (and (patient ?r) (item ?x) (not (dosed ?r)))
      :effect (and (dosed ?r) (when (ill ?r ?x) (well ?r))))"""
    goal = "(forall (?r) (imply (patient ?r) (well ?r)))"
    predicates = "(patient ?r) (item ?x) (ill ?r ?x) (kit ?r ?x) (strip) (dosed ?r) (well ?r)"
    return task(predicates, actions, [*names, *"abc"], init, goal)


FAMILIES = [boxes, wires, locks, cards, repairs, forks, tools, doses]
RETRYING = [cards, repairs]


def cases(size):
    """Each family with and without its flaw: name, texts, guarantee, and if it has a plan."""
    for family in FAMILIES:
        name = f"{family.__name__}{size}"
        yield name, family(size, False), "strong-cyclic", True
        yield name + "-flawed", family(size, True), "strong-cyclic", False
        if family in RETRYING:
            yield name + "-strong", family(size, False), "strong", False


def main(folder, sizes):
    rows = [["set", "family", "domain", "problem", "guarantee", "observability", "expected"]]
    for name, texts, guarantee, has_plan in [case for size in sizes for case in cases(size)]:
        (folder / name).mkdir(parents=True, exist_ok=True)
        files = [f"{name}/domain.pddl", f"{name}/problem.pddl"]
        for file, text in zip(files, texts, strict=True):
            (folder / file).write_text(text)
        family = name.split("-")[0].rstrip("0123456789")
        rows.append(
            ["hidden", family, *files, guarantee, "partial", "plan" if has_plan else "none"]
        )
    with open(folder / "index.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [10, 30, 60])
