"""Drawing samples at your own settings, and seeing how many are bad."""

import math
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

import simulations
from proofs_check.playground.tools.common import batches
from proofs_check.playground.tools.common.code import SIMULATIONS, THEORY, Code
from proofs_check.playground.tools.common.forms import Answer, Field, Form
from proofs_check.playground.tools.common.reading import Typed, number
from proofs_check.playground.tools.common.rounding import probability_text
from proofs_check.playground.tools.common.sets import SETS, Hypotheses
from proofs_check.report.chart import Axis, Chart, discs, exp_text, round_ticks
from proofs_check.report.explorables.common.curves import Curve, named_curves
from proofs_check.report.explorables.views import Readout, View
from theory.bounds.bound import is_vacuous
from theory.support import arguments
from theory.support.formatting import counted

COLUMNS, ROWS = 100, 20
"""The first so many samples each get a dot."""

FORM = Form(
    "Bad data",
    "Draw samples, and count the bad ones",
    "A sample is bad if E_in and E_out differ by over ε for some hypothesis of the set. "
    "Each dot is one sample. The curve is the share of bad ones so far.",
    {
        "set": Field("Hypotheses", "rays", choices={name: SETS[name] for name in SETS if name != "vc"}),
        "n": Field("Examples N", "50"),
        "eps": Field("Tolerance ε", "0.15"),
        "m": Field("Hypotheses M", "100", only_for=["finite"]),
        "mu": Field("E_out of each, μ", "0.5", only_for=["one", "finite"]),
        **batches.FIELDS,
    },
)


def answer(set: str, n: str, eps: str, m: str, mu: str, **run: str) -> Answer:
    size = arguments.whole(n, "n")
    tolerance = number(eps, "eps")
    hypotheses, bound, exact = _in_theory(set, m, mu, size, tolerance)
    steps, words = _cost_and_command(hypotheses, size)
    setting = {"hypotheses": hypotheses.code, "n": size, "eps": tolerance}
    pile = batches.Pile(
        SIMULATIONS.bad_data, setting, steps, f"bad-data {words} --n {size} --eps {tolerance}", **run
    )
    seen = pile.merged()
    readouts = [
        Readout("Share that is bad", batches.share_text(seen.result), "bad"),
        Readout(
            f"Exact{hypotheses.exact_is_for}", exp_text(exact.result) if exact else "not known here", "exact"
        ),
        Readout(
            "Best bound", probability_text(bound.result) + " (vacuous)" * is_vacuous(bound.result), "bound"
        ),
    ]
    levels = {"exact": exact, "bound": None if is_vacuous(bound.result) else bound}
    picture = _dots(pile.batches) + _running_share(
        pile, {k: math.exp(x.result) for k, x in levels.items() if x}
    )
    sentence = f"Bad so far: {seen.result.hits:,} of {counted(seen.result.trials, 'sample')}."
    code = [call for call in (seen, exact, bound) if call]
    return Answer(View(picture, readouts, sentence), code, buttons=pile.buttons(), has_more=pile.has_more)


@lru_cache(maxsize=1)
def _in_theory(name: str, m: str, mu: str, n: int, eps: Typed) -> tuple[Hypotheses, Code, Code | None]:
    """The set, and the logarithms of its least bound and of its exact P(bad)."""
    hypotheses = Hypotheses(name, m, mu)
    bounds = (
        getattr(THEORY, x).log_probability(n=n, eps=eps, **needs) for x, needs in hypotheses.bounds.items()
    )
    return hypotheses, min(bounds, key=lambda bound: bound.result), hypotheses.log_exact(n, eps)


def _cost_and_command(hypotheses: Hypotheses, n: int) -> tuple[float, str]:
    """The steps of one trial, and the set as the command line names it."""
    if hypotheses.name == "lines":
        return 20 + 5 * n**2, "perceptrons"
    if hypotheses.name in ("rays", "intervals"):
        return 20 + 60 * math.sqrt(n), hypotheses.name
    [(mu, m)] = hypotheses.code.result.rates.items()
    return batches.flipping_steps(m, n, mu), f"independent --m {m} --mu {mu}"


def _dots(runs: list[Any]) -> list[str]:
    is_bad = np.concatenate([run.values for run in runs])[: COLUMNS * ROWS].astype(bool)
    row, column = np.divmod(np.arange(len(is_bad)), COLUMNS)
    centers = np.c_[12 + 5 * column, 10 + 5 * row]
    return [discs(centers[~is_bad], 3.5, "unlabeled dim"), discs(centers[is_bad], 4.5, "bad")]


def _running_share(pile: batches.Pile, levels: dict[str, float]) -> list[str]:
    so_far = list(accumulate(pile.batches, simulations.Proportion.merge))
    top = min(1.6 * max(so_far[-1].value, *levels.values(), 10 / pile.wanted), 1.05)
    x = Axis(0, pile.wanted, "samples drawn", [tick for tick in round_ticks(0, pile.wanted) if tick % 1 == 0])
    chart = Chart(x, Axis(0, top, "share", round_ticks(0, min(top, 1))), top=146, height=140)
    track = [(run.trials, run.value) for run in so_far]
    lines = [Curve(name, [(0, level), (pile.wanted, level)], name) for name, level in levels.items()]
    return [
        chart.axes(),
        *named_curves(chart, lines, track),
        chart.path(track, "line bad"),
        chart.dots(track[-1:], "dot bad"),
    ]
