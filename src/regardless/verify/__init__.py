"""Checks a plan against its problem. The trusted core: it imports no search.

Called as `regardless.verify(problem, plan)`, this package is `regardless.verification.verify`.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _Callable(ModuleType):
    # Importing a package binds its name in the parent, which would hide the public function.
    def __call__(self, problem: Any, plan: Any, **options: Any) -> Any:
        return import_module("regardless.verification").verify(problem, plan, **options)


sys.modules[__name__].__class__ = _Callable
