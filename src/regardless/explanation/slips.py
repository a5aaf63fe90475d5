"""Looks for a slip in the model: one small change with which there would be a plan."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from regardless.core.budget import Allowance
from regardless.engines.decide import first_result
from regardless.engines.requests.pddl_request import PddlRequest
from regardless.explanation.blockers import assignments
from regardless.model import syntax
from regardless.verifier.semantics.bindings import required_atoms
from regardless.verifier.semantics.formulas import atom_name

TRIAL_WORK = 200_000_000
"""For one changed model, on top of twice the work of the proof."""

FEWEST_PEERS = 3
"""An object stands out for lacking a kind of fact only if this many others all have one."""


class Slip(NamedTuple):
    sentence: str
    mended: syntax.Model


def likely_slip(request: PddlRequest, work: int) -> Slip | None:
    """The first change that gives a plan, of those that can be tried within the work."""
    budget, model = request.budget, request.original
    objective = request.objective._replace(optimal=False, minimize=None)
    trial = TRIAL_WORK + 2 * budget.work
    settings = {
        (effect.atom.predicate, effect.value)
        for schema in model.schemas
        for effect, _ in assignments(schema.effect, set())
    }
    changing = {predicate for predicate, _ in settings} | {x.predicate for x in model.derivations}
    with Allowance(budget, work):
        for slips in (_missing_facts(model, changing), _missing_effects(model, settings)):
            for slip in slips:
                with Allowance(budget, trial):
                    if first_result(PddlRequest(slip.mended, objective, budget)).found is not None:
                        return slip
    return None


def _missing_facts(model: syntax.Model, changing: set[str]) -> Iterator[Slip]:
    """A static predicate that has no facts, or has one for all objects of a type but one."""
    facts: dict[str, list[syntax.Atom]] = {}
    for fact in model.facts:
        facts.setdefault(fact.predicate, []).append(fact)
    for schema in model.schemas:
        for need in required_atoms(schema.precondition, value=True):
            name = atom_name(need, {})
            if need.predicate in changing:
                continue
            if need.predicate in facts:
                yield from _odd_ones_out(model, schema, need, facts[need.predicate])
            else:
                sentence = (
                    f"The action {schema.name} can never apply: it needs {name}, and there is "
                    "no such fact. Without that need there would be a plan."
                )
                yield Slip(sentence, _without_need(model, schema, need))


def _odd_ones_out(
    model: syntax.Model, schema: syntax.Schema, need: syntax.Atom, facts: list[syntax.Atom]
) -> Iterator[Slip]:
    parameters = [each for each in schema.parameters if each.name in need.terms]
    # A relation within one type is a map or an order, whose ends lack facts for good reason.
    kinds = Counter(each.types for each in parameters)
    for parameter in [each for each in parameters if kinds[each.types] == 1]:
        place = need.terms.index(parameter.name)
        having = {fact.terms[place] for fact in facts}
        lacking = [thing for thing in model.objects_of(parameter) if thing not in having]
        if len(lacking) == 1 and len(having) >= FEWEST_PEERS:
            terms = facts[0].terms
            fact = syntax.Atom(need.predicate, (*terms[:place], lacking[0], *terms[place + 1 :]))
            mended, name = copy(model), atom_name(fact, {})
            mended.facts = [*model.facts, fact]
            sentence = (
                f"Every {parameter.types[0]} but {lacking[0]} has a fact "
                f"({need.predicate} ...). With {name} there would be a plan."
            )
            yield Slip(sentence, mended)


def _missing_effects(model: syntax.Model, settings: set[tuple[str, bool]]) -> Iterator[Slip]:
    """An action always ends a need of its own, and nothing in the domain ever restores that."""
    for schema in model.schemas:
        for value in (False, True):
            ended = {atom_name(x.atom, {}) for x in _sure(schema.effect) if x.value != value}
            for need in _needs(schema.precondition, value):
                name = atom_name(need, {})
                if name in ended and (need.predicate, value) not in settings:
                    literal = name if value else f"(not {name})"
                    done, undone = ("deletes", "adds") if value else ("adds", "deletes")
                    sentence = (
                        f"The action {schema.name} needs {literal} and {done} {name}, and no "
                        f"action {undone} ({need.predicate} ...). "
                        "Without that need there would be a plan."
                    )
                    yield Slip(sentence, _without_need(model, schema, need))


def _sure(effect: syntax.Effect) -> list[syntax.Assign]:
    if isinstance(effect, syntax.Together):
        return [each for part in effect.parts for each in _sure(part)]
    return [effect] if isinstance(effect, syntax.Assign) else []


def _needs(formula: syntax.Formula, value: bool) -> list[syntax.Atom]:
    """The atoms that a conjunction needs to have this value."""
    if isinstance(formula, syntax.Junction) and formula.every:
        return [atom for part in formula.parts for atom in _needs(part, value)]
    if isinstance(formula, syntax.Not) and not value:
        formula, value = formula.part, True
    return [formula] if value and isinstance(formula, syntax.Atom) else []


def _without_need(model: syntax.Model, schema: syntax.Schema, need: syntax.Atom) -> syntax.Model:
    def pruned(formula: syntax.Formula) -> syntax.Formula:
        if formula is need or (isinstance(formula, syntax.Not) and formula.part is need):
            return syntax.Junction(every=True, parts=[])
        if isinstance(formula, syntax.Junction) and formula.every:
            return syntax.Junction(every=True, parts=list(map(pruned, formula.parts)))
        return formula

    precondition = pruned(schema.precondition)
    eased = syntax.Schema(
        schema.name, schema.parameters, precondition, schema.effect, schema.observes
    )
    mended = copy(model)
    mended.schemas = [eased if each is schema else each for each in model.schemas]
    return mended
