"""A robot crosses n by n bays that fill and empty. Knocking seldom works; paging does."""

from ..text import grid, task

GUARANTEE = "strong-cyclic"
SIZE = 7
SMALLEST = 2
# Each bay is clear in the end, and even knocking works in the end.
SOLVABLE = True
WORLD = "(forall (?x - cell) (probabilistic 0.25 (crowded ?x) 0.75 (not (crowded ?x))))"
DOMAIN = f"""(define (domain specimen-run)
 (:requirements :adl :action-costs :probabilistic-effects)
 (:types cell)
 (:predicates (at ?c - cell) (adj ?a ?b - cell) (crowded ?c - cell) (desk ?c - cell)
  (hatch ?c - cell) (has-pager) (handed-in))
 (:functions (total-cost))
 (:action move :parameters (?a ?b - cell) :precondition (and (at ?a) (adj ?a ?b) (not (crowded ?b)))
  :effect (and (not (at ?a)) (at ?b) {WORLD} (increase (total-cost) 1)))
 (:action wait :effect (and {WORLD} (increase (total-cost) 1)))
 (:action take-pager :parameters (?c - cell) :precondition (and (at ?c) (desk ?c))
  :effect (and (has-pager) (increase (total-cost) 1)))
 (:action knock :parameters (?c - cell) :precondition (and (at ?c) (hatch ?c))
  :effect (and (probabilistic 0.05 (handed-in)) (increase (total-cost) 2)))
 (:action page :parameters (?c - cell) :precondition (and (at ?c) (hatch ?c) (has-pager))
  :effect (and (probabilistic 0.95 (handed-in)) (increase (total-cost) 2))))"""


def make(n: int) -> tuple[str, str]:
    cells, adj = grid(n, n)
    return task(
        DOMAIN,
        f"{' '.join(cells)} - cell",
        [*adj, f"(at c0-0) (desk c{n - 1}-0) (hatch {cells[-1]})"],
        "(handed-in)",
    )


def good_cost(n: int) -> float:
    """Along two walls by way of the desk, waiting where need be. The first bay is clear."""
    return 1 + (2 * n - 3) / 0.75 + 1 + 2 / 0.95
