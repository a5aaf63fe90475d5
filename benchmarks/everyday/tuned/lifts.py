"""A robot takes doses, four at a time, to n floors. The lift may be full, and a nurse away."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
# Each trip can be made.
SOLVABLE = True
DOMAIN = """(define (domain lifts) (:types floor dose)
 (:predicates (on ?f - floor) (in-lift) (lift-here) (pharmacy ?f - floor) (for ?d - dose ?f - floor)
  (loaded ?d - dose) (given ?d - dose) (nurse-here) (waiting ?d - dose))
 (:functions (total-cost) (load))
 (:action load :parameters (?d - dose ?f - floor)
  :precondition (and (on ?f) (pharmacy ?f) (not (in-lift)) (waiting ?d) (< (load) 4))
  :effect (and (loaded ?d) (not (waiting ?d)) (increase (load) 1) (increase (total-cost) 1)))
 (:action call-lift :precondition (and (not (in-lift)) (not (lift-here)))
  :effect (and (increase (total-cost) 5) (probabilistic 0.7 (lift-here))))
 (:action enter :precondition (lift-here) :effect (and (in-lift) (not (lift-here))
   (not (nurse-here)) (increase (total-cost) 1)))
 (:action ride :parameters (?a ?b - floor) :precondition (and (in-lift) (on ?a) (not (= ?a ?b)))
  :effect (and (not (on ?a)) (on ?b) (increase (total-cost) 3)))
 (:action leave :precondition (in-lift) :effect (and (not (in-lift)) (increase (total-cost) 1)))
 (:action page :precondition (and (not (in-lift)) (not (nurse-here)))
  :effect (and (increase (total-cost) 2) (probabilistic 0.5 (nurse-here))))
 (:action hand-over :parameters (?d - dose ?f - floor)
  :precondition (and (on ?f) (for ?d ?f) (loaded ?d) (nurse-here))
  :effect (and (given ?d) (not (loaded ?d)) (decrease (load) 1) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    doses = [f"(waiting d{i}) (for d{i} f{1 + i % n})" for i in range(2 * n)]
    objects = f"{each('f{i}', n + 1)} - floor {each('d{i}', 2 * n)} - dose"
    init = ["(on f0) (pharmacy f0) (= (load) 0)", *doses]
    return task(DOMAIN, objects, init, "(and (on f0) (forall (?d - dose) (given ?d)))")


def good_cost(n: int) -> float:
    """Four doses, for two floors, on each round."""
    trip = 5 / 0.7 + 5
    return n * (trip + 4 + 4) + (n + 1) // 2 * trip - 1
