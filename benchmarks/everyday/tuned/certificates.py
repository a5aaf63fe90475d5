"""n services that call each other move to a new root certificate, and no handshake may break."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 40
SMALLEST = 3
# Trust the new root everywhere, then reissue, then drop the old root. Each fallback is sure.
SOLVABLE = True
DOMAIN = """(define (domain certificates)
 (:requirements :adl :non-deterministic :derived-predicates :constraints)
 (:types service root) (:constants old new - root)
 (:predicates (calls ?a ?b - service) (trusts ?s - service ?r - root) (outage)
  (presents ?s - service ?r - root) (hung ?s - service) (refused ?s - service))
 (:derived (outage) (exists (?a ?b - service ?r - root)
  (and (calls ?a ?b) (presents ?b ?r) (not (trusts ?a ?r)))))
 (:constraints (always (not (outage))))
 (:action push-bundle :parameters (?s - service)
  :precondition (and (not (trusts ?s new)) (not (hung ?s)))
  :effect (oneof (trusts ?s new) (hung ?s)))
 (:action restart :parameters (?s - service) :precondition (hung ?s)
  :effect (and (not (hung ?s)) (trusts ?s new)))
 (:action renew :parameters (?s - service) :precondition (and (presents ?s old) (not (refused ?s)))
  :effect (oneof (and (not (presents ?s old)) (presents ?s new)) (refused ?s)))
 (:action sign-by-hand :parameters (?s - service) :precondition (refused ?s)
  :effect (and (not (refused ?s)) (not (presents ?s old)) (presents ?s new)))
 (:action distrust :parameters (?s - service ?r - root) :precondition (trusts ?s ?r)
  :effect (not (trusts ?s ?r))))"""


def make(n: int) -> tuple[str, str]:
    calls = {(i, j) for i in range(n) for j in (i // 2, (3 * i + 1) % n) if i != j}
    init = [each("(trusts s{i} old) (presents s{i} old)", n)]
    init += [f"(calls s{i} s{j})" for i, j in sorted(calls)]
    goal = "(forall (?s - service) (and (presents ?s new) (trusts ?s new) (not (trusts ?s old))))"
    return task(DOMAIN, f"{each('s{i}', n)} - service", init, goal)


def good_cost(n: int) -> float:
    """Every service needs both fallbacks."""
    return 5 * n
