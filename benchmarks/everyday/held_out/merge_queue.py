"""n pull requests are merged. A merge makes stale all others that touch the same component."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 30
SMALLEST = 4
# Take them in order: rebase if stale, resolve any conflict, test until green, and merge.
SOLVABLE = True
DOMAIN = """(define (domain merge-queue) (:requirements :adl :probabilistic-effects :action-costs)
 (:types request component)
 (:predicates (touches ?r - request ?c - component) (stacked-on ?r ?s - request)
  (stale ?r - request) (conflicted ?r - request) (green ?r - request) (merged ?r - request))
 (:functions (total-cost))
 (:action rebase :parameters (?r - request) :precondition (and (stale ?r) (not (conflicted ?r)))
  :effect (and (increase (total-cost) 1) (probabilistic 0.8 (not (stale ?r)) 0.2 (conflicted ?r))))
 (:action resolve :parameters (?r - request) :precondition (conflicted ?r)
  :effect (and (increase (total-cost) 15) (not (conflicted ?r)) (not (stale ?r))))
 (:action run-tests :parameters (?r - request)
  :precondition (and (not (stale ?r)) (not (green ?r)) (not (merged ?r)))
  :effect (and (increase (total-cost) 12) (probabilistic 0.8 (green ?r))))
 (:action merge :parameters (?r - request ?c - component)
  :precondition (and (green ?r) (touches ?r ?c) (not (merged ?r))
   (forall (?s - request) (imply (stacked-on ?r ?s) (merged ?s))))
  :effect (and (increase (total-cost) 1) (merged ?r)
   (forall (?s - request) (when (and (touches ?s ?c) (not (= ?s ?r)) (not (merged ?s)))
    (and (stale ?s) (not (green ?s))))))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(touches r{i} c{i % 3})" for i in range(n)]
    init += [each("(stacked-on r{j} r{i})", range(1, n - 1, 4))]
    objects = f"{each('r{i}', n)} - request c0 c1 c2 - component"
    return task(DOMAIN, objects, init, "(forall (?r - request) (merged ?r))")


def good_cost(n: int) -> float:
    """Test only what is next to merge. All but the first in each component are rebased once."""
    return n * (12 / 0.8 + 1) + max(0, n - 3) * (1 + 0.2 * 15)
