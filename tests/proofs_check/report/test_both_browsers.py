"""History, layout and formulas, in Chromium and in Firefox. Both are set to the dark theme."""

import pytest

from tests.proofs_check.firefox import firefox_tab

DESKTOP, PHONE = {"width": 1200, "height": 720}, {"width": 390, "height": 800}

SETTLE = """async () => {
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done, 50));
}"""

SEARCH = """([words, verdict]) => {
  const form = document.querySelector("[role=search]");
  form.elements.words.value = words;
  form.elements.verdict.value = verdict;
  form.dispatchEvent(new Event("input"));
  return [...form.querySelectorAll("li a")].map((link) => link.hash.slice(1));
}"""

# A formula is cut if it leaves the nearest block around it. It is tiny if it had to shrink to under 9 pixels.
MISFITS = """() => [...document.querySelectorAll("main math")].filter((math) => {
  const box = math.getBoundingClientRect();
  const block = math.closest("p, li, dd, dt, summary, h1, h2, h3, h4, div").getBoundingClientRect();
  const isCut = box.left < block.left - 1 || box.right > block.right + 1;
  return box.width && (isCut || parseFloat(getComputedStyle(math).fontSize) < 9);
}).map((math) => `${math.closest("[id]").id}: ${math.textContent}`)"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, program, report_file, tmp_path_factory):
    if request.param == "chromium":
        opened = request.getfixturevalue("visit")(report_file, color_scheme="dark")
    else:
        opened = firefox_tab(program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox"))
    with opened as tab:
        tab.set_viewport_size(DESKTOP)
        tab.goto(report_file.as_uri())
        tab.evaluate(SETTLE)
        yield tab


def click(tab, selector):
    tab.evaluate("(selector) => document.querySelector(selector).click()", selector)
    tab.evaluate(SETTLE)


def back(tab):
    tab.evaluate("() => new Promise((done) => { onpopstate = () => done(); history.back() })")
    tab.evaluate(SETTLE)


def top_of(tab, selector):
    """How far below the toolbar something starts."""
    top = "(selector) => document.querySelector(selector).getBoundingClientRect().top"
    return tab.evaluate(top, selector) - tab.evaluate("() => document.querySelector('.toolbar').offsetHeight")


def test_links_back_and_reload_arrive_under_a_search(tab):
    assert "vc-bound" in tab.evaluate(SEARCH, ["VC bound", "proved"])
    click(tab, ".found a[href='#vc-bound']")
    assert 0 < top_of(tab, "#vc-bound") < 40
    assert "vc-bound" not in tab.evaluate(SEARCH, ["", "heuristic"])
    click(tab, ".found a[href='#sgd-faster']")
    click(tab, "#hoeffding summary")
    back(tab)
    assert 0 < top_of(tab, "#vc-bound") < 40
    tab.reload()
    tab.evaluate(SETTLE)
    assert 0 < top_of(tab, "#vc-bound") < 40


def test_a_link_into_a_folded_proof_unfolds_it(tab):
    address = tab.evaluate("() => document.querySelector('.appendix details [id]').id")
    tab.evaluate("(id) => { location.hash = id }", address)
    tab.evaluate(SETTLE)
    assert tab.evaluate("(id) => document.getElementById(id).checkVisibility()", address)
    assert 0 < top_of(tab, f"#{address}") < 40


def test_unfolding_keeps_the_place_and_no_formula_is_cut(tab):
    tab.evaluate("() => document.querySelector('#adagrad').scrollIntoView()")
    before = top_of(tab, "#adagrad")
    click(tab, ".unfold")
    assert tab.evaluate("() => document.querySelector('.evidence details:not([open])')") is None
    assert top_of(tab, "#adagrad") == pytest.approx(before, abs=2)
    for size in DESKTOP, PHONE:
        tab.set_viewport_size(size)
        assert tab.evaluate(MISFITS) == []
        assert tab.evaluate("() => document.documentElement.scrollWidth") <= size["width"]
    tab.evaluate("() => document.querySelector('#adagrad').scrollIntoView()")
    click(tab, ".unfold")
    assert top_of(tab, "#adagrad") == pytest.approx(before, abs=2)


def test_the_dark_theme_reaches_the_figures(tab):
    paper = tab.evaluate("() => getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)")
    assert max(paper) < 50
    assert "invert" in tab.evaluate("() => getComputedStyle(document.querySelector('figure img')).filter")
