"""Collects what is sloppy in a pair of files: one warning for each kind of slip."""

from typing import Final, final

from regardless.pddl.source import Source

MOST_NAMES: Final = 5


@final
class Slip:
    def __init__(self, source: Source, at: int) -> None:
        self.source = source
        self.at = at
        self.names: dict[str, None] = {}


@final
class Warnings:
    def __init__(self) -> None:
        self.slips: dict[str, Slip] = {}

    def add(self, source: Source, at: int, kind: str, name: str = "") -> None:
        if kind not in self.slips:
            self.slips[kind] = Slip(source, at)
        if name:
            self.slips[kind].names[name] = None

    def lines(self) -> list[str]:
        lines: list[str] = []
        for kind, slip in self.slips.items():
            place = slip.source.place(slip.at)
            line = f"{slip.source.name}:{place.line}:{place.column}: {kind}"
            if slip.names:
                line += ": " + ", ".join(list(slip.names)[:MOST_NAMES])
            if len(slip.names) > MOST_NAMES:
                line += f" and {len(slip.names) - MOST_NAMES:,} more"
            lines.append(line)
        return lines
