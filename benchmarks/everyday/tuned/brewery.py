"""n beers share a kettle and three fermenters.

Each night every tank may finish; a dirty one sours.
"""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 2
# Clean a tank before each fill, and wait for it.
SOLVABLE = True
DOMAIN = """(define (domain brewery)
 (:requirements :adl :probabilistic-effects :action-costs) (:types beer tank)
 (:predicates (ordered ?b - beer) (wort ?b - beer) (kettle-free) (in ?b - beer ?t - tank)
  (full ?t - tank) (dirty ?t - tank) (ready ?t - tank) (sour ?b - beer) (kegged ?b - beer))
 (:functions (total-cost))
 (:action boil :parameters (?b - beer) :precondition (and (ordered ?b) (kettle-free))
  :effect (and (wort ?b) (not (ordered ?b)) (not (kettle-free)) (increase (total-cost) 4)))
 (:action fill :parameters (?b - beer ?t - tank) :precondition (and (wort ?b) (not (full ?t)))
  :effect (and (not (wort ?b)) (kettle-free) (in ?b ?t) (full ?t) (increase (total-cost) 1)
   (when (dirty ?t) (probabilistic 0.1 (sour ?b)))))
 (:action night :effect (and (increase (total-cost) 20)
  (forall (?t - tank) (when (full ?t) (probabilistic 0.5 (ready ?t))))))
 (:action keg :parameters (?b - beer ?t - tank)
  :precondition (and (in ?b ?t) (ready ?t) (not (sour ?b)))
  :effect (and (kegged ?b) (not (in ?b ?t)) (not (full ?t)) (not (ready ?t)) (dirty ?t)
   (increase (total-cost) 2)))
 (:action clean :parameters (?t - tank) :precondition (and (dirty ?t) (not (full ?t)))
  :effect (and (not (dirty ?t)) (increase (total-cost) 2))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(kettle-free)", each("(ordered b{i})", n)]
    goal = "(forall (?b - beer) (kegged ?b))"
    return task(DOMAIN, f"{each('b{i}', n)} - beer fv1 fv2 fv3 - tank", init, goal)


def good_cost(n: int) -> float:
    """Three at a time, waiting for the slowest."""
    nights = n // 3 * 22 / 7 + (0, 2, 8 / 3)[n % 3]
    return 7 * n + 2 * max(0, n - 3) + 20 * nights
