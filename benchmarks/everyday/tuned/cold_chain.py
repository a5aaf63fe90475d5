"""n vaccine totes cross a dock, and must be cold again within five steps. A label may not scan."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 18
SMALLEST = 2
# A tote at the bay cannot go back, and the customs scan can fail any number of times.
SOLVABLE = False
DOMAIN = """(define (domain cold-chain) (:requirements :adl :probabilistic-effects :constraints)
 (:types tote)
 (:predicates (in-store ?t - tote) (on-dock ?t - tote) (at-bay ?t - tote) (in-truck ?t - tote)
  (export ?t - tote) (cleared ?t - tote) (logger ?t - tote))
 (:constraints (forall (?t - tote)
  (always-within 5 (on-dock ?t) (or (in-store ?t) (in-truck ?t)))))
 (:action add-logger :parameters (?t - tote) :precondition (in-store ?t) :effect (logger ?t))
 (:action pull :parameters (?t - tote) :precondition (in-store ?t)
  :effect (and (not (in-store ?t)) (on-dock ?t)))
 (:action put-back :parameters (?t - tote) :precondition (on-dock ?t)
  :effect (and (in-store ?t) (not (on-dock ?t))))
 (:action convey :parameters (?t - tote) :precondition (and (on-dock ?t) (logger ?t))
  :effect (and (not (on-dock ?t)) (at-bay ?t)))
 (:action scan :parameters (?t - tote) :precondition (at-bay ?t)
  :effect (probabilistic 0.98 (cleared ?t)))
 (:action load :parameters (?t - tote)
  :precondition (and (at-bay ?t) (imply (export ?t) (cleared ?t)))
  :effect (and (not (at-bay ?t)) (in-truck ?t))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(in-store t{i})", n), f"(export t{n - 1})"]
    return task(DOMAIN, f"{each('t{i}', n)} - tote", init, "(forall (?t - tote) (in-truck ?t))")
