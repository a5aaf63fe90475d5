"""Pieces of PDDL that the families share."""

from collections.abc import Iterable


def each(template: str, numbers: int | Iterable[int]) -> str:
    """The template for each number, with `{i}` standing for it and `{j}` for the next."""
    numbers = range(numbers) if isinstance(numbers, int) else numbers
    return " ".join(template.format(i=i, j=i + 1) for i in numbers)


def grid(width: int, height: int) -> tuple[list[str], list[str]]:
    """The cells, and which are beside which."""
    cells = [(x, y) for x in range(width) for y in range(height)]
    pairs = [(x, y, a, b) for x, y in cells for a, b in cells if abs(x - a) + abs(y - b) == 1]
    return [f"c{x}-{y}" for x, y in cells], [f"(adj c{x}-{y} c{a}-{b})" for x, y, a, b in pairs]


def task(domain: str, objects: str, init: list[str], goal: str) -> tuple[str, str]:
    """The domain and a problem for it, which minimizes the total cost if there is one."""
    name = domain.split("(domain ")[1].split(")")[0]
    metric = ""
    if "total-cost" in domain:
        init = [*init, "(= (total-cost) 0)"]
        metric = "\n (:metric minimize (total-cost))"
    facts = "\n  ".join(init)
    return domain, (
        f"(define (problem {name}-1) (:domain {name})\n (:objects {objects})\n"
        f" (:init {facts})\n (:goal {goal}){metric})\n"
    )
