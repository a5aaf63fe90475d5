"""n parcels go between depots by way of a hub, one lorry to a depot. A label may be unreadable."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 48
SMALLEST = 2
# Lorries have room for everything, and a rejected parcel is relabelled and sorted again.
SOLVABLE = True
DOMAIN = """(define (domain parcel-hub) (:requirements :adl :probabilistic-effects :action-costs)
 (:types parcel lorry site) (:constants hub - site)
 (:predicates (route ?l - lorry ?a ?b - site) (parked ?l - lorry ?s - site) (sorted ?p - parcel)
  (at ?p - parcel ?s - site) (aboard ?p - parcel ?l - lorry) (rejected ?p - parcel))
 (:functions (total-cost) (fare ?l - lorry))
 (:action drive :parameters (?l - lorry ?a ?b - site)
  :precondition (and (parked ?l ?a) (route ?l ?a ?b))
  :effect (and (not (parked ?l ?a)) (parked ?l ?b) (increase (total-cost) (fare ?l))))
 (:action load :parameters (?p - parcel ?l - lorry ?s - site)
  :precondition (and (at ?p ?s) (parked ?l ?s) (imply (= ?s hub) (sorted ?p)))
  :effect (and (not (at ?p ?s)) (aboard ?p ?l) (increase (total-cost) 1)))
 (:action unload :parameters (?p - parcel ?l - lorry ?s - site)
  :precondition (and (aboard ?p ?l) (parked ?l ?s))
  :effect (and (not (aboard ?p ?l)) (at ?p ?s) (increase (total-cost) 1)))
 (:action sort :parameters (?p - parcel)
  :precondition (and (at ?p hub) (not (sorted ?p)) (not (rejected ?p)))
  :effect (and (probabilistic 0.9 (sorted ?p) 0.1 (rejected ?p)) (increase (total-cost) 1)))
 (:action relabel :parameters (?p - parcel) :precondition (rejected ?p)
  :effect (and (not (rejected ?p)) (increase (total-cost) 3))))"""


def fares(n: int) -> list[int]:
    return [40 + 10 * (i % 3) for i in range(max(2, n // 8))]


def make(n: int) -> tuple[str, str]:
    k = len(fares(n))
    objects = f"{each('p{i}', n)} - parcel {each('l{i}', k)} - lorry {each('d{i}', k)} - site"
    init = [each("(parked l{i} d{i}) (route l{i} d{i} hub) (route l{i} hub d{i})", k)]
    init += [f"(= (fare l{i}) {fare})" for i, fare in enumerate(fares(n))]
    init += [f"(at p{i} d{i % k})" for i in range(n)]
    goal = " ".join(f"(at p{i} d{(i + 1 + i // k % (k - 1)) % k})" for i in range(n))
    return task(DOMAIN, objects, init, f"(and {goal})")


def good_cost(n: int) -> float:
    """Each lorry drives in once, waits for the sort, and drives out once."""
    return 2 * sum(fares(n)) + n * (4 + (1 + 0.1 * 3) / 0.9)
