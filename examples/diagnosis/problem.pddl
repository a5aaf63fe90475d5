; Exactly one of three parts is broken. Two measurements are enough to tell which.
(define (problem dead-pump)
  (:domain repair)
  (:objects fuse relay motor - part)
  (:init (oneof (broken fuse) (broken relay) (broken motor)))
  (:goal (running)))
