"""The supremum of |E_in - E_out| over all half-planes, for points in the unit disc.

With a constant target, the gap of a half-plane is its share of the points less its share of the
disc. Shrink the half-plane without losing a point. It ends up with two points on its edge, or with
one that halves its chord. A sweep round each point meets every line through two, and among lines
with equally many points above, only the highest and the lowest can matter.
"""

import numpy as np
from numpy.typing import NDArray

from simulations.experiments.random_words import BLOCK_WORDS
from theory.support.arrays import Floats
from theory.support.compiling import kernel_if_large


def suprema(x: Floats, y: Floats) -> Floats:
    """The largest gap of each trial, whose points are a row of ``x`` and ``y``."""
    trials, n = x.shape
    beyond = np.empty((trials, n))
    extremes = np.full((trials, n - 1, 2), -1.0)
    slopes = np.empty((max(1, BLOCK_WORDS // n), n))
    for first in range(0, trials * n, len(slopes)):
        block = slopes[: trials * n - first]
        _slopes_from_pivots(x, y, first, block, beyond)
        block.sort(axis=1)
        _sweep(x, y, first, block.view(np.int64), extremes)
    above = np.arange(n - 1)
    distances = np.sign(extremes) * np.sqrt(abs(extremes))
    shares = np.stack([above + 2, n - above], axis=1) / n
    two_points = (shares - _share_beyond(distances)).max(axis=(1, 2), initial=0)
    one_point = (beyond / n - _share_beyond(np.sqrt(x * x + y * y))).max(axis=1)
    return np.asarray(np.maximum(two_points, one_point))


def _share_beyond(distance: Floats) -> Floats:
    """The share of the disc beyond a line at this signed distance from its centre."""
    distance = distance.clip(-1, 1)
    area: Floats = np.arccos(distance) - distance * np.sqrt(1 - distance * distance)
    return area / np.pi


@kernel_if_large(lambda x, y, first, slopes, _: 2 * slopes.size)
def _slopes_from_pivots(x: Floats, y: Floats, first: int, slopes: Floats, beyond: Floats) -> None:
    """For each pivot from ``first`` on: the slopes to the other points.

    ``beyond`` counts the points on or beyond the chord whose midpoint is the pivot.
    A slope's last bit is set if that point lies to the right. The pivot's own slope is infinite.
    """
    n = x.shape[1]
    bits = slopes.view(np.int64)
    for row in range(len(slopes)):
        trial, pivot = divmod(first + row, n)
        px = x[trial, pivot]
        py = y[trial, pivot]
        count = 0
        for j in range(n):
            dx, dy = x[trial, j] - px, y[trial, j] - py
            slopes[row, j] = dy / dx
            count += dx * px + dy * py >= 0
        for j in range(n):
            bits[row, j] = (bits[row, j] & -2) | (x[trial, j] > px)
        slopes[row, pivot] = np.inf
        beyond[trial, pivot] = count


@kernel_if_large(lambda x, y, first, bits, _: 3 * bits.size)
def _sweep(x: Floats, y: Floats, first: int, bits: NDArray[np.int64], extremes: Floats) -> None:
    """Raise ``extremes[trial, above]`` to the greatest d |d| and -d |d| of the lines met.

    d is a line's signed distance from the centre. Each line is met from both of its points: from
    the right one it counts for the first extreme, and from the left one for the second.
    """
    n = x.shape[1]
    slopes = bits.view(np.float64)
    heights = np.empty(n)
    for row in range(len(bits)):
        trial, pivot = divmod(first + row, n)
        px = x[trial, pivot]
        py = y[trial, pivot]
        above = 0
        for j in range(n - 1):
            slope = slopes[row, j]
            right = bits[row, j] & 1
            intercept = (py - slope * px) * (1 - 2 * right)
            heights[j] = intercept * abs(intercept) / (1 + slope * slope)
            above += right
        for j in range(n - 1):
            right = bits[row, j] & 1
            place = np.uint64(above - right), np.uint64(right)
            extremes[trial, place[0], place[1]] = max(extremes[trial, place[0], place[1]], heights[j])
            above += 1 - 2 * right
