"""A robot wakes somewhere in a corridor of n bays. It sees only whether a door is beside it."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 40
SMALLEST = 4
OBSERVABILITY = "partial"
# Its wheels may slip, but it can drive to the bumper and then count door frames as they change.
SOLVABLE = True
DOMAIN = """(define (domain kidnapped)
 (:requirements :adl :derived-predicates :non-deterministic :contingent)
 (:types bay)
 (:predicates (at ?b - bay) (east ?a ?b - bay) (door ?b - bay) (end ?b - bay) (dock ?b - bay)
  (sees-door) (bumper) (charging))
 (:derived (sees-door) (exists (?b - bay) (and (at ?b) (door ?b))))
 (:derived (bumper) (exists (?b - bay) (and (at ?b) (end ?b))))
 (:action forward :effect (oneof (and) (forall (?a ?b - bay)
  (when (and (at ?a) (east ?a ?b)) (and (not (at ?a)) (at ?b))))))
 (:action back :effect (oneof (and) (forall (?a ?b - bay)
  (when (and (at ?a) (east ?b ?a)) (and (not (at ?a)) (at ?b))))))
 (:action sonar :observe (sees-door))
 (:action feel :observe (bumper))
 (:action plug-in :parameters (?b - bay) :precondition (and (at ?b) (dock ?b))
  :effect (charging)))"""


def make(n: int) -> tuple[str, str]:
    doors = [i for i in range(1, n) if i % 7 in (2, 5)]
    init = [f"(oneof {each('(at b{i})', n)}) (end b0) (dock b{doors[len(doors) // 2]})"]
    init += [each("(east b{i} b{j})", n - 1), each("(door b{i})", doors)]
    return task(DOMAIN, f"{each('b{i}', n)} - bay", init, "(charging)")
