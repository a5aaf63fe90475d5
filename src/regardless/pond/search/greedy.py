"""Lazy greedy best-first search over beliefs, for one branch of a plan.

The branch takes whichever observation suits it. It ends at a plan node that it can join, at the
goal that it was given, or at the first observation that the heuristic asked for. On a plateau it
also looks ahead along the relaxed plan (Vidal 2004).
"""

from enum import Enum
from math import inf
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.pond.beliefs.flat_bdd import UNKNOWN
from regardless.pond.beliefs.store import Belief, Part, Successor
from regardless.pond.heuristic.evaluator import Evaluation, Evaluator
from regardless.pond.heuristic.samples import Sample
from regardless.pond.search.loops import OpenNodes
from regardless.pond.search.open_list import OpenList
from regardless.pond.task import FlatAction
from regardless.pond.tuning import MOST_EARLY_ANSWERS, PLATEAU, PREFERRED_BOOST, SHRINK_SCAN_WORK
from regardless.task.literals import atom_of

BIT_WEIGHT: Final = 1000
"""Where the size of a belief leads the key, no estimate makes up for a thousandth of a bit."""


class Aim(Enum):
    """What a branch is for."""

    GOAL = "follow the heuristic"
    FEWER_STATES = "make the belief smaller, and follow the heuristic among those of one size"
    SENSE_EARLY = "follow the heuristic, and look at once at what chance has changed"
    ONE_STATE = "bring one true state to the goal, whatever becomes of the others"
    EXIT_LOOP = "lead one true state, which a loop would trap, all the way to a closed node"
    JOIN = "reach a closed node without branching"
    LEARN = "find out whether a literal holds"
    TEST = "get ready for the next of some actions that end in an observation, and do it"


@final
class BeliefNode:
    """A belief that the search has reached. `real` holds the states that the branch is for."""

    def __init__(self, belief: Belief, real: Belief, parent: "BeliefNode | None") -> None:
        self.belief = belief
        self.real = real
        self.parent = parent
        # It is `outcomes[outcome]` of the parent's `action`.
        self.action: FlatAction | None = None
        self.outcomes: list[Successor] = []
        self.outcome = 0
        self.evaluation: Evaluation | None = None
        self.revision: i64 = 0  # the evaluator's, when it was last evaluated
        # The preferred actions, followed by the others once `has_all_actions`.
        self.actions: list[FlatAction] = []
        self.has_all_actions = False
        self.tried = 0
        self.tidied = 0  # how many tidying actions in a row led here

    def way(self) -> "list[BeliefNode]":
        """The nodes from the search's first to this one."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]


@final
class Failures:
    """Beliefs without a plan, and those that have none unless an unfinished one has."""

    def __init__(self) -> None:
        self.dead: set[Belief] = set()
        self.blocked: set[Belief] = set()


@final
class BranchSearch:
    """Finds a path to `end`. Running dry says nothing about the real goal if `is_guess`."""

    def __init__(
        self, evaluator: Evaluator, plan: OpenNodes, failures: Failures, goal: vec[i64], aim: Aim
    ) -> None:
        self.evaluator = evaluator
        self.beliefs = evaluator.beliefs
        self.plan = plan
        self.failures = failures
        self.goal = goal
        self.aim = aim
        self.is_guess = aim is Aim.JOIN or aim is Aim.LEARN or aim is Aim.TEST
        self.tracks_state = aim is Aim.EXIT_LOOP or aim is Aim.ONE_STATE
        self.nodes: list[BeliefNode] = []
        self.open = OpenList(0 if aim is Aim.FEWER_STATES else PREFERRED_BOOST)
        self.end: BeliefNode | None = None
        self._first = self.beliefs.start
        self.test: list[FlatAction] = []
        self.was_blocked = False
        self.skipped_unfair = False
        self.fatal_unknown = -1  # an unknown condition of a preferred action that met a dead end
        self._samples: dict[Part, Sample] = {}
        self._seen: set[tuple[Belief, Belief]] = set()
        self._repeated_in_vain: set[FlatAction] = set()

    def start(self, node: BeliefNode) -> None:
        self._first = node.belief
        if not (self.test and self._ends_at(node)) and self._evaluate(node):
            self._push(node)

    def advance(self) -> bool:
        """Try one action. False if the search is over: it has an `end`, or there is none."""
        if self.open.is_empty():
            return False
        is_preferred = self.open.is_preferred_next()
        queue = self.open.queue(preferred=is_preferred)
        number = queue.pop()
        node = self.nodes[number]
        if node.revision != self.evaluator.revision and not self._evaluate(node):
            return True
        assert node.evaluation is not None
        if node.tried == len(node.actions) and not is_preferred and not node.has_all_actions:
            node.has_all_actions = True
            preferred = set(node.actions)
            applicable = self.beliefs.applicable(node.belief)
            node.actions = node.actions + [each for each in applicable if each not in preferred]
        if node.tried < len(node.evaluation.preferred if is_preferred else node.actions):
            queue.push(queue.key, number)
            count = len(self.nodes)
            if node.tried == 0 and self.aim is Aim.FEWER_STATES:
                self._shrink(node)
            is_stalled = self.open.since_progress > PLATEAU and self.aim is not Aim.JOIN
            if node.tried == 0 and is_stalled and self.end is None:
                self._look_ahead(node, node.evaluation.relaxed_plan)
            node.tried += 1
            if self.end is None:
                self._try(node, node.actions[node.tried - 1])
            self.open.charge(len(self.nodes) - count, preferred=is_preferred)
        return self.end is None

    def _try(self, node: BeliefNode, action: FlatAction) -> None:
        assert node.evaluation is not None
        children = self._children(node, action)
        if children and len(children[0].outcomes) > 1:
            if self.aim is Aim.JOIN or self.aim is Aim.TEST:
                return
            if self.aim is not Aim.EXIT_LOOP and action in node.evaluation.sensing:
                self._end_at_best(children)
                return
        if self.aim is Aim.SENSE_EARLY and action.is_random:
            children = self._sensed(node.belief, children)
        children = [child for child in children if self._key(child) not in self._seen]
        for child in children:
            if self._ends_at(child):
                return
        if all(self._evaluate(child) for child in children):
            for child in children:
                self._push(child)
        elif self.fatal_unknown < 0 and action in node.evaluation.preferred:
            conditions = [literal for effect in action.effects for literal in effect.condition]
            unknown = [x for x in conditions if node.belief.values[atom_of(x)] == UNKNOWN]
            self.fatal_unknown = unknown[0] if unknown else -1

    def _sensed(self, before: Belief, nodes: list[BeliefNode]) -> list[BeliefNode]:
        """What the nodes become on observing the atoms that were known only `before`."""
        for atom, readers in self.evaluator.graph.relaxed.sensors.readers.items():
            if before.values[atom] == UNKNOWN or len(nodes) > MOST_EARLY_ANSWERS:
                continue
            finer: list[BeliefNode] = []
            for node in nodes:
                usable = readers if node.belief.values[atom] == UNKNOWN else []
                usable = [
                    r for r in usable if r.is_passive and node.belief.knows_all(r.precondition)
                ]
                answers = self._children(node, usable[0]) if usable else []
                finer.extend(answers or [node])
            nodes = finer
        return nodes

    def _shrink(self, node: BeliefNode) -> None:
        """Before all else, try an action that leaves fewer states: at once, or else if repeated."""
        beliefs, belief = self.beliefs, node.belief
        again = [] if node.action is None else [node.action]
        bits = belief.bits() - 1.0 / BIT_WEIGHT
        end = beliefs.budget.work + SHRINK_SCAN_WORK
        for action in again + node.actions + beliefs.applicable(belief):
            if beliefs.budget.work > end:
                return
            applies = belief.knows_all(action.precondition)
            if applies and beliefs.after(belief, action).bits() < bits:
                self._try(node, action)
                return
        for action in node.actions if self.open.since_progress == 0 else []:
            if action in self._repeated_in_vain:
                continue
            last = node
            for _ in range(len(belief.values)):
                children = self._children(last, action)
                if not children or children[0].belief in (belief, last.belief):
                    break
                last = children[0]
                if last.belief.bits() < bits:
                    self._offer(last)
                    return
            if last is not node:
                self._repeated_in_vain.add(action)

    def _look_ahead(self, node: BeliefNode, relaxed_plan: list[int]) -> None:
        """Take each action of a relaxed plan as soon as it has an effect, and queue the result."""
        actions = [self.beliefs.actions[number] for number in relaxed_plan]
        last, place = node, 0
        while place < len(actions):
            action = actions[place]
            place += 1
            self.beliefs.budget.spend(5)
            for child in self._children(last, action):
                if len(child.outcomes) == 1 and child.real is not last.real:
                    del actions[place - 1]
                    last, place = child, 0
                    if self._ends_at(last):
                        return
        self._offer(last)

    def _offer(self, node: BeliefNode) -> None:
        if self._key(node) not in self._seen and not self._ends_at(node) and self._evaluate(node):
            self._push(node)

    def _children(self, node: BeliefNode, action: FlatAction) -> list[BeliefNode]:
        """One for each outcome that the branch may take. None if the action risks a failure."""
        if not node.belief.knows_all(action.precondition):
            return []
        if self.aim is Aim.EXIT_LOOP and action.is_unfair:
            self.skipped_unfair = True
            return []
        outcomes = self.beliefs.outcomes(node.belief, action)
        self.beliefs.budget.generated += len(outcomes)
        if any(outcome.belief in self.failures.dead for outcome in outcomes):
            return []
        for outcome in outcomes:
            if outcome.belief in self.failures.blocked:
                self.was_blocked = self.was_blocked or outcome.belief is not self._first
                return []
        reals = self.beliefs.outcomes(node.real, action) if self.tracks_state else []
        children: list[BeliefNode] = []
        for place, outcome in enumerate(outcomes):
            matching = [outcome.belief]
            if self.tracks_state:
                seen = vec[i64](outcome.seen)
                matching = [each.belief for each in reals if each.belief.knows_all(seen)]
            for real in matching:
                child = BeliefNode(outcome.belief, real, node)
                child.action, child.outcomes, child.outcome = action, outcomes, place
                children.append(child)
        return children

    def _ends_at(self, node: BeliefNode) -> bool:
        if self.test:
            reached = self._children(node, self.test[0]) if node.belief.knows_all(self.goal) else []
            if reached and (len(reached) > 1) == (len(self.test) == 1):  # only the last branches
                self.end = reached[0]
            return self.end is not None
        needs_plan_node = self.aim is Aim.EXIT_LOOP or self.aim is Aim.JOIN
        if (not needs_plan_node and node.real.knows_all(self.goal)) or self.plan.find(node.belief):
            self.end = node
        return self.end is not None

    def _end_at_best(self, answers: list[BeliefNode]) -> None:
        """End at an observation, with the answer that looks best, unless one is a dead end."""
        estimates: list[float] = []
        for answer in answers:
            estimates.append(self.evaluator.optimistic_estimate(answer.belief, self.goal))
            if estimates[-1] == inf and not self.is_guess:
                self._mark_dead(answer.belief)
                return
        self.end = answers[estimates.index(min(estimates))]

    def _key(self, node: BeliefNode) -> tuple[Belief, Belief]:
        return node.real if self.aim is Aim.ONE_STATE else node.belief, node.real

    def _evaluate(self, node: BeliefNode) -> bool:
        """False at a dead end."""
        if self.aim is Aim.EXIT_LOOP:
            self._samples = {}
        self.beliefs.budget.expanded += 1
        evaluator = self.evaluator
        chosen = None if self.aim is Aim.JOIN or self.aim is Aim.TEST else self._samples
        evaluation = evaluator.evaluate(self._key(node)[0], node.real, self.goal, chosen)
        if evaluation is None:
            if not self.is_guess:
                self._mark_dead(node.belief)
            return False
        node.evaluation, node.revision = node.evaluation or evaluation, evaluator.revision
        return True

    def _mark_dead(self, belief: Belief) -> None:
        self.failures.dead.add(belief)
        self.evaluator.learn_from_dead_end(belief, self._samples)

    def _push(self, node: BeliefNode) -> None:
        assert node.evaluation is not None
        self._seen.add(self._key(node))
        node.evaluation.keep_order(self.plan.asked)
        node.actions = node.evaluation.preferred
        key = float(node.evaluation.estimate)
        parent = node.parent
        if parent and parent.evaluation and parent.evaluation.tidying is node.action:
            node.tidied = parent.tidied + 1
            key -= 1.0 - 0.5**node.tidied  # it comes before its parent's next action
        if self.aim is Aim.FEWER_STATES:
            key += float(BIT_WEIGHT * int(BIT_WEIGHT * node.belief.bits()))
        self.open.push(len(self.nodes), key, node.real.values)
        self.nodes.append(node)
