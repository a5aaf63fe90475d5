"""n boards make a unit. Pressing one home may crack the stack; screwing it in cannot."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 25
SMALLEST = 3
# A cracked stack is stripped and begun again.
SOLVABLE = True
DOMAIN = """(define (domain assembly) (:requirements :adl :probabilistic-effects)
 (:types board) (:constants b0 - board)
 (:predicates (mounted ?b - board) (over ?b ?a - board) (aligned ?b - board) (cracked))
 (:action press :parameters (?a ?b - board)
  :precondition (and (mounted ?a) (over ?b ?a) (not (mounted ?b)) (not (cracked)))
  :effect (probabilistic 0.7 (mounted ?b) 0.3 (cracked)))
 (:action align :parameters (?a ?b - board) :precondition (and (mounted ?a) (over ?b ?a))
  :effect (probabilistic 0.9 (aligned ?b)))
 (:action screw :parameters (?b - board) :precondition (and (aligned ?b) (not (cracked)))
  :effect (and (mounted ?b) (not (aligned ?b))))
 (:action strip :precondition (cracked)
  :effect (and (not (cracked))
   (forall (?b - board) (when (not (= ?b b0)) (and (not (mounted ?b)) (not (aligned ?b))))))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(mounted b0)", each("(over b{j} b{i})", n)]
    return task(DOMAIN, f"{each('b{j}', n)} - board", init, f"(and (mounted b{n}) (not (cracked)))")


def good_cost(n: int) -> float:
    """Screw every board in."""
    return n * (1 / 0.9 + 1)
