"""The web page, in a real browser."""

import os
import shutil

import pytest
from export_cases import AWKWARD, awkward, example, large, random_cases
from oracle import text
from playwright.sync_api import expect, sync_playwright

import regardless as rg


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))

    def show(problem, plan):
        file = tmp_path / "plan.html"
        file.write_text(rg.export_plan(problem, plan, "html"), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert not faults


def test_stepping_shows_what_changed(show):
    page = show(*example("robot"))
    expect(page.locator(".arrow.loop")).to_have_count(1)
    expect(page.locator(".box.goal")).to_have_count(1)
    page.get_by_role("button", name="no change").click()
    expect(page.locator(".box.here")).to_have_text("(grasp sample store)")
    page.keyboard.press("1")
    assert set(page.locator("#changes li").all_inner_texts()) == {
        "+ (holding sample)",
        "\N{MINUS SIGN} (lies sample store)",
    }
    page.keyboard.type("n1n")
    expect(page.locator("#action")).to_have_text("Goal reached")
    expect(page.locator("#state")).to_contain_text("(lies sample lab)")
    page.keyboard.press("b")
    expect(page.locator("#action")).to_have_text("(put-down sample lab)")
    page.keyboard.press("r")
    expect(page.locator("#progress")).to_have_text("After 0 actions")


def test_labelled_outcomes_and_observations_are_the_choices(show):
    page = show(*example("dialogue"))
    expect(page.locator("#choices button").last).to_have_text("3. unclear: no change")
    page = show(*example("diagnosis"))
    page.keyboard.press("n")
    part = page.locator("#action").inner_text().removeprefix("(measure ")
    page.get_by_role("button", name=f". (broken {part}").click()
    expect(page.locator("#changes")).to_have_text(f"+ (broken {part}")
    page.keyboard.press("n")
    expect(page.locator("#action")).to_have_text("Goal reached")


EVERY_RUN = """() => {
  const seen = new Map(), moments = [firstMoment()];
  for (const moment of moments) {
    const key = `${moment.step} ${moment.state}`;
    if (!moment.picks && seen.has(key)) continue;
    seen.set(key, [moment.step, plan.atoms.filter((_, atom) => moment.state[atom] === TRUE)]);
    moments.push(...optionsAt(moment).map((option) => option.take()));
  }
  return [...seen.values()];
}"""


def test_the_page_computes_the_same_runs_as_brute_force(show):
    for oracle, problem, plan in sorted(random_cases(), key=lambda case: -len(case[2].steps))[:8]:
        page = show(problem, plan)
        known = set(page.evaluate("plan.atoms"))
        assert {(step, frozenset(atoms)) for step, atoms in page.evaluate(EVERY_RUN)} == {
            (step, frozenset(known.intersection(map(text, oracle.closure(state)))))
            for step, state in oracle.runs(plan)
        }


def test_names_stay_text(show):
    page = show(*awkward())
    expect(page.locator(".box")).to_have_text(["start", *AWKWARD[::-1], "goal"])
    for name in reversed(AWKWARD):
        assert page.locator("#action").inner_text() == name
        page.keyboard.press("1")
    assert page.locator("b").count() == 0


def test_light_and_dark(show):
    page = show(*example("robot"))
    body, light, dark = page.locator("body"), "rgb(255, 255, 255)", "rgb(20, 24, 31)"
    expect(body).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", dark)
    page.keyboard.press("t")
    expect(body).to_have_css("background-color", light)


def test_a_large_plan_can_be_searched_panned_and_zoomed(show):
    page = show(*large(5000))
    expect(page.locator(".box.here")).to_have_text("act 0!")
    page.keyboard.type("/act 432")
    expect(page.locator("#matches")).to_have_text("1 of 11")
    page.keyboard.type("1!")
    expect(page.locator(".box.selected")).to_have_text("act 4321!")
    expect(page.locator(".box.selected")).to_be_in_viewport()
    assert page.locator("#view *").count() < 3000
    page.keyboard.press("Escape")
    view = page.locator("#view")

    def drag():
        page.mouse.move(300, 300)
        page.mouse.down()
        page.mouse.move(200, 250)
        page.mouse.up()

    for move in "ArrowLeft", "+", drag, lambda: page.mouse.wheel(0, 200), "0":
        before = view.get_attribute("transform")
        move() if callable(move) else page.keyboard.press(move)
        expect(view).not_to_have_attribute("transform", before)
    assert page.locator("#view *").count() < 10


def test_clicking_a_step_describes_it(show):
    page = show(*example("robot"))
    page.locator(".box", has_text="push-door").click()
    expect(page.locator("#facts")).to_contain_text("(drive hall lobby)")
