"""A run in which the user plays nature."""

from collections.abc import Callable

from regardless.plan.wording import count, show
from regardless.simulation.runner import Position, Runner
from regardless.simulation.stages import MOST_LISTED, Outcome, some_starts


def converse(runner: Runner, ask: Callable[[str], str], say: Callable[[str], object]) -> None:
    """Run a verified plan. It ends at the goal, on the answer "q", or when `ask` has no more."""
    stage = runner.stage

    def pick(question: str, options: list[str]) -> int:
        for number, option in enumerate(options, 1):
            say(f"  {number}. {option}")
        numbers = [str(number) for number in range(1, len(options) + 1)]
        while True:
            answer = ask(f"{question} [1-{len(options)}, or q to quit] ").strip().rstrip(".")
            if answer.lower() in ("q", "quit"):
                raise EOFError
            if answer in numbers:
                return numbers.index(answer)
            say(f"Type a number from 1 to {len(options)}, or q.")

    def choose(at: Position) -> Outcome:
        action, outcomes = show(at.action), stage.outcomes(at.action, at.state)
        texts = [stage.outcome_text(at.action, at.state, after) for after, _ in outcomes]
        if len(outcomes) == 1:
            say(f"{action} -> {texts[0]}")
            return outcomes[0]
        say(f"{action} may lead to:")
        return outcomes[pick("Which outcome?", texts)]

    starts = some_starts(stage)
    try:
        if len(starts) > 1:
            some = f" (a sample of {stage.start_count:,})" * (stage.start_count > MOST_LISTED)
            say(f"The world may start in several ways{some}:")
            starts = [starts[pick("Which start?", [stage.start_text(start) for start in starts])]]
        played = runner.play(starts[0], choose)
    except EOFError:
        say("\nStopped before the goal.")
    else:
        end = "The goal is reached" if played.end.run.done else "No run reaches the goal any more"
        say(f"{end}, after {count(len(played.before), 'action')}.")
