"""Each of n hosts may be vulnerable or down. Sign off once each is safe or has a ticket."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
OBSERVABILITY = "partial"
SIZE = 30
SMALLEST = 2
# A host can be patched or else ticketed.
SOLVABLE = True
DOMAIN = """(define (domain audit) (:types host)
 (:predicates (reachable ?h - host) (vulnerable ?h - host) (ticketed ?h - host)
   (session ?h - host) (busy) (signed))
 (:action ping :parameters (?h - host) :observe (reachable ?h))
 (:action log-in :parameters (?h - host) :precondition (and (reachable ?h) (not (busy))) :effect
   (and (session ?h) (busy)))
 (:action log-out :parameters (?h - host) :precondition (session ?h) :effect (and
   (not (session ?h)) (not (busy))))
 (:action scan :parameters (?h - host) :precondition (session ?h) :observe (vulnerable ?h))
 (:action patch :parameters (?h - host) :precondition (and (session ?h) (vulnerable ?h)) :effect
   (oneof (not (vulnerable ?h)) (and)))
 (:action open-ticket :parameters (?h - host) :precondition (not (reachable ?h)) :effect
   (ticketed ?h))
 (:action sign-off :precondition (and (not (busy)) (forall (?h - host) (or (not (vulnerable ?h))
   (ticketed ?h)))) :effect (signed)))"""


def make(n: int) -> tuple[str, str]:
    unknown = each("(unknown (reachable h{i})) (unknown (vulnerable h{i}))", n)
    return task(DOMAIN, f"{each('h{i}', n)} - host", [unknown], "(signed)")


def good_cost(n: int) -> float:
    return 1 + n * (1 + 0.5 + 0.5 * (3 + 0.5 * 4))
