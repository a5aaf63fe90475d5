"""A fire-and-forget script brings n hosts, each in an unknown state, to the new release."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 32
SMALLEST = 1
OBSERVABILITY = "partial"
# Conformant. On each host: drain, stop, clear the lock, install, start, enlist.
SOLVABLE = True
DOMAIN = """(define (domain playbook) (:requirements :adl)
 (:types host)
 (:predicates (running ?h - host) (stale_lock ?h - host) (v1 ?h - host) (v2 ?h - host)
  (absent ?h - host) (in_pool ?h - host) (corrupt ?h - host) (dropped_requests))
 (:action drain :parameters (?h - host) :effect (not (in_pool ?h)))
 (:action enlist :parameters (?h - host)
  :effect (and (in_pool ?h) (when (not (running ?h)) (dropped_requests))))
 (:action stop :parameters (?h - host)
  :effect (and (not (running ?h)) (when (and (running ?h) (in_pool ?h)) (dropped_requests))
   (when (running ?h) (oneof (and) (stale_lock ?h)))))
 (:action rm_lock :parameters (?h - host)
  :effect (and (not (stale_lock ?h)) (when (running ?h) (corrupt ?h))))
 (:action install :parameters (?h - host)
  :effect (and (when (absent ?h) (and (not (absent ?h)) (v2 ?h)))))
 (:action upgrade :parameters (?h - host)
  :effect (when (and (v1 ?h) (not (running ?h))) (and (not (v1 ?h)) (v2 ?h))))
 (:action start :parameters (?h - host)
  :effect (when (and (not (absent ?h)) (not (stale_lock ?h))) (running ?h))))"""


def make(n: int) -> tuple[str, str]:
    host = (
        "(oneof (absent h{i}) (v1 h{i}) (v2 h{i})) (unknown (running h{i}))"
        " (unknown (in_pool h{i})) (unknown (stale_lock h{i}))"
        " (or (not (absent h{i})) (not (running h{i})))"
    )
    goal = """(and (not (dropped_requests))
  (forall (?h - host) (and (v2 ?h) (running ?h) (in_pool ?h) (not (corrupt ?h)))))"""
    return task(DOMAIN, f"{each('h{i}', n)} - host", [each(host, n)], goal)


def good_cost(n: int) -> float:
    return 7 * n
