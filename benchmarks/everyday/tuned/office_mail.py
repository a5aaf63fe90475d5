"""A robot takes mail to n offices on a corridor, while their occupants come and go."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 30
SMALLEST = 2
# Everyone is in at some time, and the robot can wait at the door.
SOLVABLE = True
PEOPLE = """(forall (?o - office) (and (when (present ?o) (oneof (and) (not (present ?o))))
   (when (not (present ?o)) (oneof (and) (present ?o)))))"""
DOMAIN = f"""(define (domain office-mail) (:requirements :adl :non-deterministic)
 (:types office)
 (:predicates (at ?o - office) (beside ?a ?b - office) (present ?o - office) (served ?o - office))
 (:action roll :parameters (?a ?b - office) :precondition (and (at ?a) (beside ?a ?b))
  :effect (and (not (at ?a)) (at ?b) {PEOPLE}))
 (:action wait :effect {PEOPLE})
 (:action hand-over :parameters (?a - office) :precondition (and (at ?a) (present ?a))
  :effect (served ?a)))"""


def make(n: int) -> tuple[str, str]:
    init = ["(at o0)", each("(beside o{i} o{j}) (beside o{j} o{i})", n - 1)]
    init += [each("(present o{i})", range(1, n, 3))]
    goal = "(and (at o0) (forall (?o - office) (served ?o)))"
    return task(DOMAIN, f"{each('o{i}', n)} - office", init, goal)
