"""A limit on E_out, from a count of errors or from pasted losses."""

import re
from typing import Any

from markupsafe import Markup

import theory
from proofs_check.playground.tools.common import reading
from proofs_check.playground.tools.common.code import THEORY
from proofs_check.playground.tools.common.forms import Answer, Field, Form, too_large
from proofs_check.report.chart import Axis, Chart, round_ticks
from proofs_check.report.explorables.views import Readout, View
from theory.guarantees.results import round_up
from theory.support.formatting import show

MAX_LOSSES = 50_000

FORM = Form(
    "Guarantee",
    "Limit E_out from what you measured",
    "Give the errors or the losses of a model on independent examples. "
    "Except with probability δ, its E_out lies under the limit.",
    {
        "given": Field(
            "I have",
            "test",
            choices={
                "test": "errors on a test set",
                "training": "errors on the training set",
                "losses": "losses",
            },
        ),
        "errors": Field("Errors", "12", only_for=["test", "training"]),
        "n": Field("Examples N", "400", only_for=["test", "training"]),
        "losses": Field("Losses", "0.1 0 0.25 0.05 0.4 0 0.15 0.3 0.02 0.1", "lines", only_for=["losses"]),
        "least": Field("Least possible loss", "0", only_for=["losses"]),
        "most": Field("Greatest possible loss", "1", only_for=["losses"]),
        "m": Field("Models tried, M", "1", only_for=["test", "losses"]),
        "d_vc": Field("VC dimension d_VC", "3", only_for=["training"]),
        "delta": Field("Risk δ", "0.05"),
    },
)


def answer(given: str, losses: str, **fields: str) -> Answer:
    def read(*names: str) -> dict[str, Any]:
        return {name: reading.number(fields[name], name) for name in names}

    if given == "losses":
        sample = {"losses": _read_losses(losses), "loss_range": tuple(read("least", "most").values())}
    else:
        sample = read("errors", "n")
    call = THEORY.certify(**sample, **read("d_vc" if given == "training" else "m", "delta"))
    found: theory.Guarantee = call.result
    limit = show(round_up(theory.exact(found.e_out_limit), 4))
    readouts = [
        Readout("Observed", show(found.observed, 4), "simulated"),
        Readout("Limit on E_out", limit, "bound"),
    ]
    sentence = f"E_out is at most {limit}, except with probability {show(found.delta)}."
    if found.vacuous:
        sentence = "The limit is vacuous: from these examples, it promises nothing."
    details = Markup('<p class="printed">{}</p>').format(repr(found))
    return Answer(View(_picture(found), readouts, sentence), [call], details)


def _read_losses(text: str) -> list[reading.Typed]:
    rows = reading.rows(text)
    is_table = len(rows) > 1 and max(map(len, rows)) > 1 and not re.match(r"\[[^][]*\]$", text)
    if is_table or re.search(r"\d,\d+ +\d|\d +\d+,\d", text):
        cause = "decimal commas or several columns" if re.search(r"\d,\d", text) else "several columns"
        raise theory.InputError(f"the losses seem to have {cause}; paste one column, with decimal points")
    if (count := sum(map(len, rows))) > MAX_LOSSES:
        raise too_large(f"Reading {count:,} losses is", "shatterlab certify losses.csv --losses COLUMN")
    return [reading.number(cell, "a loss") for row in rows for cell in row]


def _picture(found: theory.Guarantee) -> list[str]:
    """The values of E_out that the examples allow, on a line."""
    least, most = found.loss_range
    right = min(least + 2 * (found.e_out_limit - least), most) or most
    chart = Chart(Axis(least, right, "E_out", round_ticks(least, right)), Axis(0, 1), 40, 100, 440, 110)
    middle = (least + right) / 2
    return [
        chart.band(least, found.e_out_limit, "tint target") + chart.axes(),
        chart.path([(found.e_out_limit, 0), (found.e_out_limit, 1)], "line bound thick"),
        chart.dots([(found.observed, 0.5)], "simulated", 7),
        chart.text(
            found.observed,
            0.72,
            "observed",
            f"caption simulated {'end' if found.observed > middle else 'start'}",
        ),
        chart.text(found.e_out_limit, 1.15, "limit", "caption bound"),
        chart.text(least, 1.15, "possible", "caption target start"),
        chart.text(right, 1.15, "ruled out" * (right > found.e_out_limit + (right - least) / 3), "faint end"),
    ]
