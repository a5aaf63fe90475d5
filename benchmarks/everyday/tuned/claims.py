"""An insurer collects n documents. One may arrive blurred, or with the next one attached."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 80
SMALLEST = 2
# A missing document can be requested again, and one that was received passes review in the end.
SOLVABLE = True
DOMAIN = """(define (domain claims) (:requirements :adl :non-deterministic)
 (:types document)
 (:predicates (missing ?d - document) (received ?d - document) (accepted ?d - document)
  (filed-with ?d ?e - document) (on-hold) (paid))
 (:action request :parameters (?d ?e - document)
  :precondition (and (missing ?d) (filed-with ?d ?e) (not (on-hold)))
  :effect (oneof (on-hold) (and (not (missing ?d)) (received ?d))
   (and (not (missing ?d)) (received ?d)
    (when (missing ?e) (and (not (missing ?e)) (received ?e))))))
 (:action remind :precondition (on-hold) :effect (oneof (and) (not (on-hold))))
 (:action review :parameters (?d - document) :precondition (received ?d)
  :effect (and (not (received ?d)) (oneof (accepted ?d) (missing ?d))))
 (:action pay :precondition (forall (?d - document) (accepted ?d)) :effect (paid)))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(missing d{i}) (filed-with d{i} d{(i + 1) % n})" for i in range(n)]
    return task(DOMAIN, f"{each('d{i}', n)} - document", init, "(paid)")
