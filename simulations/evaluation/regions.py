"""The areas of a square, or lengths of an interval, on which two classifiers predict +1.

A boundary has the weights of (1, x), (1, x1, x2) or (1, x1, x2, x1^2, x1 x2, x2^2).
"""

from typing import NamedTuple

import numpy as np

from simulations.evaluation import linear_kernel as linear
from simulations.evaluation.quadrature import gauss
from theory.support.arrays import Floats

WIDTHS = {1: (2,), 2: (3, 6)}
"""For each dimension, how many weights a boundary may have."""

_PANELS = 64


def positive_shares(first: Floats, second: Floats, low: float, high: float) -> Floats:
    """For each pair of boundaries: the shares where the first is positive, the second is, and both are.

    Exact for lines. For conics each vertical slice is exact, and their sum good to about 1e-4.
    """
    if max(first.shape[1], second.shape[1]) <= 3:
        return linear.positive_shares(_widened(first, 3), _widened(second, 3), low, high)
    nodes, weights = gauss(_PANELS, order=8)
    x1 = low + (high - low) * nodes
    f = _positive_part(*_slices(_widened(first, 6), x1), low, high)
    g = _positive_part(*_slices(_widened(second, 6), x1), low, high)
    f_between = f.change * (f.end - f.start)
    g_between = g.change * (g.end - g.start)
    overlap = np.maximum(np.minimum(f.end, g.end) - np.maximum(f.start, g.start), 0)
    # The integral of the product of the two indicator functions, multiplied out.
    both = f.outside * (g.outside + g_between) + g.outside * f_between + f.change * g.change * overlap
    shares = f.outside + f_between, g.outside + g_between, both
    return np.array([np.broadcast_to(share @ weights, len(second)) for share in shares])


class _Indicator(NamedTuple):
    """Where a quadratic is positive on [0, 1]: ``outside`` (1 or 0), plus ``change`` between its roots."""

    outside: Floats
    change: Floats
    start: Floats
    end: Floats


def _widened(weights: Floats, width: int) -> Floats:
    """The weights, padded with zeros to this many."""
    return np.ascontiguousarray(np.pad(weights, ((0, 0), (0, width - weights.shape[1]))))


def _slices(conics: Floats, x: Floats) -> tuple[Floats, Floats, Floats]:
    """The coefficients of the score as a x2^2 + b x2 + c, on the vertical line through each x."""
    one, x1, x2, x1_x1, x1_x2, x2_x2 = conics.T[..., None]
    return x2_x2, x2 + x1_x2 * x, one + (x1 + x1_x1 * x) * x


def _positive_part(a: Floats, b: Floats, c: Floats, low: float, high: float) -> _Indicator:
    """Where a x^2 + b x + c is positive, with [low, high] scaled to [0, 1]."""
    a = np.where(a == 0, -1e-150, a)  # A line becomes a parabola whose second root is far away.
    discriminant = b * b - 4 * a * c
    q = -(b + np.copysign(np.sqrt(np.maximum(discriminant, 0)), b)) / 2  # This form avoids cancellation.
    with np.errstate(all="ignore"):
        roots = [np.where(discriminant > 0, (root - low) / (high - low), 0) for root in (q / a, c / q)]
    return _Indicator(
        outside=np.where(a > 0, 1.0, 0.0),
        change=-np.sign(a),
        start=np.minimum(*roots).clip(0, 1),
        end=np.maximum(*roots).clip(0, 1),
    )
