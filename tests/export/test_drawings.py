"""SVG pictures, dot and Mermaid."""

import html
import re
from xml.etree.ElementTree import fromstring

import pytest
from export_cases import AWKWARD, EXAMPLES, awkward, example, large, random_cases
from pygraphviz import AGraph

import regardless as rg
from regardless.export.diagram import label_lines

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg, kind=None):
    groups = [g for g in fromstring(svg).iter(f"{SVG}g") if kind in (None, g.get("class"))]
    return [" ".join(text.text for text in g.iter(f"{SVG}text")) for g in groups]


def test_the_readme_picture_is_current():
    saved = (EXAMPLES.parent / "docs/pictures/plan.svg").read_text(encoding="utf-8")
    drawn = rg.draw_plan(*reversed(example("robot")))
    # Coordinates may move with the version of Graphviz.
    coordinates = re.compile(r'="[^"]*\d[^"]*"')
    assert coordinates.sub("", saved) == coordinates.sub("", drawn), (
        "regardless solve examples/robot/*.pddl -o plan.json && "
        "regardless export examples/robot/*.pddl plan.json --to svg -o docs/pictures/plan.svg"
    )


def test_a_picture_marks_loops_and_shows_in_a_notebook():
    plan = example("robot")[1]
    assert len(texts(rg.draw_plan(plan), "loop")) == 1
    assert plan._repr_svg_() == rg.draw_plan(plan)._repr_svg_()


def test_a_large_plan_is_not_drawn():
    plan = large(500)[1]
    assert plan._repr_svg_() is None
    with pytest.raises(rg.BadProblem, match="html"):
        rg.draw_plan(plan)


def test_names_stay_text_in_pictures():
    problem, plan = awkward()
    assert set(AWKWARD) <= set(texts(rg.draw_plan(plan)))
    assert set(AWKWARD) <= set(texts(rg.draw_and_or(problem, plan), "bold"))


def test_names_stay_text_for_graphviz():
    drawn = AGraph(string=rg.export_plan(*awkward(), "dot")).draw(format="svg", prog="dot")
    assert set(AWKWARD) <= set(texts(drawn, "node"))


def test_names_stay_text_for_mermaid():
    labels = re.findall(r'^  s\d+\["([^"]*)"\]$', rg.export_plan(*awkward(), "mermaid"), re.M)
    assert not set("<>&\\`*_$%{|[:") & set("".join(labels))
    assert [html.unescape(label.replace("#", "&#")) for label in labels] == AWKWARD[::-1]


def test_mermaid_says_when_its_limits_must_be_raised():
    assert "maxEdges" in rg.export_plan(*large(500), "mermaid")
    assert "maxEdges" not in rg.export_plan(*example("robot"), "mermaid")


def test_long_labels_break_between_atoms():
    lines = label_lines(" and ".join(["not (at some place)"] * 30))
    assert lines == ["not (at some place) and"] * 4 + ["…"]


def test_the_and_or_graph_has_the_plan_in_bold():
    moves = {"s": {"safe": ["a", "g"], "risky": ["g", "pit"]}, "a": {"on": ["g"]}, "pit": {}}
    problem = rg.Problem(
        "s", actions=moves.get, results=lambda state, action: moves[state][action], goal="g"
    )
    svg = rg.draw_and_or(problem, rg.strong(problem))
    assert set(texts(svg, "bold")) == {"s", "safe", "a", "on", "g", ""}
    assert set(texts(svg, "faint")) == {"risky", "pit", ""}
    assert not texts(rg.draw_and_or(problem), "bold")


def test_every_action_of_a_pddl_plan_is_in_bold():
    for oracle, problem, plan in random_cases():
        if len(oracle.graph) <= 6:
            bold = " ".join(texts(rg.draw_and_or(problem, plan), "bold"))
            taken = {plan.steps[step].action for step, _ in oracle.runs(plan) if step is not None}
            assert all(action in bold for action in taken)


def test_an_endless_graph_is_refused():
    problem = rg.Problem(0, successors=lambda state: [("next", state + 1)], goal=-1)
    with pytest.raises(rg.BadProblem, match="400"):
        rg.draw_and_or(problem)


def test_a_grid_is_shaded_in_order():
    svg = fromstring(rg.draw_grid([".#", "~."], [(1, 1), (0, 0), (1, 1)], [(0, 0), (1, 0)]))
    corners = {path.get("fill"): path.get("d").split("h")[0] for path in svg.findall(f"{SVG}path")}
    assert corners == {
        "#fde725": "M32 32",
        "#6e3c96": "M0 0",
        "url(#swamp)": "M0 32",
        "#22262c": "M32 0",
    }
    assert svg.find(f"{SVG}polyline").get("points") == "16,16 16,48"
    with pytest.raises(rg.BadProblem, match=r"\(2, 0\) is not"):
        rg.draw_grid([".."], [(2, 0)])


def test_a_tangle_becomes_a_tree_with_every_arrow():
    problem = rg.Problem(
        0,
        actions=lambda state: [f"go {state}"],
        results=lambda state, _: [state + 1, state * 7 % (state // 2 + 1)],
        goal=100,
    )
    plan = rg.solve(problem)
    labels = texts(rg.draw_plan(plan))
    assert all(labels.count(f"go {state}") == 1 for state in range(100))
    assert sum(label.startswith("↺") for label in labels) == 100
    assert sum(label.startswith("→") for label in texts(rg.draw_and_or(problem, plan))) == 100


@pytest.mark.parametrize("to", ["dot", "mermaid", "svg"])
def test_an_arrow_names_its_outcome(to):
    task = rg.Task("call")
    sure, booked = task.predicates("sure booked")
    task.action("ask", requires=~sure, effect=rg.one_of(agrees=sure, mumbles=rg.nothing))
    task.action("book", requires=sure, effect=booked)
    task.goal(booked)
    plan = rg.solve(task)
    text = rg.export_plan(task, plan, to)
    assert ["agrees" in text, "mumbles" in text, "else" in text] == [True, True, False]
    assert "not (sure)" in rg.draw_plan(plan)
