"""A robot with little charge crosses an n x n hall, whose partitions follow one of four plans."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 11
SMALLEST = 3
OBSERVABILITY = "partial"
# All gaps of one plan are in the same column. A walk along the first row finds it, and the whole
# way takes
# under 2n moves.
SOLVABLE = True
DOMAIN = """(define (domain expo-hall)
 (:requirements :adl :action-costs :derived-predicates :contingent)
 (:types cell layout level)
 (:predicates (at ?c - cell) (adj ?a ?b - cell) (in-use ?p - layout) (wall ?p - layout ?c - cell)
  (blocked ?c - cell) (charge ?l - level) (less ?l ?m - level))
 (:functions (total-cost))
 (:derived (blocked ?c - cell) (exists (?p - layout) (and (in-use ?p) (wall ?p ?c))))
 (:action scan :parameters (?a ?b - cell) :precondition (and (at ?a) (adj ?a ?b))
  :effect (increase (total-cost) 1) :observe (blocked ?b))
 (:action move :parameters (?a ?b - cell ?l ?m - level)
  :precondition (and (at ?a) (adj ?a ?b) (not (blocked ?b)) (charge ?l) (less ?l ?m))
  :effect (and (not (at ?a)) (at ?b) (not (charge ?l)) (charge ?m) (increase (total-cost) 2))))"""


def grid(width: int, height: int) -> tuple[list[str], list[str]]:
    """The cells, and which are beside which."""
    cells = [(x, y) for x in range(width) for y in range(height)]
    pairs = [(x, y, a, b) for x, y in cells for a, b in cells if abs(x - a) + abs(y - b) == 1]
    return [f"c{x}-{y}" for x, y in cells], [f"(adj c{x}-{y} c{a}-{b})" for x, y, a, b in pairs]


def make(n: int) -> tuple[str, str]:
    cells, adj = grid(n, n | 1)
    init = [
        *adj,
        f"(at c0-0) (charge l{4 * n})",
        each("(less l{j} l{i})", 4 * n),
        f"(oneof {each('(in-use p{i})', 4)})",
    ]
    init += [
        f"(wall p{p} c{x}-{y})"
        for p in range(4)
        for x in range(n)
        for y in range(1, n, 2)
        if x != p * (n - 1) // 3
    ]
    return task(
        DOMAIN,
        f"{' '.join(cells)} - cell {each('p{i}', 4)} - layout {each('l{i}', 4 * n + 1)} - level",
        init,
        f"(at {cells[-1]})",
    )


def good_cost(n: int) -> float:
    """Scan for each gap but the last, on the way."""
    return 2 * (n - 1 + (n | 1) - 1) + min(n, 4) - 1
