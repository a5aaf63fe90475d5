"""A wall n stones long and three high. Setting a stone may dislodge an unpinned one under it."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 20
SMALLEST = 2
# A stone that rocks is lifted and set again; pinned stones never move.
SOLVABLE = True
DOMAIN = """(define (domain dry-stone) (:requirements :adl :non-deterministic)
 (:types spot level) (:constants full - level)
 (:predicates (rests-on ?s ?t - spot) (laid ?s - spot) (rocking ?s - spot) (pinned ?s - spot)
  (holding)
  (wedges ?l - level) (less ?l ?m - level))
 (:action fetch-stone :precondition (not (holding)) :effect (holding))
 (:action set :parameters (?s - spot)
  :precondition (and (holding) (not (laid ?s)) (forall (?t - spot) (imply (rests-on ?s ?t)
   (and (laid ?t) (not (rocking ?t))))))
  :effect (and (not (holding)) (laid ?s)
   (oneof (and) (rocking ?s) (forall (?t - spot) (when (and (rests-on ?s ?t) (not (pinned ?t)))
  (rocking ?t))))))
 (:action lift :parameters (?s - spot)
  :precondition (and (not (holding)) (laid ?s) (not (pinned ?s)) (forall (?t - spot)
   (imply (rests-on ?t ?s) (not (laid ?t)))))
  :effect (and (holding) (not (laid ?s)) (not (rocking ?s))))
 (:action pin :parameters (?s - spot ?l ?m - level)
  :precondition (and (not (holding)) (laid ?s) (not (rocking ?s)) (not (pinned ?s)) (wedges ?m)
   (less ?l ?m))
  :effect (and (pinned ?s) (not (wedges ?m)) (wedges ?l)))
 (:action fetch-wedges :parameters (?l - level) :precondition (and (not (holding)) (wedges ?l))
  :effect (and (not (wedges ?l)) (wedges full))))"""


def make(n: int) -> tuple[str, str]:
    spots = [(c, i) for c in range(3) for i in range(n - c)]
    init = ["(wedges full) (less w4 full)", each("(less w{i} w{j})", 4)]
    init += [
        f"(rests-on s{c}-{i} s{c - 1}-{i}) (rests-on s{c}-{i} s{c - 1}-{i + 1})"
        for c, i in spots
        if c
    ]
    objects = " ".join(f"s{c}-{i}" for c, i in spots) + f" - spot {each('w{i}', 5)} - level"
    return task(DOMAIN, objects, init, "(forall (?s - spot) (and (laid ?s) (not (rocking ?s))))")


def good_cost(n: int) -> float:
    """Three actions a stone, and a pin for each that bears another."""
    pins = n + (n - 1 if n > 2 else 0)
    return 3 * (3 * n - 3) + pins + (pins - 1) // 5
