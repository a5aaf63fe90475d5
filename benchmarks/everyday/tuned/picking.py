"""A cart with three slots collects three items from each of n aisles. One may land askew."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 16
SMALLEST = 1
# Every aisle can be reached.
SOLVABLE = True
DOMAIN = """(define (domain picking) (:types place item slot)
 (:predicates (at ?p - place) (next ?a ?b - place) (lies ?i - item ?p - place)
   (in ?i - item ?s - slot) (empty ?s - slot) (desk ?p - place) (packed ?i - item)
   (skewed ?i - item))
 (:action go :parameters (?a ?b - place) :precondition (and (at ?a) (or (next ?a ?b)
   (next ?b ?a))) :effect (and (not (at ?a)) (at ?b)))
 (:action pick :parameters (?i - item ?p - place ?s - slot) :precondition (and (at ?p)
   (lies ?i ?p) (empty ?s))
  :effect (and (not (lies ?i ?p)) (in ?i ?s) (not (empty ?s)) (oneof (and) (skewed ?i))))
 (:action straighten :parameters (?i - item ?s - slot) :precondition (and (in ?i ?s)
   (skewed ?i)) :effect (not (skewed ?i)))
 (:action pack :parameters (?i - item ?s - slot ?p - place) :precondition (and (at ?p)
   (desk ?p) (in ?i ?s) (not (skewed ?i))) :effect (and (packed ?i) (empty ?s)
   (not (in ?i ?s)))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('p{i}', n + 3)} - place {each('i{i}', 3 * n)} - item s0 s1 s2 - slot"
    init = ["(at p0) (desk p0)", each("(empty s{i})", 3), each("(next p{i} p{j})", n + 2)]
    init += [f"(lies i{i} p{3 + i % n})" for i in range(3 * n)]
    return task(DOMAIN, objects, init, "(forall (?i - item) (packed ?i))")


def good_cost(n: int) -> float:
    """One trip for each aisle."""
    return sum(7.5 + 2 * (3 + aisle) for aisle in range(n))
