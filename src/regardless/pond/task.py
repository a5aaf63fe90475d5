"""The ground task with each effect tree flattened into a list of conditional effects."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.budget import Budget
from regardless.task.ground_task import Effect, Task

Pick = tuple[int, int, int]
"""One of nature's choices within an action: its number, the branch taken, and how many it has."""


@final
class ConditionalEffect:
    """Sets `literals` and costs `cost`, if `condition` held and nature makes these `picks`."""

    def __init__(
        self, condition: list[int], picks: list[Pick], literals: list[int], cost: float
    ) -> None:
        self.condition = condition
        self.picks = picks
        self.literals = literals
        self.cost = cost
        self.is_sure = not condition and not picks
        self.chance = 1.0  # of the picks, as far as the task states odds


@final
class FlatAction:
    """The ground task's action `number`. After its effects, the agent sees the atoms `observes`."""

    def __init__(
        self,
        number: i64,
        precondition: vec[i64],
        effects: list[ConditionalEffect],
        observes: list[int],
    ) -> None:
        self.number = number
        self.precondition = precondition
        self.effects = effects
        self.observes = observes
        self.is_random = False
        self.cost = 0.0  # if all its conditions hold
        for effect in effects:
            self.cost += effect.cost * effect.chance
            self.is_random = self.is_random or (bool(effect.picks) and bool(effect.literals))
        self.is_passive = not any(effect.literals for effect in effects)
        self.is_unfair = False


@final
class FlatTask:
    """A task as the belief planner reads it. Atoms, axioms and names are those of `task`."""

    def __init__(self, task: Task, actions: list[FlatAction]) -> None:
        self.task = task
        self.actions = actions
        self.goal = [int(literal) for literal in task.goal]
        self.set_ups: list[int] = []  # those of the goal that are only there to be reached first
        self.initial = [int(atom) for atom in task.initial]
        self.uncertain = [int(atom) for atom in task.uncertain]
        self.constraints = [int(literal) for literal in task.constraints]
        self.exactly_one = [[int(literal) for literal in group] for group in task.exactly_one]


def flatten(task: Task, unfair: tuple[str, ...], budget: Budget) -> FlatTask:
    actions: list[FlatAction] = []
    for number in range(len(task.actions)):
        action = task.actions[number]
        effects: list[ConditionalEffect] = []
        _flatten(action.effect, [], [], 1.0, effects, 0)
        budget.spend(100 + 100 * len(effects))
        flat = FlatAction(number, action.precondition, effects, [int(a) for a in action.observes])
        flat.is_unfair = flat.is_random and task.schemas[action.schema] in unfair
        actions.append(flat)
    return FlatTask(task, actions)


def _flatten(
    effect: Effect,
    condition: list[int],
    picks: list[Pick],
    chance: float,
    found: list[ConditionalEffect],
    choices: int,
) -> int:
    """Add the tree's effects to `found`. Takes and returns the count of choices so far."""
    if len(effect.condition):
        condition = condition + [int(literal) for literal in effect.condition]
    if len(effect.literals) or effect.cost:
        literals = [int(literal) for literal in effect.literals]
        found.append(ConditionalEffect(condition, picks, literals, effect.cost))
        found[-1].chance = chance
    count = len(effect.parts)
    is_choice = effect.is_choice and count > 1
    number = choices
    choices += int(is_choice)
    for place in range(count):
        inner = picks + [(number, int(place), int(count))] if is_choice else picks
        odds = chance * effect.chance(place) if is_choice and len(effect.chances) else chance
        choices = _flatten(effect.parts[place], condition, inner, odds, found, choices)
    return choices
