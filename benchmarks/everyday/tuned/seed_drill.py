"""A tractor sows n fields off a farm track and comes home. It may bog down in any soft field."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 40
SMALLEST = 3
# The winch needs an anchor, and the last soft field's was left out.
SOLVABLE = False
DOMAIN = """(define (domain seed-drill) (:requirements :adl :non-deterministic)
 (:types place - object field - place) (:constants yard - place)
 (:predicates (at ?p - place) (way ?a ?b - place) (soft ?f - field) (anchor ?f - field)
  (harrowed ?f - field) (sown ?f - field) (seed-in-hopper) (bogged))
 (:action drive :parameters (?a ?b - place) :precondition (and (at ?a) (way ?a ?b) (not (bogged)))
  :effect (and (not (at ?a)) (at ?b)))
 (:action fill :precondition (at yard) :effect (seed-in-hopper))
 (:action harrow :parameters (?f - field) :precondition (and (at ?f) (not (bogged)))
  :effect (oneof (and) (harrowed ?f)))
 (:action sow :parameters (?f - field)
  :precondition (and (at ?f) (harrowed ?f) (seed-in-hopper) (not (bogged)))
  :effect (oneof (sown ?f) (not (seed-in-hopper))
   (when (soft ?f) (and (bogged) (not (harrowed ?f))))))
 (:action winch :parameters (?f - field) :precondition (and (at ?f) (bogged) (anchor ?f))
  :effect (oneof (and) (not (bogged)))))"""


def make(n: int) -> tuple[str, str]:
    gates = (n + 1) // 2
    soft = range(0, n, 2)
    init = ["(at yard) (way yard g0) (way g0 yard)"]
    init += [each("(way g{i} g{j}) (way g{j} g{i})", gates - 1)]
    init += [f"(way g{i // 2} f{i}) (way f{i} g{i // 2})" for i in range(n)]
    init += [each("(soft f{i})", soft), each("(anchor f{i})", soft[:-1])]
    objects = f"{each('f{i}', n)} - field {each('g{i}', gates)} - place"
    return task(DOMAIN, objects, init, "(and (at yard) (forall (?f - field) (sown ?f)))")
