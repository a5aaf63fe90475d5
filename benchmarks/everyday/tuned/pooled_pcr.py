"""A lab reports on n swabs, and may pool them. At most one in each rack of eight is positive."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 48
SMALLEST = 3
OBSERVABILITY = "partial"
# Testing each swab alone works; halving each rack takes fewer runs.
SOLVABLE = True
DOMAIN = """(define (domain pooled-pcr) (:requirements :adl :contingent :action-costs)
 (:types swab)
 (:predicates (positive ?s - swab) (tube-has-rna) (reported ?s - swab))
 (:functions (total-cost))
 (:action pipette :parameters (?s - swab)
  :effect (and (when (positive ?s) (tube-has-rna)) (increase (total-cost) 1)))
 (:action new-tube :effect (and (not (tube-has-rna)) (increase (total-cost) 1)))
 (:action run-pcr :effect (increase (total-cost) 30) :observe (tube-has-rna))
 (:action report-positive :parameters (?s - swab) :precondition (positive ?s)
  :effect (and (reported ?s) (increase (total-cost) 1)))
 (:action report-negative :parameters (?s - swab) :precondition (not (positive ?s))
  :effect (and (reported ?s) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(unknown (positive s{i}))", n)]
    pairs = [(a, b) for b in range(n) for a in range(b) if a // 8 == b // 8]
    init += [f"(or (not (positive s{a})) (not (positive s{b})))" for a, b in pairs]
    return task(DOMAIN, f"{each('s{i}', n)} - swab", init, f"(and {each('(reported s{i})', n)})")


def good_cost(n: int) -> float:
    """Halve each rack's cases, of which "none" is one."""
    racks = [min(8, n - first) for first in range(0, n, 8)]
    return sum(31 * size.bit_length() + 2 * size for size in racks)
