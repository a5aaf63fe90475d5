"""n services boot in order of need after a power cut. A store may come up corrupt."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 50
SMALLEST = 4
# Restoring takes the backup server. Its catalogue was left unmirrored, so if that comes up
# corrupt, neither can start.
SOLVABLE = False
DOMAIN = """(define (domain cold-start) (:requirements :adl :non-deterministic)
 (:types service)
 (:predicates (needs ?a ?b - service) (store ?s - service) (mirrored ?s - service)
  (backup-server ?s - service) (powered ?s - service) (up ?s - service) (corrupt ?s - service))
 (:action power-on :parameters (?s - service) :precondition (not (powered ?s))
  :effect (oneof (and) (powered ?s)))
 (:action boot :parameters (?s - service)
  :precondition (and (powered ?s) (not (up ?s)) (not (corrupt ?s))
   (forall (?t - service) (imply (needs ?s ?t) (up ?t))))
  :effect (oneof (up ?s) (not (powered ?s)) (when (store ?s) (corrupt ?s))))
 (:action resync :parameters (?s - service) :precondition (and (corrupt ?s) (mirrored ?s))
  :effect (not (corrupt ?s)))
 (:action restore :parameters (?s ?b - service)
  :precondition (and (corrupt ?s) (backup-server ?b) (up ?b))
  :effect (oneof (and) (not (corrupt ?s)))))"""


def make(n: int) -> tuple[str, str]:
    backup, catalogue = n - 1, (n - 1) // 2
    stores = sorted({*range(0, backup, 3), catalogue})
    init = [f"(backup-server s{backup})", each("(store s{i})", stores)]
    init += [each("(mirrored s{i})", (i for i in stores if i < catalogue))]
    init += [f"(needs s{i} s{j})" for i in range(1, n) for j in sorted({i // 2, i // 3})]
    return task(DOMAIN, f"{each('s{i}', n)} - service", init, "(forall (?s - service) (up ?s))")
