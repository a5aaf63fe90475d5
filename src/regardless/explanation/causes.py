"""The three causes under full observation: no way at all, a risk on every way, or a loop."""

from collections.abc import Iterator
from typing import Any

from regardless.core.budget import Allowance
from regardless.explanation.games.game import SIDE_WORK, Game, Move, Path, trace
from regardless.explanation.loops import held_loop
from regardless.explanation.model import Explanation, listing
from regardless.plan.wording import show

MOST_RISKS = 4
FIRST_TRY = 3_000_000


def causes(game: Game, forbids_retries: bool, is_brief: bool) -> Iterator[Explanation]:
    """`forbids_retries` says that a strong plan was asked for, or some action is unfair."""
    trusted = game.trusted() if forbids_retries else None
    if trusted is not None:
        yield (hint := trusting(trusted))
        if not is_brief:
            yield from held_loop(game, hint)
        return
    prefix = "Retrying would not help. " * forbids_retries
    if prefix:
        yield Explanation("unknown", "Retrying would not help: there is no strong-cyclic plan.")
    for draft in _without_any_plan(game, is_brief):
        yield draft._replace(summary=prefix + draft.summary)


def _without_any_plan(game: Game, is_brief: bool) -> Iterator[Explanation]:
    found: list[Path | None] = []
    with Allowance(game.budget, FIRST_TRY + game.budget.work // 4):
        found.append(game.path_to_goal(game.start))
    if not found and not game.has_clash():
        # Even a lucky run is hard to find, so first look for trouble near the start.
        if run := _nearest_risk(game):
            yield from _told(game, run, [], is_brief)
        found.append(game.path_to_goal(game.start))
    if not found or found[0] is None:
        yield from game.unreachable()
        return
    yield Explanation("risky action", "A lucky run reaches the goal, but every way has a risk.")
    if run := _plain_risk(game, found[0]):
        yield from _told(game, run, [], is_brief=True)
        if is_brief:
            return
    if run := _deciding_risk(game, found[0]) or run:
        yield from _told(game, run, _other_risks(game, run), is_brief)


def trusting(trusted: tuple[Any, ...]) -> Explanation:
    names = listing([show(action) for action in trusted], most=4)
    summary = f"There is a strong-cyclic plan if {names} can be trusted to succeed in the end."
    return Explanation("loop", summary, actions=trusted)


def _told(game: Game, run: Path, others: list[Path], is_brief: bool) -> Iterator[Explanation]:
    yield _risk(game, run, [])
    needed = game.needed([other[-1].action for other in [run, *others]])
    yield _risk(game, run, needed)
    if is_brief:
        return
    approach, title = game.shortened(run[:-1])
    run = approach + run[-1:]
    draft = _risk(game, run, needed)._replace(run_title=title)
    more = tuple(f"Another way has a risk too: {_fall(game, other)}." for other in others)
    yield draft._replace(details=draft.details + more)
    for facts, why in game.ruin(run):
        yield draft._replace(facts=facts, details=draft.details + why + more)


def _risk(game: Game, run: Path, needed: list[Any]) -> Explanation:
    fall, name = _fall(game, run), game.name(run[-1].action)
    if needed == [name]:
        summary = f"{fall}, and there is no way to the goal without it."
    elif needed:
        summary = f"{fall}. Every way to the goal uses {listing(list(map(show, needed)), 'or')}."
    else:
        summary = f"Every way to the goal has a risk. For example, {fall}."
    return Explanation("risky action", summary, (), game.lines(run), (name,))


def _fall(game: Game, run: Path) -> str:
    action, result = show(game.name(run[-1].action)), game.results(run)[-1]
    return f"{action} may lead to {result}, after which the goal is out of reach"


def _plain_risk(game: Game, path: Path, work: int = 0) -> Path | None:
    """The start of the path, up to its last move that may end all hope, and that outcome."""
    for place in reversed(range(len(path))):
        for side in path[place].sides():
            if game.is_hopeless(side.after, work):
                return [*path[:place], side]
    return None


def _nearest_risk(game: Game) -> Path | None:
    parents: dict[Any, Move | None] = {}
    with Allowance(game.budget, 4 * SIDE_WORK):
        for state in game.explore(parents, game.start):
            for move in game.moves(state):
                is_gamble = len(move.outcomes) > 1 and not game.is_hopeless(move.after)
                if is_gamble and (risk := _plain_risk(game, [move])):
                    return trace(parents, state) + risk
    return None


def _deciding_risk(game: Game, path: Path) -> Path | None:
    """Follow the outcomes that make the difference between a plan and none, down to a dead end.

    A risk anywhere else on a path might have been avoided by some precaution.
    """
    runs: list[Path] = [[]]
    seen = {game.start}
    while runs:
        run = runs.pop()
        onward = game.path_to_goal(run[-1].after) if run else path
        if onward is None:
            return run
        place = game.last_loss(onward, as_asked=False)
        found = _plain_risk(game, onward[place : place + 1], SIDE_WORK)
        if found is not None:
            return run + onward[:place] + found
        # The deciding move goes on the stack last, and the others are kept in case it goes round.
        for index in [*range(place), place]:
            for side in onward[index].sides():
                if side.after not in seen and not game.wins(side.after, as_asked=False):
                    seen.add(side.after)
                    runs.append([*run, *onward[:index], side])
    return None


def _other_risks(game: Game, first: Path) -> list[Path]:
    """The risks on the ways that avoid those found so far, if they are few."""
    runs = [first]
    with Allowance(game.budget, 4 * SIDE_WORK):
        while len(runs) < MOST_RISKS:
            banned = [run[-1].action for run in runs]
            path = game.path_to_goal(game.start, lambda move: move.action not in banned)  # noqa: B023
            run = path and _plain_risk(game, path, SIDE_WORK // 10)
            if not run:
                break
            runs.append(run)
    return runs[1:]
