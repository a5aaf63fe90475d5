"""A task whose start is uncertain but seen: nature picks it, in a first step of its own."""

from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.model import syntax
from regardless.objective import Objective
from regardless.plan.model import Branch, Plan, Step
from regardless.task.outcomes import MOST_OUTCOMES
from regardless.transforms.base import Transformed, needing, with_costs_stated
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.starts import Starts

# No name in a file has a space in it.
BEGIN = " begin"
BEGUN = syntax.Atom(" begun", ())


def transform(model: syntax.Model, objective: Objective, budget: Budget) -> Transformed:
    """The same task from one known start, where the only action sets up any of the real ones."""
    instance = Instance(model, budget)
    starts = Starts(instance)
    if starts.count() > MOST_OUTCOMES:
        raise BadProblem(
            f"with full observability a task may have up to {MOST_OUTCOMES:,} possible starts, "
            f"and this one has {starts.count():,}"
        )
    branches: list[syntax.Effect] = []
    for number in range(starts.count()):
        words = [instance.names[atom][1:-1].split() for atom in sorted(starts.nth(number))]
        atoms = [syntax.Atom(predicate, tuple(terms)) for predicate, *terms in words]
        branches.append(syntax.Together([syntax.Assign(atom, value=True) for atom in atoms]))
    effect = syntax.Together([syntax.Assign(BEGUN, value=True), syntax.OneOf(branches, "", [])])
    opened = with_costs_stated(model)
    opened.uncertain, opened.constraints, opened.exactly_one = [], [], []
    opened.arities = {**model.arities, BEGUN.predicate: 0}
    opened.goal = syntax.Junction(every=True, parts=[BEGUN, model.goal])
    opening = syntax.Schema(BEGIN, [], syntax.Not(BEGUN), effect, [])
    opened.schemas = [*needing(BEGUN, opened.schemas), opening]
    return Transformed(opened, _without_opening_step)


def _without_opening_step(plan: Plan) -> Plan:
    """The branches of that step become the entry."""
    first = plan.entry[0].goto
    assert first is not None
    steps = list(plan.steps)
    opening = steps.pop(first)

    def moved(goto: int | None) -> int | None:
        return goto if goto is None or goto < first else goto - 1

    def cleaned(literals: tuple[str, ...] | None) -> tuple[str, ...]:
        return tuple(literal for literal in literals or () if literal != f"({BEGUN.predicate})")

    def forks(step: Step) -> tuple[Branch, ...]:
        return tuple(Branch(cleaned(branch.test), moved(branch.goto)) for branch in step.then)

    kept = [Step(step.action, cleaned(step.when), forks(step)) for step in steps]
    return Plan(forks(opening), kept, "literals")
