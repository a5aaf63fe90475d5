"""The starts of a task with a hidden state, by their odds."""

from collections import defaultdict
from collections.abc import Container

from librt.vecs import vec
from mypy_extensions import i64

from regardless.engines.requests.pddl_request import PddlRequest
from regardless.task.bits import assign
from regardless.verifier.odds.liveness import EVERY_ATOM
from regardless.verifier.odds.nature import Lottery, Odometer, Opening
from regardless.verifier.semantics.instance import Instance

SAMPLE = 300
"""Starts that are drawn, by their odds. One that is never drawn hardly counts."""

MOST_STARTS = 2000
"""With more, not even the first few actions could be followed."""

Literal = tuple[str, bool]


class Starts:
    def __init__(self, request: PddlRequest) -> None:
        self.request = request
        instance = Instance(request.original, request.budget)
        self.names = instance.names
        self.uncertain = [instance.atom(atom, {}) for atom in request.original.uncertain]
        self.opening = Opening(instance, EVERY_ATOM)

    def sample(self) -> list[list[Literal]]:
        """Some starts, each as the values of the uncertain atoms."""
        nature, count = Lottery(), SAMPLE if self.uncertain else 0
        drawn = dict.fromkeys(self.opening.start(nature) for _ in range(count))
        return [[(self.names[atom], atom in state) for atom in self.uncertain] for state in drawn]

    def chances(self) -> dict[int, float] | None:
        """Of every start, by its number in the request's dynamics. None if there are too many."""
        request, nature = self.request, Odometer()
        starts: dict[int, float] = defaultdict(float)
        for _ in range(MOST_STARTS if self.opening.count <= MOST_STARTS else 0):
            true = {self.names[atom] for atom in self.opening.start(nature)}
            starts[request.dynamics.store(start_with(request, true))] += nature.chance
            if not nature.turn():
                return starts
        return None


def start_with(request: PddlRequest, true: Container[str]) -> vec[i64]:
    """The start in which just these of the uncertain atoms hold."""
    task, dynamics = request.task, request.dynamics
    state = vec[i64](dynamics.state(dynamics.start))
    for atom in task.uncertain:
        assign(state, 2 * atom + (task.atom_name(atom) not in true))
    dynamics.derived.derive(state)
    return state
