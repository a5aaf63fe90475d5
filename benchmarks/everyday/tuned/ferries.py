"""A van crosses n sounds, each by a ferry that may be cancelled, or by a long way round."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 30
SMALLEST = 2
# The roads are sure. A helicopter lift, for 500, is the quickest way from anywhere.
SOLVABLE = True
DOMAIN = """(define (domain ferries) (:requirements :adl :non-deterministic :action-costs)
 (:types town)
 (:predicates (at ?t - town) (sound ?a ?b - town) (road ?a ?b - town) (cancelled ?t - town))
 (:functions (total-cost))
 (:action airlift :parameters (?a ?b - town) :precondition (and (at ?a) (sound ?a ?b))
  :effect (and (not (at ?a)) (at ?b) (increase (total-cost) 500)))
 (:action sail :parameters (?a ?b - town)
  :precondition (and (at ?a) (sound ?a ?b) (not (cancelled ?a)))
  :effect (and (oneof (cancelled ?a) (and (not (at ?a)) (at ?b))) (increase (total-cost) 40)))
 (:action drive :parameters (?a ?b - town) :precondition (and (at ?a) (road ?a ?b))
  :effect (and (not (at ?a)) (at ?b) (increase (total-cost) 10))))"""


def make(n: int) -> tuple[str, str]:
    objects = f"{each('t{i}', n + 1)} {each('head{i} bridge{i}', n)} - town"
    init = ["(at t0)", each("(sound t{i} t{j}) (road t{i} head{i})", n)]
    init += [each("(road head{i} bridge{i}) (road bridge{i} t{j})", n)]
    return task(DOMAIN, objects, init, f"(at t{n})")


def good_cost(n: int) -> float:
    """Drive round."""
    return 30 * n
