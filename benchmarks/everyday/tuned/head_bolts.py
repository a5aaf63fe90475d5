"""n bolts hold a cover. A nutrunner may stop short, or slacken the next bolt. A gauge tells."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 24
SMALLEST = 3
OBSERVABILITY = "partial"
# Go down the row, running and gauging each bolt until it is tight. Only later ones slacken.
SOLVABLE = True
DOMAIN = """(define (domain head-bolts) (:requirements :adl :non-deterministic :contingent)
 (:types bolt tool) (:constants nutrunner gauge - tool)
 (:predicates (tight ?b - bolt) (next ?a ?b - bolt) (over ?b - bolt) (fitted ?t - tool) (released))
 (:action move :parameters (?a ?b - bolt) :precondition (and (over ?a) (not (= ?a ?b)))
  :effect (and (not (over ?a)) (over ?b)))
 (:action swap :parameters (?t ?u - tool) :precondition (and (fitted ?t) (not (= ?t ?u)))
  :effect (and (not (fitted ?t)) (fitted ?u)))
 (:action run-down :parameters (?a - bolt)
  :precondition (and (over ?a) (fitted nutrunner) (not (released)))
  :effect (and (oneof (tight ?a) (and))
   (oneof (and) (forall (?b - bolt) (when (next ?a ?b) (not (tight ?b)))))))
 (:action measure :parameters (?b - bolt) :precondition (and (over ?b) (fitted gauge))
  :observe (tight ?b))
 (:action release :precondition (forall (?b - bolt) (tight ?b)) :effect (released)))"""


def make(n: int) -> tuple[str, str]:
    init = ["(over b0) (fitted gauge)", each("(next b{i} b{j})", n - 1)]
    init += [each("(unknown (tight b{i}))", n)]
    return task(DOMAIN, f"{each('b{i}', n)} - bolt", init, "(released)")
