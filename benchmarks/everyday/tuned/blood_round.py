"""A nurse draws blood from n patients. The ward's rules are constraints, not preconditions."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 24
SMALLEST = 2
# Gown if need be, scan until the band reads, draw until a vein is found, leave and scrub.
SOLVABLE = True
DOMAIN = """(define (domain blood-round) (:requirements :adl :non-deterministic :constraints)
 (:types patient)
 (:predicates (in-corridor) (beside ?p - patient) (isolated ?p - patient) (gowned) (soiled)
  (identified ?p - patient) (pricked ?p - patient) (sampled ?p - patient) (exposed ?p - patient))
 (:constraints (and
  (forall (?p - patient) (sometime-before (pricked ?p) (identified ?p)))
  (forall (?p - patient) (at-most-once (beside ?p)))
  (always (forall (?p - patient)
   (and (not (exposed ?p)) (imply (and (beside ?p) (isolated ?p)) (gowned)))))
  (sometime-after (soiled) (not (soiled)))))
 (:action approach :parameters (?p - patient) :precondition (in-corridor)
  :effect (and (not (in-corridor)) (beside ?p) (when (soiled) (exposed ?p))))
 (:action leave :parameters (?p - patient) :precondition (beside ?p)
  :effect (and (not (beside ?p)) (in-corridor)))
 (:action gown :precondition (in-corridor) :effect (gowned))
 (:action scrub :precondition (in-corridor) :effect (and (not (soiled)) (not (gowned))))
 (:action scan-band :parameters (?p - patient) :precondition (beside ?p)
  :effect (oneof (identified ?p) (and)))
 (:action draw :parameters (?p - patient) :precondition (beside ?p)
  :effect (and (pricked ?p) (soiled) (oneof (sampled ?p) (and)))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(in-corridor)", each("(isolated p{i})", range(0, n, 4))]
    goal = "(forall (?p - patient) (sampled ?p))"
    return task(DOMAIN, f"{each('p{i}', n)} - patient", init, goal)


def good_cost(n: int) -> float:
    """Seven actions a patient at even odds, and a gown for each one in isolation."""
    return 7 * n + len(range(0, n, 4))
