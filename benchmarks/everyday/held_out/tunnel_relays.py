"""A robot surveys n sections of tunnel. It lays radio relays as it goes, and takes them out."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 30
SMALLEST = 4
# Lay a relay in every third section, four to a trip, and right any that topples. Gather them up
# from the far end.
SOLVABLE = True
DOMAIN = """(define (domain tunnel-relays)
 (:requirements :adl :non-deterministic :derived-predicates :numeric-fluents)
 (:types section)
 (:predicates (at ?s - section) (portal ?s - section) (joins ?s ?t - section)
  (in-range ?s ?t - section) (relay ?s - section) (toppled ?s - section) (sending ?s - section)
  (covered ?s - section) (surveyed ?s - section))
 (:functions (carried))
 (:derived (sending ?s - section)
  (or (portal ?s) (and (relay ?s) (not (toppled ?s)) (covered ?s))))
 (:derived (covered ?s - section)
  (or (portal ?s) (exists (?t - section) (and (in-range ?t ?s) (sending ?t)))))
 (:action drive :parameters (?s ?t - section)
  :precondition (and (at ?s) (joins ?s ?t) (covered ?s) (covered ?t))
  :effect (and (not (at ?s)) (at ?t)))
 (:action load :parameters (?s - section) :precondition (and (at ?s) (portal ?s) (< (carried) 4))
  :effect (increase (carried) 1))
 (:action hand-in :parameters (?s - section) :precondition (and (at ?s) (portal ?s) (> (carried) 0))
  :effect (decrease (carried) 1))
 (:action lay :parameters (?s - section)
  :precondition (and (at ?s) (not (portal ?s)) (not (relay ?s)) (> (carried) 0))
  :effect (and (decrease (carried) 1) (relay ?s) (oneof (and) (toppled ?s))))
 (:action stand-up :parameters (?s - section) :precondition (and (at ?s) (toppled ?s))
  :effect (not (toppled ?s)))
 (:action gather :parameters (?s - section) :precondition (and (at ?s) (relay ?s) (< (carried) 4))
  :effect (and (increase (carried) 1) (not (relay ?s)) (not (toppled ?s))))
 (:action survey :parameters (?s - section)
  :precondition (and (at ?s) (covered ?s) (not (portal ?s))) :effect (surveyed ?s)))"""


def make(n: int) -> tuple[str, str]:
    init = ["(at s0) (portal s0) (= (carried) 0)", each("(joins s{i} s{j}) (joins s{j} s{i})", n)]
    places = range(n + 1)
    init += [f"(in-range s{i} s{j})" for i in places for j in places if 0 < abs(i - j) <= 3]
    done = each("(surveyed s{j}) (not (relay s{j}))", n)
    goal = f"(and (at s0) (= (carried) 0) {done})"
    return task(DOMAIN, f"{each('s{i}', places)} - section", init, goal)


def good_cost(n: int) -> float:
    """Five actions a relay. The short load goes nearest, and each extra trip is made twice."""
    relays = (n - 1) // 3
    return 3 * n + 5 * relays + sum(12 * last for last in range(relays - 4, 0, -4))
