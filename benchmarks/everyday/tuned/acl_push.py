"""An access list goes to n switches. A lock-out needs a drive out, unless a timer was armed."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 100
SMALLEST = 3
# A locked-out switch is recovered either way, and a list corrected after a lock-out is sound.
SOLVABLE = True
DOMAIN = """(define (domain acl-push)
 (:requirements :adl :non-deterministic :action-costs :derived-predicates)
 (:types switch)
 (:predicates (via ?s ?t - switch) (reachable ?s - switch) (locked-out ?s - switch)
  (armed ?s - switch) (applied ?s - switch) (known-bad ?s - switch) (corrected ?s - switch)
  (saved ?s - switch))
 (:derived (reachable ?s - switch) (and (not (locked-out ?s)) (forall (?t - switch)
  (imply (via ?s ?t) (not (locked-out ?t))))))
 (:functions (total-cost))
 (:action arm-timer :parameters (?s - switch)
  :precondition (and (reachable ?s) (not (armed ?s))) :effect (and (armed ?s)
   (increase (total-cost) 1)))
 (:action commit :parameters (?s - switch)
  :precondition (and (reachable ?s) (not (applied ?s)) (not (known-bad ?s)))
  :effect (and (increase (total-cost) 1) (when (corrected ?s) (applied ?s))
   (when (not (corrected ?s)) (oneof (applied ?s) (and (locked-out ?s) (known-bad ?s))))))
 (:action wait-out-timers :precondition (exists (?s - switch) (armed ?s))
  :effect (and (increase (total-cost) 5) (forall (?s - switch) (when (armed ?s)
   (and (not (armed ?s)) (not (locked-out ?s)) (not (applied ?s)) (not (saved ?s)))))))
 (:action drive-out :parameters (?s - switch) :precondition (locked-out ?s)
  :effect (and (not (locked-out ?s)) (increase (total-cost) 60)))
 (:action correct :parameters (?s - switch) :precondition (known-bad ?s)
  :effect (and (not (known-bad ?s)) (corrected ?s) (increase (total-cost) 2)))
 (:action save :parameters (?s - switch) :precondition (and (reachable ?s) (applied ?s))
  :effect (and (saved ?s) (not (armed ?s)) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('s{i}', n)} - switch"
    init = [
        f"(via s{i - 1} s{(i >> k) - 1})" for i in range(2, n + 1) for k in range(1, i.bit_length())
    ]
    return task(DOMAIN, objects, init, "(forall (?s - switch) (saved ?s))")


def good_cost(n: int) -> float:
    """One at a time, with the timer: 11 at worst."""
    return 11 * n
