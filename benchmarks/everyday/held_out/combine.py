"""A combine cuts n strips of two to four tonnes each. Two trailers cart the grain to the store."""

from functools import cache

from ..text import each, task

GUARANTEE = "strong"
SIZE = 40
SMALLEST = 3
# Cut while the tank has room for a heavy strip, unload, and tip a trailer that cannot take more.
SOLVABLE = True
DOMAIN = """(define (domain combine) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types strip trailer)
 (:predicates (facing ?s - strip) (then ?s ?t - strip) (in-field ?t - trailer))
 (:functions (tank) (tank-size) (load ?t - trailer) (payload ?t - trailer))
 (:action cut :parameters (?s ?t - strip)
  :precondition (and (facing ?s) (then ?s ?t) (<= (+ (tank) 4) (tank-size)))
  :effect (and (not (facing ?s)) (facing ?t)
   (oneof (increase (tank) 2) (increase (tank) 3) (increase (tank) 4))))
 (:action unload :parameters (?t - trailer)
  :precondition (and (in-field ?t) (> (tank) 0) (<= (+ (load ?t) (tank)) (payload ?t)))
  :effect (and (increase (load ?t) (tank)) (assign (tank) 0)))
 (:action drive-out :parameters (?t - trailer) :precondition (not (in-field ?t))
  :effect (in-field ?t))
 (:action drive-home :parameters (?t - trailer) :precondition (in-field ?t)
  :effect (not (in-field ?t)))
 (:action tip :parameters (?t - trailer) :precondition (and (not (in-field ?t)) (> (load ?t) 0))
  :effect (assign (load ?t) 0)))"""


def make(n: int) -> tuple[str, str]:
    init = ["(facing s0) (= (tank) 0) (= (tank-size) 9)", each("(then s{i} s{j})", n)]
    init += ["(= (payload t0) 12) (= (payload t1) 18)", each("(= (load t{i}) 0)", 2)]
    parked = each("(not (in-field t{i})) (= (load t{i}) 0)", 2)
    goal = f"(and (facing s{n}) (= (tank) 0) {parked})"
    return task(DOMAIN, f"{each('s{i}', n + 1)} - strip t0 t1 - trailer", init, goal)


def good_cost(n: int) -> float:
    """Use the large trailer alone. Unload only when due, and tip only when the tank won't fit."""

    @cache
    def worst(strips: int, tank: int, load: int) -> int:
        if strips and tank <= 5:
            return 1 + max(worst(strips - 1, tank + tonnes, load) for tonnes in (2, 3, 4))
        if not tank:
            return 2
        if load + tank > 18:
            return 3 + worst(strips, tank, 0)
        return 1 + worst(strips, 0, load + tank)

    return 1 + worst(n, 0, 0)
