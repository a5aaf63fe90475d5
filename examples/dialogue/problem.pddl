; Nothing is known yet. The talk must end properly, with a booking or with an apology.
(define (problem one-call)
  (:domain booking)
  (:init)
  (:goal (finished)))
