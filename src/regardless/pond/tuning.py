"""The constants that steer planning with a hidden state. None bears on a verdict."""

from typing import Final

TURN: Final = 500_000
"""Work in a turn: enough that an easy task is over before a second strategy has been set up."""

PROGRESS_PRIORITY: Final = 4.0
"""For a search that is likely to finish: the estimate of a conformant plan's one branch is falling,
or the starts that a contingent plan serves grow steadily."""

LEAST_SOLVED: Final = 0.002
LEAST_GROWTH: Final = 1.4
"""Steady is a share of the starts that is at least this, and grew this much as the work doubled."""

REFUTE_AFTER: Final = 250_000_000
"""Work before easier tasks are tried with no dead end in sight. Most plans come sooner."""

BLIND_REFUTING_PRIORITY: Final = 0.25
"""With no dead end in sight a plan is likelier than a proof, which then gets a smaller share."""

EASIER_TASK_TURN: Final = 300_000
"""Most easier tasks are tiny, and are decided in their first turn."""

LISTING_WORK: Final = 10_000_000
"""For an easier task in which no loop closes: enough to list some hundreds of beliefs."""

FIRST_BELIEFS: Final = 32
SETTLED_GAIN: Final = 0.95
"""A goal's process is solved with this many beliefs, then twice as many, until the cost stays above
this share of the last."""

GOAL_WORK: Final = 30_000_000
"""For each goal, to better a plan that counts on luck: enough for a thousand beliefs."""

MOST_BARRED: Final = 30
"""Traps that one solution may remove. With more, it is better to explore further first."""

MOST_SPLIT_NODES: Final = 5000
"""In a larger diagram, weighing each test takes longer than a whole search may."""

LONG_LOOP: Final = 4
"""A short loop that traps some state is a retry with the wrong key. A longer one is wandering."""

MOST_ENTRIES: Final = 20
"""If more branches take up one goal each on its own, they differ in what they have learned."""

PREFERRED_BOOST: Final = 200
"""Extra turns for preferred actions after progress, as in LAMA, but fewer: beliefs cost more."""

PLATEAU: Final = 25
"""Beliefs without progress before a lookahead, whose plans are longer, is worth it."""

NOT_NOVEL_PENALTY: Final = 500.0
"""Puts a belief that shows nothing new behind the novel ones of nearly any estimate."""

SHRINK_SCAN_WORK: Final = 5_000_000
"""Work for trying actions in search of a smaller belief. A large task has too many to try all."""

JOIN_CANDIDATES: Final = 40
"""Regions to test for a join, nearest first. Each test is an operation on diagrams."""

JOIN_PATIENCE: Final = 10
JOIN_PATIENCE_PER_ACTION: Final = 4
"""Beliefs that a join may visit: a few, and more by its distance. A longer way is a poor join."""

LEARN_PATIENCE: Final = 500
"""Beliefs that a search to learn a literal may visit, since there may be no way to learn it."""

SPARE_REPEATS: Final = 8
"""Each return to a belief frees one trapped state. After this many, and two for each atom, the
loop is unlikely ever to close."""

REGION_NODES: Final = 20_000
"""A larger region costs more to test than it saves, and is cut down to its node's own belief."""

MOST_COUNTEREXAMPLES: Final = 8
"""Worlds kept from dead ends. Each costs one more relaxed exploration for every belief."""

MOST_READERS: Final = 4
"""Sensing actions paired with each test that shows on a shared atom. All pairs would be square."""

MOST_EXTRA_WORLDS: Final = 30
"""Worlds added to a sample to show that derived atoms are unknown: half a machine word."""

SHORTENING_WORK: Final = 400_000
SHORTENING_SHARE: Final = 8
"""Shortening gets this much work, and one part in so many of the search's, so it is not felt."""

SET_UP_SHARE: Final = 3
"""A plan that sets up again and again is sought anew, for this many times the work so far."""

MOST_UNDONE: Final = 4
"""Actions in a row that a branch is checked for having done in vain. All would be square."""

LEAST_LAYERS: Final = 4
MOST_LAYERS: Final = 10_000
"""Where costs differ, the cheapest action takes this many layers, so that a quarter more shows. The
dearest takes no more than this, so that sums stay far from overflow."""

LOPSIDED: Final = 0.3
"""If the rarer answer to a question has a smaller share than this, a better test is sought."""

BETTER_TEST: Final = 1.4
"""How much better it must be, since the heuristic's question may also bring the goal nearer."""

LAST_CHANCE: Final = 0.4
"""The same for a test that the branch would leave behind. It may be worse, since to ask it later
takes the way back and the way here again."""

MOST_EARLY_ANSWERS: Final = 8
"""Sensing early stops at this many cases, since each one doubles the branches to plan."""

SMALL_TASK: Final = 10_000
OPTIMAL_WORK: Final = 1_000_000
"""Below this many beliefs times actions, a few milliseconds often find the best plan."""
