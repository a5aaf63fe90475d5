"""Rewrite the tasks of an index with everything renamed and reordered, to the same effect.

    python benchmarks/scramble.py INDEX.csv FOLDER [--set NAME] [--largest] [--seed N]

A planner that leans on names, or on the order of a file, is slower on the copies. Tasks that are
expected to be refused are left out.
"""

import argparse
import csv
import re
from collections import defaultdict
from pathlib import Path
from random import Random
from string import ascii_lowercase

from regardless.bench.index import COLUMNS, Task, read_index, select
from regardless.core.budget import Budget
from regardless.errors import BadProblem
from regardless.pddl.source import Source
from regardless.problems.pddl import read_file

Tree = str | list["Tree"]

FIXED = re.compile(
    r":.*|[-=+*/<>]+|-?[\d.]+(/\d+|e-?\d+)?|define|domain|problem|object|number|either|and|or|not"
    r"|imply|forall|exists|when|oneof|labeled-oneof|outcome|probabilistic|unknown|increase"
    r"|decrease|minimize|maximize|total-cost|reward|assign|scale-up|scale-down|preference"
    r"|is-violated|always|sometime|at-most-once|sometime-before|sometime-after|within|always-within"
    r"|hold-during|hold-after|eventually|weak-next|until|yesterday|historically|since"
)
UNORDERED = ("and", "or", "oneof", ":init", ":predicates")


class Scrambler:
    """Gives a name the same new name in every file that it rewrites."""

    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.names: defaultdict[str, str] = defaultdict(self._new_name)

    def rewrite(self, path: Path) -> str:
        name, text = read_file(path)
        # In `?x -place` the dash is no part of the name.
        source = Source(name, re.sub(r"(?<=\s)-(?=[A-Za-z])", "- ", text), Budget())
        elements = source.between(0, len(source.tokens))
        return "".join(_text(self._element(source, at)) + "\n" for at in elements)

    def _new_name(self) -> str:
        return "".join(self.random.choices(ascii_lowercase, k=4)) + f"_{len(self.names)}"

    def _element(self, source: Source, at: int) -> Tree:
        if not source.is_list(at):
            word = source.tokens[at]
            if FIXED.fullmatch(word):
                return word
            return "?" * word.startswith("?") + self.names[word]
        items = [self._element(source, item) for item in source.items(at)]
        head = source.head(at)
        if head in UNORDERED:
            return items[:1] + self._shuffled([[item] for item in items[1:]])
        if head == "labeled-oneof":
            return items[:2] + self._shuffled([[item] for item in items[2:]])
        if head == "probabilistic":
            return items[:1] + self._shuffled([items[n : n + 2] for n in range(1, len(items), 2)])
        if head in (":objects", ":constants"):
            return items[:1] + self._shuffled(_declarations(items[1:]))
        if head == "define":
            for kind in (":derived", ":action"):
                places = [n for n, item in enumerate(items) if item[:1] == [kind]]
                moved = self._shuffled([[items[n]] for n in places])
                for place, item in zip(places, moved, strict=True):
                    items[place] = item
        return items

    def _shuffled(self, groups: list[list[Tree]]) -> list[Tree]:
        self.random.shuffle(groups)
        return [item for group in groups for item in group]


def _declarations(items: list[Tree]) -> list[list[Tree]]:
    """Each object of a typed list, with its own type."""
    if "-" not in items:
        return [[item] for item in items]
    declarations = []
    kind: Tree = "object"
    while items:
        if items[-2:-1] == ["-"]:
            kind = items.pop()
            items.pop()
        else:
            declarations.append([items.pop(), "-", kind])
    return declarations


def _text(tree: Tree) -> str:
    if isinstance(tree, str):
        return tree
    separator = "\n" if tree[:1] in (["define"], [":init"]) else " "
    return f"({separator.join(map(_text, tree))})"


def scramble(task: Task, folder: Path, number: int, seed: int) -> Task:
    scrambler = Scrambler(f"{seed} {task.problem}")
    stem = f"{number}-{Path(task.problem).stem}"
    copy = task._replace(domain=f"{stem}-domain.pddl", problem=f"{stem}.pddl", folder=folder)
    for old, new in ((task.domain, copy.domain), (task.problem, copy.problem)):
        (folder / new).write_text(scrambler.rewrite(task.folder / old), encoding="utf-8")
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--family", action="append", default=[])
    parser.add_argument("--sample", type=int)
    parser.add_argument("--largest", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    index = args.folder / "index.csv"
    if index.resolve() == args.index.resolve():
        parser.error("the copies need a folder of their own")
    try:
        tasks = select(read_index(args.index), args.set, args.family, args.sample, args.largest)
        tasks = [task for task in tasks if task.expected != "error"]
        args.folder.mkdir(parents=True, exist_ok=True)
        copies = [scramble(task, args.folder, n, args.seed) for n, task in enumerate(tasks, 1)]
    except BadProblem as error:
        parser.error(str(error))
    with open(index, "w", newline="", encoding="utf-8") as file:
        rows = [copy[: len(COLUMNS)] for copy in copies]
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
    print(f"{len(copies)} tasks in {index}")


if __name__ == "__main__":
    main()
