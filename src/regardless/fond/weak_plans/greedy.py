"""Greedy best-first search for one path to the controller, as if outcomes could be chosen.

Actions wait in two queues that take turns (Richter and Helmert 2009): those of the relaxed plan,
and all of them. Novel states go first, which gets the search off plateaus. Goals may come in
stages, and the estimate is then to the end of the present stage. No state is dropped unless it is
lost, so running dry is a proof that the root is.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from regardless.core.heap import Heap
from regardless.core.strategy import ENDLESS
from regardless.fond.tuning import BOOST, CAREFUL_WORK, OVERPRICED, SECOND_LOOK
from regardless.fond.weak_plans.lookahead import Lookahead
from regardless.fond.weak_plans.safe_moves import PathNode
from regardless.heuristics.ff import UNREACHED
from regardless.heuristics.novelty import NEW_LITERAL, STALE, Novelty
from regardless.task.bits import all_hold, changes
from regardless.task.outcomes import (
    Outcome,
)

LOOK_AHEAD: Final = -1
ANY_ACTION: Final = -2
STAGE_WEIGHT: Final = 1 << 25
NOVELTY_WEIGHT: Final = 1 << 48


@final
class SearchStyle:
    """What a search aims at, and how.

    is_final: the stages end in the task's goal, so a state that cannot reach one is dead.
    is_cautious: keep clear of actions that have led to dead ends.
    is_lazy: estimate only the states that have a new literal; the rest inherit their parent's.
    is_priced: heed what actions are expected to cost.
    is_wary: charge a move for what its other outcomes lose, so that precautions come first.
    is_leg: end where the last stage holds, even if no step covers that state.
    presses_on: where it stalls, start afresh from further along the relaxed plan.
    """

    def __init__(
        self,
        stages: list[vec[i64]],
        is_final: bool,
        is_cautious: bool = False,
        is_lazy: bool = False,
        is_priced: bool = False,
        is_wary: bool = False,
        is_leg: bool = False,
        presses_on: bool = False,
    ) -> None:
        self.stages = stages
        self.is_final = is_final
        self.is_cautious = is_cautious
        self.is_lazy = is_lazy
        self.is_priced = is_priced
        self.is_wary = is_wary
        self.is_leg = is_leg
        self.presses_on = presses_on


@final
class Visit:
    def __init__(
        self, node: PathNode, stage: i64, score: i64, subgoals: vec[i64], relaxed_plan: vec[i64]
    ) -> None:
        self.node = node
        self.stage = stage
        self.score = score
        self.subgoals = subgoals
        self.relaxed_plan = relaxed_plan
        self.is_listed = False


class PathSearch:
    """A search for a weak plan, which takes turns with others. `best` changes while it gains."""

    def __init__(self) -> None:
        self.found: PathNode | None = None
        self.best: Visit | None = None

    def advance(self, work: i64) -> None:
        raise NotImplementedError

    def has_ended(self) -> bool:
        """Without a path."""
        raise NotImplementedError


@final
class GreedySearch(PathSearch):
    def __init__(self, root: PathNode, style: SearchStyle, lookahead: Lookahead) -> None:
        super().__init__()
        self.style = style
        self.lookahead = lookahead
        self.moves = lookahead.moves
        self.dynamics = self.moves.dynamics
        self.relaxation = lookahead.relaxation
        self._outcome = Outcome(self.dynamics)
        # Of the states whose actions have been queued.
        self.scores: dict[int, int] = {}
        self._estimates: dict[int, Visit] = {}
        self._entries: list[tuple[Visit, i64, i64]] = []
        self._preferred = Heap()
        self._others = Heap()
        self._credit: i64 = 0
        self._seen = Novelty(self.relaxation.graph.literal_count)
        self._promised = Novelty(self.relaxation.graph.literal_count)
        self._is_subgoal = vec[bool]([False] * self.relaxation.graph.literal_count)
        self._careful_until: i64 = 0
        # A path that ends in an overpriced action, and when it is to be settled for.
        self._fallback: PathNode | None = None
        self._settle_at: i64 = ENDLESS
        visit = self._estimate(root, 0)
        if visit is not None:
            work = len(style.stages) * len(visit.relaxed_plan) * self.relaxation.graph.size()
            if work < CAREFUL_WORK and not (lookahead.is_eager or style.is_leg):
                self._careful_until = self.dynamics.budget.work + CAREFUL_WORK
            if style.is_wary:
                self._careful_until = ENDLESS
            self._enqueue(visit)

    def has_ended(self) -> bool:
        return self.found is None and self._others.size == 0

    def advance(self, work: i64) -> None:
        budget = self.dynamics.budget
        deadline = budget.work + work
        while self.found is None and self._others.size and budget.work < deadline:
            began = budget.work
            is_preferred = self._preferred.size > 0 and self._credit >= 0
            queue = self._preferred if is_preferred else self._others
            visit, action, novelty = self._entries[queue.pop()]
            budget.spend(200)
            if action == LOOK_AHEAD:
                self._look_ahead(visit)
            elif action == ANY_ACTION:
                self._list_actions(visit)
            else:
                is_blind = self.style.is_lazy and not is_preferred and novelty != NEW_LITERAL
                self._expand(visit, action, is_blind)
            spent = budget.work - began
            self._credit = self._credit - spent if is_preferred else min(0, self._credit + spent)
        if budget.work > self._settle_at or self._others.size == 0:
            self.found = self.found or self._fallback

    def _list_actions(self, visit: Visit) -> None:
        """Queue every action. Those that promise nothing new wait, without costing an estimate."""
        if visit.is_listed:
            return
        visit.is_listed = True
        dynamics = self.dynamics
        before = dynamics.state(visit.node.state)
        self._mark_subgoals(visit, value=True)
        for action in dynamics.applicable(before):
            novelty: i64 = STALE
            helps = False
            self.moves.dead_ends.first_followed(self._outcome, before, action)
            while True:
                after = self._outcome.result()
                changed = changes(before, after)
                novelty = min(novelty, self._promised.judge(changed, after, visit.score))
                for literal in changed:
                    helps = helps or self._is_subgoal[literal]
                if not self._outcome.advance():
                    break
            dynamics.budget.spend(100 + 6 * len(before))
            self._push(self._others, visit, action, novelty)
            if self.style.is_wary:
                self._push(self._preferred, visit, action, NEW_LITERAL)
            elif helps and novelty != STALE:
                self._push(self._preferred, visit, action, novelty)
        self._mark_subgoals(visit, value=False)

    def _mark_subgoals(self, visit: Visit, value: bool) -> None:
        for literal in visit.subgoals:
            self._is_subgoal[literal] = value

    def _look_ahead(self, visit: Visit) -> None:
        goals = self.style.stages[visit.stage]
        node = self.lookahead.follow(visit.node, visit.subgoals, visit.relaxed_plan, goals)
        if self._is_covered(node.state):
            self.found = node
        elif node.state not in self.scores:
            following = self._estimate(node, visit.stage)
            if following is not None:
                self._enqueue(following)

    def _expand(self, visit: Visit, action: i64, is_blind: bool) -> None:
        """Go on from every outcome of a fair action, and from the worst of an unfair one."""
        parent = visit.node
        moves = self.moves
        worst_seen: i64 = -1
        arrival: PathNode | None = None
        children: list[Visit] = []
        for state in moves.outcomes_to_estimate(parent.state, action):
            node = PathNode(state, parent, action)
            if state in self.scores:
                worst_seen = max(worst_seen, self.scores[state])
            elif state in moves.blocked:
                continue
            elif self._is_covered(state):
                arrival = node
            elif is_blind:
                children.append(Visit(node, visit.stage, visit.score, vec[i64](), vec[i64]()))
            elif (child := self._estimate(node, visit.stage)) is not None:
                children.append(child)
            elif self.style.is_final and not moves.outcomes(parent.state, action):
                return  # Asking for the outcomes again has learned from the dead end.
        if arrival is not None and self._is_overpriced(visit, arrival):
            if self._fallback is None:
                self._fallback = arrival
                self._settle_at = (
                    self.dynamics.budget.work + SECOND_LOOK * self.lookahead.graph.size()
                )
            arrival = None
        if self.style.is_wary and not moves.is_unfair(action):
            self.found = arrival
            for each in children:
                self._enqueue(each, self._setback(visit, each))
        elif not moves.is_unfair(action):
            self.found = arrival
            # The path should not count on luck: better outcomes can then join it further on.
            modest = max([each.score for each in children if each.score < visit.score], default=0)
            for each in children:
                if each.score < modest:
                    each = Visit(
                        each.node, each.stage, modest + 1, each.subgoals, each.relaxed_plan
                    )
                self._enqueue(each)
        elif children and (worst := max(children, key=_score)).score > worst_seen:
            self._enqueue(worst)
        elif worst_seen < 0:
            self.found = arrival

    def _is_overpriced(self, visit: Visit, arrival: PathNode) -> bool:
        if not (self.style.is_priced and self.lookahead.prices.are_stated):
            return False
        return self.lookahead.price(arrival) > OVERPRICED * float(visit.score % STAGE_WEIGHT)

    def _setback(self, visit: Visit, child: Visit) -> i64:
        """The ground that the move is expected to lose before it leads to the child."""
        chances = self.moves.chances(visit.node.state, child.node.action)
        lost = 0.0
        for state, chance in chances.items():
            if state != child.node.state and state in self._estimates:
                lost += chance * float(max(0, self._estimates[state].score - visit.score))
        return int(min(lost / chances.get(child.node.state, 1.0), float(STAGE_WEIGHT)))

    def _is_covered(self, state: i64) -> bool:
        words = self.dynamics.state(state)
        if self.style.is_leg and all_hold(words, self.style.stages[-1]):
            return True
        return self.lookahead.steps.covers(words)

    def _estimate(self, node: PathNode, stage: i64) -> Visit | None:
        state = self.dynamics.state(node.state)
        stages = self.style.stages
        while stage + 1 < len(stages) and all_hold(state, stages[stage]):
            stage += 1
        known = self._estimates.get(node.state)
        if known is not None and known.stage == stage:
            return Visit(node, stage, known.score, known.subgoals, known.relaxed_plan)
        relaxation = self.relaxation
        prices = self.lookahead.prices if self.style.is_priced else None
        estimate = relaxation.estimate(state, stages[stage], prices, self.style.is_cautious)
        if estimate == UNREACHED:
            if self.style.is_final:
                self.lookahead.note_dead_end(node, stages[stage])
            return None
        score = (len(stages) - stage) * STAGE_WEIGHT + estimate
        visit = Visit(node, stage, score, relaxation.subgoals, relaxation.relaxed_plan)
        self._estimates[node.state] = visit
        return visit

    def _enqueue(self, visit: Visit, setback: i64 = 0) -> None:
        self.scores[visit.node.state] = visit.score
        if setback:
            score = visit.score + setback
            visit = Visit(visit.node, visit.stage, score, visit.subgoals, visit.relaxed_plan)
        if self.best is None or visit.score < self.best.score:
            self.best = visit
            self._credit = max(0, self._credit) + BOOST * self.relaxation.graph.size()
        state = self.dynamics.state(visit.node.state)
        parent = visit.node.parent
        novelty: i64 = NEW_LITERAL
        if parent is not None and not self.style.is_wary:
            novelty = self._seen.judge(
                changes(self.dynamics.state(parent.state), state), state, visit.score
            )
        self._push(self._others, visit, ANY_ACTION, novelty)
        if len(visit.relaxed_plan) > 1 and self.dynamics.budget.work > self._careful_until:
            self._push(self._preferred, visit, LOOK_AHEAD, novelty)
        last: i64 = -1
        for action in visit.relaxed_plan:
            if action != last and all_hold(state, self.dynamics.task.actions[action].precondition):
                self._push(self._preferred, visit, action, novelty)
            last = action
        if len(visit.relaxed_plan):
            self._push(self._preferred, visit, ANY_ACTION, novelty)

    def _push(self, queue: Heap, visit: Visit, action: i64, novelty: i64) -> None:
        queue.push(float(novelty * NOVELTY_WEIGHT + visit.score), len(self._entries))
        self._entries.append((visit, action, novelty))


def _score(visit: Visit) -> int:
    return visit.score
