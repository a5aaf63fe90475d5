"""Find and revert the first bad one of n commits. A test shows whether the built one has it."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 128
SMALLEST = 2
OBSERVABILITY = "partial"
# Test each commit in turn.
SOLVABLE = True
DOMAIN = """(define (domain git-bisect)
 (:requirements :adl :action-costs :derived-predicates :contingent)
 (:types commit)
 (:predicates (culprit ?c - commit) (upto ?a ?b - commit) (head ?c - commit) (built) (red) (fixed))
 (:functions (total-cost))
 (:derived (red) (exists (?h ?c - commit) (and (head ?h) (upto ?c ?h) (culprit ?c))))
 (:action checkout :parameters (?c - commit)
  :effect (and (forall (?d - commit) (when (not (= ?c ?d)) (not (head ?d)))) (head ?c)
   (not (built)) (increase (total-cost) 1)))
 (:action build :effect (and (built) (increase (total-cost) 5)))
 (:action test :precondition (built) :effect (increase (total-cost) 2) :observe (red))
 (:action revert :parameters (?c - commit) :precondition (culprit ?c)
  :effect (and (fixed) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(head c{n - 1}) (oneof {each('(culprit c{i})', n)})"]
    init += [each(f"(upto c{{i}} c{late})", late + 1) for late in range(n)]
    return task(DOMAIN, f"{each('c{i}', n)} - commit", init, "(fixed)")


def good_cost(n: int) -> float:
    """Check out, build and test to halve the suspects, and revert the last."""
    return 8 * (n - 1).bit_length() + 1
