"""Separating labelled points exactly, with a certificate either way.

Write z = y (1, x) for each labelled point. By Gordan's theorem exactly one of these exists:

- weights w with w . z > 0 for every point;
- multipliers c >= 0 that sum to 1, with sum(c z) = 0. They show the two classes' hulls meeting.

The first phase of the simplex method looks for c. If it fails, its dual prices are w. It runs in
integers (Edmonds's pivoting), and the lexicographic rule keeps it from cycling.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory.hypothesis_sets.hypotheses import HalfSpace, Realization, name_points
from theory.hypothesis_sets.points import Points, warn_nearly_degenerate
from theory.support import progress
from theory.support.errors import TooLargeError
from theory.support.integers import integers_for

MAX_DIM = 100


def separate(
    points: Points, positive: NDArray[np.bool_], bias: bool, places: Sequence[int] = ()
) -> Realization:
    """Decide whether some half-space holds just the ``positive`` points.

    If the points were taken from a larger set, a warning names them by their ``places`` in it.
    """
    if min(points.dim, len(points)) > MAX_DIM or points.dim > 10 * MAX_DIM:
        raise TooLargeError(f"exact separation goes to {MAX_DIM} dimensions, or 1,000 for so many points")
    signs = np.where(positive, 1, -1)
    signed = [points.integers(axis) * signs for axis in range(points.dim)]
    noise = points.noise()
    denominators = list(points.denominators)
    if bias:  # It is the weight of one more coordinate, which is exactly 1.
        signed.insert(0, signs)
        noise.insert(0, 0)
        denominators.insert(0, 1)
    matrix = _Matrix(np.vstack([*signed, np.ones_like(signs)]))
    basis, amounts, prices = _first_phase(matrix)
    if prices[-1] > 0:  # There are no multipliers, so there are weights.
        if suspects := _separated_only_by_noise(matrix, prices, noise):
            warn_nearly_degenerate(places[index] if places else index for index in suspects)
        scales = np.array(denominators, object)
        weights = tuple(map(Fraction, _small_weights(-prices[:-1], scales, matrix)))
        side = HalfSpace(weights[0], weights[1:]) if bias else HalfSpace(Fraction(), weights)
        return Realization(points, side, weights=weights)
    used = {index: amount for index, amount in zip(basis, amounts, strict=True) if amount}
    culprits = tuple(sorted(used))
    zero = Fraction()
    meeting = "the hulls of the two classes meet" if bias else "the signed vectors cancel"
    obstruction = tuple(used.get(index, zero) for index in range(len(points)))
    return Realization(points, None, culprits, f"{meeting} at {name_points(culprits)}", None, obstruction)


class _Matrix:
    """A column (z, 1) for each point, exactly, and as floats of size at most 1."""

    def __init__(self, exact: NDArray[Any]) -> None:
        self.exact = exact
        self._shifts = [int(size).bit_length() for size in abs(exact).max(axis=1)]
        self._floats = np.array(list(map(_as_floats, exact, self._shifts)))
        self.determinant_bits = sum(self._shifts)  # Roughly, for any choice of columns.

    def improving_column(self, prices: NDArray[Any]) -> int | None:
        """A column whose product with the prices is positive. Floats only rule out the clear cases."""
        scaled = prices << self._shifts
        estimates = _as_floats(scaled, max(abs(scaled)).bit_length()) @ self._floats
        if prices @ self.exact[:, best := int(estimates.argmax())] > 0:
            return best
        doubtful = np.flatnonzero(estimates > -1e-15 * len(prices) ** 2)
        gains = prices @ self.exact[:, doubtful]
        return int(doubtful[gains.argmax()]) if (gains > 0).any() else None


def _separated_only_by_noise(matrix: _Matrix, prices: NDArray[Any], noise: list[int]) -> list[int]:
    """Points whose hulls meet if each may move towards the boundary by up to its rounding noise."""
    weights = -prices[:-1]
    margin = prices[-1]
    step = [amount if weight > 0 else -amount for weight, amount in zip(weights, noise, strict=True)]
    if weights @ np.array(step, object) < margin:
        return []
    moved = matrix.exact - np.array([*step, 0], object)[:, None]
    basis, amounts, prices = _first_phase(_Matrix(np.hstack([matrix.exact, moved])))
    if prices[-1] > 0:
        return []
    # A point with a tiny multiplier only makes up for the noise.
    used = (index for index, amount in zip(basis, amounts, strict=True) if amount > 1e-4)
    return sorted({index % moved.shape[1] for index in used})


def _small_weights(weights: NDArray[Any], scales: NDArray[Any], matrix: _Matrix) -> list[int]:
    """Small whole weights for the user's own coordinates, by rounding as far as still separates."""
    own = [int(w) for w in weights * scales]
    length = max(map(int.bit_length, own))
    common = math.lcm(*scales)
    for dropped in (length - bits for bits in (2, 4, 8, 16, 32, 64) if bits < length):
        rounded = [(w + (1 << dropped - 1)) >> dropped for w in own]
        in_columns = np.array(rounded, object) * (common // scales)
        if matrix.improving_column(np.append(-in_columns, 1)) is None:  # Every w . z is 1 or more.
            own = rounded
            break
    divisor = math.gcd(*own)
    return [w // divisor for w in own]


def _first_phase(matrix: _Matrix) -> tuple[list[int], list[Fraction], NDArray[Any]]:
    """Minimise the sum of the slacks s in ``matrix @ c + s = (0, ..., 0, 1)``, with c, s >= 0.

    Gives the final basis (-1 for a slack), its amounts, and a positive multiple of the dual prices.
    The last price is the least sum.
    """
    rows = len(matrix.exact)
    basis = [-1] * rows
    # The inverse of the basis matrix is adjugate / determinant, both in integers.
    integer = integers_for(matrix.determinant_bits)
    determinant = integer(1)
    adjugate = np.identity(rows, dtype=object) * determinant
    for pivots in count():
        progress.report("Separating", pivots / (pivots + 10 * rows))
        prices = adjugate[np.array(basis) < 0].sum(axis=0)
        if prices[-1] == 0 or (entering := matrix.improving_column(prices)) is None:
            break
        column = adjugate @ matrix.exact[:, entering]
        leaving = _least_ratio(adjugate, column)
        pivot_row = adjugate[leaving].copy()
        adjugate = (adjugate * column[leaving] - np.outer(column, pivot_row)) // determinant
        adjugate[leaving] = pivot_row
        basis[leaving] = entering
        determinant = column[leaving]
    return basis, [Fraction(int(x), int(determinant)) for x in adjugate[:, -1]], prices


def _least_ratio(adjugate: NDArray[Any], column: NDArray[Any]) -> int:
    """The row that leaves the basis, by the lexicographic ratio test.

    Each row with a positive entry in ``column`` is divided by that entry, and read from the right.
    """
    best, *others = np.flatnonzero(column > 0).tolist()
    for row in others:
        pairs = zip(adjugate[row, ::-1], adjugate[best, ::-1], strict=True)
        if next(filter(None, (a * column[best] - b * column[row] for a, b in pairs))) < 0:
            best = row
    return int(best)


def _as_floats(integers: NDArray[Any], shift: int) -> Any:
    """The integers divided by 2^shift, as floats, however long they are."""
    dropped = max(shift - 900, 0)
    return np.ldexp((integers >> dropped if dropped else integers).astype(float), dropped - shift)
