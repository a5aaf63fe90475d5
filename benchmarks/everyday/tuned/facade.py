"""A cradle washes n columns of four panes. Washing may drip on the pane below."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 20
SMALLEST = 1
# Drips only go down, so a column washed from the top stays clean, and a tank does two columns.
SOLVABLE = True
DOMAIN = """(define (domain facade) (:requirements :adl :non-deterministic)
 (:types pane level) (:constants full - level)
 (:predicates (at ?p - pane) (over ?p ?q - pane) (rail ?p ?q - pane) (top ?p - pane)
  (clean ?p - pane)
  (water ?l - level) (less ?l ?m - level))
 (:action winch :parameters (?p ?q - pane)
  :precondition (and (at ?p) (or (over ?p ?q) (over ?q ?p)))
  :effect (and (not (at ?p)) (at ?q)))
 (:action traverse :parameters (?p ?q - pane)
  :precondition (and (at ?p) (or (rail ?p ?q) (rail ?q ?p)))
  :effect (and (not (at ?p)) (at ?q)))
 (:action wash :parameters (?p - pane ?l ?m - level)
  :precondition (and (at ?p) (water ?m) (less ?l ?m))
  :effect (and (clean ?p) (not (water ?m)) (water ?l)
   (oneof (and) (forall (?q - pane) (when (over ?p ?q) (not (clean ?q)))))))
 (:action fill :parameters (?p - pane ?l - level) :precondition (and (at ?p) (top ?p) (water ?l))
  :effect (and (not (water ?l)) (water full))))"""


def make(n: int) -> tuple[str, str]:
    init = [
        "(at p0-0) (water full) (less l7 full)",
        each("(less l{i} l{j})", 7),
        each("(top p{i}-0)", n),
    ]
    init += [each("(rail p{i}-0 p{j}-0)", n - 1)] + [
        each(f"(over p{c}-{{i}} p{c}-{{j}})", 3) for c in range(n)
    ]
    objects = f"{each('p{i}-0 p{i}-1 p{i}-2 p{i}-3', n)} - pane {each('l{i}', 8)} - level"
    return task(DOMAIN, objects, init, "(and (at p0-0) (forall (?p - pane) (clean ?p)))")


def good_cost(n: int) -> float:
    """Down each column and up again, a fill every second column, and back along the rail."""
    return 10 * n + 2 * (n - 1) + (n - 1) // 2
