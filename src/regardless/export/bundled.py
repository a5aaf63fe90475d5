"""The files that exports are built around."""


def asset(name: str) -> str:
    from importlib.resources import files  # slow to import, and most programs never need it

    return (files("regardless.export") / "assets" / name).read_text(encoding="utf-8")
