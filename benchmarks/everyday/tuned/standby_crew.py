"""An airline staffs n flights. A rostered pilot may call in sick; one on standby never does."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
# All n rostered pilots may be sick, and only n - 1 are on standby.
SOLVABLE = False
DOMAIN = """(define (domain standby-crew) (:requirements :adl :non-deterministic)
 (:types flight pilot)
 (:predicates (rostered ?p - pilot ?f - flight) (standby ?p - pilot) (uncovered ?f - flight)
  (crewed ?f - flight) (fuelled ?f - flight) (departed ?f - flight))
 (:action check-in :parameters (?p - pilot ?f - flight) :precondition (rostered ?p ?f)
  :effect (and (not (rostered ?p ?f)) (oneof (crewed ?f) (uncovered ?f))))
 (:action call-out :parameters (?p - pilot ?f - flight)
  :precondition (and (standby ?p) (uncovered ?f))
  :effect (and (not (standby ?p)) (not (uncovered ?f)) (crewed ?f)))
 (:action fuel :parameters (?f - flight) :effect (oneof (and) (fuelled ?f)))
 (:action depart :parameters (?f - flight) :precondition (and (crewed ?f) (fuelled ?f))
  :effect (departed ?f)))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('f{i}', n)} - flight {each('p{i}', n)} {each('s{i}', n - 1)} - pilot"
    init = [each("(rostered p{i} f{i})", n), each("(standby s{i})", n - 1)]
    return task(DOMAIN, objects, init, "(forall (?f - flight) (departed ?f))")
