"""The constants that tune the FOND planner. None affects whether an answer is right.

Work is in the budget's units, of which a million take a millisecond or two.
"""

from typing import Final

# Sharing the work.
TURN: Final = 2_000_000
"""Long enough that switching strategies costs nothing, and that easy tasks end within one."""
HEAD_START: Final = 150
"""Relaxed explorations that the leader has to itself, so that a large easy task meets no rival."""
GOAL_HEAD_START: Final = 12
ACTION_HEAD_START: Final = 2
"""More for each goal, and for each distinct action in its controller: bloat earns nothing."""
STEP_WORK: Final = 50
"""And this much for each step and each word of a state: writing down a long path is no stall."""
MINOR: Final = 1 / 6
"""The weight of a strategy that seldom decides. Together they about double the leader's time."""
FAIR_TRIAL: Final = 500_000_000
"""A variant of the leader mostly helps at once or never, so it keeps pace only this long."""
LAST_CHANCE: Final = 20_000_000
"""What the leader gets once a rival has a plan, for only the leader heeds costs and odds."""
DEAR: Final = 2.0
"""If that plan costs this many times the relaxed one, each variant gets as many times that."""
MORE_CARE: Final = 5
"""A factor on the work for precautions, where stated costs make the first plan very dear."""
STALL: Final = 100_000_000
"""A state whose search takes longer may well be dead, for a reason that is too dear to prove."""
REPEATS_WHEN_BLOATED: Final = 1.5
"""Steps for each distinct action, past which side effects are probably multiplying the steps."""
SPARE_STEPS: Final = 8
"""On top of that, so that no small plan counts as bloated."""
MOST_HUB_PRIORITY: Final = 6.0
"""For the variant with hubs, while nearly every search for one succeeds."""
MANY_NOGOODS: Final = 3
"""For each action. Past that, the dead ends probably differ only in which spares they lack."""
STATUS_WORK: Final = 100_000_000
"""For finding the statuses that side cases may branch on: a fraction of a second."""

# The controller.
FARTHEST_AT_ONCE: Final = 200
"""Steps that one change brings up to date. A state seldom comes to match one further back."""
HELD_SHARE: Final = 8
"""The others follow once the links taken up since number this part of all steps."""

# Weak plans.
FEW_ESTIMATES: Final = 20
"""One style's turn at a search, in relaxed explorations: enough to tell headway from a plateau."""
WIDTH_AFTER: Final = 20_000_000
"""Work on one path before width search joins in. Its paths are longer, so it is not tried first."""
WIDTH_DELAY: Final = 10
WIDTH_ESTIMATES: Final = 3000
"""Under uncertainty it waits that many times as long, and for this many explorations at least,
until it has once won: its detours add mishaps."""
WIDTH_SHARE: Final = 3
"""Its work from then on, as a multiple of the greedy searches', which mostly win soon or never."""
WIDTH_RESTART: Final = 120_000_000
"""A width search that has gone astray near the goal seldom recovers, and a new one may win."""
VAIN_SEARCHES: Final = 16
"""After so many in a row that fail to better a local repair, such searches grow ever rarer."""
HUB_TURNS: Final = 300
"""Turns to reach a hub. Giving up adds a step, each of whose outcomes needs such a search."""
LOCAL_REPAIR_WORK: Final = 50_000
"""Covers the mishaps that take a step or two to mend, at about the price of one estimate."""
MANY_ACTIONS: Final = 64
"""At the start. Trying more for each mishap would make the work quadratic in the task."""
LOCAL_REPAIR_NODES: Final = 400
"""Past this many, only the successors that rejoin the plan are stored."""
BOOST: Final = 100
"""Estimates that go to the preferred operators after progress; LAMA's 1000 delays novelty."""
CAREFUL_WORK: Final = 2_000_000
"""A search that does not look ahead finds shorter paths, and is used where it costs under this."""
OVERPRICED: Final = 2.0
"""A last action that costs this many times the estimate is kept only as a fallback."""
SECOND_LOOK: Final = 200
"""Estimates that the search for a cheaper end then gets."""
TOLERATED_SETBACK: Final = 2
"""How many steps behind its action a mishap may rejoin the plan, with no short cut sought."""
REMEDY_GAIN: Final = 0.8
"""A remedy adds a step, so it may cost no more than this share of the steps that it saves."""
SHORTCUT_TRIALS: Final = 4
"""Searches for a short cut that may fail, at the outset and after each that does not."""
SHORTCUT_WORK: Final = 5_000_000
SHORTCUT_SHARE: Final = 8
"""Short cuts may always cost that work, and this part of all the work done."""
NEAREST_FIRST_WORK: Final = 50_000_000
"""If an exploration for each goal costs less, the first path is planned as a tour."""
FAR_APART: Final = 15
"""So it is if goals lie this far off on average, for any other order then costs far more."""
TOUR_STAGES: Final = 3
"""Goals that the agenda puts in more stages than this are no separate errands."""
REPEATED_PART: Final = 5
"""If this part of a path's actions are repeats, a tour that ignores the agenda is tried too."""
TOUR_GAIN: Final = 0.85
"""It must cost no more than this share, since the stages also make trips easier to save."""
THRIFT_WORK: Final = 2_000_000
"""What may always be spent on a cheaper first path, beside a part of what the first one took."""
MOST_THRIFT: Final = 20.0
"""A path gets as many times THRIFT_WORK as its risks multiply its cost, up to this. Where costs
are stated, a dear one also gets as many times as it costs more than the relaxed plan."""
SIZE_WEIGHT: Final = 0.25
"""Of two plans, one with twice the steps must cost a sixth less to be preferred."""
DEAR_SETBACKS: Final = 1.5
"""A plan whose far setbacks multiply its cost by more is sought again, with no trust in them."""
RISKY: Final = 1.3
"""A path whose setbacks multiply its cost by more than this is worth a search for precautions."""
MOST_WEIGHED: Final = 8
"""The most outcomes of a move that each get an estimate, to price its risk."""
REFILL_ESTIMATES: Final = 300
"""A trip to the charger and back is longer than the way back from other mishaps."""
RETRIED_LEVELS: Final = 4
"""Each copies the rest of the plan for one level less, and is half as likely to be needed."""
LONGEST_RETRY: Final = 3
"""A local repair with more actions may be such a copy."""
MOST_LEFT_OUT: Final = 20
"""In a row, when the plan's actions are repeated from elsewhere: more than most jobs take."""
THRIFT_ROUNDS: Final = 4
"""Each learns the risks of one more path. The first two do most of the good."""
OPEN_OUTCOME_PRICE: Final = 6
"""About how many steps an outcome adds to the plan, if no step covers it yet."""
SETBACK_PRICE: Final = 6
"""As many again if it falls back towards the start, which ties steps into large loops."""
LONGEST_SHORTENED: Final = 500
"""The work of shortening a path is quadratic in its length."""
SHORTENING_WORK: Final = 30_000_000
SHORTENING_ESTIMATES: Final = 50
"""Together, for finding the next detour in a path. They run out only where successors are dear."""
LONGEST_FINISH: Final = 3
"""The most actions that are brought forward together, the last of which reaches a goal."""
FEW_OUTCOMES: Final = 3
"""Among more outcomes of an unfair action, searches follow only the determinization's. The paths
from the others can then imitate that one."""

# Dead ends.
MOST_REASONS: Final = 8
"""For one dead end. Each unreachable goal may have a reason of its own."""
GENERALISATION_EFFORT: Final = 8
"""In relaxed explorations. The first few remove most of the literals that hold by chance."""
MOST_GOALS_AT_RISK: Final = 8
"""Tried for one action in the last-step proof, which would be quadratic otherwise."""
PROJECTION_WORK: Final = 5_000_000
"""What finding a projection may always cost. The longer a search has run, the more it may."""
SYMMETRY_WORK: Final = 200_000_000
"""A fraction of a second. The objects found alike by then are used."""

# Optimal plans.
LM_CUT_WORK: Final = 2_000_000
"""For each state of AO*, so that a large task gets a weaker bound and not a stalled search."""
MOST_BIAS: Final = 10.0
"""How many times the other's work the search that has proved the higher bound may get."""
MOST_SKIPPED: Final = 4
"""How far along a like state's plan to look for an action that applies."""
EQUIVALENCE_TRIAL: Final = 500
EQUIVALENCE_WORTH: Final = 20
"""After the trial, one state in this many must have an equivalent, or the rest are not tested."""
