; Repairing a machine whose fault is hidden.
;
; `:observe` makes the task partially observable: the plan may branch only on what it has measured.
; A part can be replaced only when it is known to be broken.
(define (domain repair)
  (:requirements :typing :negative-preconditions :contingent)
  (:types part)
  (:predicates (broken ?p - part) (cover-off) (running))

  (:action remove-cover
    :precondition (not (cover-off))
    :effect (cover-off))

  (:action measure
    :parameters (?p - part)
    :precondition (cover-off)
    :observe (broken ?p))

  (:action replace
    :parameters (?p - part)
    :precondition (and (cover-off) (broken ?p))
    :effect (not (broken ?p)))

  (:action close-and-start
    :precondition (and (cover-off) (forall (?p - part) (not (broken ?p))))
    :effect (and (not (cover-off)) (running))))
