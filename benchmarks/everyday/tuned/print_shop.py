"""A press runs n jobs from up to 50 reams and 20 units of ink. A jam wastes a ream."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 40
SMALLEST = 1
# Jams can be cleared, and the tray and the ink can be filled at any time.
SOLVABLE = True
DOMAIN = """(define (domain print-shop) (:requirements :adl :non-deterministic)
 (:types job amount) (:constants a0 - amount)
 (:predicates (paper ?a - amount) (ink ?a - amount) (less ?a ?b - amount) (printed ?j - job)
  (tray-holds ?a - amount) (tank-holds ?a - amount) (jammed) (lid-open))
 (:action print :parameters (?j - job ?p ?q ?i ?k - amount)
  :precondition (and (not (printed ?j)) (not (jammed)) (not (lid-open))
   (paper ?p) (less ?q ?p) (ink ?i) (less ?k ?i))
  :effect (and (not (paper ?p)) (paper ?q)
   (oneof (printed ?j) (and (printed ?j) (not (ink ?i)) (ink ?k)) (jammed))))
 (:action open-lid :effect (lid-open))
 (:action close-lid :effect (not (lid-open)))
 (:action clear-jam :precondition (and (lid-open) (jammed)) :effect (not (jammed)))
 (:action fill-tray :parameters (?p ?q - amount)
  :precondition (and (lid-open) (paper ?p) (tray-holds ?q))
  :effect (and (not (paper ?p)) (paper ?q)))
 (:action change-ink :parameters (?i - amount)
  :precondition (and (lid-open) (ink a0) (tank-holds ?i))
  :effect (and (not (ink a0)) (ink ?i))))"""


def make(n: int) -> tuple[str, str]:
    reams, ink = min(50, 3 * n), min(20, 2 * n)
    objects = f"{each('j{i}', n)} - job {each('a{j}', reams)} - amount"
    init = [f"(paper a{reams}) (tray-holds a{reams}) (ink a{ink}) (tank-holds a{ink})"]
    init += [each("(less a{i} a{j})", reams)]
    return task(DOMAIN, objects, init, "(forall (?j - job) (printed ?j))")
