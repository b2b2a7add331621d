"""The built file, opened from the disk in Chromium and in Firefox."""

import json
import os
import re
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from playwright.sync_api import expect

import proofs_check
from proofs_check.cli import main
from tests.proofs_check.firefox import firefox_tab
from tests.proofs_check.playground.questions import BAD_INPUT, QUESTIONS, STATEMENTS, final_answer

ANSWER_AT = """async (address) => {
  const pause = () => new Promise((done) => setTimeout(done, 2));
  if (location.hash !== address) {
    location.hash = address;
    await new Promise((done) => addEventListener("hashchange", done, { once: true }));
  }
  const form = document.querySelector("form:not([hidden])");
  while (form.ariaBusy !== "false") await pause();
  const error = form.querySelector(".error").textContent;
  const slots = [...form.querySelectorAll("[data-slot]")].map((slot) => [slot.dataset.slot, slot.shown]);
  const python = form.querySelector("code").textContent;
  return error ? { error } : { html: Object.fromEntries(slots), python };
}"""

FORM = "form:not([hidden])"
LONG = 60_000


@pytest.fixture(scope="module")
def playground(program, tmp_path_factory):
    program("node")
    path = tmp_path_factory.mktemp("playground") / "shatterlab-playground.html"
    result = CliRunner().invoke(main, ["playground", "--out", str(path), "--json"])
    if "needs a network" in result.stderr and not os.environ.get("CI"):
        pytest.skip("the runtime is not cached, and there is no network")
    assert json.loads(result.stdout)["bytes"] == path.stat().st_size < 40e6
    return path


@pytest.fixture(scope="module")
def page(visit, playground):
    with visit(playground, viewport={"width": 1100, "height": 800}) as page:
        yield page


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, program, playground, tmp_path_factory):
    if request.param == "chromium":
        yield request.getfixturevalue("page")
        return
    with firefox_tab(program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as tab:
        tab.goto(playground.as_uri())
        yield tab


def answer_in(tab, tool, **fields):
    return tab.evaluate(ANSWER_AT, f"#{tool}?{urlencode(fields)}")


def without_positions(answer):
    """A curve's name may find another place if a float differs in its last bit."""
    return answer["html"] | {"picture": re.sub(r"='[^']*'", "", answer["html"]["picture"])}, answer["python"]


@pytest.mark.parametrize("tool", QUESTIONS)
def test_it_answers_as_the_native_library_does(tab, tool):
    for fields in QUESTIONS[tool]:
        there = answer_in(tab, tool, **fields)
        assert "error" not in there, (fields, there)
        assert without_positions(there) == without_positions(final_answer(tool, fields)), fields


def test_it_settles_statements(tab):
    for (law, statement, where), verdict in STATEMENTS.items():
        there = answer_in(tab, "conjecture", law=law, statement=statement, where=where, settle="yes")
        assert there.get("html", {}).get("says", "").startswith(verdict), (statement, there)


def test_bad_input_gets_the_native_message(tab):
    for tool, fields in BAD_INPUT:
        assert answer_in(tab, tool, **fields) == {"error": final_answer(tool, fields)["error"]}


def test_typed_text_stays_text(tab):
    text = "<img src=x onerror=alert(1)>"
    assert text in answer_in(tab, "bounds", eps=text)["error"]
    assert "error" in answer_in(tab, "conjecture", statement=f"x <= {text}")
    assert tab.evaluate("() => document.images.length") == 0


def test_adding_dragging_labelling_and_removing_points(page):
    answer_in(page, "points", points="-6 0 +\n0 4 -\n6 0 +\n0 -8 -")
    box = page.locator(f"{FORM} [data-slot=picture]").bounding_box()
    count = page.locator(f"{FORM} .readings dd").first
    typed = page.locator(f"{FORM} textarea")

    def at(x, y):
        return box["x"] + box["width"] * (0.5 + x / 26), box["y"] + box["height"] * (0.5 - y / 17)

    def drag(start, end):
        expect(page.locator(FORM)).to_have_attribute("aria-busy", "false")
        page.mouse.move(*at(*start))
        page.mouse.down()
        page.mouse.move(*at(*end), steps=5)
        page.mouse.up()

    drag((0, -8), (0, -11))
    expect(count).to_have_text("8")
    drag((0, 4), (0, 0))
    expect(count).to_have_text("6")
    expect(page.locator(f"{FORM} .printed")).to_contain_text("impossible: the hulls")
    drag((0.45, 0), (0.55, 0))  # A trembling click, across the middle between two lines of the grid.
    expect(page.locator(f"{FORM} .printed")).to_contain_text("+1 everywhere")
    page.mouse.click(*at(3, 5))
    expect(count).to_have_text("12")
    page.locator("[data-point='3']").first.press("ArrowUp")
    expect(typed).to_have_value("-6 0 +\n0 0 +\n6 0 +\n3 6 +")
    page.get_by_label("+--+", exact=True).click()
    expect(typed).to_have_value("-6 0 +\n0 0 -\n6 0 -\n3 6 +")
    expect(page).to_have_url(re.compile(r"#points\?.*6\+0\+-%0A3\+6"))


def test_edits_that_outrun_python_all_count_and_back_finds_them(page):
    answer_in(page, "points", points="-6 0 +\n6 0 +")
    page.evaluate("""() => {
      for (const point of document.forms.points.querySelectorAll("[data-point]")) {
        point.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
      }
      document.querySelector("[href='#bounds']").click();
    }""")
    expect(page.locator(FORM)).to_have_attribute("name", "bounds")
    page.go_back()
    expect(page.locator(f"{FORM} textarea")).to_have_value("-6 0 -\n6 0 -")


def test_a_slow_count_waits_for_the_end_of_a_drag_and_the_board_stays_put(page):
    rows = "\n".join(f"{3 * i - 9} {i * i % 7 - 3} +" for i in range(7))
    before = answer_in(page, "points", set="polynomials", points=rows, unit=1)
    count = page.locator(f"{FORM} .readings dd").first
    page.evaluate("scrollTo(0, 300)")  # Farther than the page would reach without its dichotomies.
    box = page.locator(f"{FORM} [data-point='3']").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 50, steps=3)
    expect(count).to_have_text("…")
    assert page.evaluate("scrollY") == 300
    page.mouse.move(x, y, steps=3)
    page.mouse.up()
    expect(count).to_have_text(re.search(r"<dd>(\d+)", before["html"]["readings"])[1], timeout=LONG)


def test_a_round_of_the_game(page):
    answer_in(page, "game", seed=1)
    page.locator(f"{FORM} [data-point='0']").click()
    page.get_by_role("button", name="Yes: every").click()
    expect(page.locator(f"{FORM} .says")).to_contain_text(re.compile("Right|Not so"))
    page.get_by_role("button", name="Next round").click()
    expect(page.locator(f"{FORM} .says")).to_contain_text("Can lines")


def test_an_experiment_stops_and_goes_on(page):
    page.evaluate("location.hash = '#bad_data?n=100&trials=100000'")
    says = page.locator("#bad_data_says")
    expect(says).to_contain_text(re.compile(r"of [\d,]{5,} samples"), timeout=LONG)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(FORM)).to_have_attribute("aria-busy", "false", timeout=LONG)
    stopped_at = says.text_content()
    page.get_by_role("button", name="Go on").click()
    expect(says).not_to_have_text(stopped_at, timeout=LONG)


def test_a_statement_is_typeset_as_it_is_typed_and_a_long_search_can_be_stopped(page):
    answer_in(page, "conjecture", law="bounded", where="")
    statement = page.get_by_label("Statement")
    statement.fill("E((mean - mu)^4) <= 3/(16*n^2) + 1/n^3")
    expect(page.locator(".typeset mfrac")).to_have_count(2, timeout=LONG)
    statement.press("Enter")
    expect(page.locator("#conjecture_says")).to_have_text("Working…")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(f"{FORM} .error")).to_have_text("Stopped.")
    statement.fill("P(mean - mu >= eps) <= exp(-3*n*eps^2)")
    statement.press("Enter")
    expect(page.locator("#conjecture_says")).to_contain_text("Refuted", timeout=LONG)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 320)])
def test_every_tool_is_accessible_and_fits(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for tool in QUESTIONS:
        answer_in(page, tool, trials=2)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        found = Axe().run(page, context="header, main", options={"resultTypes": ["violations"]})
        assert found.violations_count == 0, found.generate_report()


def test_the_licences_are_in_the_page(page):
    footer = page.locator("footer").text_content()
    for words in (
        "Pyodide",
        "MPL-2.0",
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "NumPy Developers",
        "SymPy",
        "OFL",
    ):
        assert words in footer


def test_a_reports_picture_leads_to_its_own_numbers(visit, playground):
    proofs_check.write_report(report := playground.with_name("report.html"), chapters=["bounding"], seed=0)
    with visit(report) as page:
        table = page.locator("[data-explorable=b-recursion]")
        table.get_by_label("Points N: on").click()
        expect(table.locator(".onwards")).to_have_attribute("href", f"{playground.name}#bounding?n=5&k=3")
