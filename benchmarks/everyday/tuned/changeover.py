"""A mill cuts n parts of four kinds, each on its own fixture. A pass may fail or break the tool."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 60
SMALLEST = 2
# A failed pass is repeated, and a broken tool replaced.
SOLVABLE = True
KINDS = 4
DOMAIN = """(define (domain changeover) (:requirements :typing :probabilistic-effects :action-costs)
 (:types part fixture)
 (:predicates (fits ?p - part ?f - fixture) (fitted ?f - fixture) (table-bare) (vice-empty)
  (queued ?p - part) (clamped ?p - part) (to-size ?p - part) (finished ?p - part) (sharp) (broken))
 (:functions (total-cost))
 (:action set-up :parameters (?f - fixture) :precondition (table-bare)
  :effect (and (not (table-bare)) (fitted ?f) (increase (total-cost) 30)))
 (:action tear-down :parameters (?f - fixture) :precondition (and (fitted ?f) (vice-empty))
  :effect (and (not (fitted ?f)) (table-bare) (increase (total-cost) 5)))
 (:action clamp :parameters (?p - part ?f - fixture)
  :precondition (and (queued ?p) (fits ?p ?f) (fitted ?f) (vice-empty))
  :effect (and (not (queued ?p)) (not (vice-empty)) (clamped ?p) (increase (total-cost) 1)))
 (:action cut :parameters (?p - part) :precondition (and (clamped ?p) (sharp))
  :effect (and (increase (total-cost) 6)
   (probabilistic 0.85 (to-size ?p) 0.05 (and (not (sharp)) (broken)))))
 (:action replace-tool :precondition (broken)
  :effect (and (not (broken)) (sharp) (increase (total-cost) 12)))
 (:action unclamp :parameters (?p - part) :precondition (and (clamped ?p) (to-size ?p))
  :effect (and (not (clamped ?p)) (vice-empty) (finished ?p) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('p{i}', n)} - part {each('f{i}', KINDS)} - fixture"
    init = ["(table-bare) (vice-empty) (sharp)"]
    init += [f"(queued p{i}) (fits p{i} f{i % KINDS})" for i in range(n)]
    return task(DOMAIN, objects, init, f"(and (table-bare) {each('(finished p{i})', n)})")


def good_cost(n: int) -> float:
    """Set each fixture up once."""
    return 35 * min(n, KINDS) + n * (2 + (6 + 0.05 * 12) / 0.85)
