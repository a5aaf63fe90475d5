"""A crew cuts a line across a field n wide, one cell a turn. The fire may advance each turn."""

from ..text import task

GUARANTEE = "strong"
SIZE = 8
SMALLEST = 3
# The break takes n cuts, and the fire can run down any column to the village in n - 1 turns.
SOLVABLE = False
DOMAIN = """(define (domain firebreak) (:requirements :adl :non-deterministic)
 (:types cell)
 (:predicates (burning ?c - cell) (cut ?c - cell) (downwind ?a ?b - cell) (village ?c - cell)
  (fires-turn))
 (:action cut-cell :parameters (?c - cell)
  :precondition (and (not (fires-turn)) (not (burning ?c)) (not (cut ?c)))
  :effect (and (cut ?c) (fires-turn)))
 (:action spread :precondition (fires-turn)
  :effect (and (not (fires-turn)) (oneof (and) (forall (?a ?b - cell)
   (when (and (burning ?a) (downwind ?a ?b) (not (cut ?b))) (burning ?b)))))))"""


def make(n: int) -> tuple[str, str]:
    cells = [f"c{x}-{y}" for x in range(n) for y in range(n)]
    init = [f"(downwind c{x}-{y} c{x}-{y + 1})" for x in range(n) for y in range(n - 1)]
    init += [f"(burning c{x}-0) (village c{x}-{n - 1})" for x in range(n)]
    goal = """(and (forall (?c - cell) (imply (village ?c) (not (burning ?c))))
  (forall (?a ?b - cell) (imply (and (burning ?a) (downwind ?a ?b)) (or (cut ?b) (burning ?b)))))"""
    return task(DOMAIN, f"{' '.join(cells)} - cell", init, goal)
