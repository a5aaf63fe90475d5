"""Any of n disks may have failed. Swap those, with never two of them out of step."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
OBSERVABILITY = "partial"
SIZE = 24
SMALLEST = 2
# Spares can be ordered.
SOLVABLE = True
DOMAIN = """(define (domain failover) (:types disk)
 (:predicates (failed ?d - disk) (synced ?d - disk) (paused)) (:functions (spares))
 (:action smart :parameters (?d - disk) :observe (failed ?d))
 (:action pause :effect (paused))
 (:action resume :effect (not (paused)))
 (:action order :precondition (< (spares) 2) :effect (increase (spares) 1))
 (:action swap :parameters (?d - disk) :precondition (and (failed ?d) (paused) (>= (spares) 1))
   :effect (and (not (failed ?d)) (not (synced ?d)) (decrease (spares) 1)))
 (:action resync :parameters (?d - disk) :precondition (and (not (failed ?d)) (not (paused)))
   :effect (oneof (synced ?d) (and)) :observe (synced ?d)))"""
GOAL = "(and (not (paused)) (forall (?d - disk) (and (synced ?d) (not (failed ?d)))))"
RULE = "(:constraints (always (forall (?a ?b - disk) (or (= ?a ?b) (synced ?a) (synced ?b)))))"


def make(n: int) -> tuple[str, str]:
    init = ["(= (spares) 1)", each("(unknown (failed d{i})) (synced d{i})", n)]
    domain, problem = task(DOMAIN, f"{each('d{i}', n)} - disk", init, GOAL)
    return domain, problem.replace("(:goal", f"{RULE}\n (:goal")


def good_cost(n: int) -> float:
    return n * (1 + 0.5 * 6)
