"""A keeper inspects n hives. A hungry one takes a dose of syrup, and more is kept in the van."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 30
SMALLEST = 1
# The smoker can always be lit, the van has syrup without end, and ordering a queen cannot fail.
SOLVABLE = True
DOMAIN = """(define (domain apiary) (:requirements :adl :non-deterministic)
 (:types place level) (:constants van - place full - level)
 (:predicates (at ?p - place) (path ?p ?q - place) (hive ?p - place) (open ?p - place)
  (seen ?p - place) (hungry ?p - place)
  (queenless ?p - place) (smoking) (syrup ?l - level) (less ?l ?m - level))
 (:action walk :parameters (?p ?q - place)
  :precondition (and (at ?p) (not (open ?p)) (or (path ?p ?q) (path ?q ?p)))
  :effect (and (not (at ?p)) (at ?q)))
 (:action light :precondition (not (smoking)) :effect (smoking))
 (:action open-up :parameters (?p - place)
  :precondition (and (at ?p) (hive ?p) (smoking) (not (open ?p)))
  :effect (and (open ?p) (oneof (and) (not (smoking)))))
 (:action inspect :parameters (?p - place) :precondition (and (open ?p) (not (seen ?p)))
  :effect (and (seen ?p) (oneof (and) (hungry ?p) (queenless ?p))))
 (:action feed :parameters (?p - place ?l ?m - level)
  :precondition (and (open ?p) (hungry ?p) (syrup ?m) (less ?l ?m))
  :effect (and (not (hungry ?p)) (not (syrup ?m)) (syrup ?l)))
 (:action order-queen :parameters (?p - place) :precondition (queenless ?p)
  :effect (not (queenless ?p)))
 (:action close-up :parameters (?p - place) :precondition (open ?p) :effect (not (open ?p)))
 (:action refill :parameters (?l - level) :precondition (and (at van) (syrup ?l))
  :effect (and (not (syrup ?l)) (syrup full)))
 (:action douse :precondition (and (at van) (smoking)) :effect (not (smoking))))"""


def make(n: int) -> tuple[str, str]:
    init = [
        "(at van) (syrup full) (less l4 full)",
        each("(less l{i} l{j})", 4),
        each("(hive h{i})", n),
    ]
    init += [each("(path h{i} h{j})", n - 1), each("(path van h{i})", range(0, n, 5))]
    tended = each("(seen h{i}) (not (hungry h{i})) (not (queenless h{i}))", n)
    goal = f"(and (at van) (not (smoking)) {tended})"
    return task(DOMAIN, f"{each('h{i}', n)} - place {each('l{i}', 5)} - level", init, goal)


def good_cost(n: int) -> float:
    """Five hives to a trip, six actions a hive, and back by the next path or along the last row."""
    return 6 * n + 3 * ((n - 1) // 5) + (n - 1) % 5 + 2
