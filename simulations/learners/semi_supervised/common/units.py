"""Units for the columns, so that no column decides all distances just because its numbers are large."""

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from simulations.learners.common.base import Codes
from simulations.learners.common.matrices import Matrix, dense
from simulations.learners.common.precision import column_tolerances
from simulations.learners.semi_supervised.common.inputs import MIN_ROWS_TO_JUDGE
from theory.support.arrays import Floats, Mask

MIXED_UNITS_RATIO = 5
"""Columns whose ranges differ by more than this factor are taken to be in different units."""

OUTLIER_DISTANCE = 5
"""An outlier lies beyond the middle 98% of its column by more than this many times the range of that 98%."""

MIN_ROWS_FOR_OUTLIERS = 20

MAX_EXAMPLES_COMPARED = 500
"""At most this many labelled examples take part in the choice of units."""


def choose_units(points: Matrix, codes: Codes) -> Floats:
    """What to divide each column by: its range if the units are mixed, and else 1.

    A narrow column may also be mere noise. So the columns stay as they are if the labelled
    examples, which stand first, are then clearly more often nearest to one of their own class.

    >>> points = np.array([[1.0, 1], [2, 5], [3, 2], [2, 2], [1, 4]])
    >>> choose_units(points, np.array([0, 1])), choose_units(points * [1, 1000], np.array([0, 1])).tolist()
    (array([1., 1.]), [2.0, 4000.0])
    """
    ones = np.ones(points.shape[1])
    if points.shape[0] < MIN_ROWS_TO_JUDGE:
        return ones
    is_filled, filled = filled_columns(points)
    ranges = np.zeros(points.shape[1])
    ranges[is_filled] = ranges_beyond_rounding(clip_outliers(filled))
    if not is_filled.all():
        # Columns that are mostly 0 share one unit, or a rare word would count for as much as a common one.
        ranges[~is_filled] = abs(points[:, ~is_filled]).max()
    if ranges.max() <= MIXED_UNITS_RATIO * ranges.min(where=ranges > 0, initial=np.inf):
        return ones
    units = np.where(ranges > 0, ranges, ranges.max())
    rows = np.arange(0, len(codes), 1 + len(codes) // MAX_EXAMPLES_COMPARED)
    errors_as_given = _neighbor_errors(points[rows] / ranges.max(), codes[rows])
    errors_rescaled = _neighbor_errors(points[rows] / units, codes[rows])
    # A sign test: is the rise in errors more than one standard deviation?
    rise = errors_rescaled.sum() - errors_as_given.sum()
    is_worse = rise > np.sqrt(np.sum(errors_rescaled != errors_as_given))
    return ones if is_worse else units


def ranges_beyond_rounding(points: Floats) -> Floats:
    """Maximum minus minimum, but 0 for a column that varies only by float64 or float32 rounding."""
    ranges = np.ptp(points, axis=0)
    rounding = np.maximum(column_tolerances(points), 1e-14) * np.abs(points).max(axis=0)
    return np.where(ranges > rounding, ranges, 0)


def clip_outliers(points: Floats) -> Floats:
    """Move each outlier in, to half a range beyond the other values of its column.

    A nearly constant column has no outliers, and nor has a handful of points.

    >>> float(clip_outliers(np.c_[[*range(21), 9999.0]]).max())
    30.0
    """
    if len(points) < MIN_ROWS_FOR_OUTLIERS:
        return points
    low = np.quantile(points, 0.01, axis=0, method="higher")
    high = np.quantile(points, 0.99, axis=0, method="lower")
    allowance = np.where(high > low, OUTLIER_DISTANCE * (high - low), np.inf)
    least = points.min(axis=0, where=points >= low - allowance, initial=np.inf)
    most = points.max(axis=0, where=points <= high + allowance, initial=-np.inf)
    half_range = (most - least) / 2
    return np.asarray(np.clip(points, least - half_range, most + half_range))


def filled_columns(points: Matrix) -> tuple[Mask, Floats]:
    """Which columns are at least half nonzero (counts of words are not), and those columns as an array."""
    is_filled = 2 * (points != 0).sum(axis=0) >= points.shape[0]
    return is_filled, dense(points[:, is_filled], "measuring the columns")


def _neighbor_errors(examples: Matrix, codes: Codes) -> Mask:
    """Which examples have a nearest neighbour of another class."""
    distances = euclidean_distances(examples if sparse.issparse(examples) else examples - examples[0])
    np.fill_diagonal(distances, np.inf)
    return np.asarray(codes[distances.argmin(axis=1)] != codes)
