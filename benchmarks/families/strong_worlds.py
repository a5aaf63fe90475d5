"""Two textbook worlds at scale, for strong plans: the erratic vacuum, and two robots in a maze."""

from itertools import pairwise

from .family import Family, Grid, Link, Problem, all_of, both_ways, facts, numbered

MAZE_WIDTHS = (3, 5, 10, 17, 25)

VACUUM_ROW = """
  (:types square)
  (:predicates (at ?s - square) (next ?s ?t - square) (slippery ?s - square) (dirty ?s - square))
  (:action move
    :parameters (?s ?t - square)
    :precondition (and (at ?s) (next ?s ?t))
    :effect (oneof (and (not (at ?s)) (at ?t))
                   (when (not (slippery ?t)) (and (not (at ?s)) (at ?t)))))
  (:action suck
    :parameters (?s - square)
    :precondition (at ?s)
    :effect (and (when (dirty ?s)
                   (and (not (dirty ?s))
                        (oneof (and) (forall (?t - square) (when (next ?s ?t) (not (dirty ?t)))))))
                 (when (not (dirty ?s)) (oneof (and) (dirty ?s)))))"""


def vacuum_row(size: int, solvable: bool) -> Problem:
    """Unsolvable: the move into the last square may fail, so only a cyclic plan exists."""
    squares = numbered("s", size)
    initial = ["(at s1)", *facts("next", both_ways(pairwise(squares))), *facts("dirty", squares)]
    initial += facts("slippery", [] if solvable else squares[-1:])
    return Problem({"square": squares}, initial, "(forall (?s - square) (not (dirty ?s)))")


VACUUM_GRID = """
  (:types square)
  (:predicates (at ?s - square) (next ?s ?t - square) (firm ?s - square)
               (dirty ?s - square) (clean ?s - square))
  (:action move
    :parameters (?s ?t - square)
    :precondition (and (at ?s) (next ?s ?t) (firm ?t))
    :effect (and (not (at ?s)) (at ?t)))
  (:action slide
    :parameters (?s ?t - square)
    :precondition (and (at ?s) (next ?s ?t))
    :effect (oneof (and (not (at ?s)) (at ?t)) (and)))
  (:action suck-dirt
    :parameters (?s ?t - square)
    :precondition (and (at ?s) (dirty ?s) (next ?s ?t))
    :effect (and (clean ?s) (not (dirty ?s)) (oneof (and) (and (clean ?t) (not (dirty ?t))))))
  (:action suck-clean
    :parameters (?s - square)
    :precondition (and (at ?s) (clean ?s))
    :effect (oneof (and) (and (dirty ?s) (not (clean ?s)))))"""


def vacuum_grid(width: int, solvable: bool) -> Problem:
    """The same on a grid, with twin atoms and no conditional effect."""
    grid = Grid(width)
    initial = [f"(at {grid.cells[0]})", *facts("next", both_ways(grid.links))]
    initial += facts("dirty", grid.cells)
    initial += facts("firm", grid.cells if solvable else grid.cells[:-1])
    return Problem({"square": grid.cells}, initial, all_of(facts("clean", grid.cells)))


ROBOTS_AT_ONCE = """
  (:types room way)
  (:constants north south west east stay - way)
  (:predicates (she ?r - room) (he ?r - room) (door ?r - room ?w - way ?s - room)
               (mistaken ?w ?v - way))
  (:action go
    :parameters (?hers ?his ?slip - way)
    :precondition (mistaken ?his ?slip)
    :effect (and (forall (?r ?s - room)
                   (when (and (she ?r) (door ?r ?hers ?s)) (and (not (she ?r)) (she ?s))))
                 (oneof (forall (?r ?s - room)
                          (when (and (he ?r) (door ?r ?his ?s)) (and (not (he ?r)) (he ?s))))
                        (forall (?r ?s - room)
                          (when (and (he ?r) (door ?r ?slip ?s)) (and (not (he ?r)) (he ?s)))))))"""

ROBOTS_IN_TURN = """
  (:types room)
  (:predicates (she ?r - room) (he ?r - room) (her-turn) (his-turn) (met) (mobile)
               (door ?r ?s - room) (upright ?r ?s - room) (sideways ?r ?left ?right - room))
  (:action she-moves
    :parameters (?r ?s - room)
    :precondition (and (her-turn) (mobile) (she ?r) (door ?r ?s))
    :effect (and (not (she ?r)) (she ?s) (not (her-turn)) (his-turn)))
  (:action she-waits
    :parameters ()
    :precondition (her-turn)
    :effect (and (not (her-turn)) (his-turn)))
  (:action he-moves
    :parameters (?r ?s - room)
    :precondition (and (his-turn) (he ?r) (upright ?r ?s))
    :effect (and (not (he ?r)) (he ?s) (not (his-turn)) (her-turn)))
  (:action he-moves-sideways
    :parameters (?r ?left ?right - room)
    :precondition (and (his-turn) (he ?r) (sideways ?r ?left ?right))
    :effect (and (not (he ?r)) (oneof (he ?left) (he ?right)) (not (his-turn)) (her-turn)))
  (:action he-waits
    :parameters ()
    :precondition (his-turn)
    :effect (and (not (his-turn)) (her-turn)))
  (:action meet
    :parameters (?r - room)
    :precondition (and (she ?r) (he ?r))
    :effect (met))"""


def maze(grid: Grid) -> tuple[list[Link], list[Link]]:
    """The doors that lead east, and those that lead south. A few close loops."""
    doors = {*grid.spanning_tree(), *grid.links[::11]}
    return [d for d in grid.across if d in doors], [d for d in grid.down if d in doors]


def robots_at_once(width: int, solvable: bool) -> Problem:
    """Told to go east or west, he may go either way. Unsolvable: a wall parts the two."""
    grid = Grid(width)
    east, south = maze(grid)
    south = [door for door in south if solvable or door[1] not in grid.rows[width // 2]]
    initial = [f"(she {grid.cells[0]})", f"(he {grid.cells[-1]})"]
    for doors, there, back in ((east, "east", "west"), (south, "south", "north")):
        initial += facts("door", [(a, there, b) for a, b in doors])
        initial += facts("door", [(b, back, a) for a, b in doors])
    initial += facts("mistaken", ["east west", "north north", "south south", "stay stay"])
    return Problem({"room": grid.cells}, initial, "(exists (?r - room) (and (she ?r) (he ?r)))")


def robots_in_turn(width: int, solvable: bool) -> Problem:
    """The same by turns. Unsolvable: she cannot move, so only a cyclic plan exists."""
    grid = Grid(width)
    east, south = maze(grid)
    right, left = dict(east), {b: a for a, b in east}
    initial = [
        *(f"(she {grid.cells[0]})", f"(he {grid.cells[-1]})", "(her-turn)"),
        *(["(mobile)"] if solvable else []),
        *facts("door", both_ways(east + south)),
        *facts("upright", both_ways(south)),
        *facts("sideways", [(c, left.get(c, c), right.get(c, c)) for c in grid.cells]),
    ]
    return Problem({"room": grid.cells}, initial, "(met)")


FAMILIES = [
    Family("vacuum-row", VACUUM_ROW, vacuum_row, (3, 10, 25, 50, 100)),
    Family("vacuum-grid", VACUUM_GRID, vacuum_grid, (2, 3, 5, 7, 10)),
    Family("robots-at-once", ROBOTS_AT_ONCE, robots_at_once, MAZE_WIDTHS),
    Family("robots-in-turn", ROBOTS_IN_TURN, robots_in_turn, MAZE_WIDTHS),
]
