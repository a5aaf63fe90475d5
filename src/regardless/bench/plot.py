"""Tasks decided over time, as SVG: a staircase for each planner, on a logarithmic time axis."""

from itertools import cycle
from math import floor, log10
from xml.etree.ElementTree import Element, SubElement, tostring

from regardless.bench.scores import Scores

LEFT, RIGHT, TOP, BOTTOM = 64, 560, 20, 320
# Okabe and Ito's colours, which the colour-blind can tell apart; dashes do the same in print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
DASHES = ("none", "7 3", "2 3", "9 3 2 3")


def plot_svg(scores: Scores) -> str:
    times = {planner: scores.times(planner, scores.tasks) for planner in scores.planners}
    limit, total = scores.time_limit, len(scores.tasks)
    lowest = floor(log10(min([limit / 10, *(series[0] for series in times.values() if series)])))
    labels = {name: f"{name} ({len(series)})" for name, series in times.items()}
    width, height = RIGHT + 60 + 8 * max(map(len, labels.values())), BOTTOM + 50

    def x(seconds: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (log10(seconds) - lowest) / (log10(limit) - lowest), 1)

    def y(count: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * count / total, 1)

    def add(tag: str, text: str | None = None, **attributes: object) -> None:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        SubElement(svg, tag, named).text = text

    svg = Element(
        "svg",
        {"font-family": "sans-serif", "font-size": "13", "fill": "#222", "role": "img"},
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=str(width),
    )
    add("title", f"Tasks decided over time, of {total}: {', '.join(labels.values())}")
    add("rect", width=width, height=height, fill="white")
    powers = [10.0**power for power in range(lowest, floor(log10(limit)) + 1)]
    for seconds in [*(power for power in powers if x(power) < RIGHT - 30), limit]:
        add("path", d=f"M{x(seconds)} {TOP}V{BOTTOM}", stroke="#ddd")
        add("text", f"{seconds:g}", x=x(seconds), y=BOTTOM + 18, text_anchor="middle")
    step = next(s for p in range(10) for m in (1, 2, 5) if (s := m * 10**p) * 8 >= total)
    for count in [*(count for count in range(0, total, step) if y(count) > TOP + 14), total]:
        add("path", d=f"M{LEFT} {y(count)}H{RIGHT}", stroke="#ddd")
        add("text", str(count), x=LEFT - 8, y=y(count) + 4, text_anchor="end")
    add("text", "seconds a task", x=(LEFT + RIGHT) / 2, y=BOTTOM + 40, text_anchor="middle")
    upright = f"translate(18 {(TOP + BOTTOM) / 2}) rotate(-90)"
    add("text", "tasks decided", transform=upright, text_anchor="middle")
    for number, (name, colour, dash) in enumerate(zip(times, cycle(COLOURS), cycle(DASHES))):
        stairs = "".join(f"H{x(seconds)}V{y(n)}" for n, seconds in enumerate(times[name], 1))
        level = TOP + 8 + 22 * number
        for path in (f"M{LEFT} {BOTTOM}{stairs}H{RIGHT}", f"M{RIGHT + 16} {level}h28"):
            add("path", d=path, fill="none", stroke=colour, stroke_width=2, stroke_dasharray=dash)
        add("text", labels[name], x=RIGHT + 50, y=level + 4)
    return tostring(svg, encoding="unicode") + "\n"
