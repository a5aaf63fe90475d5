"""Turns "when C, it breaks" into the precondition "not C", where the goal wants it never broken.

With a hidden state the heuristic then plans to find out or to rule out C first. And one flag that
every job may set no longer ties all of their doubts into a single factor. Plans need no change. An
explanation must name the flag, so this is for the planner alone, and not in the chain.
"""

from copy import copy
from itertools import product

from regardless.model import syntax
from regardless.model.syntax import Atom, Effect, Formula, Junction, Model, Not, Quantified

Scope = dict[str, list[str]]
"""The objects that each variable may stand for."""

Ground = tuple[str, ...]

MOST_TERMS = 2
"""A flag belongs to a thing or two. The ground atoms of a longer one may be too many to list."""


def without_fatal_effects(model: Model) -> Model:
    """The model itself if it has none. Not for best effort, which may take such a risk."""
    leaves = syntax.leaves_of([schema.effect for schema in model.schemas])
    mended = {x.atom.predicate for x in leaves if isinstance(x, syntax.Assign) and not x.value}
    fatal = {x for x in _forbidden(model, model.goal, {}, wanted=True) if x[0] not in mended}
    if not fatal:
        return model
    guarded = copy(model)
    guarded.schemas = [_guarded(model, schema, fatal) for schema in model.schemas]
    return model if guarded.schemas == model.schemas else guarded


def _forbidden(model: Model, formula: Formula, scope: Scope, *, wanted: bool) -> list[Ground]:
    """Atoms that must be false, if the formula is to have the `wanted` value."""
    if isinstance(formula, Not):
        return _forbidden(model, formula.part, scope, wanted=not wanted)
    if isinstance(formula, Junction) and formula.every == wanted:
        return [x for part in formula.parts for x in _forbidden(model, part, scope, wanted=wanted)]
    if isinstance(formula, Quantified) and formula.every == wanted:
        inner = _entered(model, scope, formula.variables)
        return _forbidden(model, formula.body, inner, wanted=wanted) if all(inner.values()) else []
    return _instances(formula, scope) if isinstance(formula, Atom) and not wanted else []


def _guarded(model: Model, schema: syntax.Schema, fatal: set[Ground]) -> syntax.Schema:
    effect, danger = _split(model, schema.effect, _entered(model, {}, schema.parameters), fatal)
    if danger is None:
        return schema
    precondition = Junction(every=True, parts=[schema.precondition, Not(danger)])
    return syntax.Schema(schema.name, schema.parameters, precondition, effect, schema.observes)


def _split(
    model: Model, effect: Effect, scope: Scope, fatal: set[Ground]
) -> tuple[Effect, Formula | None]:
    """The effect without its fatal parts, and the condition under which one of those may happen."""
    if isinstance(effect, syntax.Assign):
        atoms = _instances(effect.atom, scope)
        if atoms and fatal.issuperset(atoms):
            return syntax.Together([]), Junction(every=True, parts=[])
    elif isinstance(effect, syntax.When):
        body, danger = _split(model, effect.body, scope, fatal)
        if danger is not None:
            both = Junction(every=True, parts=[effect.condition, danger])
            return syntax.When(effect.condition, body), both
    elif isinstance(effect, syntax.ForEach):
        body, danger = _split(model, effect.body, _entered(model, scope, effect.variables), fatal)
        if danger is not None:
            some = Quantified(every=False, variables=effect.variables, body=danger)
            return syntax.ForEach(effect.variables, body), some
    elif isinstance(effect, (syntax.Together, syntax.OneOf)):
        old = effect.parts if isinstance(effect, syntax.Together) else effect.branches
        splits = [_split(model, part, scope, fatal) for part in old]
        if dangers := [danger for _, danger in splits if danger is not None]:
            parts = [part for part, _ in splits]
            rest: Effect = syntax.Together(parts)
            if isinstance(effect, syntax.OneOf):
                rest = syntax.OneOf(parts, effect.name, effect.labels, effect.chances)
            return rest, Junction(every=False, parts=dangers)
    return effect, None


def _entered(model: Model, scope: Scope, variables: list[syntax.Variable]) -> Scope:
    return scope | {variable.name: model.objects_of(variable) for variable in variables}


def _instances(atom: Atom, scope: Scope) -> list[Ground]:
    names = list(dict.fromkeys(atom.terms))
    if len(names) > MOST_TERMS:
        return []
    cases = product(*[scope.get(name, [name]) for name in names])
    return [(atom.predicate, *[case[names.index(term)] for term in atom.terms]) for case in cases]
