"""Jobs with a quick way that may have to be retried for ever, and a slower sure one.

In the unsolvable tasks one job lacks the sure way, so they have a cyclic plan but no strong one.
"""

from itertools import pairwise

from .family import Family, Problem, all_of, facts, middle, numbered

SIZES = (3, 10, 50, 150, 400)

IN_ORDER = """
  (:types job)
  (:predicates (current ?j - job) (next ?j ?k - job) (has-manual ?j - job) (set-up ?j - job))
  (:action try
    :parameters (?j ?k - job)
    :precondition (and (current ?j) (next ?j ?k))
    :effect (oneof (and (not (current ?j)) (current ?k)) (and)))
  (:action set-up
    :parameters (?j - job)
    :precondition (and (current ?j) (has-manual ?j))
    :effect (set-up ?j))
  (:action do-by-hand
    :parameters (?j ?k - job)
    :precondition (and (current ?j) (next ?j ?k) (set-up ?j))
    :effect (and (not (current ?j)) (current ?k)))"""

INDEPENDENT = """
  (:types job)
  (:predicates (done ?j - job) (has-manual ?j - job) (set-up ?j - job))
  (:action try
    :parameters (?j - job)
    :precondition (not (done ?j))
    :effect (oneof (done ?j) (and)))
  (:action set-up
    :parameters (?j - job)
    :precondition (and (has-manual ?j) (not (done ?j)))
    :effect (set-up ?j))
  (:action do-by-hand
    :parameters (?j - job)
    :precondition (set-up ?j)
    :effect (done ?j))"""

FALLBACK = """
  (:types job)
  (:predicates (waiting ?j - job) (failed ?j - job) (logged ?j - job) (escalated ?j - job)
               (done ?j - job) (next ?j ?k - job) (has-manual ?j - job))
  (:action try
    :parameters (?j ?k - job)
    :precondition (and (done ?j) (next ?j ?k) (waiting ?k))
    :effect (and (not (waiting ?k)) (oneof (done ?k) (and (failed ?k) (logged ?k)))))
  (:action reset
    :parameters (?j - job)
    :precondition (failed ?j)
    :effect (and (not (failed ?j)) (waiting ?j)))
  (:action escalate
    :parameters (?j - job)
    :precondition (and (failed ?j) (logged ?j) (has-manual ?j))
    :effect (and (not (failed ?j)) (escalated ?j)))
  (:action do-by-hand
    :parameters (?j - job)
    :precondition (escalated ?j)
    :effect (and (not (escalated ?j)) (done ?j)))"""


def manuals(jobs: list[str], solvable: bool) -> list[str]:
    return facts("has-manual", [job for job in jobs if solvable or job != middle(jobs)])


def in_order(size: int, solvable: bool) -> Problem:
    jobs = numbered("j", size)
    chain = [*jobs, "end"]
    initial = ["(current j1)", *facts("next", pairwise(chain)), *manuals(jobs, solvable)]
    return Problem({"job": chain}, initial, "(current end)")


def independent(size: int, solvable: bool) -> Problem:
    jobs = numbered("j", size)
    return Problem({"job": jobs}, manuals(jobs, solvable), all_of(facts("done", jobs)))


def fallback(size: int, solvable: bool) -> Problem:
    """The sure way opens only after a failure, which leaves a trace: the runs never merge."""
    jobs = numbered("j", size)
    chain = ["begin", *jobs]
    initial = ["(done begin)", *facts("waiting", jobs), *facts("next", pairwise(chain))]
    return Problem({"job": chain}, initial + manuals(jobs, solvable), all_of(facts("done", jobs)))


FAMILIES = [
    Family("jobs-in-order", IN_ORDER, in_order, SIZES),
    Family("jobs-independent", INDEPENDENT, independent, SIZES),
    Family("jobs-fallback", FALLBACK, fallback, SIZES),
]
