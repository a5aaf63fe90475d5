"""Easier tasks, such that a plan for the real one would give a plan for each.

Three things make a task easier: telling the agent all of the start but one group of atoms, fixing
the outcome of unfair actions, and forgetting the conditions and goals outside a pattern of atoms.
A pattern holds whole factors and all that their effects depend on, so what is forgotten could
neither have changed the rest nor told the agent anything about it.
"""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.pond.beliefs.factors import CERTAIN, Factors
from regardless.pond.task import ConditionalEffect, FlatAction, FlatTask
from regardless.task.literals import atom_of, false_literal, is_negative, negated, true_literal


def narrowed(factors: Factors, unknowns: list[int], sample: set[int], pick: int) -> FlatTask:
    """Only `unknowns` are uncertain at the start, and of the others `sample` are true.

    Unfair actions take their first branch if `pick` is 0, else their last.
    """
    problem, kept = factors.problem, set(unknowns)
    result = FlatTask(problem.task, [])
    uncertain = set(problem.uncertain)
    result.initial = [atom for atom in problem.initial if atom not in uncertain]
    result.initial += [atom for atom in problem.uncertain if atom in sample and atom not in kept]
    result.uncertain = unknowns
    result.constraints = [x for x in problem.constraints if kept & set(factors.hidden_in([x]))]
    result.exactly_one = [xs for xs in problem.exactly_one if kept & set(factors.hidden_in(xs))]
    changing = {
        atom_of(x) for action in problem.actions for each in action.effects for x in each.literals
    }
    initial = set(result.initial)
    true = {
        true_literal(atom) if atom in initial else false_literal(atom)
        for atom in range(factors.basic_count)
        if atom not in changing and atom not in kept
    }
    for action in problem.actions:
        factors.budget.spend(200 + 100 * len(action.effects))
        if any(negated(literal) in true for literal in action.precondition):
            continue
        effects: list[ConditionalEffect] = []
        for effect in action.effects:
            fixed = effect.picks if action.is_unfair else []
            if all(branch == pick * (count - 1) for _, branch, count in fixed) and not any(
                negated(literal) in true for literal in effect.condition
            ):
                condition = [literal for literal in effect.condition if literal not in true]
                picks = [] if action.is_unfair else effect.picks
                effects.append(ConditionalEffect(condition, picks, effect.literals, 0.0))
        result.actions.append(
            FlatAction(action.number, action.precondition, effects, action.observes)
        )
    return result


@final
class Dependencies:
    """The causal graph of a task, in both directions."""

    def __init__(self, factors: Factors) -> None:
        self.factors = factors
        self.sources: dict[int, list[int]] = {}  # the conditions of the effects on each atom
        self.gated: dict[int, list[ConditionalEffect]] = {}  # the effects that each holds back
        initial, uncertain = set(factors.problem.initial), set(factors.problem.uncertain)
        for action in factors.problem.actions:
            factors.budget.spend(100 + 100 * len(action.effects))
            for effect in action.effects:
                for literal in effect.literals:
                    self.sources.setdefault(atom_of(literal), []).extend(effect.condition)
                for literal in [int(x) for x in action.precondition] + effect.condition:
                    if (atom_of(literal) in initial) != (not is_negative(literal)) or atom_of(
                        literal
                    ) in uncertain:
                        for atom in factors.cone(atom_of(literal)):
                            self.gated.setdefault(atom, []).append(effect)


@final
class AtomPattern:
    """Some atoms, and all that cannot be achieved until they change or become known."""

    def __init__(self, dependencies: Dependencies, seeds: list[int]) -> None:
        self.dependencies = dependencies
        self.factors = dependencies.factors
        self.problem = self.factors.problem
        self.atoms: set[int] = set()
        self._add(seeds, forward=True)

    def widen(self) -> bool:
        """Take in the preconditions of the actions that matter. False if that adds nothing."""
        size = len(self.atoms)
        preconditions: list[int] = []
        for action in self.problem.actions:
            if self._effects(action) or not self.atoms.isdisjoint(action.observes):
                preconditions.extend([atom_of(literal) for literal in action.precondition])
        self._add(preconditions, forward=False)
        return len(self.atoms) > size

    def project(self) -> FlatTask:
        problem, atoms = self.problem, self.atoms
        result = FlatTask(problem.task, [])
        result.goal = [literal for literal in problem.goal if self._has(atom_of(literal))]
        result.initial, result.uncertain = problem.initial, problem.uncertain
        result.constraints, result.exactly_one = problem.constraints, problem.exactly_one
        for action in problem.actions:
            self.factors.budget.spend(100 + 100 * len(action.effects))
            effects = self._effects(action)
            observes = [a for a in action.observes if not atoms.isdisjoint(self.factors.cone(a))]
            if effects or observes:
                preconditions = vec[i64]([x for x in action.precondition if self._has(atom_of(x))])
                result.actions.append(FlatAction(action.number, preconditions, effects, observes))
        return result

    def _has(self, atom: int) -> bool:
        return self.atoms.issuperset(self.factors.cone(atom))

    def _effects(self, action: FlatAction) -> list[ConditionalEffect]:
        effects: list[ConditionalEffect] = []
        for effect in action.effects:
            literals = [literal for literal in effect.literals if atom_of(literal) in self.atoms]
            if literals:
                effects.append(ConditionalEffect(effect.condition, effect.picks, literals, 0.0))
        return effects

    def _add(self, atoms: list[int], *, forward: bool) -> None:
        """Add the atoms, what their effects read and, if `forward`, what they hold back."""
        factors = self.factors
        waiting = [(source, forward) for atom in atoms for source in factors.cone(atom)]
        taken: set[tuple[int, bool]] = set()
        followed: set[tuple[int, bool]] = set()
        while waiting:
            factors.budget.spend(50)
            atom, onward = waiting.pop()
            if (atom, onward) in followed or (atom in self.atoms and not onward):
                continue
            followed.add((atom, onward))
            self.atoms.add(atom)
            factor = int(factors.factor_of[atom])
            if factor != CERTAIN and (factor, onward) not in taken:
                taken.add((factor, onward))
                waiting.extend([(other, onward) for other in factors.groups[factor]])
                for derived in factors.derived:
                    if factors.factor_of[derived] == factor:
                        waiting.extend([(source, False) for source in factors.cone(derived)])
            for literal in self.dependencies.sources.get(atom, []):
                waiting.extend([(source, False) for source in factors.cone(atom_of(literal))])
            for effect in self.dependencies.gated.get(atom, []) if onward else []:
                waiting.extend([(atom_of(x), True) for x in effect.literals if not is_negative(x)])
