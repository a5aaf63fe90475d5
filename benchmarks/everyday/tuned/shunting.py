"""A shunter sorts n wagons from an arrival track into a train, by way of two dead-end sidings."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 14
SMALLEST = 3
# Wagons can be moved between the three tracks until the next one is at the end of its track.
SOLVABLE = True
DOMAIN = """(define (domain shunting) (:requirements :adl :non-deterministic)
 (:types track stock - object wagon - stock)
 (:predicates (last ?s - stock ?t - track) (behind ?w - wagon ?s - stock) (hauling ?w - wagon)
  (light) (points ?t - track))
 (:action set-points :parameters (?a ?b - track) :precondition (points ?a)
  :effect (oneof (and) (and (not (points ?a)) (points ?b))))
 (:action pull :parameters (?w - wagon ?s - stock ?t - track)
  :precondition (and (light) (points ?t) (last ?w ?t) (behind ?w ?s))
  :effect (and (hauling ?w) (last ?s ?t) (not (light)) (not (last ?w ?t)) (not (behind ?w ?s))))
 (:action push :parameters (?w - wagon ?s - stock ?t - track)
  :precondition (and (hauling ?w) (points ?t) (last ?s ?t))
  :effect (and (light) (last ?w ?t) (behind ?w ?s) (not (hauling ?w)) (not (last ?s ?t)))))"""


def make(n: int) -> tuple[str, str]:
    arrival = ["stop0", *(f"w{i}" for i in sorted(range(n), key=lambda i: (i * 29 + 5) % 53))]
    objects = f"{each('w{i}', n)} - wagon {each('stop{i}', 4)} - stock {each('t{i}', 4)} - track"
    init = [f"(light) (points t0) (last {arrival[-1]} t0)", each("(last stop{j} t{j})", 3)]
    init += [f"(behind {arrival[i + 1]} {arrival[i]})" for i in range(n)]
    return task(
        DOMAIN, objects, init, f"(and (behind w0 stop3) {each('(behind w{j} w{i})', n - 1)})"
    )
