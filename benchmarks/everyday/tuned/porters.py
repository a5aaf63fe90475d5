"""n porters and n wheelchairs wait in a lobby, and six patients must go from wards to X-ray."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 1
# One porter with one chair can fetch them in turn. A patient who is not ready is asked again.
SOLVABLE = True
DOMAIN = """(define (domain porters) (:requirements :adl :non-deterministic)
 (:types porter chair patient - thing room)
 (:predicates (in ?t - thing ?r - room) (door ?a ?b - room) (hands-free ?p - porter)
  (pushes ?p - porter ?c - chair) (vacant ?c - chair) (sits ?x - patient ?c - chair))
 (:action walk :parameters (?p - porter ?a ?b - room) :precondition (and (in ?p ?a) (door ?a ?b))
  :effect (oneof (and) (and (not (in ?p ?a)) (in ?p ?b))))
 (:action take :parameters (?p - porter ?c - chair ?r - room)
  :precondition (and (in ?p ?r) (in ?c ?r) (hands-free ?p))
  :effect (and (pushes ?p ?c) (not (in ?c ?r)) (not (hands-free ?p))))
 (:action park :parameters (?p - porter ?c - chair ?r - room)
  :precondition (and (in ?p ?r) (pushes ?p ?c))
  :effect (and (not (pushes ?p ?c)) (in ?c ?r) (hands-free ?p)))
 (:action seat :parameters (?p - porter ?c - chair ?x - patient ?r - room)
  :precondition (and (in ?p ?r) (in ?x ?r) (pushes ?p ?c) (vacant ?c))
  :effect (oneof (and) (and (sits ?x ?c) (not (vacant ?c)) (not (in ?x ?r)))))
 (:action unseat :parameters (?p - porter ?c - chair ?x - patient ?r - room)
  :precondition (and (in ?p ?r) (pushes ?p ?c) (sits ?x ?c))
  :effect (and (not (sits ?x ?c)) (vacant ?c) (in ?x ?r))))"""


def make(n: int) -> tuple[str, str]:
    patients = min(6, 2 * n)
    objects = (
        f"{each('p{i}', n)} - porter {each('c{i}', n)} - chair {each('x{i}', patients)} - patient "
        f"lobby hall xray {each('ward{i}', patients)} - room"
    )
    init = [
        "(door lobby hall) (door hall lobby) (door hall xray) (door xray hall)",
        each("(in p{i} lobby) (hands-free p{i}) (in c{i} lobby) (vacant c{i})", n),
        each("(in x{i} ward{i}) (door hall ward{i}) (door ward{i} hall)", patients),
    ]
    return task(DOMAIN, objects, init, "(forall (?x - patient) (in ?x xray))")
