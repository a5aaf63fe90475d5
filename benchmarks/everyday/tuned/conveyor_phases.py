"""n motors were wired blind, so each may run backwards. So may the mains that feed them all."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 20
SMALLEST = 2
OBSERVABILITY = "partial"
# Jog each motor uncoupled, and swap two leads of those that turn the wrong way.
SOLVABLE = True
DOMAIN = """(define (domain conveyor-phases) (:requirements :adl :contingent :action-costs)
 (:types motor)
 (:predicates (crossed ?m - motor) (mains-crossed) (power) (coupled ?m - motor)
  (turned-forward ?m - motor) (torn-belt))
 (:functions (total-cost))
 (:action power-on :effect (and (power) (increase (total-cost) 10)))
 (:action power-off :effect (and (not (power)) (increase (total-cost) 10)))
 (:action jog :parameters (?m - motor) :precondition (power)
  :effect (and (increase (total-cost) 1)
   (when (or (and (crossed ?m) (mains-crossed)) (and (not (crossed ?m)) (not (mains-crossed))))
    (turned-forward ?m))
   (when (or (and (crossed ?m) (not (mains-crossed))) (and (not (crossed ?m)) (mains-crossed)))
    (and (not (turned-forward ?m)) (when (coupled ?m) (torn-belt)))))
  :observe (turned-forward ?m))
 (:action swap-leads :parameters (?m - motor) :precondition (not (power))
  :effect (and (when (crossed ?m) (not (crossed ?m))) (when (not (crossed ?m)) (crossed ?m))
   (not (turned-forward ?m)) (increase (total-cost) 5)))
 (:action couple :parameters (?m - motor) :precondition (and (not (power)) (turned-forward ?m))
  :effect (and (coupled ?m) (increase (total-cost) 4))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(unknown (mains-crossed))", each("(unknown (crossed m{i}))", n)]
    goal = "(and (power) (not (torn-belt)) (forall (?m - motor) (coupled ?m)))"
    return task(DOMAIN, f"{each('m{i}', n)} - motor", init, goal)


def good_cost(n: int) -> float:
    """Settle each motor before the next, and couple them all at the end."""
    return 30 + n * (1 + 25 + 1 + 4)
