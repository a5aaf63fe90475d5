"""An incubator grows n cell lines. Each night a fed flask may grow a stage, until it is banked."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 2
# Feed each flask daily. A contaminated one is thrown out and thawed again.
SOLVABLE = True
DOMAIN = """(define (domain cell-culture) (:requirements :adl :probabilistic-effects :action-costs)
 (:types line)
 (:predicates (sparse ?l - line) (half ?l - line) (confluent ?l - line) (flask ?l - line)
  (fed ?l - line) (mouldy ?l - line) (banked ?l - line))
 (:functions (total-cost))
 (:action thaw :parameters (?l - line) :precondition (not (flask ?l))
  :effect (and (flask ?l) (sparse ?l) (increase (total-cost) 4)))
 (:action feed :parameters (?l - line) :precondition (and (flask ?l) (not (fed ?l)))
  :effect (and (fed ?l) (probabilistic 0.02 (mouldy ?l)) (increase (total-cost) 1)))
 (:action discard :parameters (?l - line) :precondition (flask ?l)
  :effect (and (not (flask ?l)) (not (sparse ?l)) (not (half ?l)) (not (confluent ?l))
   (not (fed ?l)) (not (mouldy ?l)) (increase (total-cost) 1)))
 (:action overnight :precondition (forall (?l - line) (not (mouldy ?l)))
  :effect (and (increase (total-cost) 10) (forall (?l - line) (and (not (fed ?l))
   (when (and (fed ?l) (sparse ?l)) (probabilistic 0.7 (and (not (sparse ?l)) (half ?l))))
   (when (and (fed ?l) (half ?l)) (probabilistic 0.7 (and (not (half ?l)) (confluent ?l))))))))
 (:action bank :parameters (?l - line) :precondition (and (confluent ?l) (not (mouldy ?l)))
  :effect (and (banked ?l) (not (confluent ?l)) (not (flask ?l)) (increase (total-cost) 3))))"""


def make(n: int) -> tuple[str, str]:
    return task(DOMAIN, f"{each('l{i}', n)} - line", [], "(forall (?l - line) (banked ?l))")


def good_cost(n: int) -> float:
    """Grow all lines side by side, and start a mouldy one again the same day."""
    fresh = (0.02 * 5 + 1) / 0.98  # feeding a sparse flask until it stays clean
    sparse, half, cost = 1.0, 0.0, 7.0 * n
    for _ in range(200):
        cost += 10 * (1 - (1 - sparse - half) ** n)
        cost += n * (sparse * fresh + half * (1 + 0.02 * (5 + fresh)))
        sparse, half = sparse + 0.02 * half, 0.98 * half
        sparse, half = 0.3 * sparse, 0.7 * sparse + 0.3 * half
    return cost
