; Either both servers run the release, or all is as it was before.
(define (problem release)
  (:domain rollout)
  (:objects east west - server)
  (:init)
  (:goal (or (shipped) (called-off))))
