"""Solvent enters a sewer of n manholes at the head of one branch. A strip stains downstream."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 60
SMALLEST = 5
OBSERVABILITY = "partial"
# Walk up from the outfall. At each junction, dip the branches and follow the one that stains.
SOLVABLE = True
DOMAIN = """(define (domain sewer-trace) (:requirements :adl :contingent)
 (:types manhole)
 (:predicates (crew-at ?m - manhole) (pipe ?a ?b - manhole) (passes ?s ?m - manhole)
  (source ?m - manhole) (cover-off) (stained) (notice-served))
 (:action walk :parameters (?a ?b - manhole)
  :precondition (and (crew-at ?a) (not (cover-off)) (or (pipe ?a ?b) (pipe ?b ?a)))
  :effect (and (not (crew-at ?a)) (crew-at ?b)))
 (:action lift-cover :precondition (not (cover-off)) :effect (cover-off))
 (:action replace-cover :precondition (cover-off) :effect (and (not (cover-off)) (not (stained))))
 (:action dip :parameters (?m - manhole) :precondition (and (crew-at ?m) (cover-off))
  :effect (forall (?s - manhole) (when (and (passes ?s ?m) (source ?s)) (stained))))
 (:action read-strip :precondition (cover-off) :observe (stained))
 (:action serve-notice :parameters (?m - manhole)
  :precondition (and (crew-at ?m) (source ?m) (not (cover-off))) :effect (notice-served)))"""


def below(manhole: int) -> int:
    return (manhole - 1) * 2 // 5


def branches(manhole: int, n: int) -> list[int]:
    return [i for i in range(1, n) if below(i) == manhole]


def make(n: int) -> tuple[str, str]:
    heads = [i for i in range(n) if not branches(i, n)]
    init = ["(crew-at m0)", f"(oneof {each('(source m{i})', heads)})"]
    init += [f"(pipe m{i} m{below(i)})" for i in range(1, n)]
    for head in heads:
        route = [head]
        while route[-1]:
            route.append(below(route[-1]))
        init += [f"(passes m{head} m{i})" for i in route]
    return task(DOMAIN, f"{each('m{i}', n)} - manhole", init, "(notice-served)")


def good_cost(n: int) -> float:
    """Try the longest branch first. A clean one costs six, and the last needs no dip."""
    worst: dict[int, int] = {}
    for manhole in reversed(range(n)):
        costs = sorted((worst[i] for i in branches(manhole, n)), reverse=True)
        tries = [6 * k + (5 if k < len(costs) - 1 else 1) + cost for k, cost in enumerate(costs)]
        worst[manhole] = max(tries, default=1)
    return worst[0]
