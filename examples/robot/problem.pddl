; Take a sample from the store to the lab.
;
;   store --- hall ==door== lab
;              |             |
;            lobby ------- annex
(define (problem sample-to-lab)
  (:domain delivery)
  (:objects store hall lobby annex lab - place
            sample - parcel)
  (:init
    (at store)
    (lies sample store)
    (door hall lab)
    (corridor store hall) (corridor hall store)
    (corridor hall lobby) (corridor lobby hall)
    (corridor lobby annex) (corridor annex lobby)
    (corridor annex lab) (corridor lab annex))
  (:goal (lies sample lab)))
