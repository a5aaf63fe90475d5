"""A one-armed robot puts n dishes away, five to a cupboard. Doors stick, and a dish may slip."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 30
SMALLEST = 2
# A door is pulled again, and a dish that slips lies within reach.
SOLVABLE = True
DOMAIN = """(define (domain crockery) (:requirements :strips :typing :non-deterministic)
 (:types dish place - object counter cupboard - place)
 (:predicates (robot-at ?p - place) (lies ?d - dish ?p - place) (holding ?d - dish) (hand-empty)
  (open ?c - cupboard) (shut ?c - cupboard) (inside ?d - dish ?c - cupboard))
 (:action go :parameters (?a ?b - place) :precondition (robot-at ?a)
  :effect (and (not (robot-at ?a)) (robot-at ?b)))
 (:action pull :parameters (?c - cupboard) :precondition (and (robot-at ?c) (shut ?c) (hand-empty))
  :effect (oneof (and) (and (not (shut ?c)) (open ?c))))
 (:action push :parameters (?c - cupboard) :precondition (and (robot-at ?c) (open ?c) (hand-empty))
  :effect (and (not (open ?c)) (shut ?c)))
 (:action grasp :parameters (?d - dish ?p - place)
  :precondition (and (robot-at ?p) (lies ?d ?p) (hand-empty))
  :effect (oneof (and) (and (not (lies ?d ?p)) (not (hand-empty)) (holding ?d))))
 (:action shelve :parameters (?d - dish ?c - cupboard)
  :precondition (and (robot-at ?c) (open ?c) (holding ?d))
  :effect (and (not (holding ?d)) (hand-empty) (oneof (inside ?d ?c) (lies ?d ?c)))))"""


def cupboards(n: int) -> int:
    return (n + 4) // 5


def make(n: int) -> tuple[str, str]:
    k = cupboards(n)
    objects = f"{each('d{i}', n)} - dish sink - counter {each('c{i}', k)} - cupboard"
    shut = each("(shut c{i})", k)
    init = ["(robot-at sink) (hand-empty)", shut, each("(lies d{i} sink)", n)]
    stowed = " ".join(f"(inside d{i} c{i % k})" for i in range(n))
    return task(DOMAIN, objects, init, f"(and {stowed} {shut})")


def good_cost(n: int) -> float:
    """Open a cupboard, fill it and shut it, at even odds."""
    return 4 * cupboards(n) + 8 * n
