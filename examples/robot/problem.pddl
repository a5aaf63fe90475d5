; Take a sample from the store to the lab.
;
;   store --- hall ==door== lab
;              |
;            lobby (staffed)
(define (problem sample-to-lab)
  (:domain delivery)
  (:objects store hall lobby lab - place
            sample - parcel)
  (:init
    (at store)
    (lies sample store)
    (staffed lobby)
    (door hall lab)
    (corridor store hall) (corridor hall store)
    (corridor hall lobby) (corridor lobby hall))
  (:goal (lies sample lab)))
