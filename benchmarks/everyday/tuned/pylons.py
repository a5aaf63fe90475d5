"""Three drones inspect n pylons along four spans. A headwind doubles the drain on a battery."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 24
SMALLEST = 4
# The far pylon is four spans out, and a battery holds 15 of the 16 that the round trip may take.
SOLVABLE = False
DOMAIN = """(define (domain pylons) (:requirements :adl :non-deterministic :numeric-fluents)
 (:types drone place pylon) (:constants base - place)
 (:predicates (at ?d - drone ?p - place) (span ?a ?b - place) (stands ?y - pylon ?p - place)
  (shot ?d - drone ?y - pylon)
  (filed ?y - pylon))
 (:functions (charge ?d - drone))
 (:action fly :parameters (?d - drone ?a ?b - place)
  :precondition (and (at ?d ?a) (span ?a ?b) (>= (charge ?d) 2))
  :effect (and (not (at ?d ?a)) (at ?d ?b)
   (oneof (decrease (charge ?d) 1) (decrease (charge ?d) 2))))
 (:action shoot :parameters (?d - drone ?y - pylon ?p - place)
  :precondition (and (at ?d ?p) (stands ?y ?p))
  :effect (shot ?d ?y))
 (:action file :parameters (?d - drone ?y - pylon) :precondition (and (at ?d base) (shot ?d ?y))
  :effect (filed ?y))
 (:action recharge :parameters (?d - drone) :precondition (at ?d base)
  :effect (assign (charge ?d) 15)))"""


def make(n: int) -> tuple[str, str]:
    init = [each("(at d{i} base) (= (charge d{i}) 15)", 3), "(span base p0) (span p0 base)"]
    init += [each("(span p{i} p{j}) (span p{j} p{i})", 3)]
    init += [f"(stands y{i} p{3 if i == n // 2 else i % 3})" for i in range(n)]
    objects = f"{each('d{i}', 3)} - drone {each('p{i}', 4)} - place {each('y{i}', n)} - pylon"
    return task(DOMAIN, objects, init, "(forall (?y - pylon) (filed ?y))")
