"""Every bound at your own N, eps and delta, beside the exact probability."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, Context
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

import theory
from proofs_check.playground.tools.common import reading
from proofs_check.playground.tools.common.code import THEORY, Code
from proofs_check.playground.tools.common.forms import Answer, Field, Form, table
from proofs_check.playground.tools.common.rounding import probability_text, size_text
from proofs_check.playground.tools.common.sets import SETS, Hypotheses
from proofs_check.report.chart import WIDTH, Axis, Chart, PowerAxis, exp_text, round_ticks, text
from proofs_check.report.explorables.common.bound_chart import LN_10, vacuous
from proofs_check.report.explorables.common.curves import Curve, named_curves
from proofs_check.report.explorables.views import Readout, View
from theory.bounds.bound import is_vacuous
from theory.support.arguments import open_probability
from theory.support.formatting import log_of, show

_METHODS = {"n": "sample_size", "eps": "tolerance", "delta": "log_probability"}
_LETTERS = "ABCDEFGH"
_CORNERS = ((11, -11), (-11, 11), (-11, -11), (11, 11))
"""Where a letter may stand, in pixels from its dot. The curves fall, so the first two are clear of them."""

_MAX_EPS = 1e40
_HEADINGS = {"n": "Least N", "eps": "Tolerance ε", "delta": "P(bad) at most"}

FORM = Form(
    "N, ε and δ",
    "Solve the bounds for what you leave out",
    "A sample is bad if E_in and E_out differ by over ε for some hypothesis. Type any two of N, ε and δ, "
    "and each bound gives the third, so that P(bad) ≤ δ.",
    {
        "set": Field("Hypotheses", "finite", choices=SETS),
        "n": Field("Examples N"),
        "eps": Field("Tolerance ε", "0.05"),
        "delta": Field("Risk δ", "0.03"),
        "m": Field("Hypotheses M", "100", only_for=["finite"]),
        "mu": Field("E_out of each, μ", "0.5", only_for=["one", "finite"]),
        "d_vc": Field("VC dimension d_VC", "3", only_for=["vc"]),
    },
)


class Solved(NamedTuple):
    """One bound's answer: the N, eps and log(delta) at which it holds, and the exact log P(bad) there."""

    bound: str
    name: str
    call: Code
    n: Any
    eps: Any
    log_delta: float
    exact: Code | None

    @property
    def is_vacuous(self) -> bool:
        return is_vacuous(self.log_delta) or theory.exact(self.eps) >= 1

    def text(self, unknown: str) -> str:
        match unknown:
            case "n":
                value = size_text(self.n)
            case "eps":
                value = show(self.eps)
            case _:
                value = probability_text(self.log_delta)
        return f"{value} (vacuous)" if self.is_vacuous else value


def answer(set: str, n: str, eps: str, delta: str, **sizes: str) -> Answer:
    known = reading.numbers(n=n, eps=eps, delta=delta)
    if len(known) < 2:
        raise theory.InputError("give two of N, ε and δ")
    unknown = next((name for name in _METHODS if name not in known), "delta")
    given = {name: value for name, value in known.items() if name != unknown}
    hypotheses = Hypotheses(set, **sizes)
    first, *others = hypotheses.bounds
    textbook = _solve(first, hypotheses, unknown, given)
    answers = [textbook]
    unsolved = []
    for bound in others:
        try:
            answers.append(_solve(bound, hypotheses, unknown, given))
        except theory.TooLargeError:
            unsolved.append((getattr(theory, bound).name, "over 10¹⁰⁰" if unknown == "n" else "vacuous", ""))
    answers.sort(key=lambda solved: solved.call.result)

    def exact_text(solved: Solved) -> str:
        missing = "out of reach here" if hypotheses.has_exact else "not known"
        return exp_text(solved.exact.result) if solved.exact else missing

    readouts = [
        Readout(f"{textbook.name} bound", textbook.text(unknown), "bound"),
        Readout("Exact P(bad) there", exact_text(textbook), "exact"),
    ]
    view = View(_picture(hypotheses, answers, unknown), readouts, _sentence(textbook, unknown, known))
    rows = [
        (f"{x}. {one.name}", one.text(unknown), exact_text(one))
        for x, one in zip(_LETTERS, answers, strict=False)
    ]
    details = table(
        ["Bound", _HEADINGS[unknown], f"Exact P(bad) there{hypotheses.exact_is_for}"], rows + unsolved
    )
    exact_calls = {solved.exact.source: solved.exact for solved in answers if solved.exact}
    return Answer(view, [*(solved.call for solved in answers), *exact_calls.values()], details)


def _solve(bound: str, hypotheses: Hypotheses, unknown: str, given: dict[str, Any]) -> Solved:
    formula = getattr(THEORY, bound)
    call = getattr(formula, _METHODS[unknown])(**given, **hypotheses.bounds[bound])
    if unknown == "eps" and call.result > _MAX_EPS:
        raise theory.TooLargeError(f"the {formula.result.name} bound is vacuous here: it promises nothing")
    n = given.get("n", call.result)
    eps = given.get("eps") or float(Context(4, ROUND_CEILING).create_decimal(call.result))
    log_delta = call.result if unknown == "delta" else _log_delta(given)
    return Solved(bound, formula.result.name, call, n, eps, log_delta, hypotheses.log_exact(n, eps))


def _log_delta(known: dict[str, Any]) -> float:
    return log_of(open_probability(known["delta"], "delta"))


def _sentence(solved: Solved, unknown: str, known: dict[str, Any]) -> str:
    if solved.is_vacuous:
        return f"The {solved.name} bound is vacuous here: it promises nothing."
    claim = {
        "n": "one example is enough." if solved.n == 1 else "{} examples are enough.",
        "eps": "E_out is within {} of E_in, except with probability δ.",
        "delta": "the sample is bad with probability at most {}.",
    }[unknown].format(solved.text(unknown))
    if len(known) == 3:
        claim += f" That is {'within' if solved.log_delta <= _log_delta(known) else 'more than'} your δ."
    return f"By the {solved.name} bound, {claim}"


def _picture(hypotheses: Hypotheses, answers: Sequence[Solved], unknown: str) -> list[str]:
    """P(bad) against eps if that is sought, and else against N. Each bound has its letter at its answer."""
    varied, fixed = ("eps", "n") if unknown == "eps" else ("n", "eps")
    held = {fixed: getattr(answers[0], fixed)}
    dots = [(float(theory.exact(getattr(one, varied))), one.log_delta / LN_10) for one in answers]
    x, places = _axis_of(varied, [place for place, _ in dots])
    y = _probability_axis([power for _, power in dots])
    left = 72 if isinstance(y, PowerAxis) else 110
    chart = Chart(x, y, left=left, width=WIDTH - 30 - left)

    def points(logs: dict[Any, float]) -> list[tuple[Any, float]]:
        reach = 2 * (y.high - y.low)  # Far enough off the chart.
        powers = np.clip(np.array(list(logs.values())) / LN_10, y.low - reach, y.high + reach)
        return list(zip(logs, powers, strict=True))

    picture = [vacuous(chart) + chart.axes()]
    level = [((x.low, dots[0][1]), (x.high, dots[0][1]))]
    picture.append(chart.cursor(dots[0][0]) if unknown == "delta" else chart.segments(level, "cursor"))
    taken = []
    for bound, needs in hypotheses.bounds.items():
        logs = getattr(THEORY, bound).log_probability(**{varied: places}, **held, **needs).result
        taken += (curve := points(dict(zip(places, logs, strict=True))))
        picture.append(chart.path(curve, "line bound"))
    exact = {at: hypotheses.log_exact(**{varied: at}, **held, quickly=True) for at in places[::2]}
    stretches = groupby(exact.items(), key=lambda pair: pair[1] is not None)  # None is out of reach.
    curves = [
        points({at: call.result for at, call in part if call}) for is_known, part in stretches if is_known
    ]
    if curves:
        picture += named_curves(chart, [Curve("exact", curves[0], "exact")], taken)
        picture += [chart.path(curve, "line exact") for curve in curves[1:]]
    return picture + _letters(chart, dots)


def _letters(chart: Chart, dots: Sequence[tuple[float, float]]) -> list[str]:
    """The dots that are on the chart, each with its letter at a corner that no other letter has taken."""
    pieces = []
    taken: list[tuple[float, float]] = []
    for letter, dot in zip(_LETTERS, dots, strict=False):
        if dot[0] <= chart.x.high and chart.y.low <= dot[1] <= chart.y.high:
            x, y = chart.at(*dot)
            corners = [(x + across, y + down) for across, down in _CORNERS]
            taken.append(min(corners, key=lambda at: sum(math.dist(at, other) < 16 for other in taken)))
            pieces += [chart.dots([dot], "dot bound"), text(*taken[-1], letter, "caption")]
    return pieces


def _axis_of(varied: str, answers: Sequence[float]) -> tuple[Axis, list[Any]]:
    """An axis that holds the answers, and the places on it where the curves are computed."""
    if varied == "eps":
        high = 1.2 * max(eps for eps in answers if eps <= 30 * min(answers))  # Chebyshev's may be far out.
        places = [float(f"{place:.3g}") for place in np.linspace(0, high, 61)[1:]]
        return Axis(0, high, "tolerance ε", round_ticks(0, high)), places
    first = max(math.floor(math.log10(min(answers))) - 2, 0)
    last = min(math.ceil(math.log10(2 * max(answers))), 100)
    ticks = [10.0**power for power in range(first, last + 1)]
    sizes = sorted({min(round(size), 10**100) for size in np.geomspace(ticks[0], ticks[-1], 80).tolist()})
    return Axis(ticks[0], ticks[-1], "sample size N", ticks[:: 1 + len(ticks) // 8], log=True), sizes


def _probability_axis(powers: Sequence[float]) -> Axis:
    """An axis that holds these powers of ten, with room below for the exact curve."""
    finite = [power for power in powers if math.isfinite(power)]
    low = 1.5 * min([0, *finite]) - 2
    high = 1.1 * max([0, *finite]) - low / 4
    ticks = [tick for tick in round_ticks(low, high) if tick % 1 == 0]
    if high - low > 5000:  # The powers would be too long to write.
        return Axis(low, high, "log₁₀ P(bad)", ticks)
    return PowerAxis(low, high, "P(bad)", ticks)
