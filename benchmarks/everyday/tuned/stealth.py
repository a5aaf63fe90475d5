"""A thief crosses n rooms.

Each camera swings at every move, and its phase is unknown until a peek.
"""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 18
SMALLEST = 2
OBSERVABILITY = "partial"
# Peek at the next room, wait one beat if its camera is on the door, and go.
SOLVABLE = True
DOMAIN = """(define (domain stealth)
 (:requirements :adl :contingent) (:types room)
 (:predicates (in ?r - room) (door ?a ?b - room) (watched ?r - room) (loot ?r - room) (rich))
 (:action peek :parameters (?a ?b - room) :precondition (and (in ?a) (door ?a ?b))
  :observe (watched ?b))
 (:action wait :effect (forall (?r - room)
  (and (when (watched ?r) (not (watched ?r))) (when (not (watched ?r)) (watched ?r)))))
 (:action sneak :parameters (?a ?b - room)
  :precondition (and (in ?a) (door ?a ?b) (not (watched ?b)))
  :effect (and (not (in ?a)) (in ?b) (forall (?r - room)
   (and (when (watched ?r) (not (watched ?r))) (when (not (watched ?r)) (watched ?r))))))
 (:action grab :parameters (?r - room) :precondition (and (in ?r) (loot ?r)) :effect (rich)))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(in r0) (loot r{n})"]
    init += [each("(door r{i} r{j}) (door r{j} r{i}) (unknown (watched r{j}))", n)]
    return task(DOMAIN, f"{each('r{i}', n + 1)} - room", init, "(and (rich) (in r0))")


def good_cost(n: int) -> float:
    """A peek, a wait and a move for each door, and no peeks on the way back."""
    return 5 * n + 1
