"""One tile of an n x n video wall is bad. Row and column tests are cheap; opening one is dear."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 12
SMALLEST = 2
OBSERVABILITY = "partial"
# Row and column tests find the tile, and its supply can then be metered.
SOLVABLE = True
DOMAIN = """(define (domain led-wall)
 (:requirements :adl :action-costs :derived-predicates :contingent)
 (:types row column)
 (:predicates (bad ?r - row ?c - column) (supply-fault) (row-bad ?r - row)
  (column-bad ?c - column) (powered) (opened ?r - row ?c - column) (mended))
 (:functions (total-cost))
 (:derived (row-bad ?r - row) (exists (?c - column) (bad ?r ?c)))
 (:derived (column-bad ?c - column) (exists (?r - row) (bad ?r ?c)))
 (:action test-row :parameters (?r - row) :precondition (powered)
  :effect (increase (total-cost) 2) :observe (row-bad ?r))
 (:action test-column :parameters (?c - column) :precondition (powered)
  :effect (increase (total-cost) 3) :observe (column-bad ?c))
 (:action power-off :precondition (powered) :effect (and (not (powered)) (increase (total-cost) 1)))
 (:action power-on
  :precondition (and (not (powered)) (forall (?r - row ?c - column) (not (opened ?r ?c))))
  :effect (and (powered) (increase (total-cost) 1)))
 (:action open :parameters (?r - row ?c - column) :precondition (not (powered))
  :effect (and (opened ?r ?c) (increase (total-cost) 10)) :observe (bad ?r ?c))
 (:action close :parameters (?r - row ?c - column) :precondition (opened ?r ?c)
  :effect (and (not (opened ?r ?c)) (increase (total-cost) 2)))
 (:action meter :parameters (?r - row ?c - column)
  :precondition (and (opened ?r ?c) (bad ?r ?c)) :effect (increase (total-cost) 4)
  :observe (supply-fault))
 (:action swap-supply :parameters (?r - row ?c - column)
  :precondition (and (opened ?r ?c) (bad ?r ?c) (supply-fault))
  :effect (and (mended) (increase (total-cost) 8)))
 (:action swap-card :parameters (?r - row ?c - column)
  :precondition (and (opened ?r ?c) (bad ?r ?c) (not (supply-fault)))
  :effect (and (mended) (increase (total-cost) 6))))"""


def make(n: int) -> tuple[str, str]:
    tiles = " ".join(f"(bad r{r} c{c})" for r in range(n) for c in range(n))
    return task(
        DOMAIN,
        f"{each('r{i}', n)} - row {each('c{i}', n)} - column",
        [f"(powered) (unknown (supply-fault)) (oneof {tiles})"],
        "(and (mended) (powered))",
    )


def good_cost(n: int) -> float:
    """Scan the rows, then the columns."""
    return 5 * (n - 1) + 26
