"""A cart drives n bays along a quay. The wet lane is direct, but may slide it into the dock."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 50
SMALLEST = 3
# A crane lifts it out, back at the gate. The inner lane, two bays in, is dry.
SOLVABLE = True
DOMAIN = """(define (domain quay) (:requirements :typing :probabilistic-effects)
 (:types bay) (:constants edge0 - bay)
 (:predicates (at ?b - bay) (dry ?a ?b - bay) (wet ?a ?b - bay) (in-dock))
 (:action drive :parameters (?a ?b - bay) :precondition (and (at ?a) (dry ?a ?b))
  :effect (and (not (at ?a)) (at ?b)))
 (:action skid :parameters (?a ?b - bay) :precondition (and (at ?a) (wet ?a ?b))
  :effect (and (not (at ?a)) (probabilistic 0.85 (at ?b) 0.15 (in-dock))))
 (:action lift-out :precondition (in-dock) :effect (and (not (in-dock)) (at edge0))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('edge{j}', n)} {each('mid{i} inner{i}', n + 1)} - bay"
    init = [
        "(at edge0)",
        each("(wet edge{i} edge{j}) (dry inner{i} inner{j})", n),
        each("(dry edge{i} mid{i}) (dry mid{i} edge{i})", n + 1),
        each("(dry inner{i} mid{i}) (dry mid{i} inner{i})", n + 1),
    ]
    return task(DOMAIN, objects, init, f"(at edge{n})")


def good_cost(n: int) -> float:
    """Take the inner lane."""
    return n + 4
