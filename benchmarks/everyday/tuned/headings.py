"""A mine drills, blasts and clears n faces three times. A blast fires all; each may misfire."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 8
SMALLEST = 1
# A face that has misfired is still charged, and can be fired again.
SOLVABLE = True
DOMAIN = """(define (domain headings) (:requirements :adl :numeric-fluents :probabilistic-effects)
 (:types place rig - object face - place) (:constants shop - place jumbo loader - rig)
 (:predicates (at ?r - rig ?p - place) (clean ?f - face) (charged ?f - face) (muck ?f - face)
  (fumes))
 (:functions (rounds ?f - face) (total-cost))
 (:action tram :parameters (?r - rig ?a ?b - place) :precondition (and (at ?r ?a) (not (fumes)))
  :effect (and (not (at ?r ?a)) (at ?r ?b) (increase (total-cost) 2)))
 (:action drill-charge :parameters (?f - face)
  :precondition (and (at jumbo ?f) (not (at loader ?f)) (clean ?f))
  :effect (and (not (clean ?f)) (charged ?f) (increase (total-cost) 10)))
 (:action blast :precondition (forall (?r - rig) (at ?r shop))
  :effect (and (fumes) (increase (total-cost) 30)
   (forall (?f - face)
    (when (charged ?f) (probabilistic 0.95 (and (not (charged ?f)) (muck ?f)))))))
 (:action ventilate :precondition (fumes) :effect (and (not (fumes)) (increase (total-cost) 30)))
 (:action muck-out :parameters (?f - face) :precondition (and (at loader ?f) (muck ?f))
  :effect (and (not (muck ?f)) (clean ?f) (increase (rounds ?f) 1) (increase (total-cost) 8))))"""


def make(n: int) -> tuple[str, str]:
    init = ["(at jumbo shop) (at loader shop)", each("(clean f{i}) (= (rounds f{i}) 0)", n)]
    goal = "(forall (?f - face) (>= (rounds ?f) 3))"
    return task(DOMAIN, f"{each('f{i}', n)} - face", init, goal)


def good_cost(n: int) -> float:
    """In each round both machines tour the faces, and a second blast follows a misfire."""
    return 3 * (22 * n + 4 + 60 * (2 - 0.95**n))
