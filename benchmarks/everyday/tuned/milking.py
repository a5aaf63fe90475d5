"""A robot milks n cows. A cup may miss, and a cow that is not fed may kick off all four."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 40
SMALLEST = 1
# Cups can always be put on again, and feed stops the kicking.
SOLVABLE = True
DOMAIN = """(define (domain milking) (:requirements :adl :non-deterministic)
 (:types cow teat)
 (:predicates (waiting ?c - cow) (in-stall ?c - cow) (stall-free) (brushed) (fed) (cup-on ?t - teat)
  (milked ?c - cow) (jar-good) (jar-bad) (line-dirty))
 (:action admit :parameters (?c - cow) :precondition (and (waiting ?c) (stall-free))
  :effect (and (not (waiting ?c)) (not (stall-free)) (in-stall ?c)))
 (:action brush :precondition (not (stall-free)) :effect (brushed))
 (:action feed :precondition (not (stall-free)) :effect (fed))
 (:action attach :parameters (?t - teat)
  :precondition (and (brushed) (not (cup-on ?t)) (not (line-dirty)))
  :effect (and (when (fed) (probabilistic 0.8 (cup-on ?t)))
   (when (not (fed)) (probabilistic 0.6 (cup-on ?t) 0.25 (forall (?u - teat) (not (cup-on ?u)))))))
 (:action milk :parameters (?c - cow)
  :precondition (and (in-stall ?c) (not (milked ?c)) (not (jar-good)) (not (jar-bad))
   (forall (?t - teat) (cup-on ?t)))
  :effect (and (milked ?c) (forall (?t - teat) (not (cup-on ?t)))
   (probabilistic 0.9 (jar-good) 0.1 (jar-bad))))
 (:action pump-to-tank :precondition (and (jar-good) (not (line-dirty))) :effect (not (jar-good)))
 (:action dump :precondition (jar-bad) :effect (and (not (jar-bad)) (line-dirty)))
 (:action rinse :precondition (and (line-dirty) (stall-free)) :effect (not (line-dirty)))
 (:action let-out :parameters (?c - cow)
  :precondition (and (in-stall ?c) (forall (?t - teat) (not (cup-on ?t))))
  :effect (and (not (in-stall ?c)) (stall-free) (not (brushed)) (not (fed)))))"""


def make(n: int) -> tuple[str, str]:
    goal = """(and (stall-free) (not (jar-good)) (not (jar-bad)) (not (line-dirty))
  (forall (?c - cow) (milked ?c)))"""
    return task(
        DOMAIN,
        f"{each('c{i}', n)} - cow lf rf lr rr - teat",
        ["(stall-free)", each("(waiting c{i})", n)],
        goal,
    )


def good_cost(n: int) -> float:
    """Admit, brush, feed, five tries for the cups, milk, empty, let out; one rinse in ten."""
    return 11.1 * n
