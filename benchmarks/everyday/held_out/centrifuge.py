"""n tubes are spun down in a rotor of six, which must be balanced. A pellet may stay loose."""

from math import comb

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 24
SMALLEST = 2
# Fill the rotor in opposite pairs, with the blank for an odd tube, and spin until all are firm.
SOLVABLE = True
DOMAIN = """(define (domain centrifuge)
 (:requirements :adl :probabilistic-effects :derived-predicates :action-costs)
 (:types tube slot)
 (:predicates (racked ?t - tube) (in ?t - tube ?s - slot) (filled ?s - slot) (sample ?t - tube)
  (opposite ?s ?r - slot) (lid-shut) (pelleted ?t - tube) (lopsided))
 (:functions (total-cost))
 (:derived (lopsided) (exists (?s ?r - slot) (and (opposite ?s ?r) (filled ?s) (not (filled ?r)))))
 (:action put-in :parameters (?t - tube ?s - slot)
  :precondition (and (racked ?t) (not (filled ?s)) (not (lid-shut)))
  :effect (and (increase (total-cost) 1) (not (racked ?t)) (in ?t ?s) (filled ?s)))
 (:action take-out :parameters (?t - tube ?s - slot) :precondition (and (in ?t ?s) (not (lid-shut)))
  :effect (and (increase (total-cost) 1) (racked ?t) (not (in ?t ?s)) (not (filled ?s))))
 (:action shut-lid :precondition (and (not (lid-shut)) (not (lopsided)))
  :effect (and (increase (total-cost) 1) (lid-shut)))
 (:action open-lid :precondition (lid-shut)
  :effect (and (increase (total-cost) 1) (not (lid-shut))))
 (:action spin :precondition (lid-shut)
  :effect (and (increase (total-cost) 20) (forall (?t - tube)
   (when (and (sample ?t) (not (racked ?t))) (probabilistic 0.95 (pelleted ?t)))))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(racked blank)", each("(racked t{i}) (sample t{i})", n)]
    init += [f"(opposite s{i} s{(i + 3) % 6})" for i in range(6)]
    objects = f"{each('t{i}', n)} blank - tube {each('s{i}', 6)} - slot"
    goal = f"(and (racked blank) {each('(pelleted t{i}) (racked t{i})', n)})"
    return task(DOMAIN, objects, init, goal)


def good_cost(n: int) -> float:
    """Six at a time, and a batch stays in until its last pellet is firm."""
    total = 0.0
    for first in range(0, n, 6):
        tubes = min(6, n - first)
        spins = sum((-1) ** (k + 1) * comb(tubes, k) / (1 - 0.05**k) for k in range(1, tubes + 1))
        total += 2 * (tubes + tubes % 2) + 2 + 20 * spins
    return total
