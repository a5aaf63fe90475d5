"""n vacancies are filled by advert or by agency. A candidate may haggle over the offer."""

from ..text import each, task

GUARANTEE = "strong-cyclic"
SIZE = 30
SMALLEST = 1
# Every failure leads back to the search for a candidate.
SOLVABLE = True
DOMAIN = """(define (domain hiring) (:requirements :adl :action-costs :probabilistic-effects)
 (:types job)
 (:predicates (approved ?j - job) (cv ?j - job) (screened ?j - job) (passed ?j - job)
  (haggling ?j - job) (filled ?j - job))
 (:functions (total-cost))
 (:action approve :parameters (?j - job)
  :effect (and (probabilistic 0.8 (approved ?j)) (increase (total-cost) 1)))
 (:action agency :parameters (?j - job) :precondition (approved ?j)
  :effect (and (screened ?j) (increase (total-cost) 30)))
 (:action advertise :parameters (?j - job) :precondition (approved ?j)
  :effect (and (cv ?j) (increase (total-cost) 2)))
 (:action screen :parameters (?j - job) :precondition (cv ?j)
  :effect (and (not (cv ?j)) (probabilistic 0.5 (screened ?j)) (increase (total-cost) 1)))
 (:action interview :parameters (?j - job) :precondition (screened ?j)
  :effect (and (not (screened ?j)) (probabilistic 0.4 (passed ?j)) (increase (total-cost) 6)))
 (:action offer :parameters (?j - job) :precondition (passed ?j)
  :effect (and (not (passed ?j)) (probabilistic 0.6 (filled ?j) 0.3 (haggling ?j))
   (increase (total-cost) 2)))
 (:action raise-offer :parameters (?j - job) :precondition (haggling ?j)
  :effect (and (not (haggling ?j)) (probabilistic 0.9 (filled ?j)) (increase (total-cost) 10))))"""


def make(n: int) -> tuple[str, str]:
    return task(DOMAIN, f"{each('j{i}', n)} - job", [], "(forall (?j - job) (filled ?j))")


def good_cost(n: int) -> float:
    """Advertise, and raise the offer for those who haggle: 87 percent of offers then succeed."""
    return n * (1.25 + (30 + 2 + 3) / 0.87)
