"""An arm seats n dowels by feel. Each lands on a line of five spots, and a slide may stick."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 1
OBSERVABILITY = "partial"
# Slide left until the fence is felt, then right, probing after each slide.
SOLVABLE = True
DOMAIN = """(define (domain peg-search) (:requirements :adl :non-deterministic :contingent)
 (:types hole spot) (:constants x0 x1 x2 x3 x4 - spot)
 (:predicates (tip ?x - spot) (right-of ?a ?b - spot) (centre ?h - hole ?x - spot)
  (working ?h - hole) (holding) (busy) (dips) (seated ?h - hole))
 (:action grab :precondition (not (holding)) :effect (holding))
 (:action approach :parameters (?h - hole) :precondition (and (holding) (not (busy)))
  :effect (and (busy) (working ?h) (oneof (tip x1) (tip x2) (tip x3))))
 (:action slide-left :precondition (busy)
  :effect (oneof (and) (forall (?a ?b - spot)
   (when (and (tip ?a) (right-of ?a ?b)) (and (not (tip ?a)) (tip ?b)))))
  :observe (tip x0))
 (:action slide-right :precondition (busy)
  :effect (oneof (and) (forall (?a ?b - spot)
   (when (and (tip ?a) (right-of ?b ?a)) (and (not (tip ?a)) (tip ?b))))))
 (:action probe :parameters (?h - hole) :precondition (working ?h)
  :effect (and (not (dips)) (when (exists (?x - spot) (and (tip ?x) (centre ?h ?x))) (dips)))
  :observe (dips))
 (:action press :parameters (?h - hole)
  :precondition (and (working ?h) (exists (?x - spot) (and (tip ?x) (centre ?h ?x))))
  :effect (and (seated ?h) (not (working ?h)) (not (busy)) (not (holding)) (not (dips))
   (forall (?x - spot) (not (tip ?x))))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(right-of x{j} x{i})", 4)]
    init += [each("(oneof (centre h{i} x1) (centre h{i} x2) (centre h{i} x3))", n)]
    return task(DOMAIN, f"{each('h{i}', n)} - hole", init, "(forall (?h - hole) (seated ?h))")
