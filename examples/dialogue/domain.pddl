; An assistant that books a table.
;
; The guest is the source of uncertainty: each outcome is something that they may say.
; `labeled-oneof` names the outcomes, so that a dialogue runtime can match them to intents.
(define (domain booking)
  (:requirements :negative-preconditions :non-deterministic)
  (:predicates
    (know-time) (know-size)
    (table-free) (table-taken)
    (accepted) (gave-up)
    (finished))

  (:action ask-time
    :precondition (not (know-time))
    :effect (labeled-oneof reply
      (outcome time (know-time))
      (outcome time-and-size (and (know-time) (know-size)))
      (outcome unclear (and))))

  (:action ask-size
    :precondition (and (know-time) (not (know-size)))
    :effect (labeled-oneof reply
      (outcome size (know-size))
      (outcome unclear (and))))

  ; A call to the restaurant's system is an uncertain action too.
  (:action look-up-table
    :precondition (and (know-time) (know-size) (not (table-free)) (not (table-taken)))
    :effect (labeled-oneof result
      (outcome free (table-free))
      (outcome taken (table-taken))))

  (:action offer-other-time
    :precondition (and (table-taken) (not (accepted)) (not (gave-up)))
    :effect (labeled-oneof reply
      (outcome yes (accepted))
      (outcome no (gave-up))
      (outcome unclear (and))))

  (:action confirm-booking
    :precondition (or (table-free) (accepted))
    :effect (finished))

  (:action say-sorry
    :precondition (gave-up)
    :effect (finished)))
