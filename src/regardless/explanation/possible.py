"""Which literals can ever hold, where a derived atom may keep its own way out barred.

The grounder hopes that any derived atom can become false. Here one counts as true for good until
the literals reached so far could break all of its rules.
"""

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.budget import Budget
from regardless.grounding.reachability import Reachable
from regardless.grounding.simplify import Draft
from regardless.task.ground_task import Action


def possible_literals(draft: Draft, budget: Budget) -> vec[bool]:
    task, count = draft.task, len(draft.keys)

    def reached(actions: vec[Action], true: list[int], either: list[int]) -> vec[bool]:
        budget.spend(30 * count)
        variant = task.with_actions(actions)
        variant.initial, variant.uncertain = vec[i64](true), vec[i64](either)
        return Reachable(variant, draft.rules, count, budget).possible

    basic = [atom for atom in range(count) if not draft.is_derived[atom]]
    stuck = [atom for atom in range(count) if draft.is_derived[atom]]
    possible, is_first = reached(vec[Action](), list(task.initial), list(task.uncertain)), True
    while True:
        true = [atom for atom in basic if not possible[2 * atom + 1]]
        either = [atom for atom in basic if possible[2 * atom] and possible[2 * atom + 1]]
        implied = reached(vec[Action](), true, either)
        still = [atom for atom in stuck if not implied[2 * atom + 1]]
        if still == stuck and not is_first:
            return possible
        stuck, is_first = still, False
        possible = reached(task.actions, true + stuck, either)
