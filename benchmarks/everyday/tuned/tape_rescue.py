"""n tapes are read or written off. One drive reads 5 in 100; another 95, once a tape is baked."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 60
SMALLEST = 2
# A baked tape is read or snaps in the end, and the head can be cleaned.
SOLVABLE = True
DOMAIN = """(define (domain tape-rescue)
 (:requirements :adl :action-costs :probabilistic-effects :numeric-fluents)
 (:types tape)
 (:predicates (sticky ?t - tape) (baked ?t - tape) (snapped ?t - tape) (copied ?t - tape)
  (written-off ?t - tape))
 (:functions (passes) (total-cost))
 (:action read-in-office :parameters (?t - tape) :precondition (or (sticky ?t) (baked ?t))
  :effect (and (probabilistic 0.05 (and (not (sticky ?t)) (not (baked ?t)) (copied ?t)))
   (increase (total-cost) 1)))
 (:action bake :parameters (?t - tape) :precondition (sticky ?t)
  :effect (and (not (sticky ?t)) (baked ?t) (increase (total-cost) 3)))
 (:action read-in-studio :parameters (?t - tape) :precondition (and (baked ?t) (< (passes) 20))
  :effect (and (increase (passes) 1) (increase (total-cost) 2)
   (probabilistic 0.95 (and (not (baked ?t)) (copied ?t)) 0.01 (and (not (baked ?t))
  (snapped ?t)))))
 (:action clean-head :effect (and (assign (passes) 0) (increase (total-cost) 4)))
 (:action write-off :parameters (?t - tape) :precondition (snapped ?t)
  :effect (and (not (snapped ?t)) (written-off ?t) (increase (total-cost) 50))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(sticky t{i})", n), "(= (passes) 0)"]
    return task(
        DOMAIN,
        f"{each('t{i}', n)} - tape",
        init,
        "(forall (?t - tape) (or (copied ?t) (written-off ?t)))",
    )


def good_cost(n: int) -> float:
    """Bake all and use the studio. Cleaning is spread over the passes, which is a little high."""
    return n * (3 + (2 + 0.5 + 0.2) / 0.96)
