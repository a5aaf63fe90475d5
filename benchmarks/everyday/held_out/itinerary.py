"""A travel bot agrees n legs of a tour with a client, who may go back on the leg before."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 16
SMALLEST = 2
# Search and offer for the first leg that is not agreed. When all are, try the card until it works.
SOLVABLE = True
DOMAIN = """(define (domain itinerary) (:requirements :adl :probabilistic-effects :action-costs)
 (:types leg)
 (:predicates (follows ?l ?k - leg) (wishes-known ?l - leg) (option-found ?l - leg)
  (agreed ?l - leg) (ticketed))
 (:functions (total-cost))
 (:action ask-wishes :parameters (?l - leg) :precondition (not (wishes-known ?l))
  :effect (and (increase (total-cost) 2) (wishes-known ?l) (not (option-found ?l))))
 (:action search :parameters (?l - leg)
  :precondition (and (not (agreed ?l)) (not (option-found ?l))
   (forall (?k - leg) (imply (follows ?l ?k) (agreed ?k))))
  :effect (and (increase (total-cost) 1) (option-found ?l)))
 (:action offer :parameters (?l - leg) :precondition (option-found ?l)
  :effect (and (increase (total-cost) 2) (not (option-found ?l))
   (when (wishes-known ?l) (probabilistic 0.8 (agreed ?l)
    0.05 (forall (?k - leg) (when (follows ?l ?k) (not (agreed ?k))))))
   (when (not (wishes-known ?l)) (probabilistic 0.4 (agreed ?l)
    0.15 (forall (?k - leg) (when (follows ?l ?k) (not (agreed ?k))))))))
 (:action charge-card :precondition (forall (?l - leg) (agreed ?l))
  :effect (and (increase (total-cost) 3) (probabilistic 0.9 (ticketed)))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(follows l{j} l{i})", n - 1)]
    return task(DOMAIN, f"{each('l{i}', n)} - leg", init, "(ticketed)")


def good_cost(n: int) -> float:
    """Ask for the client's wishes before the first offer for each leg."""
    total, leg = 3 / 0.9, 0.0
    for _ in range(n):
        leg = (3 + 0.05 * leg) / 0.8
        total += 2 + leg
    return total
