"""Splits atoms into independent groups, and orders each so that its diagrams stay small.

A diagram is about as wide as 2 to the number of atoms that are linked across a cut. So linked
atoms go side by side, by whichever of a breadth-first and a depth-first walk cuts fewer links.
Hubs, which are linked to everything, go first. A long list, such as a `oneof`, is narrow in any
order as long as it stays together, so it is followed only when the short links run out. But if
effects move from one of its atoms to another, it is a position. An agent that moves comes to link
its position to everything that it meets, so positions go first too. A table of unknowns, such as
which key fits which door, goes row by row.
"""

from sys import maxsize
from typing import Final, final

from regardless.core.budget import Budget

LONG: Final = 12
"""A link of more atoms is a list, and an atom with more neighbours may be a hub."""

FEWEST_ROWS: Final = 4
"""A smaller table is narrow in any order."""

MOST_CASES: Final = 5000
"""How many combinations of positions may go first."""


def ordered_groups(
    atoms: list[int], lists: list[list[int]], effects: list[list[int]], budget: Budget
) -> list[list[int]]:
    """The connected groups of `atoms`, each in a good order. Each of `lists` has the atoms of a
    constraint or a formula, and each of `effects` those that an effect reads and sets."""
    distinct = dict.fromkeys([tuple(dict.fromkeys(link)) for link in lists + effects])
    graph = _Graph(atoms, [list(link) for link in distinct if len(link) > 1], budget)
    positions = _positions(lists, effects)
    rows = {row[0]: row for row in disjoint(lists)}
    groups: list[list[int]] = []
    seen: set[int] = set()
    for atom in atoms:
        if atom not in seen:
            group = graph.walk([atom], set(), deep=False)
            seen.update(group)
            table = [rows[each] for each in sorted(group) if each in rows]
            if graph.is_table(table):
                group = graph.by_rows(group, table)
            elif len(group) > 6:
                group = graph.arrange(group, positions)
            groups.append(group)
    return groups


def disjoint(lists: list[list[int]]) -> list[list[int]]:
    """Each list of more than two atoms that has none of an earlier such list's."""
    taken: set[int] = set()
    found: list[list[int]] = []
    for atoms in lists:
        if len(set(atoms)) == len(atoms) > 2 and taken.isdisjoint(atoms):
            taken.update(atoms)
            found.append(atoms)
    return found


def _positions(lists: list[list[int]], effects: list[list[int]]) -> dict[int, list[int]]:
    """By its first atom, each list in which effects link atoms, and not all to the same one."""
    homes = {atom: link for link in sorted(lists, key=len) if len(link) > 3 for atom in link}
    common: dict[int, set[int]] = {}
    found: dict[int, list[int]] = {}
    for link in effects if homes else []:
        members: dict[int, set[int]] = {}
        for atom in link:
            if atom in homes:
                members.setdefault(homes[atom][0], set()).add(atom)
        for first, atoms in members.items():
            if len(atoms) > 1:
                common[first] = common.get(first, atoms) & atoms
                if not common[first]:
                    found[first] = homes[min(atoms)]
    return found


@final
class _Graph:
    def __init__(self, atoms: list[int], links: list[list[int]], budget: Budget) -> None:
        self.budget = budget
        self.lists: dict[int, list[list[int]]] = {atom: [] for atom in atoms}
        near: dict[int, set[int]] = {atom: set() for atom in atoms}
        for link in links:
            budget.spend(40 * len(link))
            for atom in link:
                if len(link) > LONG:
                    self.lists[atom].append(link)
                else:
                    near[atom].update(link)
        self.near: dict[int, list[int]] = {}
        for atom, others in near.items():
            ranked = sorted([(len(near[other]), other) for other in others if other != atom])
            self.near[atom] = [other for _, other in ranked]

    def is_table(self, rows: list[list[int]]) -> bool:
        """Whether each atom of the rows is linked to just one atom of each other row."""
        if len(rows) < FEWEST_ROWS:
            return False
        places = {atom: place for place, row in enumerate(rows) for atom in row}
        for atom, own in places.items():
            self.budget.spend(20 * (len(rows) + len(rows[own])))
            linked = set(self.near[atom]).union(*self.lists[atom])
            others = sorted([places[each] for each in linked if places.get(each, own) != own])
            if others != [place for place in range(len(rows)) if place != own]:
                return False
        return True

    def by_rows(self, group: list[int], rows: list[list[int]]) -> list[int]:
        """Another atom follows the one row that it is linked to, or else goes first."""
        places = {atom: place for place, row in enumerate(rows) for atom in row}
        beside: list[list[int]] = [[] for _ in range(len(rows) + 1)]
        for atom in group:
            if atom not in places:
                linked = {places[each] for each in self.near[atom] if each in places}
                beside[linked.pop() if len(linked) == 1 else len(rows)].append(atom)
        return beside[-1] + [x for place, row in enumerate(rows) for x in row + beside[place]]

    def arrange(self, group: list[int], positions: dict[int, list[int]]) -> list[int]:
        degrees = sorted([len(self.near[atom]) for atom in group])
        most = max(LONG, 4 * degrees[len(degrees) // 2])
        hubs = [atom for atom in group if len(self.near[atom]) > most]
        cases = 1
        for members in sorted([positions[a] for a in group if a in positions], key=len)[::-1]:
            # Atoms that effects link only in small clusters are many positions, and not one.
            reached = self.walk(members[:1], set(), deep=False, longest=len(members) - 1)
            if len(members) > LONG and 2 * len(set(members).intersection(reached)) < len(members):
                continue
            cases *= len(members)
            if cases <= MOST_CASES:
                hubs += self._best_walk(set(members).difference(hubs), group)
        return hubs + self._best_walk(set(group).difference(hubs), group)

    def _best_walk(self, atoms: set[int], group: list[int]) -> list[int]:
        others = set(group) - atoms
        # A walk ends far from its start, and that is the place to start from.
        seeds = self.walk(sorted(atoms), set(others), deep=False)[::-1]
        orders = [self.walk(seeds, set(others), deep=deep) for deep in (False, True)] + [
            sorted(atoms)
        ]
        return orders[min([(self._width(order), place) for place, order in enumerate(orders)])[1]]

    def walk(
        self, seeds: list[int], placed: set[int], *, deep: bool, longest: int = maxsize
    ) -> list[int]:
        """The atoms that the seeds lead to, other than those already placed or in longer lists."""
        order: list[int] = []
        later = seeds[::-1]
        followed: set[int] = set()
        while later:
            waiting, head = [later.pop()], 0
            while head < len(waiting):
                atom = waiting.pop() if deep else waiting[head]
                head += int(not deep)
                if atom in placed:
                    continue
                self.budget.spend(20 + 10 * len(self.near[atom]))
                placed.add(atom)
                order.append(atom)
                waiting.extend(self.near[atom][::-1] if deep else self.near[atom])
                for link in self.lists[atom]:
                    if id(link) not in followed and len(link) <= longest:
                        followed.add(id(link))
                        later.extend(link[::-1])
        return order

    def _width(self, order: list[int]) -> float:
        """A guess at the size of a diagram in this order."""
        places = {atom: place for place, atom in enumerate(order)}
        ends = [0] * len(order)
        followed: set[int] = set()
        crossing, size = 0, 0.0
        for place, atom in enumerate(order):
            reach = [max([place] + [places.get(other, 0) for other in self.near[atom]])]
            for link in self.lists[atom]:
                if id(link) not in followed:
                    followed.add(id(link))
                    reach.append(max([places.get(other, 0) for other in link]))
            for end in reach:
                ends[end] += 1
            crossing += len(reach) - ends[place]
            size += 2.0 ** min(crossing, 900)
        return size
