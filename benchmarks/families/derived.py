"""The goal is derived, through recursive rules."""

from random import Random

from .family import Family, Grid, Problem, both_ways, facts, middle, numbered

WIDTHS = (2, 5, 9, 15, 21)

PIPES = """
  (:types joint)
  (:predicates (spring ?j - joint) (pipe ?j ?k - joint) (rusty ?j ?k - joint)
               (open ?j ?k - joint) (jammed ?j ?k - joint) (wet ?j - joint))
  (:derived (wet ?j - joint)
    (or (spring ?j)
        (exists (?k - joint) (and (wet ?k) (or (open ?k ?j) (open ?j ?k))))))
  (:action turn
    :parameters (?j ?k - joint)
    :precondition (and (pipe ?j ?k) (not (open ?j ?k)) (not (jammed ?j ?k)))
    :effect (oneof (open ?j ?k) (when (rusty ?j ?k) (jammed ?j ?k))))"""


def pipes(width: int, solvable: bool) -> Problem:
    """Water crosses a grid in which the sound valves form a maze. Unsolvable: a rusty cut."""
    grid = Grid(width)
    cut = [] if solvable else [link for link in grid.down if link[1] in grid.rows[width // 2]]
    sound = set(grid.spanning_tree()).difference(cut)
    rusty = [link for link in grid.links if link not in sound]
    initial = [f"(spring {grid.cells[0]})", *facts("pipe", grid.links), *facts("rusty", rusty)]
    return Problem({"joint": grid.cells}, initial, f"(wet {grid.cells[-1]})")


POWER = """
  (:types station)
  (:predicates (plant ?s - station) (line ?s ?t - station) (closed ?s ?t - station)
               (customer ?s - station) (flooded ?s - station) (powered ?s - station) (restored))
  (:derived (powered ?s - station)
    (or (plant ?s) (exists (?t - station) (and (closed ?t ?s) (powered ?t)))))
  (:derived (restored)
    (forall (?s - station) (and (imply (customer ?s) (powered ?s))
                                (imply (flooded ?s) (not (powered ?s))))))
  (:action close
    :parameters (?s ?t - station)
    :precondition (and (line ?s ?t) (powered ?s) (not (closed ?s ?t)))
    :effect (oneof (closed ?s ?t) (and)))
  (:action open
    :parameters (?s ?t - station)
    :precondition (closed ?s ?t)
    :effect (not (closed ?s ?t)))"""


def power(size: int, solvable: bool) -> Problem:
    """Feed every customer, but not the flooded station. Unsolvable: one is fed only through it."""
    plant, flooded, *others = stations = numbered("s", size)
    random = Random(size)
    lines = [(plant, flooded), (flooded, others[-1])]
    for number, station in enumerate(others if solvable else others[:-1]):
        earlier = [plant, *others[:number]][-8:]
        lines += [(feeder, station) for feeder in random.sample(earlier, min(2, len(earlier)))]
    initial = [f"(plant {plant})", f"(flooded {flooded})", f"(closed {plant} {flooded})"]
    initial += [*facts("line", lines), *facts("customer", others)]
    return Problem({"station": stations}, initial, "(restored)")


FIREWALL = """
  (:types host)
  (:predicates (link ?h ?i - host) (managed ?h ?i - host) (route ?h ?i - host))
  (:derived (route ?h ?i - host)
    (or (link ?h ?i) (exists (?j - host) (and (link ?h ?j) (route ?j ?i)))))
  (:action block
    :parameters (?h ?i - host)
    :precondition (and (managed ?h ?i) (link ?h ?i))
    :effect (oneof (not (link ?h ?i)) (and)))"""


def firewall(size: int, solvable: bool) -> Problem:
    """A transitive closure, kept for one pair and cut for another.

    Unsolvable: the outside has an unmanaged link to a host on the office's only way in.
    """
    outside, office, *inner = hosts = numbered("h", size)
    steps = [(a, b) for n, a in enumerate(inner) for b in inner[n + 1 : n + 3]]
    managed = [(office, inner[0]), *steps, *[(outside, host) for host in inner[::5]]]
    fixed = [] if solvable else [(outside, inner[0])]
    managed = [link for link in managed if link not in fixed]
    initial = [*facts("link", managed + fixed), *facts("managed", managed)]
    goal = f"(and (route {office} {inner[-1]}) (not (route {outside} {inner[-1]})))"
    return Problem({"host": hosts}, initial, goal)


CABLING = """
  (:types cell)
  (:predicates (at ?c - cell) (next ?c ?d - cell) (socket ?c - cell) (swamp ?c - cell)
               (cabled ?c - cell) (sunk ?c - cell) (online ?c - cell))
  (:derived (online ?c - cell)
    (and (cabled ?c)
         (or (socket ?c) (exists (?d - cell) (and (next ?d ?c) (online ?d))))))
  (:action move
    :parameters (?c ?d - cell)
    :precondition (and (at ?c) (next ?c ?d))
    :effect (and (not (at ?c)) (at ?d)))
  (:action lay
    :parameters (?c - cell)
    :precondition (and (at ?c) (not (sunk ?c)))
    :effect (oneof (cabled ?c) (when (swamp ?c) (sunk ?c))))"""


def cabling(width: int, solvable: bool) -> Problem:
    """A robot lays cable round a swamp. Unsolvable: the swamp spans the grid."""
    grid = Grid(width)
    row = grid.rows[width // 2]
    initial = [f"(at {middle(grid.cells)})", f"(socket {grid.cells[0]})"]
    initial += facts("next", both_ways(grid.links))
    initial += facts("swamp", row[:-1] if solvable else row)
    target = grid.rows[-1][0 if width > 2 else -1]
    return Problem({"cell": grid.cells}, initial, f"(online {target})")


FAMILIES = [
    Family("derived-pipes", PIPES, pipes, WIDTHS, needs_retries=True),
    Family("derived-power", POWER, power, needs_retries=True),
    Family("derived-firewall", FIREWALL, firewall),
    Family("derived-cabling", CABLING, cabling, WIDTHS),
]
