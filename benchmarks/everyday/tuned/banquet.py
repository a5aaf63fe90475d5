"""A waiter bot asks n guests about nuts and gluten, and serves from counted portions."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 14
SMALLEST = 2
OBSERVABILITY = "partial"
# Every guest may be unable to eat both nuts and gluten, and the risotto is one portion short.
SOLVABLE = False
DOMAIN = """(define (domain banquet)
 (:requirements :adl :contingent) (:types guest dish count) (:constants satay pasta risotto - dish)
 (:predicates (no-nuts ?g - guest) (no-gluten ?g - guest) (fed ?g - guest)
  (left ?d - dish ?c - count) (succ ?a ?b - count))
 (:action ask-nuts :parameters (?g - guest) :observe (no-nuts ?g))
 (:action ask-gluten :parameters (?g - guest) :observe (no-gluten ?g))
 (:action serve :parameters (?g - guest ?d - dish ?a ?b - count)
  :precondition (and (not (fed ?g)) (left ?d ?b) (succ ?a ?b)
   (imply (= ?d satay) (not (no-nuts ?g))) (imply (= ?d pasta) (not (no-gluten ?g))))
  :effect (and (fed ?g) (not (left ?d ?b)) (left ?d ?a))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(unknown (no-nuts g{i})) (unknown (no-gluten g{i})) (succ k{i} k{j})", n)]
    init += [f"(left satay k{n}) (left pasta k{n}) (left risotto k{n - 1})"]
    objects = f"{each('g{i}', n)} - guest {each('k{i}', n + 1)} - count"
    return task(DOMAIN, objects, init, f"(and {each('(fed g{i})', n)})")
