"""n tables are compacted on a tight disk. The copy is written before the original is dropped."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 20
SMALLEST = 2
# If every other table shrinks by only 5 GB, the copy of the biggest is 1 GB short of room.
SOLVABLE = False
DOMAIN = """(define (domain compaction)
 (:requirements :adl :numeric-fluents :non-deterministic) (:types table)
 (:predicates (copying ?t - table) (compact ?t - table) (paused ?t - table))
 (:functions (size ?t - table) (free))
 (:action pause-writes :parameters (?t - table) :effect (paused ?t))
 (:action resume-writes :parameters (?t - table) :precondition (not (copying ?t))
  :effect (not (paused ?t)))
 (:action start :parameters (?t - table)
  :precondition (and (paused ?t) (not (copying ?t)) (not (compact ?t)) (>= (free) (size ?t)))
  :effect (and (copying ?t) (decrease (free) (size ?t))))
 (:action finish :parameters (?t - table) :precondition (copying ?t)
  :effect (and (not (copying ?t)) (compact ?t)
   (oneof (increase (free) (+ (size ?t) 5)) (increase (free) (+ (size ?t) 8))))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(= (free) 40) (= (size events) {41 + 5 * n})"]
    init += [f"(= (size t{i}) {15 + 7 * i % 25})" for i in range(n)]
    goal = "(forall (?t - table) (and (compact ?t) (not (paused ?t))))"
    return task(DOMAIN, f"{each('t{i}', n)} events - table", init, goal)
