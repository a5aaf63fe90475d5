"""A robot stacks n cartons label up. The label may be on any face; a scanner sees the front."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 16
SMALLEST = 1
OBSERVABILITY = "partial"
# Turn each carton and scan one face after another, then bring the label to the top.
SOLVABLE = True
FACES = ("front", "left", "back", "right", "top", "bottom")
DOMAIN = """(define (domain carton-labels) (:requirements :adl :contingent)
 (:types carton face)
 (:constants front left back right top bottom - face)
 (:predicates (label ?c - carton ?f - face) (at-stop ?c - carton) (behind ?d ?c - carton)
  (held ?c - carton) (hand-free) (stacked ?c - carton)
  (spins-to ?f ?g - face) (tips-to ?f ?g - face))
 (:action grip :parameters (?c - carton) :precondition (and (at-stop ?c) (hand-free))
  :effect (and (not (at-stop ?c)) (not (hand-free)) (held ?c)
   (forall (?d - carton) (when (behind ?d ?c) (at-stop ?d)))))
 (:action spin :parameters (?c - carton) :precondition (held ?c)
  :effect (forall (?f ?g - face)
   (when (and (spins-to ?f ?g) (label ?c ?f)) (and (not (label ?c ?f)) (label ?c ?g)))))
 (:action tip :parameters (?c - carton) :precondition (held ?c)
  :effect (forall (?f ?g - face)
   (when (and (tips-to ?f ?g) (label ?c ?f)) (and (not (label ?c ?f)) (label ?c ?g)))))
 (:action scan :parameters (?c - carton) :precondition (held ?c) :observe (label ?c front))
 (:action stack :parameters (?c - carton) :precondition (and (held ?c) (label ?c top))
  :effect (and (not (held ?c)) (hand-free) (stacked ?c))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(hand-free) (at-stop c0)", each("(behind c{j} c{i})", n - 1)]
    for turn, ring in (("spins-to", FACES[:4]), ("tips-to", ("front", "top", "back", "bottom"))):
        init += [f"({turn} {ring[i - 1]} {ring[i]})" for i in range(4)]
    init += [f"(oneof {' '.join(f'(label c{i} {face})' for face in FACES)})" for i in range(n)]
    return task(DOMAIN, f"{each('c{i}', n)} - carton", init, f"(and {each('(stacked c{i})', n)})")


def good_cost(n: int) -> float:
    """Grip, five scans with four turns between, at most two more turns, and stack."""
    return 13 * n
