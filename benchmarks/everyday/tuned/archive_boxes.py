"""A deed is in one of 3n boxes, three deep on n shelves. All must be put back as they were."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 20
SMALLEST = 2
OBSERVABILITY = "partial"
# Two boxes on the trolley uncover the third, so each shelf can be searched and restored.
SOLVABLE = True
DOMAIN = """(define (domain archive-boxes)
 (:requirements :adl :action-costs :derived-predicates :contingent)
 (:types box shelf place)
 (:predicates (at ?s - shelf) (adj ?s ?t - shelf) (home ?b - box ?s - shelf) (behind ?b ?c - box)
  (shelved ?b - box)
  (on ?b - box ?p - place) (free ?p - place) (holds-deed ?b - box) (clear ?b - box) (found))
 (:functions (total-cost))
 (:derived (clear ?b - box) (forall (?c - box) (imply (behind ?b ?c) (not (shelved ?c)))))
 (:action roll :parameters (?s ?t - shelf) :precondition (and (at ?s) (adj ?s ?t))
  :effect (and (not (at ?s)) (at ?t) (increase (total-cost) 1)))
 (:action lift-out :parameters (?b - box ?s - shelf ?p - place)
  :precondition (and (at ?s) (home ?b ?s) (shelved ?b) (clear ?b) (free ?p))
  :effect (and (not (shelved ?b)) (on ?b ?p) (not (free ?p)) (increase (total-cost) 2)))
 (:action put-back :parameters (?b - box ?s - shelf ?p - place)
  :precondition (and (at ?s) (home ?b ?s) (on ?b ?p) (clear ?b))
  :effect (and (shelved ?b) (not (on ?b ?p)) (free ?p) (increase (total-cost) 2)))
 (:action look-in :parameters (?b - box ?s - shelf)
  :precondition (and (at ?s) (home ?b ?s) (shelved ?b) (clear ?b))
  :effect (increase (total-cost) 1) :observe (holds-deed ?b))
 (:action take-deed :parameters (?b - box ?s - shelf)
  :precondition (and (at ?s) (home ?b ?s) (shelved ?b) (clear ?b) (holds-deed ?b))
  :effect (and (found) (increase (total-cost) 1))))"""


def make(n: int) -> tuple[str, str]:
    init = [
        "(at s0) (free top) (free bottom)",
        each("(adj s{i} s{j}) (adj s{j} s{i})", n - 1),
        each("(shelved b{i})", 3 * n),
    ]
    init += [f"(home b{i} s{i // 3})" for i in range(3 * n)] + [
        f"(behind b{i} b{k})" for i in range(3 * n) for k in range(i - i % 3, i)
    ]
    init += [f"(oneof {each('(holds-deed b{i})', 3 * n)})"]
    objects = f"{each('b{i}', 3 * n)} - box {each('s{i}', n)} - shelf top bottom - place"
    return task(DOMAIN, objects, init, "(and (found) (forall (?b - box) (shelved ?b)))")


def good_cost(n: int) -> float:
    """Shelf by shelf. The last box needs no look."""
    return 12 * n - 1
