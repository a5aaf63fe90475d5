"""What verification finds out. The plan that was checked is left as it is."""

from math import inf
from typing import Any, final

from regardless.plan.model import Branch, Guarantee, Plan, Step
from regardless.verifier.odds.figures import Figures


@final
class Report:
    """What is proved of every run. A plan is strong if it never gives up or loops."""

    def __init__(
        self, worst_case: float = inf, cost: float = inf, trusted: tuple[Any, ...] = ()
    ) -> None:
        self.worst_case = worst_case
        self.cost = cost
        # Whether some run is known to meet each. If not, what is left of them at each step.
        self.bounds_exact = True
        self.lengths: dict[int, float] = {}
        self.totals: dict[int, float] = {}
        self.trusted = trusted
        self.gives_up = False
        self.stops_at_goal = True  # false where a run must go on for the sake of a preference
        self.figures = Figures(None, None)
        self.task = Plan.task  # what runs must know of a PDDL task
        # The entry and steps in a strong plan's order, if the plan is strong and had another.
        self.reordered: tuple[tuple[Branch, ...], list[Step]] | None = None

    def rests_on_steps(self, lengths: list[float], totals: list[float]) -> None:
        """Its bounds are those of the graph of steps, in which step s is node s + 1."""
        self.bounds_exact = False
        self.lengths, self.totals = dict(enumerate(lengths, -1)), dict(enumerate(totals, -1))

    @property
    def guarantee(self) -> Guarantee:
        if self.gives_up:
            return "best-effort"
        return "strong" if self.worst_case < inf else "strong-cyclic"

    def certified(self, plan: Plan) -> Plan:
        """A copy of the plan that says all this of itself."""
        copy: Plan = object.__new__(type(plan))
        vars(copy).update(vars(plan))
        vars(copy).pop("policy", None)
        copy.guarantee, copy.trusted, copy.task = self.guarantee, self.trusted, self.task
        vars(copy).update(worst_case=_plain(self.worst_case), cost=_plain(self.cost))
        copy.stops_at_goal = plan.stops_at_goal and self.stops_at_goal
        copy.bounds_exact = self.bounds_exact
        figures = self.figures
        copy.probability, copy.expected_cost = figures.probability, figures.expected_cost
        copy.odds_assumed, copy.odds_estimated = figures.assumes_even_odds, figures.is_estimate
        copy.preferences = figures.preferences
        vars(copy).update(unreached=figures.unreached)
        if self.reordered is not None:
            copy.entry, copy.steps = self.reordered
        return copy


def _plain(number: float) -> object:
    """A whole number as an int, where a float holds it exactly."""
    return int(number) if number < 2.0**53 and number.is_integer() else number
