"""n tables are rebuilt in dependency order. A job gets two tries, and then on-call runs it."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 60
SMALLEST = 3
# Every source has a lower number, and a run by hand cannot fail.
SOLVABLE = True
DOMAIN = """(define (domain etl)
 (:requirements :adl :non-deterministic :derived-predicates :action-costs)
 (:types table try) (:constants first second none-left - try)
 (:predicates (reads ?t ?s - table) (fresh ?t - table) (ready ?t - table) (partial ?t - table)
  (on-try ?t - table ?k - try) (then ?k ?l - try) (paged))
 (:functions (total-cost))
 (:derived (ready ?t - table)
  (and (not (fresh ?t)) (not (partial ?t)) (forall (?s - table) (imply (reads ?t ?s) (fresh ?s)))))
 (:action run :parameters (?t - table ?k ?l - try)
  :precondition (and (ready ?t) (on-try ?t ?k) (then ?k ?l))
  :effect (and (increase (total-cost) 2)
   (oneof (fresh ?t)
    (and (not (on-try ?t ?k)) (on-try ?t ?l))
    (and (not (on-try ?t ?k)) (on-try ?t ?l) (partial ?t)))))
 (:action truncate :parameters (?t - table) :precondition (partial ?t)
  :effect (and (not (partial ?t)) (increase (total-cost) 1)))
 (:action page :precondition (and (not (paged)) (exists (?t - table) (on-try ?t none-left)))
  :effect (and (paged) (increase (total-cost) 30)))
 (:action run-by-hand :parameters (?t - table)
  :precondition (and (paged) (ready ?t) (on-try ?t none-left))
  :effect (and (fresh ?t) (increase (total-cost) 10))))"""


def make(n: int) -> tuple[str, str]:
    reads = sorted({(i, s) for i in range(1, n) for s in (i // 2, i // 3, i - 5) if s >= 0})
    init = ["(then first second) (then second none-left)", each("(on-try t{i} first)", n)]
    init += [f"(reads t{i} t{s})" for i, s in reads]
    marts = sorted(set(range(n)) - {s for _, s in reads})
    return task(DOMAIN, f"{each('t{i}', n)} - table", init, f"(and {each('(fresh t{i})', marts)})")


def good_cost(n: int) -> float:
    """Every table is needed. At worst each fails twice, half written; one page serves all."""
    return 16 * n + 30
