"""Three workers post n transfers, each under two locks. A first commit may have to roll back."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 30
SMALLEST = 2
# roll-back frees the debited account but not the credited one, which the retry then can never lock.
SOLVABLE = False
DOMAIN = """(define (domain transfers) (:requirements :adl :non-deterministic)
 (:types worker transfer account)
 (:predicates (idle ?w - worker) (pending ?t - transfer) (working ?w - worker ?t - transfer)
  (posted ?t - transfer)
  (debits ?t - transfer ?a - account) (credits ?t - transfer ?a - account) (locked ?a - account)
  (holds ?w - worker ?a - account) (conflict ?t - transfer) (retried ?t - transfer))
 (:action begin :parameters (?w - worker ?t - transfer) :precondition (and (idle ?w) (pending ?t))
  :effect (and (not (idle ?w)) (not (pending ?t)) (working ?w ?t)))
 (:action lock :parameters (?w - worker ?t - transfer ?a - account)
  :precondition (and (working ?w ?t) (or (debits ?t ?a) (credits ?t ?a)) (not (locked ?a)))
  :effect (and (locked ?a) (holds ?w ?a)))
 (:action commit :parameters (?w - worker ?t - transfer ?a ?b - account)
  :precondition (and (working ?w ?t) (debits ?t ?a) (credits ?t ?b) (holds ?w ?a) (holds ?w ?b)
   (not (conflict ?t)) (not (posted ?t)))
  :effect (and (when (retried ?t) (posted ?t))
   (when (not (retried ?t)) (oneof (posted ?t) (conflict ?t)))))
 (:action finish :parameters (?w - worker ?t - transfer)
  :precondition (and (working ?w ?t) (posted ?t))
  :effect (and (not (working ?w ?t)) (idle ?w)
   (forall (?a - account) (when (holds ?w ?a) (and (not (holds ?w ?a)) (not (locked ?a)))))))
 (:action roll-back :parameters (?w - worker ?t - transfer ?a ?b - account)
  :precondition (and (working ?w ?t) (conflict ?t) (debits ?t ?a) (credits ?t ?b))
  :effect (and (not (working ?w ?t)) (idle ?w) (pending ?t) (not (conflict ?t)) (retried ?t)
   (not (holds ?w ?a)) (not (holds ?w ?b)) (not (locked ?a)))))"""


def make(n: int) -> tuple[str, str]:
    k = n // 2 + 2
    init = [each("(idle w{i})", 3)]
    init += [
        f"(pending t{i}) (debits t{i} a{i % k}) (credits t{i} a{(i + 1 + i // k) % k})"
        for i in range(n)
    ]
    objects = f"{each('w{i}', 3)} - worker {each('t{i}', n)} - transfer {each('a{i}', k)} - account"
    return task(DOMAIN, objects, init, "(forall (?t - transfer) (posted ?t))")
