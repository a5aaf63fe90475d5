"""Times verifying, saving, loading and running a long plan: python benchmarks/verifying.py

The plan has 10,000 steps with a hundred literals each, and covers 2 ** 10,000 states.
"""

from time import perf_counter

import regardless as rg
from regardless.plan.file import plan_from_json
from regardless.plan.model import Branch, Plan, Step

STEPS, LITERALS = 10_000, 100
DOMAIN = """(define (domain hops) (:predicates (at ?x) (next ?x ?y) (marked ?x))
  (:action hop :parameters (?x ?y) :precondition (and (at ?x) (next ?x ?y))
    :effect (and (not (at ?x)) (at ?y) (oneof (marked ?x) (and)))))"""


def timed(label, action, count=1):
    began = perf_counter()
    result = action()
    print(f"{label:32}{(perf_counter() - began) / count * 1e6:12,.1f} microseconds")
    return result


def main():
    names = " ".join(f"p{n}" for n in range(STEPS + 1))
    links = " ".join(f"(next p{n + 1} p{n})" for n in range(STEPS))
    task = rg.parse_pddl(
        DOMAIN,
        f"""(define (problem p) (:domain hops) (:objects {names})
            (:init (at p{STEPS}) {links}) (:goal (at p0)))""",
    )
    steps = []
    for n in range(STEPS):
        unmarked = [f"(not (marked p{k}))" for k in range(min(n + 1, LITERALS - 1))]
        then = (Branch((), n - 1 if n else None),)
        steps.append(Step(f"(hop p{n + 1} p{n})", (f"(at p{n + 1})", *unmarked), then))
    plan = Plan((Branch((), STEPS - 1),), steps, "literals")
    plan = timed("verify", lambda: rg.verify(task, plan))
    text = timed("save", plan.to_json)
    plan = timed("load", lambda: plan_from_json(text))
    states = [{f"(at p{n})"} for n in reversed(range(STEPS))]

    def walk():
        run = plan.start()
        for state in states:
            run.observe(state)
        assert run.done

    timed("a step, on the first run", walk, STEPS)
    timed("a step, on later runs", walk, STEPS)
    timed("the first rejoining", lambda: plan.start(states[0]).observe(states[9]))
    timed("rejoining", lambda: [plan.start(state) for state in states], STEPS)


main()
