"""No plan exists, for a small local reason, among far too many states to enumerate.

Each flaw sits beside many harmless chores, and the solvable twin mends it.
"""

from .family import GRID_WIDTHS, Family, Grid, Problem, all_of, both_ways, facts, numbered

FUSE = """
  (:types lamp fuse)
  (:predicates (fitted ?l - lamp) (spare ?f - fuse) (heavy ?f - fuse) (armed) (sturdy) (lit))
  (:action fit
    :parameters (?l - lamp)
    :precondition (not (fitted ?l))
    :effect (oneof (fitted ?l) (and)))
  (:action remove
    :parameters (?l - lamp)
    :precondition (fitted ?l)
    :effect (not (fitted ?l)))
  (:action insert
    :parameters (?f - fuse)
    :precondition (and (spare ?f) (not (armed)))
    :effect (and (armed) (not (spare ?f)) (when (heavy ?f) (sturdy))))
  (:action switch-on
    :parameters ()
    :precondition (and (armed) (forall (?l - lamp) (fitted ?l)))
    :effect (oneof (lit) (when (not (sturdy)) (not (armed)))))"""


def fuse(size: int, solvable: bool) -> Problem:
    """The last step may blow each of three fuses in turn."""
    fuses = numbered("f", 3)
    initial = [*facts("spare", fuses), *facts("heavy", fuses[-1:] if solvable else [])]
    return Problem({"lamp": numbered("l", size), "fuse": fuses}, initial, "(lit)")


TOLLS = """
  (:types cell coin)
  (:predicates (at ?c - cell) (path ?c ?d - cell) (gate ?c ?d - cell) (has ?k - coin)
               (litter ?c - cell) (tidy ?c - cell))
  (:action walk
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (path ?c ?d))
    :effect (oneof (and (not (at ?c)) (at ?d)) (and)))
  (:action pay
    :parameters (?c ?d - cell ?k - coin)
    :precondition (and (at ?c) (gate ?c ?d) (has ?k))
    :effect (and (not (at ?c)) (at ?d) (not (has ?k))))
  (:action pick-up
    :parameters (?c - cell)
    :precondition (and (at ?c) (litter ?c))
    :effect (oneof (and (tidy ?c) (not (litter ?c))) (and)))"""


def tolls(width: int, solvable: bool) -> Problem:
    """Two gates lie in a row beyond a littered grid, and the robot has one coin."""
    grid, coins = Grid(width), numbered("k", 2 if solvable else 1)
    litter = grid.cells[1::3]
    initial = [
        *(f"(at {grid.cells[0]})", f"(gate {grid.cells[-1]} yard)", "(gate yard street)"),
        *facts("path", both_ways(grid.links)),
        *facts("has", coins),
        *facts("litter", litter),
    ]
    goal = all_of(["(at street)", *facts("tidy", litter)])
    return Problem({"cell": [*grid.cells, "yard", "street"], "coin": coins}, initial, goal)


PARITY = """
  (:types form lever)
  (:predicates (filed ?f - form) (up ?l - lever) (geared ?l ?m - lever))
  (:action file
    :parameters (?f - form)
    :precondition (not (filed ?f))
    :effect (oneof (filed ?f) (and)))
  (:action pull
    :parameters (?l ?m - lever)
    :precondition (geared ?l ?m)
    :effect (oneof (and)
                   (and (when (up ?l) (not (up ?l))) (when (not (up ?l)) (up ?l))
                        (when (up ?m) (not (up ?m))) (when (not (up ?m)) (up ?m)))))"""


def parity(size: int, solvable: bool) -> Problem:
    """Levers flip in pairs, so any two of three can be up, but never all."""
    forms, levers = numbered("f", size), numbered("l", 3)
    initial = ["(geared l1 l2)", "(geared l2 l3)", *facts("up", ["l2"] if solvable else [])]
    goal = all_of([*facts("filed", forms), *facts("up", levers)])
    return Problem({"form": forms, "lever": levers}, initial, goal)


FAMILIES = [
    Family("flaw-fuse", FUSE, fuse, needs_retries=True),
    Family("flaw-tolls", TOLLS, tolls, GRID_WIDTHS),
    Family("flaw-parity", PARITY, parity, needs_retries=True),
]
