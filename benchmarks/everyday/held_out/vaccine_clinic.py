"""Two nurses vaccinate n people from shared vials. A vial gives six doses, or only five."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 48
SMALLEST = 6
# The order counted on some sixth doses. If every vial gives five, someone goes without.
SOLVABLE = False
DOMAIN = """(define (domain vaccine-clinic) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types person nurse vial)
 (:predicates (waiting ?p - person) (seated ?p - person ?n - nurse) (free ?n - nurse)
  (in-fridge ?v - vial) (syringe-ready ?n - nurse) (vaccinated ?p - person))
 (:functions (doses ?v - vial))
 (:action dilute :parameters (?v - vial) :precondition (in-fridge ?v)
  :effect (and (not (in-fridge ?v)) (oneof (assign (doses ?v) 6) (assign (doses ?v) 5))))
 (:action draw-up :parameters (?n - nurse ?v - vial)
  :precondition (and (not (syringe-ready ?n)) (>= (doses ?v) 1))
  :effect (and (decrease (doses ?v) 1) (syringe-ready ?n)))
 (:action call :parameters (?n - nurse ?p - person) :precondition (and (free ?n) (waiting ?p))
  :effect (oneof (and) (and (not (free ?n)) (not (waiting ?p)) (seated ?p ?n))))
 (:action inject :parameters (?n - nurse ?p - person)
  :precondition (and (seated ?p ?n) (syringe-ready ?n))
  :effect (and (not (seated ?p ?n)) (not (syringe-ready ?n)) (free ?n) (vaccinated ?p))))"""


def make(n: int) -> tuple[str, str]:
    vials = (n - 1) // 5
    init = ["(free n0) (free n1)", each("(waiting p{i})", n)]
    init += [each("(in-fridge v{i}) (= (doses v{i}) 0)", vials)]
    objects = f"{each('p{i}', n)} - person n0 n1 - nurse {each('v{i}', vials)} - vial"
    return task(DOMAIN, objects, init, "(forall (?p - person) (vaccinated ?p))")
