"""What a search over a Space returns."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i32, i64


@final
class Policy:
    """An action for each state, other than a goal, that can be reached by following it.

    States are in order of progress: some outcome of each action is a goal or an earlier state, and
    every outcome is, in a strong plan or where the action is unfair. A best-effort policy has no
    action where it gives up.
    """

    def __init__(self) -> None:
        self.states = vec[i32]()
        self.actions = vec[i32]()
        # Whether earlier states also have better odds, which a plan made from it must keep.
        self.is_best_first = False
        # If so, the states that progress puts before a better one all the same.
        self.misplaced: list[int] = []

    def add(self, state: i64, action: i64) -> None:
        self.states = append(self.states, i32(state))
        self.actions = append(self.actions, i32(action))
