"""A fitter services n machines, each fed by one of three breakers.

Only one may be off at a time.
"""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 16
SMALLEST = 2
OBSERVABILITY = "partial"
# Switch off each breaker in turn, prove which machines are dead, and service those.
SOLVABLE = True
DOMAIN = """(define (domain lockout)
 (:requirements :adl :contingent) (:types machine breaker)
 (:predicates (feeds ?b - breaker ?m - machine) (off ?b - breaker) (live ?m - machine)
  (guard-open ?m - machine) (serviced ?m - machine))
 (:action isolate :parameters (?b - breaker) :precondition (forall (?c - breaker) (not (off ?c)))
  :effect (and (off ?b) (forall (?m - machine) (when (feeds ?b ?m) (not (live ?m))))))
 (:action restore :parameters (?b - breaker)
  :precondition (and (off ?b) (forall (?m - machine) (not (guard-open ?m))))
  :effect (and (not (off ?b)) (forall (?m - machine) (live ?m))))
 (:action prove-dead :parameters (?m - machine) :observe (live ?m))
 (:action service :parameters (?m - machine) :precondition (not (live ?m))
  :effect (and (guard-open ?m) (serviced ?m)))
 (:action close-guard :parameters (?m - machine) :precondition (guard-open ?m)
  :effect (not (guard-open ?m))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(live m{i}) (oneof (feeds q1 m{i}) (feeds q2 m{i}) (feeds q3 m{i}))", n)]
    goal = "(forall (?m - machine) (and (serviced ?m) (live ?m)))"
    return task(DOMAIN, f"{each('m{i}', n)} - machine q1 q2 q3 - breaker", init, goal)


def good_cost(n: int) -> float:
    """Each breaker goes off once, and each machine is tested twice at worst."""
    return 4 * n + 6
