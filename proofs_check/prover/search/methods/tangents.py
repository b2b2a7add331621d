"""Bounding exp or log by a tangent, a Taylor polynomial or a Padé approximant."""

from collections.abc import Iterator
from itertools import islice

from proofs_check.prover.checker import (
    ONE,
    ZERO,
    CaseSplit,
    Certificate,
    Expr,
    Goal,
    Monotonicity,
    exp,
    log,
    sqrt,
    unfolded,
    variable,
)
from proofs_check.prover.search.building import use
from proofs_check.prover.search.methods.logarithms import gathered
from proofs_check.prover.search.polynomials import difficulty, replaced
from proofs_check.prover.search.sketches import StandardLemma, by, by_form, first
from proofs_check.prover.search.state import ProofState

MAX_SKETCHES = 2

u = variable("u")


def _lemma(anchor: Expr, conclusion: Expr, *hypotheses: Expr) -> StandardLemma:
    """Each is an equation at the anchor, and its gap widens from there."""
    sides = tuple(by(Monotonicity("u", anchor, direction)) for direction in (1, -1))
    sketch = Certificate(CaseSplit((u >= anchor, u <= anchor)), sides)
    if hypotheses and anchor in hypotheses[-1].args:
        sketch = sides[hypotheses[-1].args[0] is u]
    return StandardLemma("a standard bound", Goal(hypotheses, conclusion), sketch)


TANGENTS = [
    _lemma(ONE, log(u) <= u - 1, u > 0),
    _lemma(ONE, log(u) >= 1 - 1 / u, u > 0),
    _lemma(ZERO, exp(u) >= 1 + u),
    _lemma(ZERO, exp(u) <= 1 / (1 - u), u < 1),
]

APPROXIMANTS = [
    _lemma(ZERO, exp(u) >= 1 + u + u**2 / 2, u >= 0),
    _lemma(ZERO, exp(u) <= 1 + u + u**2 / 2, u <= 0),
    _lemma(ONE, log(u) >= 2 * (u - 1) / (u + 1), u >= 1),
    _lemma(ONE, log(u) <= 2 * (u - 1) / (u + 1), u > 0, u <= 1),
    _lemma(ONE, log(u) <= (u - 1 / u) / 2, u >= 1),
    _lemma(ONE, log(u) >= (u - 1 / u) / 2, u > 0, u <= 1),
    _lemma(ONE, log(u) <= 2 * (sqrt(u) - 1), u > 0),
    _lemma(ONE, log(u) >= 2 * (1 - 1 / sqrt(u)), u > 0),
]


def tangents(state: ProofState) -> Iterator[Certificate]:
    return islice(_replacements(state, TANGENTS), MAX_SKETCHES)


def approximants(state: ProofState) -> Iterator[Certificate]:
    return islice(_replacements(state, APPROXIMANTS), MAX_SKETCHES)


def _replacements(state: ProofState, lemmas: list[StandardLemma]) -> Iterator[Certificate]:
    """Each exp or log in the gap is replaced by the first of the bounds that seems to be tight enough."""
    if "sum" in state.gap.tree.ops:
        return
    written = state.goal.conclusion.gap
    forms = [written] if written is unfolded(written) else []
    forms = list(dict.fromkeys([*forms, gathered(state.gap)]))
    seen = set()
    for lemma in lemmas:
        lhs, rhs = lemma.goal.conclusion.args
        function, bound = (lhs, rhs) if lhs.op in ("exp", "log") else (rhs, lhs)
        for form in forms:
            for part in dict.fromkeys(form.parts()):
                if part.op != function.op or not part.variables or part in seen:
                    continue
                values = {"u": part.args[0]}
                rest = replaced(form, part, bound.at(values))
                needs = [
                    *(each.at(values) for each in lemma.goal.hypotheses),
                    state.claim(rest),
                    rest <= form,
                ]
                if all(map(state.seems, needs)) and _is_progress(state, rest):
                    seen.add(part)
                    done = first([rest <= form, state.claim(rest)], by_form((form - rest) + rest))
                    yield use(lemma, values, done)


def _is_progress(state: ProofState, rest: Expr) -> bool:
    if not state.is_mostly_finite(rest):
        return False
    return difficulty(state.known.simplified(rest)) < difficulty(state.gap.tree)
