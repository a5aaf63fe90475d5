"""Numbers as ladders of thresholds, and where each update leads from each place on one."""

from math import lcm
from typing import Final, final

from regardless.model.numeric import Exact
from regardless.task.achievers import Setters
from regardless.task.bits import all_hold, assign, holds
from regardless.task.ground_task import Effect
from regardless.task.literals import atom_of, is_negative, negated, true_literal
from regardless.task.successors import Dynamics

LONGEST_LADDER: Final = 2000
"""Finding where an update leads is quadratic in the number's values."""

TALLEST_LADDER: Final = 1_000_000_000
"""In whole units. Costs are floats, and their sums must stay exact."""


@final
class Ladder:
    """At place n, the first n of its `atoms` hold."""

    def __init__(self, atoms: list[int]) -> None:
        self.atoms = atoms
        self.rungs = {atom: rung for rung, atom in enumerate(atoms)}

    def places(self, literals: list[int]) -> tuple[int, int]:
        """The lowest and the highest at which those of the literals hold that are its own."""
        lowest, highest = 0, len(self.atoms)
        for literal in literals:
            rung = self.rungs.get(atom_of(literal), -1)
            if rung >= 0 and is_negative(literal):
                highest = min(highest, rung)
            elif rung >= 0:
                lowest = max(lowest, rung + 1)
        return lowest, highest

    def implied_by(self, literal: int) -> list[int]:
        rung = self.rungs.get(atom_of(literal), -1)
        if rung < 0:
            return []
        atoms = self.atoms[rung:] if is_negative(literal) else self.atoms[: rung + 1]
        return [2 * atom + (literal & 1) for atom in atoms]


@final
class Update:
    """`moves` has the place after it for each place before, unless that loses a goal for good."""

    def __init__(self, ladder: Ladder, moves: dict[int, int]) -> None:
        self.ladder = ladder
        self.moves = moves


@final
class Ladders:
    """A `limit` is a threshold that counts as one more goal."""

    def __init__(self, dynamics: Dynamics, setters: Setters, limit: int = -1) -> None:
        self.dynamics = dynamics
        task = dynamics.task
        dynamics.budget.spend(300 * task.basic_count if task.thresholds else 0)
        self.all = [Ladder(atoms) for atoms in task.ladders() if len(atoms) <= LONGEST_LADDER]
        self.of_atom = {atom: ladder for ladder in self.all for atom in ladder.atoms}
        self._goal = [x for x in [*_implied(dynamics), limit] if atom_of(x) in self.of_atom]
        self._lasting = [literal for literal in self._goal if len(setters.of(literal)) == 0]
        self._updates: dict[int, Update | None] = {}

    def heights(self, literals: list[int]) -> tuple[list[int], int]:
        """How much of its number each threshold stands for, and the weight of one unit.

        What the goal keeps is not there to be used, and weighs nothing.
        """
        self.dynamics.budget.spend(300 * len(literals))
        gaps = [self._gap(literal) for literal in literals]
        unit = lcm(*[gap.denominator for gap in gaps])
        heights = [int(gap * unit) for gap in gaps]
        if sum(heights) > TALLEST_LADDER:
            heights, unit = [1] * len(gaps), 1
        kept = {x for goal in self._goal for x in self.of_atom[atom_of(goal)].implied_by(goal)}
        return [0 if x in kept else heights[n] for n, x in enumerate(literals)], unit

    def _gap(self, literal: int) -> Exact:
        """To the next threshold that it implies. Those that nothing reads are missing."""
        task, ladder = self.dynamics.task, self.of_atom[atom_of(literal)]
        own = task.thresholds[task.atoms[atom_of(literal)][0]]
        rung = ladder.rungs[atom_of(literal)] + (1 if is_negative(literal) else -1)
        if not 0 <= rung < len(ladder.atoms):
            return own.value - own.below
        other = task.thresholds[task.atoms[ladder.atoms[rung]][0]]
        return other.below - own.below if is_negative(literal) else own.value - other.value

    def update(self, effect: Effect) -> Update | None:
        """None unless it reads and sets just one number. An outcome updates each at most once."""
        if effect.shared >= 0 and effect.shared not in self._updates:
            nodes = [effect, *effect.parts]
            self.dynamics.budget.spend(100 * len(nodes))
            read = {
                self.of_atom.get(atom_of(literal))
                for node in nodes
                for literals in (node.condition, node.literals)
                for literal in literals
            }
            is_plain = not effect.is_choice and not any(len(x.parts) for x in effect.parts)
            ladder = read.pop() if is_plain and len(read) == 1 else None
            self._updates[effect.shared] = None if ladder is None else self._tried(effect, ladder)
        return self._updates.get(effect.shared)

    def _tried(self, effect: Effect, ladder: Ladder) -> Update:
        state, moves = self.dynamics.empty_state(), dict[int, int]()
        lowest, highest = ladder.places(self._lasting)
        for place in range(len(ladder.atoms) + 1):
            self.dynamics.budget.spend(100 + 10 * len(effect.parts))
            if place > 0:
                assign(state, true_literal(ladder.atoms[place - 1]))
            fired = [part for part in effect.parts if all_hold(state, part.condition)]
            fired = [effect, *fired] if all_hold(state, effect.condition) else []
            made = {int(literal) for part in fired for literal in part.literals}
            rises = [x for x in made if not is_negative(x) and not holds(state, x)]
            falls = [x for x in made if is_negative(x) and not holds(state, x)]
            after = place + len(rises) - len([x for x in falls if negated(x) not in made])
            if lowest <= after <= highest:
                moves[place] = after
        return Update(ladder, moves)


def _implied(dynamics: Dynamics) -> list[int]:
    """The goal's literals, and the needs of each that has a single rule, as an invariant has."""
    derived = dynamics.derived
    literals: list[int] = list(dynamics.task.goal)
    seen = set(literals)
    for literal in literals:
        if atom_of(literal) >= dynamics.task.basic_count and not is_negative(literal):
            rules = derived.rules_of[atom_of(literal)]
            needs: list[int] = list(derived.rules[rules[0]].body) if len(rules) == 1 else []
            literals += [need for need in needs if need not in seen]
            seen.update(needs)
    return literals
