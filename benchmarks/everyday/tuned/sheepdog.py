"""A dog corners a sheep in a lane of n cells. The sheep moves a cell or stays, after each move."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 30
SMALLEST = 3
# The dog gains a cell each turn unless the sheep runs, and the lane ends.
SOLVABLE = True
DOMAIN = """(define (domain sheepdog) (:requirements :adl :non-deterministic)
 (:types cell)
 (:predicates (dog ?c - cell) (sheep ?c - cell) (east ?a ?b - cell) (dogs-turn) (penned))
 (:action run :parameters (?a ?b - cell)
  :precondition (and (dogs-turn) (dog ?a) (or (east ?a ?b) (east ?b ?a)))
  :effect (and (not (dogs-turn)) (not (dog ?a)) (dog ?b) (when (sheep ?b) (penned))))
 (:action sheep-moves :precondition (not (dogs-turn))
  :effect (and (dogs-turn) (oneof (and)
   (forall (?a ?b - cell) (when (and (sheep ?a) (east ?a ?b) (not (dog ?b)))
    (and (not (sheep ?a)) (sheep ?b))))
   (forall (?a ?b - cell) (when (and (sheep ?a) (east ?b ?a) (not (dog ?b)))
    (and (not (sheep ?a)) (sheep ?b))))))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(dogs-turn) (dog c0) (sheep c{n // 2 + 1})", each("(east c{i} c{j})", n - 1)]
    return task(DOMAIN, f"{each('c{i}', n)} - cell", init, "(penned)")
