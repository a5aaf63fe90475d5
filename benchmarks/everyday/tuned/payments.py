"""n invoices are paid by wire, for 25 each, or for 1 by a gateway that first needs an account."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 50
SMALLEST = 3
# A wire always arrives.
SOLVABLE = True
DOMAIN = """(define (domain payments) (:requirements :adl :non-deterministic :action-costs)
 (:types invoice)
 (:predicates (paid ?i - invoice) (applied) (approved))
 (:functions (total-cost))
 (:action wire :parameters (?i - invoice) :precondition (not (paid ?i))
  :effect (and (paid ?i) (increase (total-cost) 25)))
 (:action apply :precondition (not (applied)) :effect (and (applied) (increase (total-cost) 20)))
 (:action chase :precondition (and (applied) (not (approved)))
  :effect (and (oneof (and) (approved)) (increase (total-cost) 5)))
 (:action pay-online :parameters (?i - invoice) :precondition (and (approved) (not (paid ?i)))
  :effect (and (oneof (and) (paid ?i)) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    return task(DOMAIN, f"{each('i{i}', n)} - invoice", [], "(forall (?i - invoice) (paid ?i))")


def good_cost(n: int) -> float:
    """Open the account, at even odds."""
    return 30 + 2 * n
