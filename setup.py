"""Compiles the engine with mypyc. The rest of the package is described in pyproject.toml."""

import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

# One shared library each, so that a run loads only what it uses and a change rebuilds little.
ENGINE = ["core", "pddl", "ground", "spaces", "paths", "andor", "fond", "belief", "verify"]

NO_COMPILER = """regardless compiles its engine, and the C compiler '{}' was not found. Install one:
  Debian, Ubuntu:  sudo apt install build-essential python3-dev
  Fedora:          sudo dnf install gcc python3-devel
  macOS:           xcode-select --install"""


def require_compiler() -> None:
    # On Windows there is no CC, and setuptools itself names the build tools to install.
    command = os.environ.get("CC") or sysconfig.get_config_var("CC")
    if command and not shutil.which(shlex.split(command)[0]):
        sys.exit(NO_COMPILER.format(command))


def modules(package: str) -> list[str]:
    files = sorted(Path("src/regardless", package).glob("*.py"))
    return [file.as_posix() for file in files if file.name != "__init__.py"]


require_compiler()
groups = [(modules(name), f"regardless.{name}.engine") for name in ENGINE if modules(name)]
setup(
    ext_modules=mypycify(
        ["--config-file=", "--strict", *(file for files, _ in groups for file in files)],
        separate=groups,
        opt_level="2",
        debug_level="0",
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
