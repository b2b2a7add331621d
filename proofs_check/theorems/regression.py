"""Least squares over nested models, ridge regression, and the Cauchy-Schwarz inequality."""

from fractions import Fraction
from functools import cache

import sympy

from proofs_check.prover import (
    INDEX,
    Algebra,
    Definition,
    Lemma,
    Linearity,
    Quantity,
    Scale,
    Statement,
    Theorem,
    Total,
    integer,
    positive,
    real,
)
from proofs_check.theorems.kinds import PositiveQuantity
from proofs_check.theorems.vectors import Move, Weight
from theory import polynomials
from theory.support.numbers import exact

a, b, d, s, w, sigma, penalty = sympy.symbols("a b d s w sigma lambda")

INPUTS = range(5)
OUTPUTS = [x + Fraction((-1) ** x, 2) for x in INPUTS]
"""Five points of the line y = x, each off by 1/2. Small cases are checked on these."""


@cache
def fitted(degree: int, penalty: Fraction | int = 0) -> sympy.Poly:
    return polynomials.fit(INPUTS, OUTPUTS, degree, penalty)


class Residual(Quantity):
    """y - g(x) on example i, for the least-squares fit g with the first d + 1 features."""

    tex = r"\text{residual}"

    @staticmethod
    def exactly(d: int, i: int) -> Fraction:
        return OUTPUTS[i] - exact(fitted(d)(i)) if i in INPUTS else Fraction()


class RidgeError(Quantity):
    """The summed training error of the weights that are best under the penalty a."""

    tex = r"E_{\text{ridge}}"

    @staticmethod
    def exactly(a: Fraction) -> Fraction:
        return len(INPUTS) * polynomials.sample_error(fitted(4, a), INPUTS, OUTPUTS)


class RidgeSize(Quantity):
    """The squared length of the weights that are best under the penalty a."""

    tex = r"W_{\text{ridge}}"

    @staticmethod
    def exactly(a: Fraction) -> Fraction:
        return exact(sum(weight**2 for weight in fitted(4, a).all_coeffs()[:-1]))


_before = Residual(d, INDEX)
_after = Residual(d + 1, INDEX)

normal_equations = Lemma(
    "the normal equations",
    Statement([integer(d, 0)], Total(_before * _after), "==", Total(_after**2)),
    "the larger fit's residual is at right angles to its features, and so to the difference of the two fits",
    {"d": range(4)},
)

nested = Theorem(
    "one more feature cannot raise the least squared error",
    Statement([integer(d, 0)], Total(_after**2), "<=", Total(_before**2)),
    Linearity(Total.square(_before - _after), normal_equations),
    idea="By Pythagoras, the old squared error is the new one plus the squared distance between the two "
    "fits.",
)

minimizer = Definition(
    "the weights minimise the error plus their own penalty",
    Statement(
        [real(a, 0), real(b, 0)], RidgeError(a) + a * RidgeSize(a), "<=", RidgeError(b) + a * RidgeSize(b)
    ),
)

_TWO_PENALTIES = [real(a, 0), real(b, a, ends="()")]

weights_shrink = Theorem(
    "a larger penalty cannot lengthen the weights",
    Statement(_TWO_PENALTIES, RidgeSize(b), "<=", RidgeSize(a)),
    Scale(1 / (b - a), Algebra(minimizer, minimizer.at(a=b, b=a))),
    idea="Under the penalties $a < b$, each solution beats the other on its own objective; add the two "
    "inequalities, and the errors cancel.",
)

error_rises = Theorem(
    "a larger penalty cannot lower the training error",
    Statement(_TWO_PENALTIES, RidgeError(a), "<=", RidgeError(b)),
    Algebra(minimizer, weights_shrink.times(a)),
    idea="The weights that are best under the smaller penalty $a$ are the longer ones, so they can win "
    "only by their error.",
)


class WeightLength(PositiveQuantity):
    """The length of the weights, which are not all 0."""

    tex = r"\|\mathbf{w}\|"

    @staticmethod
    def exactly() -> int:
        return 5


class MoveLength(PositiveQuantity):
    """The length of a move that is not 0."""

    tex = r"\|\mathbf{v}\|"

    @staticmethod
    def exactly() -> int:
        return 3


_w = Weight(INDEX)
_move = Move(INDEX)
_lengths = WeightLength() * MoveLength()

cauchy_schwarz = Theorem(
    "the Cauchy–Schwarz inequality",
    Statement([], Total(_w * _move), "<=", _lengths),
    Linearity(
        Total.square(MoveLength() * _w - WeightLength() * _move).times(1 / (2 * _lengths)),
        Definition("the weights' length", Statement([], Total(_w**2), "==", WeightLength() ** 2)),
        Definition("the move's length", Statement([], Total(_move**2), "==", MoveLength() ** 2)),
    ),
    idea="Scale the two vectors to the same length, and expand their squared distance, which cannot be "
    "negative.",
)


def ridge_risk(penalty: sympy.Expr) -> sympy.Expr:
    """Squared bias plus variance for one weight w, if sum x^2 = s and the noise has deviation sigma."""
    return (penalty**2 * w**2 + s * sigma**2) / (s + penalty) ** 2


best_penalty = Theorem(
    "for one weight, the best penalty is the noise's variance over the weight's square",
    Statement(
        [positive(s), positive(w), real(sigma, 0), real(penalty, 0)],
        ridge_risk(sigma**2 / w**2),
        "<=",
        ridge_risk(penalty),
    ),
    Algebra(),
    idea=r"The risk under any penalty $\lambda$ exceeds that under $\sigma^2 / w^2$ by a multiple of a "
    "square; $s$ sums the squared inputs.",
)
