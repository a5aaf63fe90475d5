"""Takes the detours out of a branch, or of a whole plan that has none.

For a plan (after Nakhost and Mueller 2010): leave one action out, and with it the later ones that
then do not apply or do nothing. If the rest still reaches the goal, keep that, and try leaving out
all earlier uses of the same action at once.
"""

from mypy_extensions import i64

from regardless.pond.beliefs.store import Belief, BeliefStore, Successor
from regardless.pond.search.greedy import BeliefNode
from regardless.pond.search.regions import PlanNode
from regardless.pond.task import FlatAction
from regardless.pond.tuning import MOST_UNDONE


def skip_undone(end: BeliefNode, beliefs: BeliefStore) -> None:
    """Take out of a branch the actions that the next one undoes. The heuristic sees no deletes,
    so it has a search get ready for a test anew at each step of the way there."""
    for node in end.way():
        action, earlier = node.action, node.parent
        if action is None or len(node.outcomes) > 1:
            continue
        for _ in range(MOST_UNDONE):
            earlier = earlier.parent if earlier and len(earlier.outcomes) == 1 else None
            if earlier is None or not earlier.belief.knows_all(action.precondition):
                break
            if beliefs.after(earlier.belief, action) is node.belief:
                node.parent = earlier


def shortened(first: PlanNode, beliefs: BeliefStore, work: i64) -> PlanNode:
    """The plan without the detours that `work` can find. Each success earns more work."""
    actions: list[FlatAction] = []
    node: PlanNode | None = first
    while node is not None and node.action is not None:
        actions.append(node.action)
        node = node.targets[0]
    end = beliefs.budget.work + work
    actions, path = _replay(beliefs, beliefs.start, actions, {})
    swept: set[FlatAction] = set()
    # Late actions are the cheapest to test.
    place = len(actions) - 1
    while place >= 0 and beliefs.budget.work < end:
        joins = {path[later]: later - place - 1 for later in range(place + 1, len(path))}
        beliefs.budget.spend(30 * len(joins))
        rest, after = _replay(beliefs, path[place], actions[place + 1 :], joins)
        if after[-1].knows_all(beliefs.goal):
            end += work // 8
            needless = actions[place]
            actions, path = actions[:place] + rest, path[:place] + after
            if needless not in swept and needless in actions[:place]:
                swept.add(needless)
                others = [action for action in actions[:place] if action is not needless]
                fewer, passed = _replay(beliefs, beliefs.start, others + rest, {})
                if passed[-1].knows_all(beliefs.goal):
                    actions, path, place = fewer, passed, min(len(others), len(fewer))
        place -= 1
    true = beliefs.diagrams.true
    result = PlanNode(path[-1], None, [], true)
    for index in range(len(actions) - 1, -1, -1):
        earlier = PlanNode(path[index], actions[index], [Successor([], path[index + 1])], true)
        earlier.targets[0], result = result, earlier
    return result


def _replay(
    beliefs: BeliefStore, start: Belief, actions: list[FlatAction], joins: dict[Belief, int]
) -> tuple[list[FlatAction], list[Belief]]:
    """The actions that apply and have an effect, and the beliefs that they pass through. On meeting
    a belief of `joins`, go on from the action that it gives."""
    taken: list[FlatAction] = []
    path = [start]
    place = 0
    while place < len(actions) and not path[-1].knows_all(beliefs.goal):
        action = actions[place]
        place += 1
        beliefs.budget.spend(10)
        if path[-1].knows_all(action.precondition):
            after = beliefs.after(path[-1], action)
            if after is not path[-1]:
                taken.append(action)
                path.append(after)
                place = max(place, joins.get(after, 0))
    return taken, path
