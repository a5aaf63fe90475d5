"""n rooms are refitted from a budget that three grants top up. A survey may find damp."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
# Each room may cost 5, and cash and grants come to 5n - 1.
SOLVABLE = False
DOMAIN = """(define (domain grants) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types room grant)
 (:predicates (surveyed ?r - room) (damp ?r - room) (fitted ?r - room) (claimed ?g - grant))
 (:functions (cash) (worth ?g - grant))
 (:action claim :parameters (?g - grant) :precondition (not (claimed ?g))
  :effect (and (claimed ?g) (increase (cash) (worth ?g))))
 (:action survey :parameters (?r - room) :precondition (not (surveyed ?r))
  :effect (and (surveyed ?r) (oneof (and) (damp ?r))))
 (:action dry :parameters (?r - room) :precondition (and (damp ?r) (>= (cash) 2))
  :effect (and (not (damp ?r)) (decrease (cash) 2)))
 (:action refit :parameters (?r - room) :precondition
   (and (surveyed ?r) (not (damp ?r)) (>= (cash) 3))
  :effect (and (fitted ?r) (decrease (cash) 3))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(= (cash) {2 * n - 1})", each(f"(= (worth g{{i}}) {n})", 3)]
    return task(
        DOMAIN,
        f"{each('r{i}', n)} - room {each('g{i}', 3)} - grant",
        init,
        "(forall (?r - room) (fitted ?r))",
    )
