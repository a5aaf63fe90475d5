"""One call of a textbook search: from the user's problem to a Space, and back to a Plan."""

from collections.abc import Callable
from typing import Any

from regardless.core.budget import Budget
from regardless.core.stack import Stack
from regardless.engines.requests.opening import open_request
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.engines.requests.python_request import PythonRequest
from regardless.engines.requests.request import Heuristic, OnEvent, Request
from regardless.errors import BadProblem, NoPlan
from regardless.explanation.later import Explainer
from regardless.limits import Limits
from regardless.objective import STRONG, Objective
from regardless.plan.model import Plan
from regardless.problems.callbacks import require_callable
from regardless.search.paths.trail import policy_along
from regardless.search.paths.tree_space import TreeSpace
from regardless.search.policy import Policy
from regardless.search.space import Space

__all__ = ["Heuristic", "Job", "OnEvent", "hooked_request"]


def hooked_request(
    problem: Any,
    objective: Objective,
    budget: Budget,
    on_event: OnEvent,
    heuristic: Heuristic | None,
) -> Request:
    """A request whose space calls the user's functions."""
    for name, hook in ("heuristic", heuristic), ("on_event", on_event):
        if hook is not None:
            require_callable(hook, name)
    request = open_request(problem, objective, budget)
    request.heuristic, request.on_event = heuristic, on_event
    return request


def _require_plain(request: PddlRequest) -> None:
    model = request.original
    if model.uncertain:
        raise BadProblem("this search needs a known start and full observability; use `solve`")
    if model.preferences:
        raise BadProblem("this search does not weigh preferences; use `solve`")
    if model.has_numbers and request.task.narrowed:
        raise BadProblem(f"this search needs bounds on {request.task.narrowed[0]}; use `solve`")


class Job:
    """`with Job(...) as job:` turns running out of memory into GaveUp."""

    def __init__(
        self,
        problem: Any,
        limits: Limits | None = None,
        on_event: OnEvent = None,
        heuristic: Heuristic | None = None,
    ) -> None:
        self.problem = problem
        self.budget = Budget(limits)
        self.request = hooked_request(problem, STRONG, self.budget, on_event, heuristic)
        self.emit = self.request.emit
        if isinstance(self.request, PddlRequest):
            _require_plain(self.request)

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, MemoryError):
            raise self.budget.out_of_memory() from None

    @property
    def space(self) -> Space:
        return self.request.space

    def no_plan(self, reason: str) -> NoPlan:
        proof = NoPlan(reason, self.budget.stats())
        proof.explainer = Explainer(self.problem, STRONG)
        return proof

    def path_plan(self, path: Stack | None) -> Plan:
        if path is None:
            raise self.no_plan("no plan exists: no goal can be reached from the start")
        self.request.report("goal", path.at(path.size - 1))
        return self._plan_along(path)

    def tree_plan(self, search: Callable[[Space], Stack | None]) -> Plan:
        """Run a graph search over the tree of paths."""
        graph = self.space
        self.request.space = tree = TreeSpace(graph)
        tree.on_expand = graph.on_expand
        nodes = search(tree)
        if nodes is None:
            return self.path_plan(None)
        self.request.report("goal", nodes.at(nodes.size - 1))
        self.request.space = graph
        return self._plan_along(tree.states_of(nodes))

    def _plan_along(self, path: Stack) -> Plan:
        plan = self.plan(policy_along(self.space, path))
        if isinstance(self.request, PddlRequest):
            plan.trail = [self.space.state_value(path.at(index)) for index in range(path.size)]
        return plan

    def cheapest(self, plan: Plan) -> Plan:
        """The plan of a search for the least cost, unless a hidden state has misled that."""
        if isinstance(self.request, PythonRequest) and self.request.has_hidden_costs():
            from regardless.engines.hidden_costs import improve

            plan = next(improve(self.request, plan), plan)
            plan.stats = self.budget.stats()
        return plan

    def plan(self, policy: Policy | None) -> Plan:
        request = self.request
        if policy is None:
            raise self.no_plan("no strong plan exists")
        if isinstance(request, PythonRequest):
            values = request.values(policy)
            del request.space  # to leave the verifier its memory
            plan = request.certify_values(values)
        else:
            plan = request.certify(policy)
        plan.stats = self.budget.stats()
        return plan
