"""The command line: one module for each command."""

import sys
from importlib import import_module
from types import ModuleType


def _import_argparse_untranslated() -> None:
    """It would have gettext seek translations that Python does not ship: a tenth of a small run."""
    english = ModuleType("gettext")
    vars(english)["gettext"] = lambda text: text
    vars(english)["ngettext"] = lambda one, many, count: one if count == 1 else many
    sys.modules["gettext"] = english
    try:
        import_module("argparse")
    finally:
        del sys.modules["gettext"]


if "gettext" not in sys.modules:
    _import_argparse_untranslated()
