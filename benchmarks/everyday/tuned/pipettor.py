"""A liquid handler fills n wells, with a new tip for each try. A first try may draw a clot."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 48
SMALLEST = 2
# Every well may need two tips. The rack and the one spare rack hold 2n - 1 between them.
SOLVABLE = False
DOMAIN = """(define (domain pipettor) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types well)
 (:predicates (has-tip) (tip-clean) (holding ?w - well) (clotted ?w - well) (vortexed ?w - well)
  (filled ?w - well))
 (:functions (tips) (spare))
 (:action pick-tip :precondition (and (not (has-tip)) (>= (tips) 1))
  :effect (and (has-tip) (tip-clean) (decrease (tips) 1)))
 (:action eject :precondition (has-tip)
  :effect (and (not (has-tip)) (not (tip-clean)) (forall (?w - well) (not (holding ?w)))))
 (:action swap-rack :precondition (and (= (tips) 0) (> (spare) 0))
  :effect (and (assign (tips) (spare)) (assign (spare) 0)))
 (:action aspirate :parameters (?w - well)
  :precondition (and (tip-clean) (not (filled ?w)) (not (clotted ?w)))
  :effect (and (not (tip-clean))
   (when (vortexed ?w) (holding ?w))
   (when (not (vortexed ?w)) (oneof (holding ?w) (clotted ?w)))))
 (:action vortex :parameters (?w - well) :precondition (clotted ?w)
  :effect (and (not (clotted ?w)) (vortexed ?w)))
 (:action dispense :parameters (?w - well) :precondition (holding ?w)
  :effect (and (not (holding ?w)) (filled ?w))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(= (tips) {n}) (= (spare) {n - 1})"]
    return task(DOMAIN, f"{each('w{i}', n)} - well", init, "(forall (?w - well) (filled ?w))")
