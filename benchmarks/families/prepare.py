"""Many things must be prepared before one step that cannot be undone."""

from itertools import pairwise

from .family import GRID_WIDTHS, Family, Grid, Problem, all_of, both_ways, facts, middle, numbered

LAUNCH = """
  (:types part)
  (:predicates (ready ?p - part) (fragile ?p - part) (cracked ?p - part) (launched))
  (:action test
    :parameters (?p - part)
    :precondition (and (not (launched)) (not (ready ?p)) (not (cracked ?p)))
    :effect (oneof (ready ?p) (when (fragile ?p) (cracked ?p))))
  (:action launch
    :parameters ()
    :precondition (not (launched))
    :effect (launched))"""


def launch(size: int, solvable: bool) -> Problem:
    """The goal lists the preparations. Unsolvable: one part may crack under its test."""
    parts = numbered("p", size)
    fragile = [] if solvable else [middle(parts)]
    goal = all_of(["(launched)", *facts("ready", parts)])
    return Problem({"part": parts}, facts("fragile", fragile), goal)


EXPEDITION = """
  (:types tool camp)
  (:predicates (at-home) (on-shelf ?t - tool) (packed ?t - tool)
               (boxed ?t - tool) (box-empty) (base ?c - camp) (at ?c - camp) (stuck ?c - camp)
               (trail ?c ?d - camp) (frees ?t - tool ?c - camp))
  (:action pack
    :parameters (?t - tool)
    :precondition (and (at-home) (on-shelf ?t))
    :effect (and (packed ?t) (not (on-shelf ?t))))
  (:action pack-in-box
    :parameters (?t - tool)
    :precondition (and (at-home) (boxed ?t) (box-empty))
    :effect (and (packed ?t) (not (box-empty))))
  (:action fly-out
    :parameters (?c - camp)
    :precondition (and (at-home) (base ?c))
    :effect (and (not (at-home)) (at ?c)))
  (:action march
    :parameters (?c ?d - camp)
    :precondition (and (at ?c) (trail ?c ?d))
    :effect (and (not (at ?c)) (oneof (at ?d) (stuck ?d))))
  (:action get-free
    :parameters (?t - tool ?c - camp)
    :precondition (and (stuck ?c) (frees ?t ?c) (packed ?t))
    :effect (and (not (stuck ?c)) (at ?c)))"""


def expedition(size: int, solvable: bool) -> Problem:
    """Only mishaps after take-off show what was needed. Unsolvable: two tools need the one box."""
    tools, camps = numbered("t", size // 2), numbered("c", size // 2 + 1)
    boxed = tools[-1:] if solvable else [tools[0], tools[-1]]
    initial = [
        *("(at-home)", "(box-empty)", f"(base {camps[0]})"),
        *facts("on-shelf", [tool for tool in tools if tool not in boxed]),
        *facts("boxed", boxed),
        *facts("trail", pairwise(camps)),
        *facts("frees", zip(tools, camps[1:], strict=True)),
    ]
    return Problem({"tool": tools, "camp": camps}, initial, f"(at {camps[-1]})")


FOUNDATION = """
  (:types cell)
  (:predicates (at ?c - cell) (path ?c ?d - cell) (pump ?c - cell) (loose ?c - cell)
               (poured) (spoiled))
  (:action walk
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (path ?c ?d))
    :effect (and (not (at ?c)) (at ?d)))
  (:action tie
    :parameters (?c - cell)
    :precondition (and (at ?c) (loose ?c) (not (poured)))
    :effect (oneof (not (loose ?c)) (and)))
  (:action pour
    :parameters (?c - cell)
    :precondition (and (at ?c) (pump ?c) (not (poured)))
    :effect (and (poured)
                 (oneof (and) (forall (?d - cell) (when (loose ?d) (spoiled))))))"""


def foundation(width: int, solvable: bool) -> Problem:
    """A robot ties rods all over a grid, then pours. Unsolvable: no way back from one rod."""
    grid = Grid(width)
    first, last = grid.cells[0], grid.cells[-1]
    paths = [link for link in both_ways(grid.links) if solvable or link[0] != last]
    rods = [cell for row in grid.rows[::2] for cell in row[::2]]
    initial = [f"(at {first})", f"(pump {first})", *facts("path", paths), *facts("loose", rods)]
    return Problem({"cell": grid.cells}, initial, "(and (poured) (not (spoiled)))")


MIGRATION = """
  (:types table)
  (:predicates (intact ?t - table) (saved ?t - table) (unsaved ?t - table) (lost ?t - table)
               (readable ?t - table) (old-schema) (new-schema))
  (:action back-up
    :parameters (?t - table)
    :precondition (and (old-schema) (readable ?t) (unsaved ?t))
    :effect (oneof (and (saved ?t) (not (unsaved ?t))) (and)))
  (:action migrate
    :parameters ()
    :precondition (old-schema)
    :effect (and (not (old-schema)) (new-schema)
                 (oneof (and) (forall (?t - table) (and (not (intact ?t)) (lost ?t))))))
  (:action restore
    :parameters (?t - table)
    :precondition (and (lost ?t) (saved ?t))
    :effect (and (intact ?t) (not (lost ?t))))"""


def migration(size: int, solvable: bool) -> Problem:
    """One outcome needs every preparation, the other none. Unsolvable: a table has no backup."""
    tables = numbered("t", size)
    readable = [table for table in tables if solvable or table != middle(tables)]
    intact = facts("intact", tables)
    initial = ["(old-schema)", *intact, *facts("unsaved", tables), *facts("readable", readable)]
    return Problem({"table": tables}, initial, all_of(["(new-schema)", *intact]))


FAMILIES = [
    Family("prepare-launch", LAUNCH, launch, needs_retries=True),
    Family("prepare-expedition", EXPEDITION, expedition),
    Family("prepare-foundation", FOUNDATION, foundation, GRID_WIDTHS, needs_retries=True),
    Family("prepare-migration", MIGRATION, migration, needs_retries=True),
]
