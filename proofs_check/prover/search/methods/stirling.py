"""Replacing log(n!) by Stirling's series.

The checker knows only that the error of Stirling's formula tends to 0. The sharp bounds follow since
what each leaves over decreases with n, and a decreasing sequence that tends to 0 is positive.
"""

from collections.abc import Iterator
from math import floor

from proofs_check.prover.checker import (
    FALSE,
    CaseSplit,
    Certificate,
    Expr,
    Goal,
    StrongInduction,
    add,
    equal,
    node,
    variable,
)
from proofs_check.prover.checker.facts import FACTORIAL, STIRLING, STIRLING_ERROR
from proofs_check.prover.search.building import EVIDENT, have, use
from proofs_check.prover.search.methods.induction import apart
from proofs_check.prover.search.methods.rounding import MAX_SMALL
from proofs_check.prover.search.polynomials import linear_in
from proofs_check.prover.search.sketches import (
    HOLE,
    StandardLemma,
    by_cases,
    by_contradiction,
    by_form,
    routinely,
)
from proofs_check.prover.search.state import ProofState

n, m, c = map(variable, "nmc")
WHOLE = frozenset("nm")

_FAR = n + node("floor", 2 / c) + 1
_ARCHIMEDES = StandardLemma(
    "some whole number is large enough",
    Goal((n >= 1, c > 0), node("and", n <= _FAR, _FAR >= 1, c > 2 / _FAR), WHOLE),
    HOLE,
)


def _positive(margin: Expr, tends_to_zero: Expr, slack: Expr) -> StandardLemma:
    """That the margin is positive. It is the gap of ``tends_to_zero``, plus the slack, less 2/n."""
    at_m, before = margin.at({"n": m}), margin.at({"n": m - 1})
    falls = StandardLemma(
        "it decreases",
        Goal((n >= 1,), margin.at({"n": n + 1}) < margin, WHOLE),
        use(FACTORIAL, {"n": n + 1}, HOLE),
    )

    step = use(falls, {"n": m - 1}, by_form((margin - before) + (before - at_m)))
    step = routinely([n <= m - 1, m - 1 >= 1], have(before <= margin, EVIDENT, step))
    by_induction = Certificate(
        StrongInduction(m - n, ({"m": m - 1},)),
        (Certificate(CaseSplit((equal(m, n), m > n)), (EVIDENT, step)),),
    )
    keeps_falling = StandardLemma(
        "it goes on decreasing", Goal((n >= 1, n <= m), at_m <= margin, WHOLE), by_induction
    )

    far = {"n": _FAR.at({"c": -margin})}
    absurd = by_form(
        (margin - margin.at(far)) + (-margin - 2 / far["n"]) + (tends_to_zero.gap + slack).at(far)
    )
    absurd = use(keeps_falling, {"m": far["n"]}, use(STIRLING, far, have(FALSE, absurd, EVIDENT)))
    not_negative = by_contradiction(margin >= 0, use(_ARCHIMEDES, {"c": -margin}, absurd))
    weakly = StandardLemma("it tends to 0", Goal((n >= 1,), margin >= 0, WHOLE), not_negative)

    strictly = use(
        falls, {}, use(weakly, {"n": n + 1}, by_form(falls.goal.conclusion.gap + margin.at({"n": n + 1})))
    )
    return StandardLemma("Stirling's series", Goal((n >= 1,), margin > 0, WHOLE), strictly)


_at_least, _at_most = STIRLING.goal.conclusion.args
ABOVE = _positive(1 / (12 * n) - STIRLING_ERROR, _at_most, 13 / (12 * n))
BELOW = [
    _positive(STIRLING_ERROR, _at_least, 1 / n),
    _positive(STIRLING_ERROR - 1 / (12 * n) + 1 / (360 * n**3), _at_least, 11 / (12 * n) + 1 / (360 * n**3)),
]


def stirling(state: ProofState) -> Iterator[Certificate]:
    logs = [
        (x.args[0].args[0], a.tree)
        for x, a, _ in linear_in(state.top)
        if x.op == "log" and x.args[0].op == "factorial"
    ]
    if not logs or not all(state.sign(weight) for _, weight in logs):
        return
    for count, _ in logs:
        if not state.seems(count >= 1):
            yield by_cases(count < 1, count >= 1)
            return
    for below in BELOW:
        lemmas = [below if state.sign(weight) > 0 else ABOVE for _, weight in logs]
        weights = [state.sign(weight) * weight for _, weight in logs]
        margins = [
            lemma.goal.conclusion.gap.at({"n": count}) for (count, _), lemma in zip(logs, lemmas, strict=True)
        ]
        taken = add(*(weight * margin for weight, margin in zip(weights, margins, strict=True)))
        rest = state.known.simplified(state.top.tree - taken)
        if state.seems(rest >= 0):
            sketch = routinely(
                [weight > 0 for weight in weights],
                apart(state.goal, rest >= 0, state.by_numerator(rest + taken)),
            )
            for (count, _), lemma in zip(logs, lemmas, strict=True):
                sketch = use(lemma, {"n": count}, sketch)
            yield sketch
            return
    for count, _ in logs:
        last = floor(state.points(count).value[state.points(rest).sign < 0].max())
        if last <= MAX_SMALL and not state.seems(count <= last):
            yield by_cases(count <= last, count > last)
            return
