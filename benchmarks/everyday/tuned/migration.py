"""n services move to a new database. The cut-over, by either of two tools, may lose the ledger."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 40
SMALLEST = 2
# Services are switched only after the cut-over, and nothing restores the ledger.
SOLVABLE = False
DOMAIN = """(define (domain migration) (:requirements :adl :non-deterministic)
 (:types service tool)
 (:predicates (patched ?s - service) (tested ?s - service) (paused ?s - service)
  (switched ?s - service) (installed ?t - tool) (cut-over) (ledger-whole) (signed-off))
 (:action patch :parameters (?s - service) :effect (patched ?s))
 (:action test :parameters (?s - service) :precondition (patched ?s)
  :effect (oneof (tested ?s) (not (patched ?s))))
 (:action pause :parameters (?s - service) :effect (paused ?s))
 (:action resume :parameters (?s - service) :effect (not (paused ?s)))
 (:action install :parameters (?t - tool) :effect (oneof (and) (installed ?t)))
 (:action cut :parameters (?t - tool)
  :precondition (and (installed ?t) (not (cut-over)) (forall (?s - service) (paused ?s)))
  :effect (oneof (and) (cut-over) (and (cut-over) (not (ledger-whole)))))
 (:action switch :parameters (?s - service) :precondition (and (cut-over) (tested ?s))
  :effect (switched ?s))
 (:action audit
  :precondition (and (ledger-whole) (forall (?s - service) (and (switched ?s) (not (paused ?s)))))
  :effect (signed-off)))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('s{i}', n)} - service dump replicate - tool"
    return task(DOMAIN, objects, ["(ledger-whole)"], "(signed-off)")
