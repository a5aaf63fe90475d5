"""An arm takes n plates through dispenser, sealer and reader. A splash fouls the dispenser."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 60
SMALLEST = 2
# One plate at a time never blocks, and every fault has a remedy that can be repeated.
SOLVABLE = True
DOMAIN = """(define (domain plate-workcell)
 (:requirements :adl :non-deterministic)
 (:types plate site) (:constants hotel dispenser sealer reader washer - site)
 (:predicates (at ?p - plate ?s - site) (busy ?s - site) (askew ?s - site) (filled ?p - plate)
  (spoilt ?p - plate) (sealed ?p - plate) (measured ?p - plate) (fouled))
 (:action move :parameters (?p - plate ?a ?b - site)
  :precondition (and (at ?p ?a) (not (= ?a ?b)) (not (busy ?b)) (not (askew ?a)))
  :effect (and (not (at ?p ?a)) (at ?p ?b) (not (busy ?a)) (when (not (= ?b hotel))
   (and (busy ?b) (oneof (and) (askew ?b))))))
 (:action reseat :parameters (?s - site) :precondition (askew ?s) :effect (not (askew ?s)))
 (:action dispense :parameters (?p - plate)
  :precondition (and (at ?p dispenser) (not (askew dispenser)) (not (filled ?p)) (not (spoilt ?p)))
  :effect (and (when (fouled) (spoilt ?p)) (when (not (fouled)) (oneof (filled ?p)
   (and (spoilt ?p) (fouled))))))
 (:action flush :precondition (and (fouled) (not (busy dispenser))) :effect (not (fouled)))
 (:action wash :parameters (?p - plate)
  :precondition (and (at ?p washer) (not (askew washer)) (spoilt ?p)) :effect (not (spoilt ?p)))
 (:action seal :parameters (?p - plate)
  :precondition (and (at ?p sealer) (not (askew sealer)) (filled ?p)) :effect (oneof (sealed ?p)
   (and)))
 (:action measure :parameters (?p - plate)
  :precondition (and (at ?p reader) (not (askew reader)) (sealed ?p)) :effect (measured ?p)))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('p{i}', n)} - plate"
    init = [each("(at p{i} hotel)", n)]
    return task(DOMAIN, objects, init, "(forall (?p - plate) (and (measured ?p) (at ?p hotel)))")


def good_cost(n: int) -> float:
    """Two fills of 2.5, a wash and flush of 3.5, sealing 3.5, reading 2.5 and the way home."""
    return 15.5 * n
