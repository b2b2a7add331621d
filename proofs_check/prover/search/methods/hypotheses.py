"""Ways to use a hypothesis that is more than a bound on one variable."""

from collections.abc import Iterator

import numpy as np

from proofs_check.prover.checker import ONE, Certificate, Expr
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.linear import by_linear_arithmetic
from proofs_check.prover.search.methods.one_variable import simplest
from proofs_check.prover.search.polynomials import linear_in, quotient, signed
from proofs_check.prover.search.sketches import HOLE, by_contradiction, from_general, routinely, without
from proofs_check.prover.search.state import ProofState


def linear_arithmetic(state: ProofState) -> Iterator[Certificate]:
    if state.goal.conclusion.op in ("<=", "<") and (proof := by_linear_arithmetic(state.goal)):
        yield proof


def no_point(state: ProofState) -> Iterator[Certificate]:
    """If no sample meets the hypotheses, some may refute another."""
    if not len(state.points) and not any(each.op == "==" for each in state.known.goal.hypotheses):
        for hypothesis in reversed(state.goal.hypotheses):
            if hypothesis.op in ("<=", "<"):
                denial = without(state.goal, hypothesis).showing(negation(hypothesis))
                if len(state.samples.of(denial)):
                    yield from_general("this case cannot occur", denial, {}, HOLE)


def multiples(state: ProofState) -> Iterator[Certificate]:
    """Take a multiple of a hypothesis off the gap, so that the rest holds without that hypothesis."""
    for hypothesis in _essential(state):
        free = without(state.goal, hypothesis)
        points, gap = state.samples.of(free), state.known.normal(hypothesis.gap)
        weights = {x: a for x, a, _ in linear_in(state.top)}
        ratios = [quotient(weights[x], a) for x, a, _ in linear_in(gap) if x in weights]
        factors = [signed(sign, each).tree for each in ratios if (sign := state.sign(each.tree))]
        for factor in dict.fromkeys([*factors, ONE]):
            top, taken = points(state.top.tree), points(factor * hypothesis.gap)
            with np.errstate(all="ignore"):
                quotients = top.value / taken.value
            least = quotients[(taken.sign < 0) & top.is_finite].max(initial=0)
            most = quotients[(taken.sign > 0) & top.is_finite].min(initial=1e6)
            if 0 < least <= most * (1 + 1e-9):
                multiple = simplest(least * (1 - 1e-9), most * (1 + 1e-9)) * factor
                rest = state.known.simplified(state.top.tree - multiple * hypothesis.gap)
                done = routinely([factor >= 0], state.by_numerator(rest + multiple * hypothesis.gap))
                yield from_general("what is left", free.showing(state.claim(rest)), {}, done)
                break


def contraposition(state: ProofState) -> Iterator[Certificate]:
    """Suppose that the conclusion fails, and refute a hypothesis."""
    conclusion = state.goal.conclusion
    for hypothesis in _essential(state):
        denial = without(state.goal, hypothesis).given(negation(conclusion)).showing(negation(hypothesis))
        if hypothesis is not state.goal.hypotheses[-1] or hypothesis.size >= conclusion.size / 2:
            absurd = from_general("the contrapositive", denial, {}, HOLE)
            yield by_contradiction(conclusion, absurd, "by contradiction")


def _essential(state: ProofState) -> list[Expr]:
    """The hypotheses that are not linear, and without which the goal is false."""
    return [
        each
        for each in state.goal.hypotheses
        if each.op in ("<=", "<")
        and not _is_linear(state, each)
        and not state.samples.is_plausible(without(state.goal, each))
    ]


def _is_linear(state: ProofState, inequality: Expr) -> bool:
    degree = state.known.normal(inequality.gap).top.total_degree()
    return degree <= 1 and inequality.ops <= {"<=", "<", "add", "mul", "number", "variable"}
