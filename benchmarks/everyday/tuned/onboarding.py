"""A bot enables just those of n modules that a user wants, and tutors a novice in each."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
OBSERVABILITY = "partial"
SIZE = 24
SMALLEST = 2
# Each need can be asked for.
SOLVABLE = True
DOMAIN = """(define (domain onboarding) (:types module)
 (:predicates (wants ?m - module) (expert ?m - module) (enabled ?m - module)
   (tutored ?m - module) (attentive) (finished))
 (:action prompt :effect (oneof (attentive) (and)) :observe (attentive))
 (:action ask :parameters (?m - module) :precondition (attentive) :effect (not (attentive))
   :observe (wants ?m))
 (:action quiz :parameters (?m - module) :precondition (and (attentive) (enabled ?m))
   :effect (not (attentive)) :observe (expert ?m))
 (:action enable :parameters (?m - module) :effect (enabled ?m))
 (:action disable :parameters (?m - module) :effect (not (enabled ?m)))
 (:action tutor :parameters (?m - module) :precondition (and (enabled ?m) (not (expert ?m)))
   :effect (tutored ?m)))"""
GOAL = """(forall (?m - module) (and (imply (enabled ?m) (wants ?m))
  (imply (wants ?m) (and (enabled ?m) (or (expert ?m) (tutored ?m))))))"""


def make(n: int) -> tuple[str, str]:
    unknown = each("(unknown (wants m{i})) (unknown (expert m{i}))", n)
    return task(DOMAIN, f"{each('m{i}', n)} - module", [unknown], GOAL)


def good_cost(n: int) -> float:
    return n * (3 + 0.5 * 4.5)
