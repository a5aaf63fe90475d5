"""The heuristic: h_FF over a sample of worlds, its preferred operators, and its dead ends.

Without sensing the sample is drawn around the least helpful world. With it, a first pass is
optimistic, and the real world is taken to be the one that grants the earliest of its assumptions,
so a plan looks in the nearest place first. Worlds that led to dead ends are kept as
*counterexamples*, and later beliefs are tested against them. That finds the early action to which a
late dead end is due.
"""

from math import inf
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from regardless.pond.beliefs.flat_bdd import UNKNOWN
from regardless.pond.beliefs.store import Belief, BeliefStore, Part
from regardless.pond.heuristic.relaxation import NEVER, LabelledGraph
from regardless.pond.heuristic.relaxed_plan import SENSE, RelaxedPlan
from regardless.pond.heuristic.samples import Sample, Sampler
from regardless.pond.task import FlatAction
from regardless.pond.tuning import MOST_COUNTEREXAMPLES
from regardless.task.literals import false_literal, true_literal

INDIFFERENT: Final = 1e-9
"""The weight of an atom that the relaxed plan does not read: it only breaks ties."""


@final
class Evaluation:
    """A relaxed plan: its size, and the numbers of its actions in order. Those that apply are
    `preferred`, the best first, and `sensing` lists the ones that it has for what they observe."""

    def __init__(self, plan: RelaxedPlan, belief: Belief, actions: list[FlatAction]) -> None:
        self.estimate = plan.size
        self.relaxed_plan = [number for _, _, number in plan.uses[::-1]]
        usable = sorted(
            [use for use in plan.uses if belief.knows_all(actions[use[2]].precondition)]
        )
        self.preferred = list(dict.fromkeys([actions[number] for _, _, number in usable]))
        self.sensing = [actions[number] for why, _, number in usable if why == SENSE]
        self.tidying: FlatAction | None = None

    def keep_order(self, ranks: dict[FlatAction, int]) -> None:
        """Put the observations in the order in which the plan first made them, and new ones last.
        As in a decision diagram, branches that ask in one order can share what follows."""
        sensing = set(self.sensing)
        places = [place for place, each in enumerate(self.preferred) if each in sensing]
        ranked = sorted([(ranks.get(self.preferred[place], len(ranks)), place) for place in places])
        actions = [self.preferred[place] for _, place in ranked]
        for place, action in zip(places, actions, strict=True):
            self.preferred[place] = action


@final
class Counterexample:
    """A world, as values for each factor, with the samples that have been drawn around it."""

    def __init__(self, state: list[bytes]) -> None:
        self.state = state
        self.samples: dict[Part, Sample] = {}


@final
class Evaluator:
    """Evaluates beliefs for all the searches of one task, and keeps what their failures teach."""

    def __init__(self, beliefs: BeliefStore, *, may_loop: bool) -> None:
        self.beliefs = beliefs
        self.graph = LabelledGraph(beliefs, may_loop=may_loop)
        self.sampler = Sampler(beliefs)
        self.counterexamples: list[Counterexample] = []
        # It rises when earlier evaluations may have missed a dead end. At 0, none has been met.
        self.revision: i64 = 0
        self.has_failed = False  # a branch that had been taken up had no plan
        self.frontier = beliefs.start  # where a search last took up a branch
        # Actions with a literal of the start that they may restore, and that the goal will need.
        self.tidying: dict[FlatAction, int] = {}
        harmful = [bytes(map(self._is_harmful, group)) for group in beliefs.factors.groups]
        self.least_helpful = Counterexample(harmful)

    def evaluate(
        self, belief: Belief, real: Belief, goal: vec[i64], chosen: dict[Part, Sample] | None
    ) -> Evaluation | None:
        """None proves the goal out of reach. The real world is the best of `real`'s, and `chosen`
        keeps it for the next call. Without `chosen`, nothing may be observed on the way."""
        beliefs = self.beliefs
        if chosen is None or not beliefs.senses:
            samples = self._around(belief, self.worst_world())
        elif all(p in chosen for p in belief.parts) or self._choose(belief, real, goal, chosen):
            samples = [chosen[part] for part in belief.parts]
        else:
            return None
        may_miss_dead_end = beliefs.senses or len(goal) < len(beliefs.goal)
        if self.revision and may_miss_dead_end and self._is_dead(belief, samples):
            return None
        if not self.graph.explore(belief, samples, goal, is_blind=chosen is None):
            return None
        plan = RelaxedPlan(self.graph, goal)
        evaluation = Evaluation(plan, belief, beliefs.actions)
        if self.tidying and any(why == SENSE for why, _, _ in plan.uses):
            self._tidy_first(belief, evaluation)
        return evaluation

    def _tidy_first(self, belief: Belief, evaluation: Evaluation) -> None:
        """Prefer one that spoils nothing. After an observation, each branch would have to do it."""
        beliefs = self.beliefs
        beliefs.budget.spend(2 * len(self.tidying))
        ready = [
            action
            for action, literal in self.tidying.items()
            if not belief.knows(literal) and belief.knows_all(action.precondition)
        ]
        planned = [beliefs.actions[number] for number in evaluation.relaxed_plan]
        for action in ready:
            after = beliefs.after(belief, action)
            rest = [each for each in ready if not after.knows(self.tidying[each])]
            needs = [x for each in planned + rest for x in each.precondition]
            if all(after.knows(x) or not belief.knows(x) for x in needs):
                others = [each for each in evaluation.preferred if each is not action]
                evaluation.preferred, evaluation.tidying = [action, *others], action
                return

    def explore_optimistically(self, belief: Belief, goal: vec[i64]) -> bool:
        """Explore as if all that may be true were known. False proves the goal out of reach."""
        samples = [self.sampler.optimistic(part) for part in belief.parts]
        return self.graph.explore(belief, samples, goal)

    def optimistic_estimate(self, belief: Belief, goal: vec[i64]) -> float:
        is_reachable = self.explore_optimistically(belief, goal)
        return float(RelaxedPlan(self.graph, goal).size) if is_reachable else inf

    def worst_world(self) -> Counterexample:
        return self.counterexamples[0] if self.counterexamples else self.least_helpful

    def note_failure(self) -> None:
        self.revision = max(self.revision, 1)
        self.has_failed = True

    def learn_from_dead_end(self, belief: Belief, chosen: dict[Part, Sample]) -> None:
        """Keep a world that shows the belief to be dead, unless the present tests show that."""
        self.revision = max(self.revision, 1)
        if not self.beliefs.senses:
            return
        worst = self._around(belief, self.least_helpful)
        if self._is_dead(belief, worst):
            return
        for samples in (worst, [chosen.get(part, worst[part.factor]) for part in belief.parts]):
            if not self.graph.explore(belief, samples, self.beliefs.goal):
                world = Counterexample([bytes(sample.real) for sample in samples])
                self.counterexamples = [world, *self.counterexamples][:MOST_COUNTEREXAMPLES]
                self.revision += 1
                return

    def _is_dead(self, belief: Belief, samples: list[Sample]) -> bool:
        """Whether a sampled world, or one like a counterexample, cannot reach the whole goal."""
        goal = self.beliefs.goal
        if not self.graph.explore_each_world(belief, samples, goal):
            return True
        for place, world in enumerate(self.counterexamples):
            if not self.graph.explore(belief, self._around(belief, world), goal):
                self.counterexamples.insert(0, self.counterexamples.pop(place))
                return True
        return False

    def _is_harmful(self, atom: int) -> bool:
        """Whether the task asks for the atom to be false rather than true."""
        goal = self.beliefs.goal
        if true_literal(atom) in goal or false_literal(atom) in goal:
            return false_literal(atom) in goal
        true, false = self.graph.facts[true_literal(atom)], self.graph.facts[false_literal(atom)]
        if len(true.precondition_of) or len(false.precondition_of):
            return len(true.precondition_of) == 0
        return len(true.condition_of) < len(false.condition_of)

    def _around(self, belief: Belief, world: Counterexample) -> list[Sample]:
        for part in belief.parts:
            if part not in world.samples:
                wanted = vec[u8](world.state[part.factor])
                world.samples[part] = self.sampler.around(belief, part, wanted)
        return [world.samples[part] for part in belief.parts]

    def _choose(
        self, belief: Belief, real: Belief, goal: vec[i64], chosen: dict[Part, Sample]
    ) -> bool:
        """Sample each new part around the world that suits the optimistic relaxed plan best."""
        if real is belief and all(part.bits == 0.0 or part in chosen for part in belief.parts):
            for part in belief.parts:
                chosen.setdefault(part, self.sampler.optimistic(part))
            return True
        is_reachable = self.explore_optimistically(real, goal)
        due = RelaxedPlan(self.graph, goal).due if is_reachable else self.graph.nevers
        for part in belief.parts:
            if part in chosen:
                continue
            own = real.parts[part.factor]
            wanted = vec[u8]([0] * len(own.values))
            weights = vec[float]([INDIFFERENT] * len(own.values))
            for place in range(len(own.values)):
                atom = self.beliefs.factors.atoms[own.first + place]
                if_true = due[true_literal(atom)]
                soonest = min(if_true, due[false_literal(atom)])
                if own.values[place] == UNKNOWN and soonest != NEVER:
                    wanted[place] = 1 if if_true == soonest else 0
                    weights[place] = 1.0 / float(1 + soonest)
            state = self.sampler.nearest(own, wanted, weights)
            chosen[part] = self.sampler.around(belief, part, state)
        return is_reachable
