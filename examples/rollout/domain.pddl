; Rolling out a release, where nothing may be left to luck.
;
; No step here can be retried, so the plan is strong: it ends within a known number of actions.
; It may not be able to ship, but it never leaves the service half upgraded.
(define (domain rollout)
  (:requirements :typing :adl :non-deterministic)
  (:types server)
  (:predicates
    (backed-up) (migrated) (corrupt)
    (upgraded ?s - server) (crashing ?s - server)
    (failed) (shipped) (called-off))

  (:action back-up
    :precondition (and (not (backed-up)) (not (migrated)) (not (corrupt)))
    :effect (backed-up))

  ; Nothing here demands a backup. The planner makes one because of the second outcome.
  (:action migrate
    :precondition (and (not (migrated)) (not (failed)))
    :effect (oneof (migrated)
                   (and (corrupt) (failed))))

  (:action upgrade
    :parameters (?s - server)
    :precondition (and (migrated) (not (upgraded ?s)) (not (failed)))
    :effect (and (upgraded ?s)
                 (oneof (and)
                        (and (crashing ?s) (failed)))))

  (:action roll-back
    :parameters (?s - server)
    :precondition (and (failed) (upgraded ?s))
    :effect (and (not (upgraded ?s)) (not (crashing ?s))))

  ; The new version cannot run on the old database.
  (:action restore
    :precondition (and (failed) (backed-up) (forall (?s - server) (not (upgraded ?s))))
    :effect (and (not (migrated)) (not (corrupt))))

  (:action announce
    :precondition (and (not (failed)) (forall (?s - server) (upgraded ?s)))
    :effect (shipped))

  (:action call-off
    :precondition (and (failed) (not (migrated)) (not (corrupt)))
    :effect (called-off)))
