"""n seed beds must live through a week. Each night dries them a level, or two if it is hot."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 16
SMALLEST = 1
# A watered bed is at level 4 and loses at most two a night, and the tap never runs dry.
SOLVABLE = True
DRY = """(forall (?b - bed ?x ?y - level) (when (and (moisture ?b ?x) ({step} ?x ?y))
     (and (not (moisture ?b ?x)) (moisture ?b ?y))))"""
DOMAIN = f"""(define (domain nursery) (:requirements :adl :non-deterministic)
 (:types bed level day dose) (:constants m0 m4 - level c4 - dose)
 (:predicates (moisture ?b - bed ?l - level) (one-less ?x ?y - level) (two-less ?x ?y - level)
  (today ?d - day) (tomorrow ?d ?e - day) (can ?c - dose) (pours ?c ?d - dose))
 (:action fill :parameters (?c - dose) :precondition (and (can ?c) (not (= ?c c4)))
  :effect (and (not (can ?c)) (can c4)))
 (:action water :parameters (?b - bed ?l - level ?c ?d - dose)
  :precondition (and (moisture ?b ?l) (not (= ?l m0)) (not (= ?l m4)) (can ?c) (pours ?c ?d))
  :effect (and (not (moisture ?b ?l)) (moisture ?b m4) (not (can ?c)) (can ?d)))
 (:action sleep :parameters (?d ?e - day) :precondition (and (today ?d) (tomorrow ?d ?e))
  :effect (and (not (today ?d)) (today ?e)
   (oneof {DRY.format(step="one-less")}
    {DRY.format(step="two-less")}))))"""


def make(n: int) -> tuple[str, str]:
    init = [
        "(today d0) (can c4)",
        each("(tomorrow d{i} d{j})", 7),
        each("(pours c{j} c{i}) (one-less m{j} m{i})", 4),
    ]
    init += ["(two-less m4 m2) (two-less m3 m1) (two-less m2 m0) (two-less m1 m0)"]
    init += [f"(moisture b{i} m{4 - i % 3})" for i in range(n)]
    objects = (
        f"{each('b{i}', n)} - bed m1 m2 m3 - level {each('d{i}', 8)} - day {each('c{i}', 4)} - dose"
    )
    return task(
        DOMAIN, objects, init, "(and (today d7) (forall (?b - bed) (not (moisture ?b m0))))"
    )


def good_cost(n: int) -> float:
    """Water a bed at 2 or less. At worst that is each on six days, and a third on the first."""
    doses = 6 * n + n // 3
    return 7 + doses + (doses - 1) // 4
