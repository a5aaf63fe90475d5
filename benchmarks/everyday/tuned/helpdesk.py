"""Some of a caller's n settings are wrong. A bot can ask about each, or have the router reset."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 48
SMALLEST = 2
OBSERVABILITY = "partial"
# Ask about each setting, and correct it if it is wrong.
SOLVABLE = True
DOMAIN = """(define (domain helpdesk)
 (:requirements :adl :action-costs :derived-predicates :contingent)
 (:types setting)
 (:predicates (wrong ?s - setting) (on-router ?s - setting) (online) (verified) (closed))
 (:functions (total-cost))
 (:derived (online) (forall (?s - setting) (not (wrong ?s))))
 (:action identify :effect (and (verified) (increase (total-cost) 2)))
 (:action ask :parameters (?s - setting) :precondition (verified)
  :effect (increase (total-cost) 1) :observe (wrong ?s))
 (:action try-browser :effect (increase (total-cost) 1) :observe (online))
 (:action correct :parameters (?s - setting) :precondition (wrong ?s)
  :effect (and (not (wrong ?s)) (increase (total-cost) 3)))
 (:action factory-reset :precondition (verified)
  :effect (and (forall (?s - setting) (when (on-router ?s) (not (wrong ?s))))
   (increase (total-cost) 25)))
 (:action close :precondition (online) :effect (and (closed) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(unknown (wrong s{i}))", n), f"(or {each('(wrong s{i})', n)})"]
    init += [each("(on-router s{i})", range(0, n, 2))]
    return task(DOMAIN, f"{each('s{i}', n)} - setting", init, "(closed)")


def good_cost(n: int) -> float:
    """Ask about each and correct it, but reset those on the router where that is cheaper."""
    return 3 + 4 * (n // 2) + min(4 * ((n + 1) // 2), 25)
