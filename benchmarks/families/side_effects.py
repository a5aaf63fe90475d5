"""An outcome changes a second object, so a naive policy has a step for each subset."""

from itertools import pairwise

from .family import (
    GRID_WIDTHS,
    Family,
    Grid,
    Problem,
    all_of,
    both_ways,
    facts,
    middle,
    numbered,
    shuffled,
)

PAINTING = """
  (:types board)
  (:predicates (painted ?b - board) (beside ?b ?c - board) (antique ?b - board))
  (:action paint
    :parameters (?b ?c - board)
    :precondition (and (beside ?b ?c) (not (painted ?b)) (not (antique ?b)))
    :effect (and (painted ?b) (oneof (and) (not (painted ?c)))))"""


def painting(size: int, solvable: bool) -> Problem:
    """Harm, nearby, in a ring. Unsolvable: one board cannot be painted again."""
    boards = numbered("b", size)
    antique = [] if solvable else [middle(boards)]
    ring = pairwise([*boards, boards[0]])
    initial = [*facts("beside", ring), *facts("antique", antique), *facts("painted", antique)]
    return Problem({"board": boards}, initial, all_of(facts("painted", boards)))


WATERING = """
  (:types plant)
  (:predicates (dry ?p - plant) (wet ?p - plant) (drains-to ?p ?q - plant))
  (:action water
    :parameters (?p ?q - plant)
    :precondition (and (dry ?p) (drains-to ?p ?q))
    :effect (oneof (and)
                   (and (wet ?p) (not (dry ?p)))
                   (and (wet ?p) (not (dry ?p)) (wet ?q) (not (dry ?q)))))"""


def watering(size: int, solvable: bool) -> Problem:
    """Help, far away, with twin atoms. Unsolvable: one plant must stay dry."""
    plants = numbered("p", size)
    order = shuffled(plants)
    initial = [*facts("dry", plants), *facts("drains-to", pairwise([*order, order[0]]))]
    cactus = None if solvable else middle(plants)
    goal = all_of(f"({'dry' if plant == cactus else 'wet'} {plant})" for plant in plants)
    return Problem({"plant": plants}, initial, goal)


SWITCHES = """
  (:types lamp)
  (:predicates (on ?l - lamp) (has-switch ?l - lamp) (crossed ?l ?m - lamp))
  (:action switch-on
    :parameters (?l ?m - lamp)
    :precondition (and (has-switch ?l) (crossed ?l ?m) (not (on ?l)))
    :effect (and (on ?l)
                 (oneof (and)
                        (and (when (on ?m) (not (on ?m))) (when (not (on ?m)) (on ?m))))))"""


def switches(size: int, solvable: bool) -> Problem:
    """A far lamp may flip, for better or worse. Unsolvable: the last of a chain has no switch."""
    lamps = numbered("l", size)
    *ring, first, last = shuffled(lamps)
    crossed = [*pairwise([*ring, ring[0]]), (first, last), (last, ring[0])]
    switched = [lamp for lamp in lamps if solvable or lamp != last]
    initial = [*facts("crossed", crossed), *facts("has-switch", switched)]
    return Problem({"lamp": lamps}, initial, "(forall (?l - lamp) (on ?l))")


SWEEPING = """
  (:types cell)
  (:predicates (at ?c - cell) (path ?c ?d - cell) (downwind ?c ?d - cell) (clean ?c - cell))
  (:action move
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (path ?c ?d))
    :effect (and (not (at ?c)) (at ?d)))
  (:action sweep
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (downwind ?c ?d))
    :effect (and (clean ?c) (oneof (and) (not (clean ?d)))))"""


def sweeping(width: int, solvable: bool) -> Problem:
    """A robot may blow dust into the next cell. Unsolvable: it cannot enter one, which is clean."""
    grid = Grid(width)
    last = grid.cells[-1]
    # The wind blows along the rows, and at the last column turns round.
    wind = [*grid.across, *[(row[-1], row[-2]) for row in grid.rows]]
    paths = [link for link in both_ways(grid.links) if solvable or last not in link]
    initial = [f"(at {grid.cells[0]})", f"(clean {last})"]
    initial += [*facts("path", paths), *facts("downwind", wind)]
    return Problem({"cell": grid.cells}, initial, all_of(facts("clean", grid.cells)))


FAMILIES = [
    Family("side-painting", PAINTING, painting, needs_retries=True),
    Family("side-watering", WATERING, watering, needs_retries=True),
    Family("side-switches", SWITCHES, switches),
    Family("side-sweeping", SWEEPING, sweeping, GRID_WIDTHS, needs_retries=True),
]
