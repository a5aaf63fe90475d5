"""n wall sockets run to n unmarked ports, one each. A toner and a probe trace them for labels."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 12
SMALLEST = 3
OBSERVABILITY = "partial"
# Plug the toner into each socket, and probe the ports from the first until one sounds.
SOLVABLE = True
DOMAIN = """(define (domain patch-panel) (:requirements :adl :contingent)
 (:types socket port)
 (:predicates (wired ?s - socket ?p - port) (toner-in ?s - socket) (toner-in-hand)
  (labelled ?s - socket))
 (:action plug :parameters (?s - socket) :precondition (toner-in-hand)
  :effect (and (not (toner-in-hand)) (toner-in ?s)))
 (:action unplug :parameters (?s - socket) :precondition (toner-in ?s)
  :effect (and (not (toner-in ?s)) (toner-in-hand)))
 (:action probe :parameters (?s - socket ?p - port) :precondition (toner-in ?s)
  :observe (wired ?s ?p))
 (:action label :parameters (?s - socket ?p - port) :precondition (wired ?s ?p)
  :effect (labelled ?s)))"""


def make(n: int) -> tuple[str, str]:
    rows = [[f"(wired s{i} p{j})" for j in range(n)] for i in range(n)]
    init = ["(toner-in-hand)"]
    init += [f"(oneof {' '.join(line)})" for line in [*rows, *zip(*rows, strict=True)]]
    objects = f"{each('s{i}', n)} - socket {each('p{i}', n)} - port"
    return task(DOMAIN, objects, init, f"(and (toner-in-hand) {each('(labelled s{i})', n)})")


def good_cost(n: int) -> float:
    """Start from the first port each time. Skipping used ports is cheaper, but not compact."""
    return 3 * n + n * (n + 1) // 2 - 1
