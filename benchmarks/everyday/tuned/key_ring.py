"""A guard robot must lock n doors with a ring of n unlabelled keys. Each key fits one door."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 10
SMALLEST = 3
OBSERVABILITY = "partial"
# At each door, try the keys in turn.
SOLVABLE = True
DOMAIN = """(define (domain key-ring) (:requirements :strips :typing :contingent)
 (:types door key)
 (:predicates (at ?d - door) (hall ?a ?b - door) (fits ?k - key ?d - door) (locked ?d - door))
 (:action walk :parameters (?a ?b - door) :precondition (and (at ?a) (hall ?a ?b))
  :effect (and (not (at ?a)) (at ?b)))
 (:action try-key :parameters (?k - key ?d - door) :precondition (at ?d) :observe (fits ?k ?d))
 (:action lock :parameters (?k - key ?d - door) :precondition (and (at ?d) (fits ?k ?d))
  :effect (locked ?d)))"""


def make(n: int) -> tuple[str, str]:
    init = ["(at d0)", each("(hall d{i} d{j}) (hall d{j} d{i})", n - 1)]
    for x in range(n):
        init.append("(oneof " + each(f"(fits k{{i}} d{x})", n) + ")")
        init.append("(oneof " + each(f"(fits k{x} d{{i}})", n) + ")")
    objects = f"{each('d{i}', n)} - door {each('k{i}', n)} - key"
    return task(DOMAIN, objects, init, f"(and {each('(locked d{i})', n)})")


def good_cost(n: int) -> float:
    """Try all keys but the last at each door, without remembering which were used."""
    return n * n + n - 1
