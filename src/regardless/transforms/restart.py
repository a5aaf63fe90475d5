"""The same task from another start."""

from copy import copy

from regardless.model.syntax import Atom, Formula, Junction, Model, Not
from regardless.transforms.base import Transformed, unchanged
from regardless.verifier.semantics.world import State, World


def started_from(model: Model, world: World, states: list[State]) -> Transformed:
    """The task, starting in any one of these states. Its plans need no change.

    The states must agree on the numbers.
    """
    worlds = [world.true_atoms(state) for state in states]
    known = set.intersection(*worlds)
    world.instance.budget.spend(200 * len(known))
    uncertain = {name: atom_named(name) for name in sorted(set.union(*worlds) - known)}
    cases: list[Formula] = [
        Junction(
            every=True,
            parts=[atom if name in true else Not(atom) for name, atom in uncertain.items()],
        )
        for true in worlds
    ]
    restarted = copy(model)
    restarted.facts = [atom_named(name) for name in sorted(known)]
    restarted.uncertain = list(uncertain.values())
    restarted.constraints = [Junction(every=False, parts=cases)] if uncertain else []
    restarted.exactly_one = []
    restarted.numbers = model.numbers | world.values(states[0])
    return Transformed(restarted, unchanged)


def atom_named(name: str) -> Atom:
    predicate, *terms = name[1:-1].split()
    return Atom(predicate, tuple(terms))
