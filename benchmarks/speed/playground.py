"""How long the playground takes in Chromium: to open from the disk, to follow a drag, and to answer."""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import proofs_check
from benchmarks.speed.commands import time_and_budget
from proofs_check.playground.tools.common.board import SETS

HEADINGS = ["in the playground", "time", "budget"]

FLAGS = [
    "--no-first-run",
    *(f"--disable-{x}" for x in ("gpu", "background-networking", "component-update", "sync")),
]
ANSWERED = "form:not([hidden])[aria-busy=false]"

# The seconds from a change of the points to the frame after the board has been redrawn.
REDRAW = """async (points) => {
  const form = document.forms.points;
  const start = performance.now();
  form.elements.points.value = points;
  const handle = Object.assign(document.createElement("i"), { hidden: true });
  handle.dataset.set = "dragging=yes";
  form.appendChild(handle).click(); // As the board's script asks during a drag.
  const board = form.querySelector("svg");
  await new Promise((done) => new MutationObserver(done).observe(board, { childList: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""

RNG = random.Random(0)


def _points(n):
    return "\n".join(f"{RNG.randint(-12, 12)} {RNG.randint(-8, 8)} {RNG.choice('+-')}" for _ in range(n))


def _losses(n):
    return " ".join(f"{RNG.random() ** 3:.3f}" for _ in range(n))


def _statement(statement, law=""):
    return {"law": law, "statement": statement, "where": "", "settle": "yes"}


QUESTIONS = [
    ("40 points, lines", "points", {"points": _points(40)}),
    ("the VC bounds, solved for N", "bounds", {"set": "vc", "d_vc": 17}),
    ("the bounds for rays, with the exact curve", "bounds", {"set": "rays", "eps": 0.12}),
    ("a limit from 1,000 pasted losses", "guarantee", {"given": "losses", "losses": _losses(1000)}),
    ("a limit from 10,000 pasted losses", "guarantee", {"given": "losses", "losses": _losses(10_000)}),
    ("1,000 trials of 1,000 coins, as they pile up", "coins", {"trials": 1000}),
    ("1,000 samples of 100 for rays, as they pile up", "bad_data", {"n": 100, "trials": 1000}),
    ("a proof, with the start of its worker", "conjecture", _statement("cosh(x) <= exp(x^2/2)")),
    ("a further proof", "conjecture", _statement("x^2 + y^2 + z^2 >= x*y + y*z + z*x")),
    (
        "a witness among bounded laws",
        "conjecture",
        _statement("P(mean > mu + eps) <= exp(-2.2*n*eps^2)", "bounded"),
    ),
]


def rows():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        address = proofs_check.write_playground(Path(folder, "playground.html")).as_uri()
        for tool in "conjecture", "points", "bounds":
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
            page = browser.new_page(offline=True)
            yield [
                f"from opening `#{tool}` to its first answer",
                *time_and_budget(_answer(page, f"{address}#{tool}"), 5),
            ]
            if tool != "bounds":
                browser.close()
        others = _points(9)
        for name in SETS:
            _answer(page, f"{address}#points?set={name}")
            redraws = [page.evaluate(REDRAW, f"{others}\n{x} 3 +") for x in range(-12, 13)]
            yield [
                f"redrawing a moved point among 10, {name}",
                *time_and_budget(statistics.median(redraws), 0.1),
            ]
        for name, tool, fields in QUESTIONS:
            yield [name, *time_and_budget(_answer(page, f"{address}#{tool}?{urlencode(fields)}"), None)]


def _answer(page, address):
    """The seconds until the question in this address is answered."""
    start = time.perf_counter()
    page.evaluate("document.querySelector('form:not([hidden])')?.removeAttribute('aria-busy')")
    page.goto(address)
    page.wait_for_function(f"() => document.querySelector('{ANSWERED}')")
    seconds = time.perf_counter() - start
    assert not page.locator(f"{ANSWERED} .error").text_content()
    return seconds
