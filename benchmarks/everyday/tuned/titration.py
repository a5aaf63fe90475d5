"""n flasks are titrated to their end points. A squirt adds 8 to 12 units, a drip one or two."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 24
SMALLEST = 1
# Squirt while it cannot overshoot, then drip: the window is two units wide.
SOLVABLE = True
DOMAIN = """(define (domain titration) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types flask)
 (:predicates (racked ?f - flask) (mounted ?f - flask) (stand-free) (logged ?f - flask))
 (:functions (added ?f - flask) (end-point ?f - flask))
 (:action mount :parameters (?f - flask) :precondition (and (racked ?f) (stand-free))
  :effect (and (not (racked ?f)) (not (stand-free)) (mounted ?f)))
 (:action squirt :parameters (?f - flask)
  :precondition (and (mounted ?f) (< (added ?f) (end-point ?f)))
  :effect (oneof (increase (added ?f) 8) (increase (added ?f) 10) (increase (added ?f) 12)))
 (:action drip :parameters (?f - flask)
  :precondition (and (mounted ?f) (< (added ?f) (end-point ?f)))
  :effect (oneof (increase (added ?f) 1) (increase (added ?f) 2)))
 (:action log :parameters (?f - flask)
  :precondition (and (mounted ?f) (>= (added ?f) (end-point ?f))
   (<= (added ?f) (+ (end-point ?f) 1)))
  :effect (and (not (mounted ?f)) (stand-free) (logged ?f))))"""


def end_points(n: int) -> list[int]:
    return [30 + 7 * i % 25 for i in range(n)]


def make(n: int) -> tuple[str, str]:
    init = ["(stand-free)", each("(racked f{i}) (= (added f{i}) 0)", n)]
    init += [f"(= (end-point f{i}) {units})" for i, units in enumerate(end_points(n))]
    return task(DOMAIN, f"{each('f{i}', n)} - flask", init, f"(and {each('(logged f{i})', n)})")


def good_cost(n: int) -> float:
    """Squirt while 11 or more units are missing."""
    doses = {-1: 0, 0: 0}
    for missing in range(1, max(end_points(n)) + 1):
        sizes = (8, 10, 12) if missing >= 11 else (1, 2)
        doses[missing] = 1 + max(doses[missing - size] for size in sizes)
    return sum(2 + doses[units] for units in end_points(n))
