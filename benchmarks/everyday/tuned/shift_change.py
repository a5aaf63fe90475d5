"""n robots cross a hall through one door. A move may leave one lost or stalled."""

from ..text import each, grid, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 2
# They can go one at a time along the free rows beside the wall, and both faults can be cleared on
# the spot.
SOLVABLE = True
DOMAIN = """(define (domain shift-change)
 (:requirements :adl :action-costs :probabilistic-effects)
 (:types robot cell)
 (:predicates (at ?r - robot ?c - cell) (taken ?c - cell) (adj ?a ?b - cell) (lost ?r - robot)
  (stalled ?r - robot))
 (:functions (total-cost))
 (:action move :parameters (?r - robot ?a ?b - cell)
  :precondition (and (at ?r ?a) (adj ?a ?b) (not (taken ?b)) (not (lost ?r)) (not (stalled ?r)))
  :effect (and (not (at ?r ?a)) (not (taken ?a)) (at ?r ?b) (taken ?b)
   (probabilistic 0.05 (lost ?r) 0.02 (stalled ?r)) (increase (total-cost) 1)))
 (:action relocalise :parameters (?r - robot) :precondition (lost ?r)
  :effect (and (not (lost ?r)) (increase (total-cost) 3)))
 (:action reboot :parameters (?r - robot) :precondition (stalled ?r)
  :effect (and (not (stalled ?r)) (lost ?r) (increase (total-cost) 10))))"""


def make(n: int) -> tuple[str, str]:
    cells, adj = grid(n, 5)
    init = [*adj, each("(at r{i} c{i}-0) (taken c{i}-0)", n)] + [
        f"(taken c{x}-2)" for x in range(n) if x != n // 2
    ]
    goal = " ".join(
        f"(at r{i} c{n - 1 - i}-4) (not (lost r{i})) (not (stalled r{i}))" for i in range(n)
    )
    return task(
        DOMAIN, f"{each('r{i}', n)} - robot {' '.join(cells)} - cell", init, f"(and {goal})"
    )


def good_cost(n: int) -> float:
    """One at a time, by a shortest way."""
    return 1.41 * sum(4 + 2 * abs(i - n // 2) for i in range(n))
