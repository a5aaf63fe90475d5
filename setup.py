"""Compiles the engine with mypyc. The rest of the package is described in pyproject.toml."""

import os
import runpy
import shlex
import shutil
import sys
import sysconfig
from functools import partial
from pathlib import Path

from mypyc.build import mypycify
from setuptools import Extension, setup
from setuptools.command.build import build

ROOT = "src/regardless"
VERSION_FILE = runpy.run_path(f"{ROOT}/version.py")

# An install runs this file several times, and mypyc takes most of a minute in each.
COMMANDS_THAT_BUILD_NOTHING = {"dist_info", "egg_info", "sdist"}

MISSING = """regardless compiles its engine, and {} was not found. To install it:
  Debian, Ubuntu:  sudo apt install build-essential python3-dev
  Fedora:          sudo dnf install gcc python3-devel
  macOS:           xcode-select --install"""


def require_compiler() -> None:
    # On Windows there is no CC, and setuptools itself names the build tools to install.
    command = os.environ.get("CC") or sysconfig.get_config_var("CC")
    if command and not shutil.which(shlex.split(command)[0]):
        sys.exit(MISSING.format(f"the C compiler '{command}'"))
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(MISSING.format("the header Python.h"))


class FreshBuild(build):
    """Drops what an earlier build left behind: a stale module would run in silence."""

    def run(self) -> None:
        self.get_finalized_command("build_py").force = True
        super().run()
        commands = map(self.get_finalized_command, ["build_py", "build_ext"])
        wanted = {Path(file) for command in commands for file in command.get_outputs()}
        for file in Path(self.build_lib).rglob("*"):
            if file.is_file() and file.suffix != ".pyc" and file not in wanted:
                file.unlink()


def extensions() -> list[Extension]:
    require_compiler()
    sources_of = partial(VERSION_FILE["engine_sources"], ROOT)
    groups = [
        ([file for each in row for file in sources_of(each)], f"regardless.{row[0]}.engine")
        for row in VERSION_FILE["LIBRARIES"]
    ]
    # Judging types is the linter's job. A build must not fail over a module that it does not
    # compile, or over a library that only the installed package has.
    options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    # mypyc's cache can miscompile a class, so only `setup.py build` uses it, and never a wheel.
    if "build" not in sys.argv:
        options.append(f"--cache-dir={os.devnull}")
    sources = [file for files, _ in groups for file in files]
    return mypycify([*options, *sources], separate=groups, opt_level="2", debug_level="0")


setup(
    ext_modules=[] if COMMANDS_THAT_BUILD_NOTHING.intersection(sys.argv) else extensions(),
    cmdclass={"build": FreshBuild},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
