"""With telemetry down, n strings of six inverters are restarted by broadcast after a trip."""

from ..text import each, task

GUARANTEE = "strong"
SIZE = 25
SMALLEST = 2
OBSERVABILITY = "partial"
# Clearing leaves none latched; energising and settling a string leaves none of it off; the last
# broadcast
# starts all that are idle.
SOLVABLE = True
DOMAIN = """(define (domain solar-restart) (:requirements :adl :action-costs :contingent)
 (:types inverter string)
 (:predicates (in ?i - inverter ?s - string) (off ?i - inverter) (latched ?i - inverter)
  (booting ?i - inverter) (idle ?i - inverter) (running ?i - inverter) (inrush))
 (:functions (total-cost))
 (:action clear-all :effect (and (increase (total-cost) 2) (forall (?i - inverter)
  (and (when (latched ?i) (and (not (latched ?i)) (off ?i))) (when (running ?i)
  (and (not (running ?i)) (idle ?i)))))))
 (:action energise :parameters (?s - string) :precondition (not (inrush))
  :effect (and (inrush) (increase (total-cost) 1) (forall (?i - inverter)
   (when (and (in ?i ?s) (off ?i)) (and (not (off ?i)) (booting ?i))))))
 (:action settle :precondition (inrush)
  :effect (and (not (inrush)) (increase (total-cost) 3) (forall (?i - inverter)
   (when (booting ?i) (and (not (booting ?i)) (idle ?i))))))
 (:action start-all :effect (and (increase (total-cost) 2) (forall (?i - inverter)
  (and (when (idle ?i) (and (not (idle ?i)) (running ?i))) (when (booting ?i)
  (and (not (booting ?i)) (latched ?i))))))))"""


def make(n: int) -> tuple[str, str]:
    states = ("off", "latched", "idle", "running")
    trips = [
        "(and " + " ".join(f"({states[(t + i // (t + 1)) % 4]} i{i})" for i in range(6 * n)) + ")"
        for t in range(4)
    ]
    init = [f"(in i{i} s{i // 6})" for i in range(6 * n)] + [f"(oneof {' '.join(trips)})"]
    return task(
        DOMAIN,
        f"{each('i{i}', 6 * n)} - inverter {each('s{i}', n)} - string",
        init,
        "(forall (?i - inverter) (running ?i))",
    )


def good_cost(n: int) -> float:
    """Clear, bring up each string, and start."""
    return 4 * n + 4
