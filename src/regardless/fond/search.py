"""Greedy best-first search for one path to the controller, as if outcomes could be chosen.

Actions wait in two queues that take turns (Richter and Helmert 2009): those of the relaxed plan,
and all of them. States that show a literal at a lower estimate than ever before go first, which
gets the search off plateaus (Katz and others 2017). Goals may come in stages, and the estimate is
then to the end of the present stage. No state is dropped unless it is lost, so running dry is a
proof that the root is.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.fond.lookahead import Lookahead
from regardless.fond.moves import Node
from regardless.fond.relaxation import UNREACHED, Relaxation
from regardless.ground.bits import all_hold, bit, lowest_bit

LOOK_AHEAD: Final = -1
ANY_ACTION: Final = -2
STAGE_WEIGHT: Final = 1 << 20
STALE_WEIGHT: Final = 1 << 40
BOOST: Final = 100


@final
class Visit:
    def __init__(self, node: Node, stage: i64, score: i64, relaxation: Relaxation) -> None:
        self.node = node
        self.stage = stage
        self.score = score
        self.key = 0.0
        self.wishes = relaxation.wishes
        self.means = relaxation.means
        self.actions = vec[i64]()
        self.tried: i64 = 0


@final
class GreedySearch:
    """If `is_final`, the stages are the task's goal, and a state that cannot reach one is dead."""

    def __init__(
        self,
        root: i64,
        stages: list[vec[i64]],
        is_final: bool,
        is_cautious: bool,
        relaxation: Relaxation,
        lookahead: Lookahead,
    ) -> None:
        self.stages = stages
        self.is_final = is_final
        self.is_cautious = is_cautious
        self.best: Visit | None = None
        self.relaxation = relaxation
        self.lookahead = lookahead
        self.moves = lookahead.moves
        self.dynamics = relaxation.dynamics
        self.found: Node | None = None
        self.scores: dict[int, int] = {}
        self._visits: list[Visit] = []
        self._entry_actions: list[int] = []
        self._preferred = Heap()
        self._others = Heap()
        self._credit: i64 = 0
        self._lowest = vec[i64]([STALE_WEIGHT] * relaxation.graph.literal_count)
        visit = self._estimate(Node(root, None, -1), 0)
        if visit is not None:
            self._enqueue(visit)

    def is_exhausted(self) -> bool:
        return self.found is None and self._others.size == 0

    def advance(self, work: i64) -> None:
        budget = self.dynamics.budget
        deadline = budget.work + work
        while self.found is None and self._others.size and budget.work < deadline:
            if self._preferred.size and self._credit >= 0:
                self._credit -= 1
                entry = self._preferred.pop()
            else:
                self._credit = 0
                entry = self._others.pop()
            budget.spend(50)
            visit = self._visits[entry]
            action: i64 = self._entry_actions[entry]
            if action == LOOK_AHEAD:
                self._look_ahead(visit)
            elif action != ANY_ACTION:
                self._expand(visit, action)
            else:
                if visit.tried == 0:
                    visit.actions = self.dynamics.applicable(self.dynamics.state(visit.node.state))
                visit.tried += 1
                if visit.tried < len(visit.actions):
                    self._others.push(visit.key, entry)
                if visit.tried <= len(visit.actions):
                    self._expand(visit, visit.actions[visit.tried - 1])

    def _look_ahead(self, visit: Visit) -> None:
        goals = self.stages[visit.stage]
        node = self.lookahead.follow(visit.node, visit.wishes, visit.means, goals)
        if node.state not in self.scores and not self._arrives(node):
            following = self._estimate(node, visit.stage)
            if following is not None:
                self._enqueue(following)

    def _expand(self, visit: Visit, action: i64) -> None:
        parent = visit.node
        moves = self.moves
        is_unfair = moves.is_unfair(action)
        worst_seen: i64 = -1
        arrival: Node | None = None
        children: list[Visit] = []
        for state in moves.outcomes(parent.state, action):
            if state in self.scores:
                worst_seen = max(worst_seen, self.scores[state])
            elif state not in moves.blocked:
                node = Node(state, parent, action)
                if self.lookahead.controller.covers(self.dynamics.state(state)):
                    arrival = node
                    continue
                child = self._estimate(node, visit.stage)
                if child is not None:
                    children.append(child)
                elif self.is_final:
                    moves.outcomes(parent.state, action)  # learns from the dead end
                    return
        if not is_unfair:
            self.found = arrival
            for child in children:
                self._enqueue(child)
        elif children and (worst := max(children, key=_score)).score > worst_seen:
            self._enqueue(worst)
        elif worst_seen < 0:
            self.found = arrival

    def _arrives(self, node: Node) -> bool:
        if self.lookahead.controller.covers(self.dynamics.state(node.state)):
            self.found = node
        return self.found is not None

    def _estimate(self, node: Node, stage: i64) -> Visit | None:
        state = self.dynamics.state(node.state)
        while stage + 1 < len(self.stages) and all_hold(state, self.stages[stage]):
            stage += 1
        self.relaxation.is_cautious = self.is_cautious
        estimate = self.relaxation.estimate(state, self.stages[stage])
        if estimate == UNREACHED:
            if self.is_final:
                parent = node.parent or node
                self.moves.dead_ends.learn_from_exploration(
                    node.state, parent.state, self.stages[stage]
                )
            return None
        score = (len(self.stages) - stage) * STAGE_WEIGHT + estimate
        return Visit(node, stage, score, self.relaxation)

    def _enqueue(self, visit: Visit) -> None:
        self.scores[visit.node.state] = visit.score
        if self.best is None or visit.score < self.best.score:
            self.best = visit
            self._credit += BOOST
        state = self.dynamics.state(visit.node.state)
        visit.key = float(visit.score + (0 if self._is_novel(visit) else STALE_WEIGHT))
        self._push(self._others, visit, ANY_ACTION)
        if len(visit.means) > 1:
            self._push(self._preferred, visit, LOOK_AHEAD)
        last: i64 = -1
        for action in visit.means:
            if action != last and all_hold(state, self.dynamics.task.actions[action].precondition):
                self._push(self._preferred, visit, action)
            last = action

    def _push(self, queue: Heap, visit: Visit, action: i64) -> None:
        queue.push(visit.key, len(self._visits))
        self._visits.append(visit)
        self._entry_actions.append(action)

    def _is_novel(self, visit: Visit) -> bool:
        parent = visit.node.parent
        if parent is None:
            return True
        before = self.dynamics.state(parent.state)
        after = self.dynamics.state(visit.node.state)
        is_novel = False
        for index in range(len(after)):
            changed = before[index] ^ after[index]
            while changed:
                position = lowest_bit(changed)
                changed ^= bit(position)
                literal = 2 * (64 * index + position) + ((before[index] >> position) & 1)
                if visit.score < self._lowest[literal]:
                    self._lowest[literal] = visit.score
                    is_novel = True
        return is_novel


def _score(visit: Visit) -> int:
    return visit.score
