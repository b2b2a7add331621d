"""Flipping many coins at your own settings. The first coin obeys Hoeffding's bound; the luckiest does not."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

import simulations
import theory
from proofs_check.playground.tools.common import batches
from proofs_check.playground.tools.common.code import SIMULATIONS, THEORY, Code
from proofs_check.playground.tools.common.forms import Answer, Field, Form, table
from proofs_check.playground.tools.common.reading import Typed, number
from proofs_check.playground.tools.common.rounding import probability_text
from proofs_check.report.chart import Axis, Chart, exp_text, number_text, round_ticks, text
from proofs_check.report.explorables.views import Readout, View
from theory.support import arguments
from theory.support.formatting import counted

MAX_BARS = 60
MAX_EXACT_BITS = 200_000
"""The limit on the length of the exact distribution's fractions."""

_COINS = {
    "first": "the first",
    "random": "one at random",
    "minimum": "the fewest heads",
    "maximum": "the most heads",
}

FORM = Form(
    "Coins",
    "Flip many coins, again and again",
    "In each trial, every coin is flipped N times. Bars count the trials by the share of heads ν, "
    "for the first coin and for the luckiest, which has the most heads. "
    "Dots mark the counts to expect, for few flips.",
    {
        "coins": Field("Coins M", "1000"),
        "flips": Field("Flips of each, N", "10"),
        "mu": Field("Chance of heads μ", "0.5"),
        "eps": Field("Tolerance ε", "0.3"),
        **batches.FIELDS,
    },
)


def answer(coins: str, flips: str, mu: str, eps: str, **run: str) -> Answer:
    m = arguments.whole(coins, "coins")
    n = arguments.whole(flips, "flips")
    bias = number(mu, "mu")
    tolerance = number(eps, "eps")
    bound = THEORY.hoeffding.log_probability(n=n, eps=tolerance)
    one_coin = THEORY.log_deviation_probability(n=n, mu=bias, eps=tolerance)
    steps = batches.flipping_steps(m, n, theory.exact(bias))
    command = f"coins --coins {m} --flips {n} --mu {bias} --eps {tolerance}"
    pile = batches.Pile(SIMULATIONS.coin_flips, {"coins": m, "flips": n, "mu": bias}, steps, command, **run)

    seen = {name: pile.merged(name) for name in _COINS}
    exact = _exact(m, n, bias)
    rows = []
    for name, label in _COINS.items():
        chance = (
            number_text(exact[name].result.deviation(tolerance)) if name in exact else "out of reach here"
        )
        chance = exp_text(one_coin.result) if name in ("first", "random") else chance
        coin = seen[name].result
        rows.append((label, number_text(coin.value), batches.share_text(coin.deviation(tolerance)), chance))
    details = table(["Coin", "Mean ν", "Share off by over ε (95% interval)", "Exact chance"], rows)

    first, luckiest = (seen[name].deviation(tolerance) for name in ("first", "maximum"))
    readouts = [
        Readout("First coin off by over ε", number_text(first.result.value), "simulated"),
        Readout("Luckiest off by over ε", number_text(luckiest.result.value), "bad"),
        Readout("Hoeffding's bound for one", probability_text(bound.result), "bound"),
    ]
    sentence = (
        f"In {counted(first.result.trials, 'trial')}, the first coin was off by over ε "
        f"{counted(first.result.hits, 'time')}, and the luckiest {counted(luckiest.result.hits, 'time')}."
    )
    picture = _picture({name: line.result for name, line in seen.items()}, exact, m, pile.wanted)
    code = [first, luckiest, bound, one_coin, *exact.values()]
    return Answer(View(picture, readouts, sentence), code, details, pile.buttons(), pile.has_more)


@lru_cache(maxsize=1)
def _exact(m: int, n: int, mu: Typed) -> dict[str, Code]:
    """The exact distributions of the heads, where their fractions are short enough."""
    if n > MAX_BARS or m * n * theory.exact(mu).denominator.bit_length() > MAX_EXACT_BITS:
        return {}
    return {
        "first": THEORY.best_coin(coins=1, flips=n, mu=mu),
        "minimum": THEORY.least_coin(coins=m, flips=n, mu=mu),
        "maximum": THEORY.best_coin(coins=m, flips=n, mu=mu),
    }


def _picture(
    seen: dict[str, simulations.Frequency], exact: dict[str, Code], m: int, wanted: int
) -> list[str]:
    """The axes leave room for all the trials that are wanted, so that the bars grow."""
    n = seen["first"].flips
    low, high = _likely_heads(n, seen["first"].mu, m)
    width = math.ceil((high - low + 1) / MAX_BARS)
    edges = np.arange(low, high + width + 1, width, dtype=np.int64) - 0.5
    centers = (edges[1:] + edges[:-1]) / 2 / n
    counts = {}
    for name in "first", "maximum":
        histogram = seen[name].histogram()
        counts[name] = np.histogram(
            np.array(list(histogram), float), edges, weights=list(histogram.values())
        )[0]
    expected = {name: np.array(exact[name].result.probabilities, float) for name in counts if name in exact}
    trials = seen["first"].trials
    tallest = max(
        shares.max() for shares in (expected.values() or (each / trials for each in counts.values()))
    )
    top = max(1.2 * wanted * tallest, 1.12 * max(each.max() for each in counts.values()))
    x = Axis(edges[0] / n, edges[-1] / n, "share of heads, ν", round_ticks(max(edges[0], 0) / n, high / n))
    chart = Chart(x, Axis(0, top, "trials", [tick for tick in round_ticks(0, top) if tick % 1 == 0]))
    picture = [chart.axes()]
    for name, label, style, side in (
        ("first", "first coin", "simulated", -1),
        ("maximum", "luckiest", "bad", 1),
    ):
        shift = 0.22 * side * width / n
        picture.append(
            chart.bars(dict(zip(centers + shift, counts[name], strict=True)), 0.42 * width / n, style)
        )
        if name in expected:
            dots = zip(centers + shift, trials * expected[name][low : high + 1], strict=True)
            picture.append(chart.dots([dot for dot in dots if dot[1] > top / 300], "dot exact", 2.5))
        picture.append(text(300 + 70 * side, 17, label, f"caption {style}"))
    return picture


def _likely_heads(n: int, mu: Fraction, m: int) -> tuple[int, int]:
    """The range of the picture: by the union bound, every coin's heads are in it nearly always."""
    reach = n * theory.union_bound.tolerance(n=n, m=m, delta=1e-5)
    return max(math.floor(n * mu - reach), 0), min(math.ceil(n * mu + reach), n)
