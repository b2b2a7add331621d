"""The descent lemma: how much one step of gradient descent can change a smooth loss.

The loss has any number of weights, and its gradient is L-Lipschitz. The step starts where the gradient has
the length g, and goes against it at the rate eta. Small cases are checked on the ``SMOOTH_LOSSES``.
"""

from fractions import Fraction
from functools import cache

import sympy
from sympy import Matrix, Rational

from proofs_check.prover import (
    INDEX,
    Algebra,
    Cases,
    Definition,
    Linearity,
    Monotone,
    Quantity,
    Statement,
    Theorem,
    Total,
    integer,
    positive,
    real,
)
from theory.support.numbers import exact

eta, g, k, L = sympy.symbols("eta g k L")

PLANE = _u1, _u2 = sympy.symbols("u1 u2")

SMOOTH_LOSSES = [
    ((_u1**2 + _u2**2) / 2, (3, 4)),  # a round bowl, on which the descent lemma holds with equality
    (_u1**2 / (2 + 2 * _u1**2), (Rational(1, 4), 0)),  # a well in a plateau
    (_u1 * _u2, (3, -4)),  # a saddle
    (1 / (2 + 2 * _u1**2 + 2 * _u2**2), (Rational(3, 5), Rational(4, 5))),  # a hill
]
"""Losses whose gradients are 1-Lipschitz, each with a start at which its gradient has a rational length."""


def _at(function: sympy.Expr, point: Matrix) -> sympy.Expr:
    return function.xreplace(dict(zip(PLANE, point, strict=True)))


@cache
def _step(
    shape: sympy.Expr, start: tuple[int, int], L: Fraction, g: Fraction, eta: Fraction
) -> list[Fraction]:
    """The loss, and then both coordinates of the gradient, after one step.

    The loss is the shape, stretched until its gradient is L-Lipschitz and starts with the length g.
    """
    slopes = Matrix([shape.diff(u) for u in PLANE])
    before = Matrix(start)
    width = Rational(g) / (Rational(L) * _at(slopes, before).norm())
    after = before - Rational(eta * L) * _at(slopes, before)
    loss = Rational(L) * width**2 * _at(shape, after)
    return [exact(value) for value in (loss, *(Rational(L) * width * _at(slopes, after)))]


class Loss(Quantity):
    """Loss number k after a step at rate eta. Its gradient is L-Lipschitz, and starts with the length g."""

    tex = r"\ell"

    @staticmethod
    def exactly(k: int, L: Fraction, g: Fraction, eta: Fraction) -> Fraction:
        return _step(*SMOOTH_LOSSES[k % len(SMOOTH_LOSSES)], L, g, eta)[0]


class Gradient(Quantity):
    """Coordinate i of the gradient of loss number k, where the step at rate eta ends."""

    tex = r"\nabla"

    @staticmethod
    def exactly(k: int, L: Fraction, g: Fraction, eta: Fraction, i: int) -> Fraction:
        if i >= len(PLANE):
            return Fraction()
        return _step(*SMOOTH_LOSSES[k % len(SMOOTH_LOSSES)], L, g, eta)[1 + i]


_LOSSES = [integer(k, 0), positive(L), positive(g)]
_STEPS = [*_LOSSES, real(eta, 0)]

_change = Loss(k, L, g, eta) - Loss(k, L, g, 0)
_at_start = Gradient(k, L, g, 0, INDEX)
_at_end = Gradient(k, L, g, eta, INDEX)

length = Definition("the gradient's length", Statement(_LOSSES, Total(_at_start**2), "==", g**2))

gradient = Definition(
    "the gradient, whose inner product with a direction is the slope along it",
    Statement(_STEPS, _change.diff(eta), "==", -Total(_at_end * _at_start)),
)

lipschitz = Definition(
    "an L-Lipschitz gradient", Statement(_STEPS, Total((_at_end - _at_start) ** 2), "<=", (L * eta * g) ** 2)
)

slope_bound = Theorem(
    "the slope along the step rises by at most L g² for each unit of the rate",
    Statement(_STEPS, _change.diff(eta), "<=", L * eta * g**2 - g**2),
    Cases(
        eta,
        0,
        Linearity(gradient, length),
        Linearity(
            gradient,
            length,
            lipschitz.times(1 / (2 * L * eta)),
            Total.square(_at_end - _at_start + L * eta * _at_start).times(1 / (2 * L * eta)),
        ),
    ),
    idea=r"The gradient moves by at most $L \eta g$ along the step, and a square, in place of the "
    "Cauchy–Schwarz inequality, turns that into a bound on the slope.",
)

smoothness = Theorem(
    "the descent lemma",
    Statement(_STEPS, _change, "<=", L * (eta * g) ** 2 / 2 - eta * g**2),
    Monotone(eta, 0, slope=Algebra(slope_bound)),
    idea="Both sides start at 0, and as the rate grows the loss never rises faster than the parabola on "
    "the right.",
)

descends = Theorem(
    "a rate under 2/L lowers the loss",
    Statement([*_LOSSES, real(eta, 0, 2 / L, "()")], _change, "<", 0),
    Algebra(smoothness),
    idea=r"The descent lemma bounds the change by a parabola in $\eta$, which is negative between 0 and "
    "$2/L$.",
)
