"""A plan for a PDDL task, as a program.

A step with one way in is written where it is reached. A step where ways meet starts a block at
the margin, and the block before it runs on into it, as code after an `if` does.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from regardless.core.budget import Budget
from regardless.plan.flow import Flow
from regardless.plan.steps import GIVE_UP, is_step
from regardless.plan.wording import Arm, arms_of, condition, literal_text, memory_lines

if TYPE_CHECKING:
    from regardless.plan.model import Plan

INDENT = "    "

MOST_LEVELS = 20
"""A step nested deeper starts a block at the margin, so that the text stays linear in the plan."""

MOST_TESTS = 3
"""More tests than this make the note on a retry too long to read."""


def program_lines(plan: Plan, budget: Budget) -> list[str]:
    return memory_lines(plan) + _Writer(plan).write(budget)


def _opposite(arm: Arm) -> str:
    if len(arm.tests) == 1:
        return " or ".join(literal_text(literal, negate=True) for literal in arm.tests[0])
    return f"not ({condition(arm, 'literals')})"


def _block_starts(flow: Flow, ways_in: Counter[int | None]) -> list[int]:
    levels: dict[int | None, int] = {}
    starts = []
    for step in flow.order:
        level = levels.get(step, 0)
        if ways_in[step] > 1 or level > MOST_LEVELS:
            starts.append(step)
            level = 0
        inner = [to for _, to in flow.forks[step] if is_step(to) and not flow.closes_loop(step, to)]
        levels.update(dict.fromkeys(inner, level + (len(inner) > 1)))
    return starts


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.flow = flow = Flow(plan)
        ways_in = Counter(arm.goto for arm in flow.entry)
        for step in flow.order:
            ways_in.update(goto for _, goto in flow.forks[step] if not flow.closes_loop(step, goto))
        self.blocks = _block_starts(flow, ways_in)
        self.trusted = set(plan.trusted)
        self.unwritten = set(flow.order) - set(self.blocks)
        self.next_block = -1
        # Each line's own step, its text, and the step that it jumps to.
        self.lines: list[tuple[int | None, str, int | None]] = []
        # What is still to write, last first: a line's start, and the arms that follow it.
        self.pending: list[tuple[str, str, list[Arm]]] = []

    def write(self, budget: Budget) -> list[str]:
        for block, next_block in zip([None, *self.blocks], [*self.blocks, -1], strict=True):
            self.next_block = next_block
            self.pending.append(("", "", self.flow.entry if block is None else self.act(block, "")))
            while self.pending:
                budget.spend(1000)
                self.fork(*self.pending.pop())
        targets = {goto for _, _, goto in self.lines if goto is not None}
        owners = [step for step, _, _ in self.lines if step in targets]
        labels: dict[int | None, str] = {
            step: f"L{number}" for number, step in enumerate(owners, 1)
        }
        margin = len(f"L{len(labels)}: ") if labels else 0
        return [
            (f"{labels[step]}:" if step in labels else "").ljust(margin)
            + text
            + labels.get(goto, "")
            for step, text, goto in self.lines
        ]

    def act(self, step: int, indent: str) -> list[Arm]:
        self.unwritten.discard(step)
        action = self.plan.steps[step].action
        outcome = awaited(self.plan, step) if action in self.trusted else ""
        note = f"  # retried until {outcome}" if outcome else ""
        self.lines.append((step, f"{indent}{action}{note}", None))
        return self.flow.forks[step]

    def is_jump(self, arm: Arm) -> bool:
        return arm.goto not in self.unwritten and arm.goto != self.next_block

    def jump(self, start: str, goto: int | None) -> None:
        word = {None: "done", GIVE_UP: "give up"}.get(goto, "goto ")
        self.lines.append((None, start + word, goto))

    def fork(self, indent: str, heading: str, arms: list[Arm]) -> None:
        if heading:
            goto = arms[0].goto
            if goto not in self.unwritten:
                return self.jump(f"{indent}{heading} ", goto)
            self.lines.append((None, indent + heading, None))
            indent += INDENT
        tests = [condition(arm, "literals") for arm in arms]
        # Ways out come first, so that a long line of retries does not drift to the right.
        while len(arms) > 1:
            if len(arms) == 2 and not self.is_jump(arms[0]):
                if self.is_jump(arms[1]) or arms[0].goto == self.next_block:
                    arms, tests = arms[::-1], [_opposite(arms[0]), ""]
            if not self.is_jump(arms[0]):
                break
            self.jump(f"{indent}if {tests[0]}: ", arms[0].goto)
            arms, tests = arms[1:], tests[1:]
        if len(arms) > 1:
            headings = [f"if {tests[0]}:", *(f"else if {test}:" for test in tests[1:-1]), "else:"]
            cases = [(indent, text, [arm]) for text, arm in zip(headings, arms, strict=True)]
            self.pending += reversed(cases[:-1] if arms[-1].goto == self.next_block else cases)
        elif arms[0].goto is not None and arms[0].goto in self.unwritten:
            self.pending.append((indent, "", self.act(arms[0].goto, indent)))
        elif self.is_jump(arms[0]):
            self.jump(indent, arms[0].goto)
        return None


def awaited(plan: Plan, step: int) -> str:
    """The test by which the step makes progress. Empty if no outcome of it is a setback."""
    last = step
    arms = arms_of(plan.steps[step].then, plan.tests)
    # With a hidden state, a later step may be the one that senses how it went.
    while plan.steps[step].when is None and len(arms) == 1:
        goto = arms[0].goto
        if not is_step(goto) or goto >= last:
            return ""
        last, arms = goto, arms_of(plan.steps[goto].then, plan.tests)
    onward: list[tuple[object, ...]] = []
    back: list[tuple[object, ...]] = []
    for tests, goto in arms:
        if goto != GIVE_UP:
            (back if is_step(goto) and goto >= last else onward).extend(tests)
    if not onward or not back:
        return ""
    if all(onward):
        if plan.tests == "literals" and len(onward) <= MOST_TESTS:
            onward = [test for test in onward if not any(set(x) < set(test) for x in onward)]
        more = " or ..." if len(onward) > MOST_TESTS else ""
        return condition(Arm(onward[:MOST_TESTS], None), plan.tests) + more
    if len(back) > MOST_TESTS:
        return "it makes progress"
    if plan.tests == "literals" and all(len(test) == 1 for test in back):
        return " and ".join(literal_text(str(test[0]), negate=True) for test in back)
    return f"not ({condition(Arm(back, None), plan.tests)})"
