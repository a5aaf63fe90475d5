"""n refunds go to a bank over a lossy link. The bank can be asked about all but the legacy one."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
OBSERVABILITY = "partial"
# After a time-out on the legacy refund, sending again may pay twice, and not sending may not pay.
SOLVABLE = False
DOMAIN = """(define (domain webhook) (:requirements :adl :non-deterministic :contingent)
 (:types refund)
 (:predicates (signed ?r - refund) (paid ?r - refund) (paid-twice ?r - refund) (acked ?r - refund)
  (has-status-api ?r - refund) (booked ?r - refund))
 (:action sign :parameters (?r - refund) :effect (signed ?r))
 (:action post :parameters (?r - refund) :precondition (signed ?r)
  :effect (and (not (signed ?r)) (oneof (and)
   (and (paid ?r) (when (paid ?r) (paid-twice ?r)))
   (and (paid ?r) (acked ?r) (when (paid ?r) (paid-twice ?r)))))
  :observe (acked ?r))
 (:action get-status :parameters (?r - refund) :precondition (has-status-api ?r) :observe (paid ?r))
 (:action book :parameters (?r - refund) :precondition (paid ?r) :effect (booked ?r)))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(has-status-api r{i})", (i for i in range(n) if i != n // 2))]
    goal = "(forall (?r - refund) (and (booked ?r) (not (paid-twice ?r))))"
    return task(DOMAIN, f"{each('r{i}', n)} - refund", init, goal)
