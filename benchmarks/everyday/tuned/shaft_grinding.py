"""A grinder brings n shafts down to size.

A pass may take nothing, and may glaze the wheel unseen.
"""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 1
OBSERVABILITY = "partial"
# Gauge before each pass, so that none goes under size, and dress the wheel after each.
SOLVABLE = True
DOMAIN = """(define (domain shaft-grinding)
 (:requirements :adl :contingent :non-deterministic) (:types shaft)
 (:predicates (plus2 ?s - shaft) (plus1 ?s - shaft) (fits ?s - shaft) (scrap ?s - shaft)
  (chucked ?s - shaft) (chuck-free) (glazed) (packed ?s - shaft))
 (:action chuck :parameters (?s - shaft) :precondition (and (chuck-free) (not (packed ?s)))
  :effect (and (chucked ?s) (not (chuck-free))))
 (:action gauge :parameters (?s - shaft) :precondition (chucked ?s) :observe (fits ?s))
 (:action dress :effect (not (glazed)))
 (:action grind :parameters (?s - shaft) :precondition (chucked ?s)
  :effect (and (oneof (and) (glazed)) (when (glazed) (scrap ?s))
   (oneof (and) (and (when (plus2 ?s) (and (not (plus2 ?s)) (plus1 ?s)))
    (when (plus1 ?s) (and (not (plus1 ?s)) (fits ?s)))
    (when (fits ?s) (and (not (fits ?s)) (scrap ?s)))))))
 (:action pack :parameters (?s - shaft)
  :precondition (and (chucked ?s) (fits ?s) (not (scrap ?s)))
  :effect (and (packed ?s) (chuck-free) (not (chucked ?s)))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(chuck-free) (unknown (glazed))"]
    init += [each("(oneof (plus2 s{i}) (plus1 s{i}) (fits s{i}))", n)]
    return task(DOMAIN, f"{each('s{i}', n)} - shaft", init, f"(and {each('(packed s{i})', n)})")


def good_cost(n: int) -> float:
    """Two passes on average, each with a dressing and a gauging."""
    return 9 * n
