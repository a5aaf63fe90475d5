"""Each of n cluster nodes is emptied and patched. A node runs two pods, and has room for three."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 3
# The other nodes have room for one node's pods, and migrations and boots can be tried again.
SOLVABLE = True
DOMAIN = """(define (domain node-drain) (:requirements :adl :numeric-fluents :probabilistic-effects)
 (:types node pod)
 (:predicates (on ?p - pod ?n - node) (cordoned ?n - node) (patched ?n - node) (down ?n - node))
 (:functions (total-cost) (load ?n - node))
 (:action cordon :parameters (?n - node) :precondition (not (cordoned ?n))
  :effect (and (cordoned ?n) (increase (total-cost) 1)))
 (:action uncordon :parameters (?n - node) :precondition (and (cordoned ?n) (not (down ?n)))
  :effect (and (not (cordoned ?n)) (increase (total-cost) 1)))
 (:action migrate :parameters (?p - pod ?a ?b - node)
  :precondition (and (on ?p ?a) (not (= ?a ?b)) (not (cordoned ?b)) (< (load ?b) 3))
  :effect (and (increase (total-cost) 3) (probabilistic 0.9
   (and (not (on ?p ?a)) (on ?p ?b) (decrease (load ?a) 1) (increase (load ?b) 1)))))
 (:action patch :parameters (?n - node)
  :precondition (and (cordoned ?n) (= (load ?n) 0) (not (patched ?n)))
  :effect (and (patched ?n) (probabilistic 0.1 (down ?n)) (increase (total-cost) 10)))
 (:action power-cycle :parameters (?n - node) :precondition (down ?n)
  :effect (and (probabilistic 0.5 (not (down ?n))) (increase (total-cost) 5))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('n{i}', n)} - node {each('a{i} b{i}', n)} - pod"
    init = [each("(= (load n{i}) 2) (on a{i} n{i}) (on b{i} n{i})", n)]
    goal = "(forall (?n - node) (and (patched ?n) (not (cordoned ?n))))"
    return task(DOMAIN, objects, init, goal)


def good_cost(n: int) -> float:
    """The first node's pods scatter, and each other node's go to the one just patched."""
    return 13 * n + (2 * n + 2) * 3 / 0.9
