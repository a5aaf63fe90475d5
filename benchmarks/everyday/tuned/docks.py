"""n trailers turn up when they like, and are unloaded at three doors. A pallet may have toppled."""

from math import log2

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 24
SMALLEST = 1
# Each trailer comes in the end, and a door is free again once it has gone.
SOLVABLE = True
DOMAIN = """(define (domain docks) (:requirements :adl :non-deterministic)
 (:types truck door)
 (:predicates (due ?t - truck) (yard ?t - truck) (docked ?t - truck ?d - door) (free ?d - door)
  (locked ?d - door) (empty ?t - truck) (mess ?t - truck) (gone ?t - truck))
 (:action wait
  :effect (forall (?t - truck) (when (due ?t) (oneof (and) (and (not (due ?t)) (yard ?t))))))
 (:action dock :parameters (?t - truck ?d - door) :precondition (and (yard ?t) (free ?d))
  :effect (and (not (yard ?t)) (not (free ?d)) (docked ?t ?d)))
 (:action lock :parameters (?d - door) :precondition (not (free ?d)) :effect (locked ?d))
 (:action unload :parameters (?t - truck ?d - door)
  :precondition (and (docked ?t ?d) (locked ?d) (not (mess ?t)))
  :effect (oneof (empty ?t) (mess ?t)))
 (:action restack :parameters (?t - truck) :precondition (mess ?t)
  :effect (and (not (mess ?t)) (empty ?t)))
 (:action release :parameters (?t - truck ?d - door) :precondition (and (docked ?t ?d) (empty ?t))
  :effect (and (not (docked ?t ?d)) (not (locked ?d)) (free ?d) (gone ?t))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('t{i}', n)} - truck {each('d{i}', 3)} - door"
    init = [each("(due t{i})", n), each("(free d{i})", 3)]
    return task(DOMAIN, objects, init, "(forall (?t - truck) (gone ?t))")


def good_cost(n: int) -> float:
    """Four actions and half a restacking for each, and the wait for the last."""
    return 4.5 * n + log2(n) + 1.4
