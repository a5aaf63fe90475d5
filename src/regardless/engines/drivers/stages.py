"""The parts of the pipeline that a driver is handed."""

from collections.abc import Callable
from typing import NamedTuple

from regardless.engines.requests.request import Request, Result
from regardless.plan.model import Plan


class Stages(NamedTuple):
    """What a driver may call on.

    decide: all that would follow if the driver were not there.
    first_result: the engines alone.
    finished: verifies and improves what they found.
    is_unbeaten: whether a request has no better plan than this or, given None, none at all.
    """

    decide: Callable[[Request], Plan | None]
    first_result: Callable[[Request], Result]
    finished: Callable[[Request, Result], Plan | None]
    is_unbeaten: Callable[[Request, Plan | None], bool]
