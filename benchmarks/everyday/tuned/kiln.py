"""n pots are thrown, glazed and fired. A damp pot cracks four times in five, a dried one seldom."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 1
# A cracked pot is thrown afresh.
SOLVABLE = True
DOMAIN = """(define (domain kiln) (:requirements :adl :probabilistic-effects :action-costs)
 (:types pot)
 (:predicates (clay ?p - pot) (thrown ?p - pot) (dried ?p - pot) (glazed ?p - pot) (done ?p - pot))
 (:functions (total-cost))
 (:action throw :parameters (?p - pot) :precondition (clay ?p)
  :effect (and (not (clay ?p)) (thrown ?p) (increase (total-cost) 10)))
 (:action dry :parameters (?p - pot) :precondition (and (thrown ?p) (not (glazed ?p)))
  :effect (and (dried ?p) (increase (total-cost) 3)))
 (:action glaze :parameters (?p - pot) :precondition (thrown ?p)
  :effect (and (glazed ?p) (increase (total-cost) 4)))
 (:action fire :parameters (?p - pot) :precondition (glazed ?p)
  :effect (and (not (thrown ?p)) (not (dried ?p)) (not (glazed ?p)) (increase (total-cost) 8)
   (when (dried ?p) (probabilistic 0.95 (done ?p) 0.05 (clay ?p)))
   (when (not (dried ?p)) (probabilistic 0.2 (done ?p) 0.8 (clay ?p))))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(clay p{i})", n)]
    return task(DOMAIN, f"{each('p{i}', n)} - pot", init, "(forall (?p - pot) (done ?p))")


def good_cost(n: int) -> float:
    """Dry every pot."""
    return n * 25 / 0.95
