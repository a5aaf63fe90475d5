"""A domain and a problem, read together into a checked model.

Declarations come first, from both files, so the order of sections does not matter. The domain's
actions come before the problem's facts, whose types are judged by how the actions use them.
"""

from regardless.model.syntax import Model
from regardless.pddl.actions import Actions
from regardless.pddl.conditions import Conditions
from regardless.pddl.derived import read_derivations
from regardless.pddl.functions import Functions
from regardless.pddl.goals.preferences import Preferences
from regardless.pddl.goals.rules import Rules
from regardless.pddl.initial import Initial
from regardless.pddl.metric import Metric
from regardless.pddl.sections import Sections
from regardless.pddl.source import Source
from regardless.pddl.universe import Universe
from regardless.pddl.vocabulary import Vocabulary
from regardless.pddl.warnings import Warnings


def read_model(
    domain_source: Source, problem_source: Source, goal: tuple[str, str] | None = None
) -> Model:
    """`goal` is the name and the text of an infix formula that replaces the problem's goal."""
    domain = Sections(domain_source, "domain")
    problem = Sections(problem_source, "problem")
    warnings = Warnings()
    for source in (domain_source, problem_source):
        if source.has_spare_bracket:
            warnings.add(source, len(source.tokens), "an extra ')' at the end is ignored")
    _check_domain_name(domain, problem, warnings)
    universe = Universe(domain, problem, warnings)
    vocabulary = Vocabulary(domain, universe, warnings)
    model = Model()
    in_domain = Conditions(domain_source, vocabulary, in_domain=True)
    in_problem = Conditions(problem_source, vocabulary, in_domain=False)
    metric = Metric(problem, in_problem, model, warnings)
    functions = Functions(metric, in_domain, in_problem)

    model.derivations = read_derivations(in_domain, domain.each(":derived"))
    actions = Actions(in_domain, functions)
    model.schemas = [actions.schema(at) for at in domain.each(":action")]

    Initial(in_problem, functions, model).read(problem.contents(":init"))
    preferences = Preferences(in_problem)
    rules = Rules(model)
    rules.read_constraints(in_domain, domain.contents(":constraints"))
    rules.read_constraints(in_problem, problem.contents(":constraints"))
    if goal is None:
        rules.read_goal(preferences, _goal(problem))
    else:
        from regardless.pddl.goals.infix import Infix

        rules.add_goal(Infix(goal[0], goal[1], vocabulary, problem_source.budget).conjuncts())
    model.preferences = preferences.weighed(metric)
    functions.finish()
    vocabulary.check_undeclared()
    universe.check_untyped(problem_source, model.schemas)

    model.domain_name = domain.name
    model.problem_name = problem.name
    model.members = {kind: list(members) for kind, members in universe.members.items()}
    model.arities = {name: len(symbol.slots) for name, symbol in vocabulary.predicates.items()}
    model.partial |= any(schema.observes for schema in model.schemas)
    model.warnings = warnings.lines()
    return model


def _check_domain_name(domain: Sections, problem: Sections, warnings: Warnings) -> None:
    source = problem.source
    for at in problem.contents(":domain"):
        name = source.word(at, "the name of a domain")
        if name != domain.name:
            slip = f"the problem is for the domain '{name}', but this domain is '{domain.name}'"
            warnings.add(source, at, slip)
            return


def _goal(problem: Sections) -> int:
    source = problem.source
    section = problem.single(":goal")
    if section is None:
        raise source.error(problem.define, "the problem has no :goal")
    parts = source.arguments(section)
    if not parts:
        raise source.error(section, "the :goal is empty")
    if len(parts) > 1:
        raise source.error(parts[1], ":goal takes one condition; join several with 'and'")
    return parts[0]
