"""One of n joints in a pipe leaks. A crawler must uncover a joint to see it, and seal the leak."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 60
SMALLEST = 2
OBSERVABILITY = "partial"
# Look at each joint in turn.
SOLVABLE = True
DOMAIN = """(define (domain leak) (:requirements :adl :contingent)
 (:types joint)
 (:predicates (at ?j - joint) (pipe ?a ?b - joint) (bare ?j - joint) (leaks ?j - joint) (sealed))
 (:action crawl :parameters (?a ?b - joint)
  :precondition (and (at ?a) (pipe ?a ?b) (not (bare ?a))) :effect (and (not (at ?a)) (at ?b)))
 (:action uncover :parameters (?j - joint) :precondition (at ?j) :effect (bare ?j))
 (:action cover :parameters (?j - joint) :precondition (at ?j) :effect (not (bare ?j)))
 (:action look :parameters (?j - joint) :precondition (and (at ?j) (bare ?j)) :observe (leaks ?j))
 (:action seal :parameters (?j - joint) :precondition (and (at ?j) (bare ?j) (leaks ?j))
  :effect (sealed)))"""


def make(n: int) -> tuple[str, str]:
    init = [f"(at j0) (oneof {each('(leaks j{i})', n)})"]
    init += [each("(pipe j{i} j{j}) (pipe j{j} j{i})", n - 1)]
    return task(DOMAIN, f"{each('j{i}', n)} - joint", init, "(and (sealed) (at j0))")
