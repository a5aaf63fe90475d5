; A delivery robot in an office.
;
; Two things are out of its hands: its gripper may slip, and a door may turn out to be locked.
; A slip can be retried, so the plan has a loop. A locked door cannot, so the plan has a branch.
(define (domain delivery)
  (:requirements :typing :negative-preconditions :non-deterministic)
  (:types place parcel)
  (:predicates
    (at ?p - place)
    (lies ?x - parcel ?p - place)
    (holding ?x - parcel)
    (staffed ?p - place)
    (corridor ?from ?to - place)
    (door ?from ?to - place)
    (open ?from ?to - place)
    (locked ?from ?to - place))

  (:action drive
    :parameters (?from ?to - place)
    :precondition (and (at ?from) (or (corridor ?from ?to) (open ?from ?to)))
    :effect (and (not (at ?from)) (at ?to)))

  ; `oneof` lists what may happen. The robot sees which one did.
  (:action push-door
    :parameters (?from ?to - place)
    :precondition (and (at ?from) (door ?from ?to)
                       (not (open ?from ?to)) (not (locked ?from ?to)))
    :effect (oneof (open ?from ?to)
                   (locked ?from ?to)))

  ; People are bothered only about a door that was found to be locked.
  (:action ask-to-open
    :parameters (?from ?to ?desk - place)
    :precondition (and (at ?desk) (staffed ?desk) (locked ?from ?to))
    :effect (and (open ?from ?to) (not (locked ?from ?to))))

  ; The empty outcome, (and), is a slip: nothing changes.
  (:action grasp
    :parameters (?x - parcel ?p - place)
    :precondition (and (at ?p) (lies ?x ?p))
    :effect (oneof (and (holding ?x) (not (lies ?x ?p)))
                   (and)))

  (:action put-down
    :parameters (?x - parcel ?p - place)
    :precondition (and (at ?p) (holding ?x))
    :effect (and (lies ?x ?p) (not (holding ?x)))))
