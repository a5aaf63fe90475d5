"""The loop that nature can hold, where only a plan that retries exists."""

from collections.abc import Iterator
from typing import Any

from regardless.explanation.games.game import Game, Move, Path
from regardless.explanation.model import Explanation
from regardless.plan.wording import show


def held_loop(game: Game, hint: Explanation) -> Iterator[Explanation]:
    """Head for the goal, and let nature spoil each move that would win, until a state repeats."""
    run: Path = []
    risky: list[tuple[Any, Any]] = []
    spoilt: dict[Any, int] = {}  # a state, and the place in the run of the move spoilt there

    def is_safe(move: Move) -> bool:
        if (move.before, move.action) in risky:
            return False
        others = (side.after for side in move.sides() if side.after != move.before)
        return not any(game.is_hopeless(after) for after in others)

    while path := game.path_to_goal(run[-1].after if run else game.start, is_safe):
        # Within the loop no state may have a plan, or nature could not hold the agent there.
        place = _first_escape(game, path) if run else game.last_loss(path, as_asked=True)
        move = path[place]
        if not all(game.wins(side.after, as_asked=False) for side in move.sides()):
            risky.append((move.before, move.action))
            continue
        run += path[:place]
        if move.before in spoilt:
            if game.is_unfair(move.action):
                yield _held(game, run, spoilt[move.before], hint)
            return
        spoilt[move.before] = len(run)
        run.append(next(side for side in move.sides() if not game.wins(side.after, as_asked=True)))


def _first_escape(game: Game, path: Path) -> int:
    return next(place for place, move in enumerate(path) if game.wins(move.after, as_asked=True))


def _held(game: Game, run: Path, first: int, hint: Explanation) -> Explanation:
    approach, title = game.shortened(run[:first])
    loop, name = run[first:], game.name(run[first].action)
    result = game.results(approach + loop[:1])[-1]
    may = "may change nothing" if result == "no change" else f"may lead to {result}"
    summary = f"Nature can hold a loop: {show(name)} {may}, again and again."
    details = ("Had it turned out well, a plan would go on from there.", hint.summary)
    lines = list(game.lines(approach + loop))
    lines[-1] += f"; back to {len(approach) + 1}"
    return Explanation("loop", summary, details, tuple(lines), (name,), run_title=title)
