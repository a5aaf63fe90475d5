"""n cylinders have lost their tags. Each meter knows one gas, and a coupling may not seal."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
OBSERVABILITY = "partial"
# No meter knows nitrogen, and the argon meter does not fit the one cylinder with an old valve.
# In that cylinder the two gases cannot be told apart.
SOLVABLE = False
GASES = ("oxygen", "hydrogen", "argon", "nitrogen")
DOMAIN = """(define (domain gas-cylinders) (:requirements :adl :non-deterministic :contingent)
 (:types cylinder gas meter valve)
 (:predicates (holds ?c - cylinder ?g - gas) (knows ?m - meter ?g - gas) (bench-free) (sealed)
  (has-valve ?c - cylinder ?v - valve) (fits ?m - meter ?v - valve) (on-bench ?c - cylinder)
  (tagged ?c - cylinder))
 (:action wheel-in :parameters (?c - cylinder) :precondition (and (bench-free) (not (tagged ?c)))
  :effect (and (not (bench-free)) (on-bench ?c)))
 (:action couple :parameters (?c - cylinder) :precondition (on-bench ?c)
  :effect (oneof (sealed) (not (sealed))))
 (:action leak-check :observe (sealed))
 (:action analyse :parameters (?c - cylinder ?v - valve ?m - meter ?g - gas)
  :precondition (and (on-bench ?c) (sealed) (has-valve ?c ?v) (fits ?m ?v) (knows ?m ?g))
  :observe (holds ?c ?g))
 (:action tag :parameters (?c - cylinder ?g - gas) :precondition (and (on-bench ?c) (holds ?c ?g))
  :effect (and (tagged ?c) (not (on-bench ?c)) (not (sealed)) (bench-free))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(bench-free)", "(fits m0 old) (fits m1 old)", each("(fits m{i} new)", 3)]
    init += [f"(knows m{i} {gas})" for i, gas in enumerate(GASES[:3])]
    init += [f"(has-valve c{i} {'old' if i == 2 * n // 3 else 'new'})" for i in range(n)]
    init += [f"(oneof {' '.join(f'(holds c{i} {gas})' for gas in GASES)})" for i in range(n)]
    objects = f"{each('c{i}', n)} - cylinder {' '.join(GASES)} - gas"
    objects += " m0 m1 m2 - meter old new - valve"
    return task(DOMAIN, objects, init, f"(and {each('(tagged c{i})', n)})")
