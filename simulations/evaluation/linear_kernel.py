"""Many linear models at once: their scores, and where two lines disagree on a square."""

from typing import Any

import numpy as np

from theory.support.arrays import Array
from theory.support.compiling import inline, kernel_if_large


def scores(weights: Array, features: Array, signs: bool = False) -> Array:
    """The scores of many linear models, of shape (models, n), or their ``signs``, where 0 counts as -1.

    ``weights`` has a row for each model, with the bias first, and ``features`` has the shape
    (models, n, dim). A single row of weights, or a single sample, serves all models.
    """
    columns = np.ascontiguousarray(features.transpose(2, 0, 1))
    return _scores(np.ascontiguousarray(weights), columns, signs)


@kernel_if_large(lambda weights, columns, _: weights.size * columns.shape[2] + columns.size)
def _scores(weights: Array, columns: Array, signs: bool) -> Array:
    dim, samples, n = columns.shape
    result = np.empty((max(len(weights), samples), n))
    for model in range(len(result)):
        own = min(model, len(weights) - 1)
        sample = min(model, samples - 1)
        for row in range(n):
            result[model, row] = weights[own, 0]
        for axis in range(dim):
            weight = weights[own, axis + 1]
            for row in range(n):
                result[model, row] += weight * columns[axis, sample, row]
    if signs:
        flat = result.reshape(-1)
        for place in range(len(flat)):
            flat[place] = 1.0 if flat[place] > 0 else -1.0
    return result


@kernel_if_large(lambda first, second, *_: 50 * len(second))
def positive_shares(first: Array, second: Array, low: float, high: float) -> Array:
    """For pairs of lines (b, w1, w2): the square's shares where the first, the second and both are positive.

    The square is clipped by each line in turn (Sutherland and Hodgman), so the areas are exact.
    """
    shares = np.empty((3, len(second)))
    polygons = np.empty((3, 12, 2))  # The corners of the square, and of the two polygons cut from it.
    for corner, (x, y) in enumerate(((low, low), (high, low), (high, high), (low, high))):
        polygons[0, corner, 0], polygons[0, corner, 1] = x, y
    for pair in range(len(second)):
        own = min(pair, len(first) - 1)
        f = first[own, 0], first[own, 1], first[own, 2]
        g = second[pair, 0], second[pair, 1], second[pair, 2]
        corners, shares[0, pair] = _clip(polygons, 0, 1, 4, f)
        shares[1, pair] = _clip(polygons, 0, 2, 4, g)[1]
        shares[2, pair] = _clip(polygons, 1, 2, corners, g)[1]
    return shares / (high - low) ** 2


@inline
def _clip(polygons: Array, old: int, new: int, corners: int, line: Any) -> tuple[int, float]:
    """Store as polygon ``new`` the part of polygon ``old`` where the line is positive.

    Returns its number of corners and its area.
    """
    bias, w1, w2 = line
    kept = 0
    x, y = polygons[old, max(corners - 1, 0), 0], polygons[old, max(corners - 1, 0), 1]
    score = bias + w1 * x + w2 * y
    for corner in range(corners):
        last_x, last_y, last_score = x, y, score
        x, y = polygons[old, corner, 0], polygons[old, corner, 1]
        score = bias + w1 * x + w2 * y
        # Both points are always written, and kept only if they belong: branches here are unpredictable.
        share = last_score / (last_score - score)
        polygons[new, kept, 0] = last_x + share * (x - last_x)
        polygons[new, kept, 1] = last_y + share * (y - last_y)
        kept += (score > 0) != (last_score > 0)
        polygons[new, kept, 0], polygons[new, kept, 1] = x, y
        kept += score > 0
    area = 0.0  # Twice the area of a fan of triangles from the first corner.
    for corner in range(2, kept):
        ax = polygons[new, corner - 1, 0] - polygons[new, 0, 0]
        ay = polygons[new, corner - 1, 1] - polygons[new, 0, 1]
        bx = polygons[new, corner, 0] - polygons[new, 0, 0]
        by = polygons[new, corner, 1] - polygons[new, 0, 1]
        area += ax * by - ay * bx
    return kept, area / 2
