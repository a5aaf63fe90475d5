"""Names a count that is spelt as a chain of objects, if there is a plan once that is longer."""

from copy import copy
from itertools import pairwise

from regardless.core.budget import Allowance
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.blockers import assignments
from regardless.explanation.model import Explanation, listing
from regardless.explanation.numbers import has_plan, least_extra
from regardless.model.syntax import Atom, Model
from regardless.verifier.semantics.bindings import required_atoms

MOST_DOUBLINGS = 7
"""Of the extra levels that are tried. An action may be grounded for each pair of them."""

Chain = tuple[str, bool]
"""A relation between levels, and whether steps lead from its first argument to its second."""


def short_of_levels(request: PddlRequest, work: int) -> Explanation | None:
    model, task = request.original, request.task
    with Allowance(request.budget, work):
        for chain, counts in _chains(model).items():
            levels = _in_order(model, chain)
            members = {n for n, name in enumerate(task.objects) if name in levels}
            request.budget.spend(30 * len(task.atoms))
            # A level of which more can be said is a place or a thing.
            about = {task.predicates[x[0]] for x in task.atoms if members.intersection(x[1:])}
            if len(levels) > 2 and about and about <= counts:
                names = tuple(f"({name} ...)" for name in sorted(about))
                if extra := _lacking(request, chain, levels):
                    summary = (
                        f"{listing(list(names), 'or')} runs out: there would be a plan with "
                        f"{extra} more {'levels' if extra > 1 else 'level'} in the chain of "
                        f"({chain[0]} ...) from {levels[0]} to {levels[-1]}."
                    )
                    return Explanation("shortage", summary, facts=names)
    return None


def _chains(model: Model) -> dict[Chain, set[str]]:
    """Each static relation along which actions move an atom, and the predicates of those atoms."""
    effects = [[x for x, _ in assignments(schema.effect, set())] for schema in model.schemas]
    changing = {effect.atom.predicate for own in effects for effect in own}
    chains: dict[Chain, set[str]] = {}
    for schema, own in zip(model.schemas, effects, strict=True):
        steps = {
            (old.atom.predicate, terms)
            for old in own
            for new in own
            if new.value and not old.value and old.atom.predicate == new.atom.predicate
            for terms in zip(old.atom.terms, new.atom.terms, strict=True)
        }
        for need in required_atoms(schema.precondition, value=True):
            for predicate, terms in sorted(steps) if need.predicate not in changing else ():
                if need.terms in (terms, terms[::-1]):
                    chains.setdefault((need.predicate, need.terms == terms), set()).add(predicate)
    return chains


def _in_order(model: Model, chain: Chain) -> list[str]:
    """The levels as steps pass them. Empty unless they form a single line."""
    relation, is_forward = chain
    pairs = {
        x.terms if is_forward else x.terms[::-1] for x in model.facts if x.predicate == relation
    }
    after = {pair[0]: pair[1] for pair in pairs}
    levels = sorted(after.keys() - after.values())[:1]
    while levels and levels[-1] in after:
        levels.append(after.pop(levels[-1]))
    return levels if len(set(levels)) == len(levels) == len(pairs) + 1 else []


def _lacking(request: PddlRequest, chain: Chain, levels: list[str]) -> int:
    def suffices(extra: int) -> bool:
        return has_plan(request, _lengthened(request.original, chain, levels, extra))

    return least_extra(suffices, MOST_DOUBLINGS)


def _lengthened(model: Model, chain: Chain, levels: list[str], extra: int) -> Model:
    """With copies of the last level but one, so that both ends keep their meaning."""
    (relation, is_forward), (like, last) = chain, levels[-2:]
    new = [f"{like}+{n}" for n in range(extra)]

    def link(pair: tuple[str, str]) -> Atom:
        return Atom(relation, pair if is_forward else pair[::-1])

    cut, changing = link((like, last)), _chains(model)[chain]
    traits = [
        x.predicate for x in model.facts if x.terms == (like,) and x.predicate not in changing
    ]
    longer = copy(model)
    longer.members = {kind: all_ + new * (like in all_) for kind, all_ in model.members.items()}
    longer.facts = [x for x in model.facts if (x.predicate, x.terms) != (relation, cut.terms)]
    longer.facts += map(link, pairwise([like, *new, last]))
    longer.facts += [Atom(trait, (level,)) for trait in traits for level in new]
    return longer
