"""Cases for the functions that are given piece by piece: abs, min, max, a power of 0, and kl at its ends."""

from collections.abc import Iterator
from contextlib import suppress

from proofs_check.prover.checker import (
    ZERO,
    CaseSplit,
    Certificate,
    Expr,
    InfiniteDivergence,
    RejectedError,
    equal,
)
from proofs_check.prover.search.polynomials import replaced
from proofs_check.prover.search.sketches import HOLE, by_cases, first, routinely
from proofs_check.prover.search.state import ProofState


def corners(state: ProofState) -> Iterator[Certificate]:
    for part in _parts(state):
        if part.op in ("abs", "max"):
            a, b = part.args if part.op == "max" else (part.args[0], ZERO)
            if sign := state.sign(a - b):
                yield first([a >= b if sign > 0 else a <= b])
            cases = by_cases(a >= b, a < b)
            if not sign and not (a - b).ops.isdisjoint({"exp", "log", "normal_cdf"}):
                # Such a case is hard to use, and the claim for each piece may hold everywhere.
                pieces = (a, b) if part.op == "max" else (a, -a)
                claims = [state.claim(replaced(state.gap.tree, part, piece)) for piece in pieces]
                if len(_corners(state.gap.tree)) == 1 and all(map(state.seems, claims)):
                    yield first(claims, cases)
            yield cases
            return


def _corners(tree: Expr) -> set[Expr]:
    return {part for part in tree.parts() if part.op in ("abs", "max")}


def zero_bases(state: ProofState) -> Iterator[Certificate]:
    """A power with an unknown exponent obeys the laws of exp and log once its base is positive."""
    for part in _parts(state):
        if part.op == "pow" and (part.args[1].op != "number" or part.args[1].value.denominator > 1000):
            base, exponent = part.args
            if base.op == "number":
                if base.value == 0:
                    yield by_cases(equal(exponent, 0), exponent > 0)
                    return
            elif not state.known.holds(base < 0):
                roots = [atom.args[0] for atom, _ in state.known.normal(base).generators if atom.op == "root"]
                base = next((each for each in roots if not state.known.holds(each > 0)), base)
                if state.seems(base > 0):
                    yield routinely([base > 0])
                if state.seems(base >= 0):
                    yield routinely([base >= 0], by_cases(equal(base, 0), base > 0))
                else:
                    yield by_cases(base < 0, equal(base, 0), base > 0)
                return


def infinite_divergence(state: ProofState) -> Iterator[Certificate]:
    rhs = state.goal.conclusion.args[1]
    divergence = rhs.args[-1] if rhs.op == "mul" else rhs
    if divergence.op != "kl":
        return
    p, q = divergence.args
    for end, p_is_off, q_is_off in ((0, p > 0, q > 0), (1, p < 1, q < 1)):
        if state.known.holds(equal(q, end)):
            if not state.known.holds(equal(p, end)):
                yield Certificate(
                    CaseSplit((equal(p, end), p_is_off)), (HOLE, Certificate(InfiniteDivergence()))
                )
            return
        if not state.seems(q_is_off) or (state.points(q).value == end).any():
            yield by_cases(equal(q, end), q_is_off)
            return


def _parts(state: ProofState) -> Iterator[Expr]:
    """Of the conclusion, and then of the hypotheses, in normal form. Inner parts come first."""
    yield from state.gap.tree.parts()
    for hypothesis in state.known.goal.hypotheses:
        if hypothesis.op in ("<=", "<", "==") and not hypothesis.ops.isdisjoint({"abs", "min", "max"}):
            with suppress(RejectedError):
                yield from state.known.simplified(hypothesis.gap).parts()
