"""A barge passes n locks. Each hour any lock may fill or drain, and other boats come and go."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 25
SMALLEST = 1
# It moors until the lock ahead is low and free, enters, and leaves once the water is high.
SOLVABLE = True
DOMAIN = """(define (domain canal) (:requirements :adl :non-deterministic)
 (:types lock reach)
 (:predicates (on ?r - reach) (inside ?l - lock) (joins ?a - reach ?l - lock ?b - reach)
  (high ?l - lock) (busy ?l - lock) (rested))
 (:action enter :parameters (?a - reach ?l - lock ?b - reach)
  :precondition (and (rested) (on ?a) (joins ?a ?l ?b) (not (high ?l)) (not (busy ?l)))
  :effect (and (not (rested)) (not (on ?a)) (inside ?l)))
 (:action leave :parameters (?a - reach ?l - lock ?b - reach)
  :precondition (and (rested) (inside ?l) (joins ?a ?l ?b) (high ?l))
  :effect (and (not (rested)) (not (inside ?l)) (on ?b)))
 (:action pass-an-hour :effect (and (rested) (forall (?l - lock) (and
  (oneof (and) (high ?l) (not (high ?l)))
  (when (not (inside ?l)) (oneof (busy ?l) (not (busy ?l)))))))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('l{i}', n)} - lock {each('r{i}', n + 1)} - reach"
    init = ["(on r0)", each("(joins r{i} l{i} r{j})", n), each("(high l{i})", range(0, n, 2))]
    return task(DOMAIN, objects, init, f"(on r{n})")
