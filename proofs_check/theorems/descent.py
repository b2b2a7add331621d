"""Gradient descent: when a step goes down, how the rate decides that, and the rules that adapt it."""

from fractions import Fraction

import sympy
from sympy import sqrt

from proofs_check.prover import (
    HYPOTHESIS,
    INDEX,
    Algebra,
    Induction,
    Lemma,
    Linearity,
    Logarithms,
    MatrixAlgebra,
    Mean,
    Quantity,
    Statement,
    Theorem,
    Total,
    integer,
    positive,
    real,
)
from proofs_check.theorems.vectors import Input, Move, Output

a, b, d, eta, g, h, q, s, t, w, L, S = sympy.symbols("a b d eta g h q s t w L S")


class Change(Quantity):
    """The most that a step can add to a loss whose gradient has length g and is L-Lipschitz."""

    tex = r"\Delta"

    @staticmethod
    def exactly(L: Fraction, eta: Fraction, g: Fraction) -> Fraction:
        """Over the line and the two most curved parabolas allowed that have slope g at 0."""
        w = -Fraction(eta) * g
        return max(g * w + curvature * w**2 / 2 for curvature in (-L, 0, L))


class Slope(Quantity):
    """The gradient, in coordinate i or of example i."""

    tex = r"\mathbf{g}"


_g, _v, _x, _y = (quantity(INDEX) for quantity in (Slope, Move, Input, Output))
_SOME = (Fraction(1, 3), 1, 4)

smoothness = Lemma(
    "the descent lemma",
    Statement(
        [positive(L), positive(eta), positive(g)],
        Change(L, eta, g),
        "<=",
        L * (eta * g) ** 2 / 2 - eta * g**2,
    ),
    "integrate the gradient along the step: it strays by at most L times the distance gone",
    {"L": _SOME, "eta": _SOME, "g": _SOME},
)

descends = Theorem(
    "a rate under 2/L lowers the loss",
    Statement([positive(L), real(eta, 0, 2 / L, "()"), positive(g)], Change(L, eta, g), "<", 0),
    Algebra(smoothness),
)

steepest = Theorem(
    "no step as long as the gradient has a lower first-order change than its opposite",
    Statement([], -(Total(_g**2) + Total(_v**2)) / 2, "<=", Total(_g * _v)),
    Linearity(Total.square(_g + _v).times(sympy.S.Half)),
)

_bowl = a * w**2 / 2
_next = w - eta * _bowl.diff(w)
_factor = (1 - eta * a) ** 2

scales = Theorem(
    "each step multiplies w by one factor",
    Statement([positive(a), positive(eta), real(w)], _next, "==", (1 - eta * a) * w),
    Algebra(),
)

shrinks = Theorem(
    "it multiplies the loss by the square of that",
    Statement([positive(a), positive(eta), real(w)], _bowl.subs(w, _next), "==", _factor * _bowl),
    Algebra(),
)

factor_below_one = Theorem(
    "under 2/a that square is less than 1",
    Statement([positive(a), real(eta, 0, 2 / a, "()")], _factor, "<", 1),
    Algebra(),
)

factor_from_one = Theorem(
    "from 2/a on it is at least 1", Statement([positive(a), real(eta, 2 / a)], 1, "<=", _factor), Algebra()
)

_FACTORS = [real(q, 0, 1, "[)"), integer(t, 0)]

powers_vanish = Theorem(
    "the powers of a factor under 1 tend to 0",
    Statement(_FACTORS, q**t, "<=", 1 / (1 + t * (1 - q))),
    Induction(t, step=Algebra(HYPOTHESIS.times(q))),
)

powers_linger = Theorem(
    "they take their time if the factor is near 1",
    Statement(_FACTORS, 1 - t * (1 - q), "<=", q**t),
    Induction(t, step=Algebra(HYPOTHESIS.times(q))),
)

overshoots = Theorem(
    "above 1/a a step crosses the minimum",
    Statement([positive(a), real(eta, 1 / a, ends="()"), positive(w)], _next, "<", 0),
    Algebra(),
)

_decayed = eta / sqrt(t + 1)

halves = Theorem(
    "the rate halves in four times as many steps",
    Statement([positive(eta), integer(t, 0)], _decayed.subs(t, 4 * t + 3), "==", _decayed / 2),
    Algebra(),
)

slower_than_harmonic = Theorem(
    "it stays above eta / (t + 1)",
    Statement([positive(eta), integer(t, 1)], eta / (t + 1), "<", _decayed),
    Logarithms(),
)

roots_cancel = Theorem(
    "the two roots of t + 1 cancel",
    Statement([positive(eta), integer(t, 0), positive(S)], _decayed / sqrt(S / (t + 1)), "==", eta / sqrt(S)),
    Algebra(),
)

_adagrad_step = eta * g / sqrt(S + g**2)

first_step = Theorem(
    "the first step has length eta, whatever the size g of the gradient",
    Statement([positive(eta), positive(g)], _adagrad_step.subs(S, 0), "==", eta),
    Algebra(),
)

later_steps = Theorem(
    "no later step is longer",
    Statement([positive(eta), positive(g), real(S, 0)], _adagrad_step**2, "<=", eta**2),
    Algebra(),
)

_parabola = a * w**2 + b * w
_newton = w - _parabola.diff(w) / _parabola.diff(w, 2)

newton_lands = Theorem(
    "no point of a convex parabola is lower than where the step lands",
    Statement(
        [positive(a), real(b), real(w), real(s)], _parabola.subs(w, _newton), "<=", _parabola.subs(w, s)
    ),
    Algebra(),
)

_H, _w, _b = sympy.MatrixSymbol("H", d, d), sympy.MatrixSymbol("w", d, 1), sympy.MatrixSymbol("b", d, 1)

newton_levels = Theorem(
    "in any dimension the gradient Hw − b is 0 after the step",
    Statement([integer(d, 1)], _H * (_w - _H.I * (_H * _w - _b)), "==", _b),
    MatrixAlgebra(),
)

unbiased = Theorem(
    "the mean of the examples' steps is the step on their mean gradient",
    Statement([real(w), positive(eta)], Mean(w - eta * _g), "==", w - eta * Mean(_g)),
    Linearity(),
)

_error = (w * _x - _y) ** 2

mean_gradient = Theorem(
    "for squared error, that mean gradient is the slope of the mean loss",
    Statement(
        [real(w), real(h)],
        Mean(_error.subs(w, w + h)),
        "==",
        Mean(_error) + h * Mean(_error.diff(w)) + h**2 * Mean(_x**2),
    ),
    Linearity(),
)

_standardized, _SHIFT_AND_SCALE = (_x - b) / s, [real(b), positive(s)]


def _variance(feature: sympy.Expr) -> sympy.Expr:
    return Mean((feature - Mean(feature)) ** 2)


mean_zero = Theorem(
    "the mean moves with the shift b, so it is 0 when b is the old mean",
    Statement(_SHIFT_AND_SCALE, Mean(_standardized), "==", (Mean(_x) - b) / s),
    Linearity(),
)

variance_scales = Theorem(
    "the new variance is the old one over the square of the scale",
    Statement(_SHIFT_AND_SCALE, _variance(_standardized), "==", _variance(_x) / s**2),
    Linearity(),
)
