"""n changes each need two of three owners to approve or, once two have declined, the director."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 1
# Of three answers two are alike. Owners answer in the end, and the director always signs.
SOLVABLE = True
DOMAIN = """(define (domain sign-off) (:requirements :adl :non-deterministic :action-costs)
 (:types change person)
 (:predicates (owns ?p - person ?c - change) (approved ?p - person ?c - change)
  (declined ?p - person ?c - change)
  (waived ?c - change))
 (:functions (total-cost))
 (:action ping :parameters (?p - person ?c - change)
  :precondition (and (owns ?p ?c) (not (approved ?p ?c)) (not (declined ?p ?c)))
  :effect (and (increase (total-cost) 1) (oneof (and) (approved ?p ?c) (declined ?p ?c))))
 (:action escalate :parameters (?c - change)
  :precondition (exists (?p ?q - person) (and (not (= ?p ?q)) (declined ?p ?c) (declined ?q ?c)))
  :effect (and (waived ?c) (increase (total-cost) 20))))"""


def make(n: int) -> tuple[str, str]:
    staff = n // 2 + 3
    init = [each(f"(owns p{{i}} c{c})", ((c + k) % staff for k in range(3))) for c in range(n)]
    goal = """(forall (?c - change) (or (waived ?c)
  (exists (?p ?q - person) (and (not (= ?p ?q)) (approved ?p ?c) (approved ?q ?c)))))"""
    return task(DOMAIN, f"{each('c{i}', n)} - change {each('p{i}', staff)} - person", init, goal)


def good_cost(n: int) -> float:
    """Ask the third owner only on a tie: 2.5 answers at 1.5 pings, and half an escalation."""
    return n * (2.5 * 1.5 + 10)
