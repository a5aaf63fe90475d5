"""Two mixers bring n loads of concrete through uncertain traffic. A load sets in 85 minutes."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 24
SMALLEST = 2
# The last bay is at worst 90 minutes out. A load that has set is dumped, and so may the next be.
SOLVABLE = False
DOMAIN = """(define (domain ready-mix) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types mixer place bay) (:constants plant - place)
 (:predicates (at ?m - mixer ?p - place) (road ?a ?b - place) (full ?m - mixer)
  (on-site ?b - bay ?p - place)
  (formed ?b - bay) (poured ?b - bay))
 (:functions (age ?m - mixer))
 (:action batch :parameters (?m - mixer) :precondition (and (at ?m plant) (not (full ?m)))
  :effect (full ?m))
 (:action haul :parameters (?m - mixer ?a ?b - place)
  :precondition (and (at ?m ?a) (road ?a ?b) (full ?m) (<= (age ?m) 85))
  :effect (and (not (at ?m ?a)) (at ?m ?b) (oneof (increase (age ?m) 20) (increase (age ?m) 30))))
 (:action drive-empty :parameters (?m - mixer ?a ?b - place)
  :precondition (and (at ?m ?a) (road ?a ?b) (not (full ?m)))
  :effect (and (not (at ?m ?a)) (at ?m ?b)))
 (:action set-forms :parameters (?b - bay) :precondition (not (formed ?b)) :effect (formed ?b))
 (:action pour :parameters (?m - mixer ?b - bay ?p - place)
  :precondition (and (at ?m ?p) (on-site ?b ?p) (formed ?b) (not (poured ?b)) (full ?m)
   (<= (age ?m) 85))
  :effect (and (poured ?b) (not (full ?m)) (assign (age ?m) 0)))
 (:action dump :parameters (?m - mixer) :precondition (full ?m)
  :effect (and (not (full ?m)) (assign (age ?m) 0))))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(at m{i} plant) (= (age m{i}) 0)", 2), "(road plant p0) (road p0 plant)"]
    init += [each("(road p{i} p{j}) (road p{j} p{i})", 2), f"(on-site b{n - 1} p2)"]
    init += [f"(on-site b{i} p{i % 2})" for i in range(n - 1)]
    objects = f"m0 m1 - mixer p0 p1 p2 - place {each('b{i}', n)} - bay"
    return task(DOMAIN, objects, init, "(forall (?b - bay) (poured ?b))")
