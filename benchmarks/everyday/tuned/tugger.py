"""A tugger on a one-way loop brings three bins to each of n racks. It holds eight; some are bad."""

from math import comb

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 1
# The store never runs out, so the tugger can go round until it is done.
SOLVABLE = True
DOMAIN = """(define (domain tugger) (:requirements :adl :numeric-fluents :probabilistic-effects)
 (:types rack - stop) (:constants store - stop)
 (:predicates (at ?s - stop) (next ?a ?b - stop))
 (:functions (load) (bins ?r - rack) (total-cost))
 (:action drive :parameters (?a ?b - stop) :precondition (and (at ?a) (next ?a ?b))
  :effect (and (not (at ?a)) (at ?b) (increase (total-cost) 2)))
 (:action load-bin :precondition (and (at store) (< (load) 8))
  :effect (and (increase (load) 1) (increase (total-cost) 1)))
 (:action drop-bin :parameters (?r - rack) :precondition (and (at ?r) (>= (load) 1) (< (bins ?r) 4))
  :effect (and (decrease (load) 1) (probabilistic 0.95 (increase (bins ?r) 1))
   (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(at store) (= (load) 0) (next store r0) (next r{n - 1} store)"]
    init += [each("(next r{i} r{j})", n - 1), each("(= (bins r{i}) 0)", n)]
    goal = "(and (at store) (forall (?r - rack) (>= (bins ?r) 3)))"
    return task(DOMAIN, f"{each('r{i}', n)} - rack", init, goal)


def good_cost(n: int) -> float:
    """Each lap starts full. There is another while fewer than 3n of the bins so far were good."""
    laps = sum(
        comb(tried, good) * 0.95**good * 0.05 ** (tried - good)
        for tried in range(0, 8 * (n + 2), 8)
        for good in range(min(3 * n, tried + 1))
    )
    return laps * (8 + 2 * (n + 1)) + 3 * n / 0.95
