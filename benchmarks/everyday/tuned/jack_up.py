"""Four jacks raise a deck n notches, never more than two apart. A stroke gives one or two."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 20
SMALLEST = 1
# Always pump the lowest jack.
SOLVABLE = True
DOMAIN = """(define (domain jack-up)
 (:requirements :adl :numeric-fluents :non-deterministic :constraints)
 (:types jack)
 (:predicates (hose ?j - jack) (collared ?j - jack))
 (:functions (height ?j - jack) (travel))
 (:constraints (always (forall (?a ?b - jack) (<= (- (height ?a) (height ?b)) 2))))
 (:action switch-manifold :parameters (?a ?b - jack) :precondition (hose ?a)
  :effect (and (not (hose ?a)) (hose ?b)))
 (:action stroke :parameters (?j - jack)
  :precondition (and (hose ?j) (not (collared ?j)) (< (height ?j) (travel)))
  :effect (oneof (increase (height ?j) 1) (increase (height ?j) 2)))
 (:action collar :parameters (?j - jack) :effect (collared ?j)))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(hose j0) (= (travel) {n + 1})", each("(= (height j{i}) 0)", 4)]
    goal = f"(forall (?j - jack) (and (collared ?j) (>= (height ?j) {n})))"
    return task(DOMAIN, f"{each('j{i}', 4)} - jack", init, goal)


def good_cost(n: int) -> float:
    """A switch before every stroke but the first."""
    return 8 * n + 3
