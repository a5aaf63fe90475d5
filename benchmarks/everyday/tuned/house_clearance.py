"""n lots are cleared from a house: auctioned, sold to a dealer, claimed by an heir, or tipped."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 60
SMALLEST = 2
# Each way is tried at most once, and the skip takes anything once the heirs have been asked.
SOLVABLE = True
DOMAIN = """(define (domain house-clearance)
 (:requirements :adl :non-deterministic :action-costs)
 (:types lot)
 (:predicates (in-house ?l - lot) (released ?l - lot) (claimed ?l - lot) (valued ?l - lot)
  (fine ?l - lot)
  (listed ?l - lot) (shown ?l - lot) (skip-hired) (keys-returned))
 (:functions (total-cost))
 (:action ask-heirs :parameters (?l - lot)
  :precondition (and (not (released ?l)) (not (claimed ?l)))
  :effect (and (increase (total-cost) 1) (oneof (released ?l) (claimed ?l))))
 (:action ship :parameters (?l - lot) :precondition (and (claimed ?l) (in-house ?l))
  :effect (and (not (in-house ?l)) (increase (total-cost) 4)))
 (:action value :parameters (?l - lot) :precondition (and (in-house ?l) (not (valued ?l)))
  :effect (and (valued ?l) (increase (total-cost) 1) (oneof (fine ?l) (and))))
 (:action auction :parameters (?l - lot)
  :precondition (and (in-house ?l) (released ?l) (fine ?l) (not (listed ?l)))
  :effect (and (listed ?l) (increase (total-cost) 2) (oneof (not (in-house ?l)) (and))))
 (:action show-dealer :parameters (?l - lot)
  :precondition (and (in-house ?l) (released ?l) (valued ?l) (not (shown ?l)))
  :effect (and (shown ?l) (increase (total-cost) 1) (oneof (not (in-house ?l)) (and))))
 (:action hire-skip :precondition (not (skip-hired))
  :effect (and (skip-hired) (increase (total-cost) 20)))
 (:action tip :parameters (?l - lot)
  :precondition (and (skip-hired) (in-house ?l) (released ?l) (valued ?l) (imply (fine ?l)
   (and (listed ?l) (shown ?l))))
  :effect (and (not (in-house ?l)) (increase (total-cost) 3)))
 (:action return-keys :precondition (forall (?l - lot) (not (in-house ?l)))
  :effect (and (keys-returned) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    return task(DOMAIN, f"{each('l{i}', n)} - lot", [each("(in-house l{i})", n)], "(keys-returned)")


def good_cost(n: int) -> float:
    """At worst every lot is fine and nobody wants it."""
    return 8 * n + 21
