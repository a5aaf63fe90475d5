"""A `when` under `forall` inside an outcome does lasting harm, and only a long detour is safe."""

from itertools import pairwise

from .family import GRID_WIDTHS, Family, Grid, Problem, all_of, both_ways, facts, numbered

MUSEUM = """
  (:types cell vase)
  (:predicates (at ?c - cell) (smooth ?c ?d - cell) (rough ?c ?d - cell)
               (stands ?v - vase ?c - cell) (carried ?v - vase) (broken ?v - vase))
  (:action lift
    :parameters (?v - vase ?c - cell)
    :precondition (and (at ?c) (stands ?v ?c))
    :effect (and (carried ?v) (not (stands ?v ?c))))
  (:action roll
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (smooth ?c ?d))
    :effect (oneof (and (not (at ?c)) (at ?d)) (and)))
  (:action bump
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (rough ?c ?d))
    :effect (and (not (at ?c)) (at ?d)
                 (oneof (and) (forall (?v - vase) (when (carried ?v) (broken ?v))))))"""


def museum(width: int, solvable: bool) -> Problem:
    """A robot carries vases over a grid with one smooth path. Unsolvable: that has a gap."""
    grid, vases = Grid(width), numbered("v", width - 1)
    path = grid.winding_path()
    gap = None if solvable else path[len(path) * 2 // 3]
    smooth = both_ways(link for link in path if link != gap)
    rough = [link for link in both_ways(grid.links) if link not in smooth]
    initial = [f"(at {grid.cells[0]})", *facts("smooth", smooth), *facts("rough", rough)]
    initial += facts("stands", zip(vases, grid.rows[0], strict=False))
    unbroken = [f"(not (broken {vase}))" for vase in vases]
    goal = all_of([f"(at {path[-1][1]})", *facts("carried", vases), *unbroken])
    return Problem({"cell": grid.cells, "vase": vases}, initial, goal)


HAULAGE = """
  (:types town crate)
  (:predicates (truck-at ?t - town) (road ?t ?u - town) (ford ?t ?u - town)
               (crate-at ?c - crate ?t - town) (loaded ?c - crate) (dry ?c - crate)
               (buyer ?t - town) (sold ?c - crate))
  (:action load
    :parameters (?c - crate ?t - town)
    :precondition (and (truck-at ?t) (crate-at ?c ?t))
    :effect (and (loaded ?c) (not (crate-at ?c ?t))))
  (:action unload
    :parameters (?c - crate ?t - town)
    :precondition (and (truck-at ?t) (loaded ?c))
    :effect (and (crate-at ?c ?t) (not (loaded ?c))))
  (:action sell
    :parameters (?c - crate ?t - town)
    :precondition (and (buyer ?t) (crate-at ?c ?t) (dry ?c))
    :effect (and (sold ?c) (not (crate-at ?c ?t))))
  (:action drive
    :parameters (?t ?u - town)
    :precondition (and (truck-at ?t) (road ?t ?u))
    :effect (and (not (truck-at ?t)) (truck-at ?u)
                 (oneof (and)
                        (forall (?c - crate)
                          (when (and (loaded ?c) (ford ?t ?u)) (not (dry ?c)))))))"""


def haulage(size: int, solvable: bool) -> Problem:
    """A ring road with a ford, whose harm shows at the sale. Unsolvable: a second ford."""
    towns, crates = numbered("t", size // 2 + 1), numbered("k", size // 2 - 1)
    roads = [*pairwise(towns), (towns[-1], towns[0])]
    fords = roads[-1:] if solvable else [roads[len(roads) // 2], roads[-1]]
    initial = [
        *(f"(truck-at {towns[0]})", f"(buyer {towns[-1]})"),
        *facts("road", both_ways(roads)),
        *facts("ford", both_ways(fords)),
        *facts("crate-at", [(crate, towns[0]) for crate in crates]),
        *facts("dry", crates),
    ]
    return Problem({"town": towns, "crate": crates}, initial, all_of(facts("sold", crates)))


PATCHING = """
  (:types server)
  (:predicates (live ?s - server) (patched ?s - server) (corrupt ?s - server)
               (essential ?s - server) (calls ?s ?t - server))
  (:action stop
    :parameters (?s - server)
    :precondition (and (live ?s) (not (essential ?s)))
    :effect (not (live ?s)))
  (:action start
    :parameters (?s - server)
    :precondition (not (live ?s))
    :effect (oneof (live ?s) (and)))
  (:action patch
    :parameters (?s - server)
    :precondition (not (patched ?s))
    :effect (oneof (patched ?s)
                   (forall (?t - server) (when (and (calls ?t ?s) (live ?t)) (corrupt ?t)))))"""


def patching(size: int, solvable: bool) -> Problem:
    """No robot: the detour is to stop every caller first. Unsolvable: one cannot be stopped."""
    servers = numbered("s", size)
    # A tree of calls, in which all but the root have a server to call, and five share each.
    calls = [(server, servers[number // 5]) for number, server in enumerate(servers[1:])]
    essential = servers[:1] if solvable else [servers[0], servers[-1]]
    initial = [*facts("live", servers), *facts("calls", calls), *facts("essential", essential)]
    goal = "(forall (?s - server) (and (live ?s) (patched ?s) (not (corrupt ?s))))"
    return Problem({"server": servers}, initial, goal)


FAMILIES = [
    Family("harm-museum", MUSEUM, museum, GRID_WIDTHS, needs_retries=True),
    Family("harm-haulage", HAULAGE, haulage),
    Family("harm-patching", PATCHING, patching),
]
