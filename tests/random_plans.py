"""Plans for random tasks, made by the oracle, and ways to loosen and spoil them."""

from oracle import text

from regardless.plan.model import Branch, Plan, Step


def oracle_plan(oracle, guarantee="strong-cyclic", unfair=(), derived=False):
    """A plan with a step for each state that it meets, or None. It may name derived atoms."""
    policy = oracle.policy(guarantee, unfair)
    if oracle.task.initial not in policy:
        return None
    met = [oracle.task.initial]
    for state in met:
        met += [after for after in oracle.graph[state].get(policy[state], ()) if after not in met]
    view = oracle.closure if derived else frozenset
    seen = [frozenset(view(state)) for state in oracle.graph]
    atoms = sorted(frozenset.union(*seen) - frozenset.intersection(*seen))
    numbers = {state: n for n, state in enumerate(s for s in policy if s in met and policy[s])}

    def literals(state):
        return tuple(text(atom if atom in view(state) else ("not", atom)) for atom in atoms)

    steps = []
    for state in numbers:
        outcomes = oracle.graph[state][policy[state]]
        then = tuple(Branch(literals(after), numbers.get(after)) for after in outcomes)
        steps.append(Step(policy[state], literals(state), then))
    entry = (Branch((), numbers.get(oracle.task.initial)),)
    return Plan(entry, steps, "literals", guarantee=guarantee, unfair=unfair)


def copy(plan):
    steps = list(plan.steps)
    return Plan(plan.entry, steps, plan.tests, guarantee=plan.guarantee, unfair=plan.unfair)


def loosened(plan, rng):
    """The plan without one literal of a `when` or an `if`."""
    plan = copy(plan)
    number = rng.randrange(len(plan.steps))
    step = plan.steps[number]
    if rng.random() < 0.5:
        plan.steps[number] = step._replace(when=_without_one(step.when, rng))
    else:
        plan.steps[number] = _change_branch(
            step, rng, lambda b: b._replace(test=_without_one(b.test, rng))
        )
    return plan


def spoilt(plan, oracle, rng):
    """The plan with one random change, which may or may not break it."""
    plan = copy(plan)
    number = rng.randrange(len(plan.steps))
    step, target = plan.steps[number], rng.choice([None, *range(len(plan.steps))])
    match rng.randrange(9):
        case 0:
            step = step._replace(action=rng.choice(list(oracle.actions)))
        case 1:
            step = _change_branch(step, rng, lambda branch: branch._replace(goto=target))
        case 2:
            step = step._replace(then=_without_one(step.then, rng))
        case 3:
            step = step._replace(when=_one_negated(step.when, rng))
        case 4:
            step = _change_branch(step, rng, lambda b: b._replace(test=_one_negated(b.test, rng)))
        case 5:
            step = step._replace(then=tuple(rng.sample(step.then, len(step.then))))
        case 6:
            plan.guarantee = "strong"
        case 7:
            plan.unfair = (oracle.actions[step.action][0].name,)
        case 8:
            plan.entry = (Branch((), target),)
    plan.steps[number] = step
    return plan


def _without_one(items, rng):
    place = rng.randrange(len(items) or 1)
    return items[:place] + items[place + 1 :]


def _one_negated(literals, rng):
    old = rng.choice(literals or [""])
    new = old[5:-1] if old.startswith("(not ") else f"(not {old})"
    return tuple(new if literal == old else literal for literal in literals)


def _change_branch(step, rng, change):
    place = rng.randrange(len(step.then) or 1)
    return step._replace(
        then=tuple(change(b) if n == place else b for n, b in enumerate(step.then))
    )
