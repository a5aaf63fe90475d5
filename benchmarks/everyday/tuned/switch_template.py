"""A template sets most of a switch's n ports. Which it skips depends on the unknown firmware."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 96
SMALLEST = 4
OBSERVABILITY = "partial"
# After the template, the first three ports tell the firmware, and so which ports to toggle.
SOLVABLE = True
DOMAIN = """(define (domain switch-template) (:requirements :adl :action-costs :contingent)
 (:types port firmware)
 (:predicates (runs ?f - firmware) (skips ?f - firmware ?p - port) (trunk ?p - port) (saved))
 (:functions (total-cost))
 (:action apply-template
  :effect (and (not (saved)) (increase (total-cost) 5) (forall (?f - firmware ?p - port)
   (when (and (runs ?f) (not (skips ?f ?p))) (trunk ?p)))))
 (:action show :parameters (?p - port) :effect (increase (total-cost) 1) :observe (trunk ?p))
 (:action toggle :parameters (?p - port)
  :effect (and (not (saved)) (when (trunk ?p) (not (trunk ?p)))
   (when (not (trunk ?p)) (trunk ?p)) (increase (total-cost) 2)))
 (:action dump-version :parameters (?f - firmware)
  :effect (increase (total-cost) 15) :observe (runs ?f))
 (:action save :effect (and (saved) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(oneof {each('(runs f{i})', 4)})"] + [
        f"(skips f{i % 12} p{i})" for i in range(n) if i % 12 < 4
    ]
    return task(
        DOMAIN,
        f"{each('p{i}', n)} - port {each('f{i}', 4)} - firmware",
        init,
        "(and (saved) (forall (?p - port) (trunk ?p)))",
    )


def good_cost(n: int) -> float:
    """Template, up to three looks, and toggle what was skipped; or toggle all, if that is less."""
    return min(2 * n, 5 + max(min(f + 1, 3) + 2 * len(range(f, n, 12)) for f in range(4))) + 1
