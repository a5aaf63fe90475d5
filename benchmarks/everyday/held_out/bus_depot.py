"""n buses charge at three posts, of which the supply can feed two. Any hour a post may trip."""

from functools import cache

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
# Keep two posts busy, start again one that trips, and swap a full bus for the next in line.
SOLVABLE = True
DOMAIN = """(define (domain bus-depot)
 (:requirements :adl :probabilistic-effects :numeric-fluents :derived-predicates :action-costs)
 (:types bus post)
 (:predicates (parked ?b - bus) (plugged ?b - bus ?p - post) (taken ?p - post) (live ?p - post)
  (ready ?b - bus) (supply-full))
 (:functions (hours-short ?b - bus) (total-cost))
 (:derived (supply-full) (exists (?p ?q - post) (and (not (= ?p ?q)) (live ?p) (live ?q))))
 (:action plug-in :parameters (?b - bus ?p - post) :precondition (and (parked ?b) (not (taken ?p)))
  :effect (and (increase (total-cost) 2) (not (parked ?b)) (plugged ?b ?p) (taken ?p)))
 (:action start :parameters (?p - post)
  :precondition (and (taken ?p) (not (live ?p)) (not (supply-full)))
  :effect (and (increase (total-cost) 1) (live ?p)))
 (:action wait-an-hour
  :effect (and (increase (total-cost) 10)
   (forall (?b - bus ?p - post) (when (and (plugged ?b ?p) (live ?p) (> (hours-short ?b) 0))
    (probabilistic 0.9 (decrease (hours-short ?b) 1) 0.1 (not (live ?p)))))))
 (:action release :parameters (?b - bus ?p - post)
  :precondition (and (plugged ?b ?p) (= (hours-short ?b) 0))
  :effect (and (increase (total-cost) 2) (ready ?b)
   (not (plugged ?b ?p)) (not (taken ?p)) (not (live ?p)))))"""


def hours(n: int) -> list[int]:
    return [1 + (2 * i + 1) % 3 for i in range(n)]


def make(n: int) -> tuple[str, str]:
    init = [f"(parked b{i}) (= (hours-short b{i}) {short})" for i, short in enumerate(hours(n))]
    objects = f"{each('b{i}', n)} - bus p0 p1 p2 - post"
    return task(DOMAIN, objects, init, "(forall (?b - bus) (ready ?b))")


def good_cost(n: int) -> float:
    """Two posts take the buses as they fall free, emptiest first."""
    line = sorted(hours(n), reverse=True)

    @cache
    def waits(taken: int, a: int, b: int) -> float:
        if a > b:
            return waits(taken, b, a)
        if not a:
            return waits(taken + 1, line[taken], b) if taken < n else b / 0.9
        one = waits(taken, a - 1, b) + waits(taken, a, b - 1)
        return (1 + 0.81 * waits(taken, a - 1, b - 1) + 0.09 * one) / 0.99

    return 5 * n + sum(line) / 9 + 10 * waits(0, 0, 0)
