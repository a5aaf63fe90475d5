"""Read the meters of n flats along a street. Where nobody is at home, leave a card."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
OBSERVABILITY = "partial"
SIZE = 16
SMALLEST = 2
# A card will always do.
SOLVABLE = True
DOMAIN = """(define (domain meters) (:types flat)
 (:predicates (at ?f - flat) (next ?a ?b - flat) (home ?f - flat) (read ?f - flat)
   (carded ?f - flat))
 (:action walk :parameters (?a ?b - flat) :precondition (and (at ?a) (or (next ?a ?b)
   (next ?b ?a))) :effect (and (not (at ?a)) (at ?b)))
 (:action ring :parameters (?f - flat) :precondition (at ?f) :observe (home ?f))
 (:action read :parameters (?f - flat) :precondition (and (at ?f) (home ?f)) :effect (read ?f))
 (:action card :parameters (?f - flat) :precondition (at ?f) :effect (carded ?f)))"""
GOAL = "(forall (?f - flat) (and (or (read ?f) (carded ?f)) (preference reading (read ?f))))"


def make(n: int) -> tuple[str, str]:
    init = ["(at f0)", each("(next f{i} f{j})", n - 1), each("(unknown (home f{i}))", n)]
    return task(DOMAIN, f"{each('f{i}', n)} - flat", init, GOAL)


def good_cost(n: int) -> float:
    return 3 * n - 1
