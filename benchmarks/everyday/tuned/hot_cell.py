"""A robot mends n valves in a cell that it may enter once. A stem may shear and need a spare."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 12
SMALLEST = 2
# All n stems may shear, the tray holds n - 1 spares, and the rule forbids going back for another.
SOLVABLE = False
DOMAIN = """(define (domain hot-cell) (:requirements :adl :non-deterministic :constraints)
 (:types valve slot)
 (:predicates (inside) (stocked ?s - slot) (isolated ?v - valve) (sheared ?v - valve)
  (serviced ?v - valve))
 (:action stock :parameters (?s - slot) :precondition (and (not (inside)) (not (stocked ?s)))
  :effect (stocked ?s))
 (:action enter :precondition (not (inside)) :effect (inside))
 (:action leave :precondition (inside) :effect (not (inside)))
 (:action isolate :parameters (?v - valve) :precondition (and (inside) (not (isolated ?v)))
  :effect (isolated ?v))
 (:action restore :parameters (?v - valve)
  :precondition (and (inside) (isolated ?v) (not (sheared ?v)))
  :effect (not (isolated ?v)))
 (:action repack :parameters (?v - valve)
  :precondition (and (inside) (isolated ?v) (not (sheared ?v)) (not (serviced ?v)))
  :effect (oneof (serviced ?v) (and) (sheared ?v)))
 (:action fit-stem :parameters (?v - valve ?s - slot)
  :precondition (and (inside) (sheared ?v) (stocked ?s))
  :effect (and (not (sheared ?v)) (not (stocked ?s)) (serviced ?v)))
 (:constraints (at-most-once (inside))))"""


def make(n: int) -> tuple[str, str]:
    goal = "(and (not (inside)) (forall (?v - valve) (and (serviced ?v) (not (isolated ?v)))))"
    return task(
        DOMAIN, f"{each('v{i}', n)} - valve {each('s{i}', n - 1)} - slot", ["(stocked s0)"], goal
    )
