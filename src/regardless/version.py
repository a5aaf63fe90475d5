"""What this installation is. `setup.py` reads this file too, so it imports nothing of ours."""

VERSION = "0.1.0"

# The packages that mypyc compiles. Each row becomes one shared library. Fewer would load sooner and
# call each other faster; more would compile in parallel, and rebuild less after a change.
LIBRARIES = [
    ["fond", "heuristics", "search"],
    ["core", "model", "pddl", "task", "grounding"],
    ["verifier", "bdd"],
    ["pond"],
]
ENGINE = [package for library in LIBRARIES for package in library]


def engine_sources(root: str, package: str) -> list[str]:
    """The files to compile in a package of the engine, its subpackages included."""
    from pathlib import Path

    files = sorted(Path(root, package).rglob("*.py"))
    return [file.as_posix() for file in files if file.name != "__init__.py"]


def is_compiled(root: str) -> bool:
    """Whether every module of the engine under `root` has a binary that this Python loads."""
    from importlib.machinery import EXTENSION_SUFFIXES
    from pathlib import Path

    return all(
        any(Path(source).with_suffix(suffix).exists() for suffix in EXTENSION_SUFFIXES)
        for package in ENGINE
        for source in engine_sources(root, package)
    )
