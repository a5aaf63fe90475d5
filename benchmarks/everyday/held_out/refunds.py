"""A job that crashed had paid some of n refunds. Calls get lost, and none may be paid twice."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 30
SMALLEST = 2
OBSERVABILITY = "partial"
# Ask for a statement until one is ready, look the refund up, and send it only if it is missing.
SOLVABLE = True
DOMAIN = """(define (domain refunds) (:requirements :adl :non-deterministic :contingent)
 (:types refund)
 (:predicates (paid ?r - refund) (paid-twice) (listed ?r - refund) (statement-ready)
  (closed ?r - refund))
 (:action send :parameters (?r - refund) :precondition (not (closed ?r))
  :effect (and (not (statement-ready))
   (oneof (and) (and (paid ?r) (when (paid ?r) (paid-twice))))))
 (:action request-statement
  :effect (oneof (and)
   (and (statement-ready) (forall (?r - refund) (when (paid ?r) (listed ?r))))))
 (:action poll :observe (statement-ready))
 (:action look-up :parameters (?r - refund) :precondition (statement-ready)
  :observe (listed ?r))
 (:action close-ticket :parameters (?r - refund) :precondition (listed ?r) :effect (closed ?r)))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(unknown (paid r{i}))", (n + 1) // 2)]
    goal = f"(and (not (paid-twice)) {each('(closed r{i})', n)})"
    return task(DOMAIN, f"{each('r{i}', n)} - refund", init, goal)
