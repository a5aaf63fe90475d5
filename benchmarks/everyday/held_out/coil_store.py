"""Two cranes on one runway bring n steel coils to a lorry. The tongs may miss the eye."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 24
SMALLEST = 3
# A heavy coil lies in the west end bay. Only the east crane can lift it, and that one can never
# get there, because the cranes cannot pass each other.
SOLVABLE = False
DOMAIN = """(define (domain coil-store) (:requirements :adl :non-deterministic)
 (:types crane bay coil)
 (:predicates (over ?k - crane ?b - bay) (beside ?a ?b - bay) (lies ?c - coil ?b - bay)
  (lorry-in ?b - bay) (heavy ?c - coil) (uprated ?k - crane) (empty ?k - crane)
  (hangs ?c - coil ?k - crane) (loaded ?c - coil))
 (:action travel :parameters (?k - crane ?a ?b - bay)
  :precondition (and (over ?k ?a) (beside ?a ?b) (not (exists (?j - crane) (over ?j ?b))))
  :effect (and (not (over ?k ?a)) (over ?k ?b)))
 (:action lift :parameters (?k - crane ?c - coil ?b - bay)
  :precondition (and (over ?k ?b) (lies ?c ?b) (empty ?k) (imply (heavy ?c) (uprated ?k)))
  :effect (oneof (and) (and (not (lies ?c ?b)) (not (empty ?k)) (hangs ?c ?k))))
 (:action set-down :parameters (?k - crane ?c - coil ?b - bay)
  :precondition (and (over ?k ?b) (hangs ?c ?k))
  :effect (and (not (hangs ?c ?k)) (empty ?k)
   (when (lorry-in ?b) (loaded ?c)) (when (not (lorry-in ?b)) (lies ?c ?b)))))"""


def make(n: int) -> tuple[str, str]:
    bays = 3 + n // 3
    stores = [i for i in range(bays) if i != bays // 2]
    init = [f"(over west b0) (over east b{bays - 1}) (lorry-in b{bays // 2})"]
    init += ["(empty west) (empty east) (uprated east)"]
    init += [each("(beside b{i} b{j}) (beside b{j} b{i})", bays - 1)]
    init += [f"(lies c{i} b{stores[i % len(stores)]})" for i in range(n)]
    init += [each("(heavy c{i})", range(0, n, 7))]
    objects = f"west east - crane {each('b{i}', bays)} - bay {each('c{i}', n)} - coil"
    return task(DOMAIN, objects, init, "(forall (?c - coil) (loaded ?c))")
