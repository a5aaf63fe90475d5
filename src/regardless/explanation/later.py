"""What a NoPlan keeps, so that it can be explained when someone asks."""

from collections.abc import Callable
from typing import Any


class _Explainer:
    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __call__(self, limits: Any = None) -> Any:
        from regardless.explanation.full import explain

        return explain(*self.arguments, limits=limits)

    def __reduce__(self) -> tuple[Any, ...]:
        from pickle import PicklingError, dumps

        try:
            dumps(self.arguments)
        except (PicklingError, AttributeError, TypeError):
            return type(None), ()  # The verdict can travel even if a lambda cannot.
        return _Explainer, self.arguments


def explainer(problem: Any, guarantee: str, unfair: Any) -> Callable[..., Any]:
    return _Explainer(problem, guarantee, unfair)
