"""n operations of 45 or 60 minutes are fitted into theatre lists of up to four hours."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 20
SMALLEST = 3
# Every operation may take the hour, and the first list is a quarter of an hour short.
SOLVABLE = False
DOMAIN = """(define (domain theatre-list) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types patient theatre)
 (:predicates (waiting ?p - patient) (consented ?p - patient) (on-table ?p - patient ?t - theatre)
  (ready ?t - theatre) (used ?t - theatre) (recovering ?p - patient))
 (:functions (minutes-left ?t - theatre))
 (:action consent :parameters (?p - patient) :precondition (waiting ?p) :effect (consented ?p))
 (:action send-for :parameters (?p - patient ?t - theatre)
  :precondition (and (waiting ?p) (consented ?p) (ready ?t))
  :effect (and (not (waiting ?p)) (not (ready ?t)) (on-table ?p ?t)))
 (:action operate :parameters (?p - patient ?t - theatre)
  :precondition (and (on-table ?p ?t) (>= (minutes-left ?t) 60))
  :effect (and (not (on-table ?p ?t)) (recovering ?p) (used ?t)
   (oneof (decrease (minutes-left ?t) 45) (decrease (minutes-left ?t) 60))))
 (:action clean :parameters (?t - theatre) :precondition (used ?t)
  :effect (and (not (used ?t)) (ready ?t))))"""


def make(n: int) -> tuple[str, str]:
    minutes = [60 * min(4, n - first) for first in range(0, n, 4)]
    minutes[0] -= 15
    objects = f"{each('p{i}', n)} - patient {each('t{i}', len(minutes))} - theatre"
    init = [each("(waiting p{i})", n)]
    init += [f"(ready t{i}) (= (minutes-left t{i}) {m})" for i, m in enumerate(minutes)]
    return task(DOMAIN, objects, init, "(forall (?p - patient) (recovering ?p))")
