"""An assistant seeks one of four slots that suits n people, or tells the host that none does."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 15
SMALLEST = 2
# Poll slot by slot. Pressed for an answer, a guest gives one, so each slot is booked or ruled out.
SOLVABLE = True
SLOTS = 4
DOMAIN = """(define (domain meeting) (:requirements :adl :non-deterministic)
 (:types guest slot)
 (:predicates (proposed ?s - slot) (ruled-out ?s - slot) (accepted ?g - guest)
  (tentative ?g - guest) (clash) (closed))
 (:action propose :parameters (?s - slot)
  :precondition (and (not (ruled-out ?s)) (not (exists (?t - slot) (proposed ?t))))
  :effect (proposed ?s))
 (:action ask :parameters (?g - guest ?s - slot)
  :precondition (and (proposed ?s) (not (clash)) (not (accepted ?g)) (not (tentative ?g)))
  :effect (oneof (accepted ?g) (tentative ?g) (clash)))
 (:action press :parameters (?g - guest) :precondition (and (tentative ?g) (not (clash)))
  :effect (and (not (tentative ?g)) (oneof (accepted ?g) (clash))))
 (:action withdraw :parameters (?s - slot) :precondition (and (proposed ?s) (clash))
  :effect (and (not (proposed ?s)) (not (clash)) (ruled-out ?s)
   (forall (?g - guest) (and (not (accepted ?g)) (not (tentative ?g))))))
 (:action book :parameters (?s - slot)
  :precondition (and (proposed ?s) (forall (?g - guest) (accepted ?g))) :effect (closed))
 (:action tell-host :precondition (forall (?s - slot) (ruled-out ?s)) :effect (closed)))"""


def make(n: int) -> tuple[str, str]:
    return task(DOMAIN, f"{each('g{i}', n)} - guest {each('s{i}', SLOTS)} - slot", [], "(closed)")


def good_cost(n: int) -> float:
    """Everyone wavers over every slot, and the last one asked declines."""
    return SLOTS * (2 * n + 2) + 1
