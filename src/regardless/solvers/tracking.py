"""The exact belief of a run whose state is partly hidden."""

from regardless.core.budget import Budget
from regardless.errors import OffPlan
from regardless.model.syntax import Model
from regardless.plan.model import Plan
from regardless.plan.running.situation import Situation
from regardless.verifier.controller import Controller
from regardless.verifier.pond.flow import Flow
from regardless.verifier.semantics.instance import Instance
from regardless.verifier.semantics.terms import Condition


class Tracker:
    """A plan's last branch has no test, so only the belief tells that a percept is impossible."""

    def __init__(self, model: Model, plan: Plan) -> None:
        self.controller = Controller(Instance(model, Budget()), plan)
        self.sets = Flow(self.controller).sets
        self.states = self.sets.start()

    def observe(self, step: int, seen: Situation) -> None:
        """Or raise OffPlan, and stay as it was."""
        sets, action = self.sets, self.controller.actions[step]
        instance = self.controller.instance
        literals = [2 * atom + (instance.names[atom] not in seen.atoms) for atom in action.observes]
        after = sets.apply(action, self.states).after
        after = after.where(sets.formula(Condition(every=True, literals=literals, parts=[]), after))
        if after.diagram == sets.diagrams.false:
            percept = " ".join(map(instance.literal_name, literals))
            raise OffPlan(f"after {action.name}, no state that was still possible shows {percept}")
        self.states = after
